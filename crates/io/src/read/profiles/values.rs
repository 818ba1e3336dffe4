//! The cells of a table of profiles as numbers.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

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
        let found_word = missing_word(table).filter(|word| !source.missing.contains(word));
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
        Self::check_room(self.held, file)
    }

    pub fn check_room(values: usize, file: &Path) -> Result<()> {
        if values > limits::VALUES {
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

/// A short word that stands among the numbers of at least half of the columns, and so marks missing values.
fn missing_word(table: &Table) -> Option<String> {
    let mut columns_with = BTreeMap::<&str, usize>::new();
    let width = table.width();
    for column in 0..width {
        let cells =
            table.preview().filter(|row| row.try_number(column).is_none()).map(|row| row.text(column));
        let words: FxHashSet<&str> =
            cells.filter(|text| text.len() <= 16 && !text.contains(char::is_numeric)).collect();
        words.into_iter().for_each(|word| *columns_with.entry(word).or_default() += 1);
    }
    let (word, count) = columns_with.into_iter().max_by_key(|&(_, count)| count)?;
    (count >= 3 && count * 2 >= width).then(|| word.to_owned())
}
