//! Writers, a module for each format.

pub mod changes;
pub mod complexes;
pub mod export;
pub mod interactions;
pub mod known;
pub mod pairs;
pub mod peaks;
pub mod simulation;
pub mod values;
