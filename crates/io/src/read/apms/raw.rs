//! A screen as one file gives it.

use plexmap_core::data::evidence::Quantity;
use rustc_hash::FxHashMap;

use crate::SourceReport;
use crate::read::keys::{Key, Keys};

#[derive(Default)]
pub struct RawScreen {
    pub baits: Keys,
    pub preys: Keys,
    /// The cells that tell a bait's runs apart.
    pub runs: Keys,
    /// Those of controls included.
    pub rows: Vec<RawObservation>,
    /// Each prey's amount in each control, from a column such as SAINT's `ctrlCounts`.
    pub listed_controls: FxHashMap<Key, Vec<f32>>,
    /// What a header or a setting says that the amounts are.
    pub stated: Option<Quantity>,
    pub score_names: Vec<String>,
    /// A row of `score_names.len()` for each of `rows`.
    pub scores: Vec<f32>,
    /// The entries of `baits` and `controls` that name nothing in this file.
    pub unmatched: Vec<String>,
    pub report: SourceReport,
}

impl RawScreen {
    /// The score in the column `at` of `score_names`, for one of `rows`.
    pub fn score(&self, row: usize, at: usize) -> f32 {
        self.scores[row * self.score_names.len() + at]
    }

    /// Adds a cell of a matrix, unless it is empty or zero.
    pub fn add_cell(&mut self, cell: RawObservation) {
        if cell.amount.abs() > 0.0 {
            self.report.rows += 1;
            if cell.amount > 0.0 && cell.amount.is_finite() {
                self.rows.push(cell);
            } else {
                self.report.drop("negative or infinite amount", 1, self.preys.shown(cell.prey));
            }
        }
    }

    /// Notes a prey's amounts in the controls. Of those that several rows give, the largest are kept.
    pub fn list_controls(&mut self, prey: Key, amounts: &[f32]) {
        let known = self.listed_controls.entry(prey).or_default();
        known.resize(known.len().max(amounts.len()), 0.0);
        known.iter_mut().zip(amounts).for_each(|(known, &amount)| *known = known.max(amount));
    }

    /// Counts the rows of each name outside the controls. A name that only they have is no protein of the map.
    pub fn count_uses(&mut self) {
        self.baits.uses.fill(0);
        self.preys.uses.fill(0);
        for row in self.rows.iter().filter(|row| !row.continues_row && !row.is_control) {
            self.baits.uses[row.bait as usize] += 1;
            self.preys.uses[row.prey as usize] += 1;
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct RawObservation {
    pub bait: Key,
    pub run: Key,
    /// The position in a cell such as `4|0|7`, which holds a count for each replicate.
    pub replicate: u32,
    /// Whether its row gave another before it.
    pub continues_row: bool,
    pub is_control: bool,
    pub prey: Key,
    /// Above zero: a matrix and a list cannot both tell a zero from a prey that was not seen.
    pub amount: f32,
}

pub fn quantity_by_counts(are_counts: bool) -> Quantity {
    if are_counts { Quantity::Counts } else { Quantity::Intensities }
}
