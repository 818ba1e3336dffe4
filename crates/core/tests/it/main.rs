//! Integration tests, a module for each topic.

mod binding;
mod cluster;
mod contrast;
mod evaluate;
mod features;
mod interactions;
mod learn;
mod letters;
mod peaks;
mod run;
mod select;
mod split;
mod train;
mod validate;
