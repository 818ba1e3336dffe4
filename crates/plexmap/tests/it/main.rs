//! Tests of the command, a module for each topic.

mod cluster;
mod evaluate;
mod fetch;
mod input_limits;
mod inputs;
mod output;
mod scratch;
mod validate;
