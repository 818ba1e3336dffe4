//! Integration tests, a module for each topic.

mod archive;
mod folder;
mod reading;
mod validation;
