//! Profiles as one file gives them.

use crate::SourceReport;
use crate::read::keys::{Key, Keys};

pub struct RawProfiles {
    pub keys: Keys,
    /// One, unless replicates are stacked.
    pub experiments: Vec<RawExperiment>,
    pub counts: bool,
    pub report: SourceReport,
}

#[derive(Default)]
pub struct RawExperiment {
    /// What tells it from the others of its file.
    pub label: String,
    pub columns: Vec<String>,
    pub rows: Vec<Key>,
    /// Missing is NaN.
    pub values: Vec<f32>,
}

impl RawExperiment {
    /// Puts the columns in the given order, and tells whether any moved.
    pub(super) fn reorder(&mut self, order: &[usize]) -> bool {
        if order.is_sorted() {
            return false;
        }
        self.columns = order.iter().map(|&at| self.columns[at].clone()).collect();
        self.values =
            self.values.chunks_exact(order.len()).flat_map(|row| order.iter().map(|&at| row[at])).collect();
        true
    }
}
