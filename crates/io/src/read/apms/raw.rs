//! A screen as one file gives it.

use plexmap_core::data::evidence::Quantity;

use crate::SourceReport;
use crate::read::keys::{Key, Keys};

pub struct RawScreen {
    pub baits: Keys,
    pub preys: Keys,
    /// The cells that tell a bait's runs apart.
    pub runs: Keys,
    pub rows: Vec<RawObservation>,
    /// What a header or a setting says that the amounts are.
    pub stated: Option<Quantity>,
    pub score_names: Vec<String>,
    /// A row of `score_names.len()` for each of `rows`.
    pub scores: Vec<f32>,
    pub report: SourceReport,
}

impl RawScreen {
    /// The score in the column `at` of `score_names`, for one of `rows`.
    pub fn score(&self, row: usize, at: usize) -> f32 {
        self.scores[row * self.score_names.len() + at]
    }
}

#[derive(Clone, Copy)]
pub struct RawObservation {
    pub bait: Key,
    pub run: Key,
    /// The position in a cell such as `4|0|7`, which holds a count for each replicate.
    pub replicate: u32,
    /// Whether it is the first that its row gave.
    pub opens_row: bool,
    pub prey: Key,
    /// Above zero: a matrix and a list cannot both tell a zero from a prey that was not seen.
    pub amount: f32,
}

pub fn quantity_by_counts(are_counts: bool) -> Quantity {
    if are_counts { Quantity::Counts } else { Quantity::Intensities }
}
