//! Integration tests, a module for each topic.

mod cluster;
mod evaluate;
mod features;
mod learn;
mod letters;
mod split;
mod validate;
