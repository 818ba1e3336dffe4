//! Writers, a module for each format.

pub mod pairs;
