//! A screen as one file gives it.

use plexmap_core::data::evidence::Quantity;

use crate::SourceReport;
use crate::read::keys::{Key, Keys};
use crate::read::profiles::are_counts;

pub struct RawScreen {
    pub baits: Keys,
    pub preys: Keys,
    /// The cells that tell a bait's runs apart.
    pub runs: Keys,
    pub rows: Vec<RawObservation>,
    pub quantity: Quantity,
    pub score_names: Vec<String>,
    /// A row of `score_names.len()` for each of `rows`.
    pub scores: Vec<f32>,
    pub report: SourceReport,
}

#[derive(Clone, Copy)]
pub struct RawObservation {
    pub bait: Key,
    pub run: Key,
    /// The position in a cell such as `4|0|7`, which holds a count for each replicate.
    pub replicate: u32,
    pub prey: Key,
    pub amount: f32,
}

/// What amounts are, where no header says.
pub fn quantity_of(rows: &[RawObservation]) -> Quantity {
    if rows.iter().all(|row| row.amount == 1.0) {
        Quantity::Presence
    } else if are_counts(rows.iter().map(|row| row.amount)) {
        Quantity::Counts
    } else {
        Quantity::Intensities
    }
}
