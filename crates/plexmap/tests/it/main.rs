//! Tests of the command, a module for each topic.

mod cluster;
mod evaluate;
mod scratch;
mod validate;
