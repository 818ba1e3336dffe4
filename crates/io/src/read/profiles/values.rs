//! The cells of a table of profiles as numbers.

use std::path::Path;

use super::samples;
use crate::sources::ProfileSource;
use crate::table::{Row, Table};
use crate::{Result, SourceReport, limits};

/// Turns cells into values, and keeps count.
pub struct Values {
    pub missing_words: Vec<String>,
    missing_numbers: Vec<f64>,
    /// A word that the table uses for missing values, though no setting says so.
    found_word: Option<String>,
    infinite: u64,
    held: usize,
}

impl Values {
    pub fn new(table: &Table, source: &ProfileSource) -> Self {
        let found_word = samples::missing_word(table).filter(|word| !source.missing.contains(word));
        Self {
            missing_words: source.missing.iter().chain(&found_word).cloned().collect(),
            missing_numbers: source.missing.iter().filter_map(|word| word.parse().ok()).collect(),
            found_word,
            infinite: 0,
            held: 0,
        }
    }

    pub fn get(&mut self, row: Row, column: usize) -> Result<f32> {
        match row.try_number(column) {
            Some(number) if (number as f32).is_infinite() => self.infinite += 1,
            Some(number) if !number.is_nan() && !self.missing_numbers.contains(&number) => {
                return Ok(number as f32);
            }
            None if !self.missing_words.iter().any(|word| word == row.text(column)) => {
                row.number(column)?;
            }
            _ => {}
        }
        Ok(f32::NAN)
    }

    /// Counts `more` values against the limit, before they are stored.
    pub fn hold(&mut self, more: usize, file: &Path) -> Result<()> {
        self.held = self.held.saturating_add(more);
        if self.held > limits::VALUES {
            let cause = format!("the table holds more than the limit of {} values", limits::VALUES);
            return Err(crate::Error::new(file, cause));
        }
        Ok(())
    }

    pub fn report_to(&self, report: &mut SourceReport) {
        if let Some(word) = &self.found_word {
            report.note(format!("\"{word}\" was read as a missing value"));
        }
        if self.infinite > 0 {
            report.note(format!("{} infinite values were read as missing", self.infinite));
        }
    }
}
