//! Integration tests, a module for each topic.

mod folder;
mod reading;
mod validation;
