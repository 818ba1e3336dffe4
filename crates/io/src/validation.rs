//! Readers of the evidence that a map is validated against.
//!
//! Each takes a function that finds the protein of an identifier, if the map has it.

pub mod gaf;
pub mod obo;
pub mod string;
