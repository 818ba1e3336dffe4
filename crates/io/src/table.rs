//! Delimited tables, read a row at a time.
//!
//! ```no_run
//! # fn main() -> plexmap_io::Result<()> {
//! let mut table = plexmap_io::table::Table::open("links.tsv.gz")?;
//! table.read_header()?;
//! let score = table.require(&["combined_score", "score"])?;
//! while let Some(row) = table.next_row()? {
//!     let (name, score) = (row.text(0), row.number(score)?);
//! }
//! # Ok(()) }
//! ```

mod delimiter;
mod header;
mod number;
mod records;
mod words;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

pub use number::{Decimal, is_missing};
use records::{Record, Records};
pub use words::{key, words};

use crate::error::shorten;
use crate::{Error, Input, Result};

const PREVIEW_ROWS: usize = 500;
const PREVIEW_CELLS: usize = 500_000;
const PREVIEW_BYTES: usize = 8 << 20;

/// Cells separated by tabs, commas, semicolons or spaces, or a worksheet. Empty rows are skipped.
pub struct Table {
    path: PathBuf,
    records: Records,
    /// Rows read ahead, by which a reader tells the layout.
    ahead: VecDeque<Record>,
    current: Record,
    header: Vec<String>,
    decimal: Decimal,
    /// The first cell of the rows to give, in a file of several sections.
    section: Option<&'static str>,
    /// The lines that were skipped above the table, other than comments.
    titles: Vec<u64>,
}

impl Table {
    pub fn open(input: impl Into<Input>) -> Result<Self> {
        Self::open_sheet(input, None)
    }

    /// Like [`Table::open`], with the worksheet to read if `input` is a workbook.
    pub fn open_sheet(input: impl Into<Input>, sheet: Option<&str>) -> Result<Self> {
        let input = input.into();
        let mut table = Self {
            path: input.name().to_owned(),
            records: Records::open(&input, sheet)?,
            ahead: VecDeque::new(),
            current: Record::default(),
            header: vec![],
            decimal: Decimal::Unknown,
            section: None,
            titles: vec![],
        };
        table.read_ahead()?;
        table.decimal = Decimal::of(table.ahead.iter().map(Record::texts), table.records.delimiter);
        Ok(table)
    }

    fn read_ahead(&mut self) -> Result<()> {
        let (mut cells, mut bytes) = (0, 0);
        while self.ahead.len() < 4
            || self.ahead.len() < PREVIEW_ROWS && cells < PREVIEW_CELLS && bytes < PREVIEW_BYTES
        {
            let mut record = Record::default();
            if !self.records.read(&self.path, &mut record)? {
                break;
            }
            cells += record.cells.len();
            bytes += record.cells.as_slice().len();
            self.ahead.push_back(record);
        }
        Ok(())
    }

    /// For files whose first column tags each row, as mzTab's does: from now on the table is the rows tagged
    /// `row_tag` below the one tagged `header_tag`. Gives the rows above.
    pub(crate) fn open_section(
        &mut self,
        header_tag: &str,
        row_tag: &'static str,
    ) -> Result<Vec<Vec<String>>> {
        let mut above = Vec::new();
        while let Some(row) = self.next_row()? {
            let cells: Vec<String> = row.texts().take(row.len()).map(str::to_owned).collect();
            if cells[0] == header_tag {
                self.read_ahead()?;
                self.ahead.retain(|row| row.text(0) == row_tag);
                (self.header, self.section, self.decimal) = (cells, Some(row_tag), Decimal::Point);
                return Ok(above);
            }
            above.extend((above.len() < PREVIEW_CELLS && cells.len() <= 3).then_some(cells));
        }
        Err(self.error(format!("there is no section of proteins, which starts with a {header_tag} line")))
    }

