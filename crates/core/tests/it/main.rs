//! Integration tests, a module for each topic.

mod cluster;
mod evaluate;
mod letters;
mod split;
mod validate;
mod features;
