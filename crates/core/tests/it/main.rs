//! Integration tests, a module for each topic.

mod cluster;
mod evaluate;
mod features;
mod letters;
mod split;
mod validate;
