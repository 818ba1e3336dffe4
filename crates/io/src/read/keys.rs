//! The distinct names of a file, so that each is resolved once however many rows repeat it.

use std::path::Path;

use plexmap_core::data::protein::Protein;
use rustc_hash::FxHashMap;

use crate::table::{Row, Table};
use crate::{Error, Result, SourceReport, limits};

/// A position in [`Keys`].
pub type Key = u32;

const JOINT: char = '\u{1f}';

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Protein,
    /// A label that may hold a tag or a cell line beside the protein's name.
    Bait,
    /// A member of a reference complex. Each key fills one column, and one column is used for all.
    Member,
}

/// Each key holds a row's cells from the columns that could identify it, the most reliable first.
#[derive(Default)]
pub struct Keys {
    pub role: Role,
    /// Whether a protein is expected to have one row, as in a matrix.
    pub one_row_each: bool,
    pub labels: Vec<String>,
    columns: Vec<usize>,
    index: FxHashMap<Box<str>, Key>,
    texts: Vec<Box<str>>,
    joined: String,
    first_word_only: bool,
    /// The number of rows that have each key.
    pub uses: Vec<u64>,
    /// In kDa, where the table has them.
    pub masses: Vec<(Key, f32)>,
    /// The protein of each key, and how they were found, once names are resolved.
    pub proteins: Vec<Option<Protein>>,
    pub report: SourceReport,
}

impl Keys {
    pub fn new(role: Role, labels: Vec<String>) -> Self {
        Self { role, labels, ..Self::default() }
    }

    pub fn of_columns(role: Role, table: &Table, columns: Vec<usize>) -> Self {
        let labels = columns.iter().map(|&column| table.label(column)).collect();
        Self { columns, ..Self::new(role, labels) }
    }

    /// For UniProt's cells, which list a gene's synonyms after its name.
    pub fn first_word_only(&mut self) {
        self.first_word_only = true;
    }

    pub fn add_row(&mut self, row: Row) -> Result<Key> {
        let mut joined = std::mem::take(&mut self.joined);
        joined.clear();
        for (at, &column) in self.columns.iter().enumerate() {
            joined.extend((at > 0).then_some(JOINT));
            let text = row.text(column);
            joined.push_str(if self.first_word_only { text.split(' ').next().unwrap_or(text) } else { text });
        }
        let key = self.add(&joined, row.path());
        self.joined = joined;
        key
    }

    /// Adds a key with a cell for each of `labels`.
    pub fn add_cells(&mut self, cells: &[&str], file: &Path) -> Result<Key> {
        self.add(&cells.join(JOINT.encode_utf8(&mut [0; 4])), file)
    }

    /// Adds a key that fills only the column at `position` of `labels`.
    pub fn add_at(&mut self, position: usize, name: &str, file: &Path) -> Result<Key> {
        self.add(&(JOINT.to_string().repeat(position) + name), file)
    }

    pub fn add(&mut self, name: &str, file: &Path) -> Result<Key> {
        if let Some(&key) = self.index.get(name) {
            self.uses[key as usize] += 1;
            return Ok(key);
        }
        if self.len() == limits::NAMES {
            let cause = format!("the file holds more than the limit of {} distinct names", limits::NAMES);
            return Err(Error::new(file, cause).fix("Check that it lists proteins, not peptides or spectra"));
        }
        let key = self.len() as Key;
        self.index.insert(name.into(), key);
        self.texts.push(name.into());
        self.uses.push(1);
        Ok(key)
    }

    pub fn len(&self) -> usize {
        self.texts.len()
    }

    pub fn cells(&self, key: Key) -> impl Iterator<Item = &str> {
        self.texts[key as usize].split(JOINT)
    }

    pub fn cell(&self, key: Key, position: usize) -> &str {
        self.cells(key).nth(position).unwrap_or_default()
    }

    /// The most readable of a key's cells: symbols come last.
    pub fn shown(&self, key: Key) -> &str {
        self.cells(key).filter(|cell| !cell.is_empty()).last().unwrap_or_default()
    }

    pub fn text(&self, key: Key) -> &str {
        &self.texts[key as usize]
    }

    pub fn protein(&self, key: Key) -> Option<Protein> {
        self.proteins[key as usize]
    }

    /// The names of keys of one column, in order of first appearance.
    pub fn into_names(self) -> Vec<String> {
        self.texts.into_iter().map(String::from).collect()
    }
}
