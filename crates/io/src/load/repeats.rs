//! Which of the scores of repeated rows is kept.

use std::cmp::Ordering;

use plexmap_core::data::evidence::is_error_rate;

use crate::SourceReport;

#[derive(Clone, Copy, PartialEq)]
pub enum Best {
    Highest,
    /// As of p-values.
    Lowest,
}

impl Best {
    /// For a column of scores. The report says so if it is the lowest.
    pub fn of(header: &str, values: impl Iterator<Item = f32>, report: &mut SourceReport) -> Self {
        if !is_error_rate(header, values) {
            return Self::Highest;
        }
        report.note(format!("column \"{header}\" holds error rates, of which the lowest is best"));
        Self::Lowest
    }

    /// Sorts the better of two scores first.
    pub fn order(self, a: f32, b: f32) -> Ordering {
        if self == Self::Lowest { a.total_cmp(&b) } else { b.total_cmp(&a) }
    }
}
