//! Finds a table's header below any title, and its columns by name.

use super::Table;
use super::number::is_missing;
use super::records::Record;
use super::words::key;
use crate::{Error, Result};

impl Table {
    /// Drops the titles and notes above a table whose rows are about equally long.
    pub fn skip_titles(&mut self) {
        let mut filled: Vec<usize> = self.ahead.iter().map(Record::filled).collect();
        let fullest = self.ahead.iter().filter(|row| !is_note(row)).map(Record::filled).max().unwrap_or(0);
        filled.sort_unstable();
        let usual = filled.get(filled.len() / 2).copied().unwrap_or(0);
        let spaced = self.records.delimiter == b' ';
        let is_title = |at: usize| {
            let (row, next) = (&self.ahead[at], self.ahead.get(at + 1));
            let filled = row.filled();
            let short = filled * 2 <= if spaced { usual } else { fullest };
            let prose = spaced && filled > usual && next.is_some_and(|next| next.filled() != filled);
            let note = is_note(row) && next.is_some_and(|next| is_note(next) || next.span() > row.span() + 1);
            short || prose || note
        };
        let titles = (0..self.ahead.len()).find(|&at| !is_title(at)).unwrap_or(0);
        self.skip(titles);
    }

    /// Drops the first `rows` rows of the preview.
    pub fn skip(&mut self, rows: usize) {
        let skipped = self.ahead.drain(..rows.min(self.ahead.len()));
        self.titles.extend(skipped.filter(|row| !is_note(row)).map(|row| row.line));
    }

    pub(crate) fn set_header(&mut self, header: Vec<String>) {
        self.header = header;
    }

    /// Takes the first row below any titles as the header.
    pub fn read_header(&mut self) -> Result<()> {
        self.skip_titles();
        let first = self.ahead.pop_front().ok_or_else(|| self.error("the file is empty"))?;
        let mut header: Vec<String> = first.texts().map(|name| name.replace('\n', " ")).collect();
        // R writes no header above row names. A spreadsheet then pads that header at the wrong end.
        let span = first.span();
        let longer = self.ahead.iter().filter(|row| row.span() == span + 1).count();
        let uneven = self.ahead.iter().filter(|row| row.cells.len() == header.len() + 1).count();
        let names_rows = ["prot", "gene", "id", "name", "acc", "bait", "symbol", "entry", "sample"];
        let has_corner = header[0].is_empty() || names_rows.iter().any(|word| key(&header[0]).contains(word));
        if longer > 0 && (uneven * 2 > self.ahead.len() || header.len() > span && !has_corner) {
            header.insert(0, String::new());
        }
        self.header = header;
        let mut ahead = std::mem::take(&mut self.ahead);
        ahead.retain(|row| !self.is_aside(row));
        self.ahead = ahead;
        Ok(())
    }

    /// Whether a row is a note, or the header again where two files were joined.
    pub(super) fn is_aside(&self, row: &Record) -> bool {
        let repeats = || self.header.iter().enumerate().all(|(column, name)| name == row.text(column));
        is_note(row) && row.filled() == 1 || !self.header.is_empty() && repeats()
    }

    /// Empty until [`Table::read_header`].
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The column with the first of `names` that the header has, compared by [`key`].
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|&name| {
            let wanted = key(name);
            let similar = || self.header.iter().position(|have| !wanted.is_empty() && key(have) == wanted);
            self.header.iter().position(|have| have == name).or_else(similar)
        })
    }

    /// Like [`Table::column`], with an error that lists the columns there are.
    pub fn require(&self, names: &[&str]) -> Result<usize> {
        self.column(names)
            .ok_or_else(|| self.lacks(format_args!("column {:?}", names.first().unwrap_or(&""))))
    }

    /// The error "there is no `what`", with the columns there are.
    pub fn lacks(&self, what: impl std::fmt::Display) -> Error {
        let error = self.error(format!("there is no {what}"));
        let labels: Vec<String> = (0..self.header.len().min(12)).map(|column| self.label(column)).collect();
        let more = if self.header.len() > labels.len() { " and more" } else { "" };
        if labels.is_empty() {
            error
        } else {
            error.fix(format!("The columns are {}{more}", labels.join(", ")))
        }
    }
}

fn is_note(row: &Record) -> bool {
    row.text(0).starts_with('#') && !is_missing(row.text(0))
}
