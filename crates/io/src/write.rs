//! Writers, a module for each format.

pub mod complexes;
pub mod pairs;
pub mod simulation;
