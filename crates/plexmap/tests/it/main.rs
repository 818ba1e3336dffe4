//! Tests of the command, a module for each topic.

mod cluster;
mod evaluate;
mod output;
mod scratch;
mod validate;
