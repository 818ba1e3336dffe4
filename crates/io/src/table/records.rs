//! Splits text into rows of cells, and keeps their line numbers.

use std::io::{Chain, Cursor, Read};
use std::path::Path;

use csv::StringRecord;

use super::delimiter;
use crate::text::{BUFFER, FENCE, Text, check_start};
use crate::{Error, Input, Result, limits};

const SAMPLE_BYTES: u64 = 1 << 16;
const SAMPLE_LINES: usize = 12;

#[derive(Default)]
pub struct Record {
    pub line: u64,
    pub cells: StringRecord,
}

impl Record {
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or_default(trim)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(trim)
    }

    pub fn split_at_spaces(&mut self) {
        self.cells = self.texts().flat_map(str::split_whitespace).collect();
    }

    pub fn filled(&self) -> usize {
        self.texts().filter(|text| !text.is_empty()).count()
    }

    /// The number of cells up to the last one that is filled.
    pub fn span(&self) -> usize {
        (0..self.cells.len()).rfind(|&column| !self.text(column).is_empty()).map_or(0, |last| last + 1)
    }
}

/// Strips space, invisible marks, and the quotes that a space after the separator hid from the parser.
fn trim(cell: &str) -> &str {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric();
    if cell.as_bytes().first().is_none_or(is_plain) && cell.as_bytes().last().is_none_or(is_plain) {
        return cell;
    }
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
    let cell = cell.trim_matches(is_blank);
    let quoted = cell.trim_prefix('=').strip_circumfix('"', '"');
    quoted.map_or(cell, |inner| inner.trim_matches(is_blank))
}

pub struct Records {
    reader: csv::Reader<Chain<Cursor<Vec<u8>>, Text>>,
    pub delimiter: u8,
    pub sheets: Vec<String>,
    pub split_at_spaces: bool,
    rows: u64,
    most_rows: u64,
    previous_width: usize,
}

impl Records {
    pub fn open(input: &Input, sheet: Option<&str>) -> Result<Self> {
        let (path, mut text) = (input.name(), Text::open(input, sheet)?);
        let mut sample = Vec::new();
        let complete = loop {
            let read = text.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample);
            let read = read.map_err(|error| Error::new(path, error))?;
            check_start(path, &sample)?;
            let lines = sample[sample.len() - read..].iter().filter(|&&byte| byte == b'\n').count();
            if read == 0 || lines >= SAMPLE_LINES || sample.len() >= 1 << 20 {
                break read == 0;
            }
        };
        let whole_lines = sample.iter().rposition(|&byte| byte == b'\n').filter(|_| !complete);
        let delimiter = delimiter::guess(&sample[..whole_lines.unwrap_or(sample.len())]);
        let sheets = std::mem::take(&mut text.sheets);
        let reader =
            delimiter::parser(delimiter).buffer_capacity(BUFFER).from_reader(Cursor::new(sample).chain(text));
        Ok(Self {
            reader,
            delimiter,
            sheets,
            split_at_spaces: false,
            rows: 0,
            most_rows: limits::ROWS,
            previous_width: 0,
        })
    }

    pub fn lift_size_limits(&mut self) {
        self.most_rows = u64::MAX;
        self.reader.get_mut().get_mut().1.most_bytes = limits::REPORT_BYTES;
    }

    /// Fills `record` with the next row that is not empty, and tells whether there was one.
    pub fn read(&mut self, path: &Path, record: &mut Record) -> Result<bool> {
        loop {
            let start = self.reader.position().line();
            self.reader.get_mut().get_mut().1.end_row();
            match self.reader.read_record(&mut record.cells) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(error) => return Err(Error::new(path, error).line(start)),
            }
            // The parser's own position is that of the empty lines before a row.
            record.line = self.reader.position().line() - 1;
            if record.line > start || self.reader.is_done() || record.cells.as_slice().ends_with('\n') {
                self.check_line_breaks(path, record, start)?;
            }
            self.rows += 1;
            if record.cells.len() > limits::COLUMNS || self.rows > self.most_rows {
                let (columns, rows) = (limits::COLUMNS, limits::ROWS);
                let cause = format!("the table is past the limit of {columns} columns or {rows} rows");
                return Err(Error::new(path, cause).line(record.line));
            }
            self.previous_width = record.cells.len();
            if self.split_at_spaces {
                record.split_at_spaces();
            } else if self.delimiter == b' ' && record.cells.iter().any(|c| c.is_empty() || c.contains('\t'))
            {
                record.cells =
                    record.cells.iter().flat_map(|c| c.split('\t')).filter(|c| !c.is_empty()).collect();
            }
            if record.texts().any(|text| !text.is_empty()) && !record.text(0).starts_with(FENCE) {
                return Ok(true);
            }
        }
    }

    /// A quoted cell may hold line breaks, but a quote left open swallows the rows below it.
    fn check_line_breaks(&self, path: &Path, record: &mut Record, start: u64) -> Result<()> {
        let breaks = record.cells.as_slice().matches('\n').count() as u64;
        record.line = record.line.saturating_sub(breaks).max(start);
        let holds_rows = |cell: &str| {
            let separators = cell.bytes().filter(|&byte| byte == self.delimiter).count();
            let lost_cells = record.cells.len() < self.previous_width;
            let whole_row = self.delimiter == b'\t' && separators >= self.previous_width.max(2) - 1;
            cell.contains('\n') && (lost_cells || whole_row || cell.ends_with('\n') && separators > 0)
        };
        if record.cells.iter().any(holds_rows) {
            let error = Error::new(path, "a quotation mark opens a cell and is not closed");
            return Err(error.line(record.line).fix("Remove the quotation mark"));
        }
        Ok(())
    }
}
