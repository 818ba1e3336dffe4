//! Profiles as one file gives them.

use crate::SourceReport;
use crate::read::keys::{Key, Keys};

pub struct RawProfiles {
    pub keys: Keys,
    /// One, unless replicates are stacked.
    pub experiments: Vec<RawExperiment>,
    /// Whether the values are spectral counts, if a header or a setting says.
    pub stated_counts: Option<bool>,
    pub report: SourceReport,
}

impl RawProfiles {
    pub fn holds_counts(&self) -> bool {
        let values = self.experiments.iter().flat_map(|experiment| &experiment.values);
        self.stated_counts.unwrap_or_else(|| are_counts(values.copied()))
    }
}

/// Whether the values other than zero are positive, mostly below 100, and nearly all whole:
/// a spectrum that two proteins share is sometimes split between them.
pub fn are_counts(values: impl Iterator<Item = f32>) -> bool {
    let (mut all, mut small, mut split) = (0_usize, 0, 0);
    for value in values.filter(|value| value.abs() > 0.0) {
        if value < 0.0 {
            return false;
        }
        all += 1;
        small += usize::from(value < 100.0);
        split += usize::from(value.fract() != 0.0);
    }
    small * 2 > all && split * 20 < all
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
