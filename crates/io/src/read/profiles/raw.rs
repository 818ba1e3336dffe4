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
    pub condition: Option<String>,
    pub batch: Option<String>,
    pub columns: Vec<String>,
    /// The columns as the file has them, with the name of their quantity.
    pub headers: Vec<String>,
    pub rows: Vec<Key>,
    /// Missing is NaN.
    pub values: Vec<f32>,
    /// Whether the file holds logarithms.
    pub logarithms: bool,
}

impl RawExperiment {
    /// The experiment of some columns, in the given order, with the rows that have signal there.
    pub(super) fn part(&self, label: &str, columns: &[usize]) -> Self {
        let pick = |all: &[String]| columns.iter().map(|&at| all[at].clone()).collect();
        let mut part = Self {
            label: label.to_owned(),
            condition: self.condition.clone(),
            batch: self.batch.clone(),
            columns: pick(&self.columns),
            headers: pick(&self.headers),
            ..Self::default()
        };
        part.put_under(&self.label);
        for (&key, row) in self.rows.iter().zip(self.values.chunks_exact(self.columns.len().max(1))) {
            if columns.iter().any(|&at| row[at].abs() > 0.0) {
                part.rows.push(key);
                part.values.extend(columns.iter().map(|&at| row[at]));
            }
        }
        part
    }

    /// Starts the label with that of a sheet or a stack.
    pub(super) fn put_under(&mut self, label: &str) {
        let joint = if label.is_empty() || self.label.is_empty() { "" } else { "_" };
        self.label = format!("{label}{joint}{}", self.label);
    }
}

pub fn lacks_signal(profile: &[f32]) -> Option<&'static str> {
    profile.iter().all(|value| value.is_nan() || *value == 0.0).then_some("all values missing or zero")
}
