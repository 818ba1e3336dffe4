//! Tests of the command, a module for each topic.

mod ask;
mod built_in;
mod cluster;
mod complexes;
mod conditions;
mod detect;
mod evaluate;
mod fetch;
mod formats;
mod input_limits;
mod inputs;
mod interactions;
mod library;
mod models;
mod names;
mod output;
#[cfg(unix)]
mod pipes;
mod reuse;
mod run;
mod scratch;
mod simulated;
mod tiny;
mod validate;
