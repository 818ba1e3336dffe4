//! Predicted pairs and complexes against a gold standard.

pub mod held_out;
pub mod kclique;
pub mod matching;
pub mod novelty;
pub mod pairs;
pub mod partition;

/// A quotient that is 0 when there is nothing to divide by.
fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// A sum in the given order. Unlike `Iterator::sum`, it makes 0 of no values, not −0.
fn total(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, |sum, value| sum + value)
}