    /// For readers whose memory does not grow with the rows.
    pub(crate) fn lift_size_limits(&mut self) {
        self.records.lift_size_limits();
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The worksheet that is read, if the workbook has several.
    pub fn sheet(&self) -> Option<&str> {
        self.sheets().first().filter(|_| self.sheets().len() > 1).map(String::as_str)
    }

    /// A workbook's visible sheets, with the one read first.
    pub fn sheets(&self) -> &[String] {
        &self.records.sheets
    }

    /// The numbers of the lines that were taken for titles.
    pub fn titles(&self) -> &[u64] {
        &self.titles
    }

    /// The first few hundred rows that [`Table::next_row`] has yet to give.
    pub fn preview(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.ahead.iter().map(|record| Row { table: self, record })
    }

    /// The number of columns, by the header and the first rows.
    pub fn width(&self) -> usize {
        self.ahead.iter().map(Record::span).fold(self.header.len(), usize::max)
    }

    /// For lists of bare names that separate them by tabs here and by spaces there.
    pub fn split_at_spaces_if_mixed(&mut self) {
        let words = |record: &Record| record.texts().flat_map(str::split_whitespace).count();
        let mut rows = self.ahead.iter().skip(self.ahead.len().min(4) / 4);
        let Some(width) = rows.clone().next_back().map(words) else { return };
        let is_mixed = rows.clone().any(|row| row.filled() < width) && rows.all(|row| words(row) == width);
        let ends_in_number = |row: &Record| {
            row.texts()
                .flat_map(str::split_whitespace)
                .last()
                .is_some_and(|word| self.decimal.parse(word).is_some())
        };
        if is_mixed && (width == 2 || width == 3 && self.ahead.back().is_some_and(ends_in_number)) {
            self.records.split_at_spaces = true;
            self.ahead.iter_mut().for_each(Record::split_at_spaces);
        }
    }

    /// The next row. Notes that start with `#`, and repeats of the header, are skipped.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        loop {
            match self.ahead.pop_front() {
                Some(record) => self.current = record,
                None if self.records.read(&self.path, &mut self.current)? => {}
                None => return Ok(None),
            }
            if !self.is_aside(&self.current) && self.section.is_none_or(|tag| self.current.text(0) == tag) {
                break;
            }
        }
        let row = Row { table: self, record: &self.current };
        let width = self.header.len();
        if width > 0 && row.record.cells.len() > width && row.len() > width {
            let cause = format!("the row has {} cells but the header has {width}", row.len());
            return Err(row.error(cause).fix("Look for a stray separator, or a name that needs quotes"));
        }
        Ok(Some(row))
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(&self.path, cause)
    }
}

/// One row of a [`Table`]. Columns count from 0.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    record: &'a Record,
}

impl<'a> Row<'a> {
    pub fn path(&self) -> &'a Path {
        &self.table.path
    }

    pub fn line(&self) -> u64 {
        self.record.line
    }

    /// The number of cells up to the last one that is filled. It is never 0.
    #[expect(clippy::len_without_is_empty, reason = "empty rows are skipped")]
    pub fn len(&self) -> usize {
        self.record.span()
    }

    /// Whether the row has a cell in `column`, be it empty.
    pub fn reaches(&self, column: usize) -> bool {
        column < self.record.cells.len()
    }

    /// A cell without the space around it. Cells past the row's end are empty.
    pub fn text(&self, column: usize) -> &'a str {
        self.record.text(column)
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.record.texts()
    }

    /// A cell as a number, NaN if it is missing, or `None` if it is other text.
    pub fn try_number(&self, column: usize) -> Option<f64> {
        self.parse(self.text(column))
    }

    /// Like [`Row::try_number`], for a part of a cell.
    pub fn parse(&self, text: &str) -> Option<f64> {
        self.table.decimal.parse(text)
    }

    /// Whether a cell is like `1,234` in a table that does not tell its decimal mark.
    pub fn is_ambiguous_number(&self, column: usize) -> bool {
        self.try_number(column).is_none() && Decimal::Comma.parse(self.text(column)).is_some()
    }

    /// A cell as a number, NaN if it is missing. It may be infinite.
    pub fn number(&self, column: usize) -> Result<f64> {
        self.try_number(column).ok_or_else(|| {
            if self.is_ambiguous_number(column) {
                self.cell_error(column, "the mark could stand before decimals or between thousands")
                    .fix("Save the table with tabs, decimal points and no thousands separators")
            } else {
                self.cell_error(column, "expected a number").fix("Correct the cell, or leave it empty")
            }
        })
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        self.table.error(cause).line(self.line())
    }

    pub fn cell_error(&self, column: usize, cause: impl std::fmt::Display) -> Error {
        self.error(cause).column(self.table.label(column)).value(self.text(column))
    }
}

impl Table {
    /// A column as messages name it: its quoted header, or its position from 1.
    pub fn label(&self, column: usize) -> String {
        match self.header.get(column).filter(|name| !name.is_empty()) {
            Some(name) => format!("\"{}\"", shorten(name)),
            None => (column + 1).to_string(),
        }
    }
}
