//! Any input file as UTF-8 text with `\n` line ends, whether it is plain, gzipped, zipped, a workbook or Parquet.

mod parquet;
mod unpack;
mod workbook;

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
pub(crate) use unpack::BUFFER;

use crate::input::{Input, too_large};
use crate::{Error, Result, limits};

/// Starts the lines around text that was copied from a README or a chat.
pub(crate) const FENCE: &str = "```";

/// A stream of text within the size limits. Its last line always has a line end.
pub(crate) struct Text {
    decoded: Box<dyn Read + Send>,
    /// A workbook's sheets, with the one read first.
    pub sheets: Vec<String>,
    pub most_bytes: u64,
    total: u64,
    since_line: u64,
    since_row: u64,
    last: u8,
}

impl Text {
    pub fn open(input: &Input, sheet: Option<&str>) -> Result<Self> {
        let (bytes, sheets) = unpack::open(input, sheet)?;
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .strip_bom(true)
            .build_with_buffer(bytes, vec![0; BUFFER])
            .map_err(|error| Error::new(input.name(), error))?;
        Ok(Self {
            decoded: Box::new(decoded),
            sheets,
            most_bytes: limits::FILE_BYTES,
            total: 0,
            since_line: 0,
            since_row: 0,
            last: b'\n',
        })
    }

    /// Tells the stream that a row is complete, so that the limit on a row's length starts again.
    pub fn end_row(&mut self) {
        self.since_row = 0;
    }

    /// Rewrites CRLF and CR as LF, and gives the new length.
    fn unify_line_ends(&mut self, bytes: &mut [u8]) -> usize {
        if self.last != b'\r' && !bytes.contains(&b'\r') {
            self.last = bytes[bytes.len() - 1];
            return bytes.len();
        }
        let mut kept = 0;
        for at in 0..bytes.len() {
            let byte = bytes[at];
            if byte != b'\n' || self.last != b'\r' {
                bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += 1;
            }
            self.last = byte;
        }
        kept
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() {
            let read = self.decoded.read(buffer).map_err(unpack::explain)?;
            if read == 0 {
                buffer[0] = b'\n';
                let open_line = !matches!(std::mem::replace(&mut self.last, b'\n'), b'\n' | b'\r');
                return Ok(usize::from(open_line));
            }
            self.total += read as u64;
            self.since_row += read as u64;
            if self.total > self.most_bytes {
                return Err(io::Error::other(too_large(self.most_bytes)));
            }
            let is_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
            let line = self.since_line + buffer[..read].iter().position(is_end).unwrap_or(read) as u64;
            self.since_line = buffer[..read].iter().rev().position(is_end).map_or(line, |rest| rest as u64);
            // A row may span lines, and is counted with what was read ahead of it.
            if line > limits::LINE_BYTES || self.since_row > limits::LINE_BYTES + 2 * BUFFER as u64 {
                let limit = limits::LINE_BYTES >> 20;
                return Err(io::Error::other(format!("a line is longer than the limit of {limit} MiB")));
            }
            let kept = self.unify_line_ends(&mut buffer[..read]);
            if kept > 0 {
                return Ok(kept);
            }
        }
        Ok(0)
    }
}

/// Refuses web pages and binary files by their first bytes.
pub(crate) fn check_start(path: &Path, start: &[u8]) -> Result<()> {
    let head = start.trim_ascii_start();
    let head = head[..head.len().min(16)].to_ascii_lowercase();
    let tags = ["<!doctype", "<html", "<head", "<body", "<?xml", "<!--"];
    if tags.iter().any(|tag| head.starts_with(tag.as_bytes())) {
        let fix = "A download probably failed and saved its error page: download the file again";
        return Err(Error::new(path, "this is a web page, not data").fix(fix));
    }
    if start[..start.len().min(1024)].contains(&0) {
        let fix = "Save it as TSV, CSV or xlsx, plain, gzipped or zipped";
        return Err(Error::new(path, "this is not a text file").fix(fix));
    }
    Ok(())
}

/// The lines of a file that is no table, or whose cells are never quoted.
pub struct Lines {
    path: PathBuf,
    reader: BufReader<Text>,
    line: String,
    number: u64,
}

impl Lines {
    pub fn open(input: impl Into<Input>) -> Result<Self> {
        let input = input.into();
        let path = input.name();
        let mut reader = BufReader::with_capacity(BUFFER, Text::open(&input, None)?);
        check_start(path, reader.fill_buf().map_err(|error| Error::new(path, error))?)?;
        Ok(Self { path: path.to_owned(), reader, line: String::new(), number: 0 })
    }

    /// The next line without its line end, and its number from 1.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        self.line.clear();
        self.number += 1;
        self.reader.get_mut().end_row();
        match self.reader.read_line(&mut self.line) {
            Ok(0) => Ok(None),
            Ok(_) => Ok(Some((self.number, self.line.trim_end_matches('\n')))),
            Err(error) => Err(Error::new(&self.path, error).line(self.number)),
        }
    }
}
