//! Writers, a module for each format.

pub mod complexes;
pub mod export;
pub mod interactions;
pub mod pairs;
pub mod simulation;
pub mod values;
