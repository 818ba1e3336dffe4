//! What went wrong with a file: where, with which value, and what to do about it.

use std::fmt;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

/// Shown as `file, line 3, column "F2": cause: "value". Fix`.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug, Default)]
struct Details {
    file: Option<PathBuf>,
    line: Option<u64>,
    column: Option<String>,
    value: Option<String>,
    cause: String,
    fix: Option<String>,
}

impl Error {
    /// A fault of no single file.
    pub fn plain(cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { cause: cause.to_string(), ..Details::default() }))
    }

    /// A fault of `file`. The cause may be an `io::Error`.
    pub fn new(file: impl AsRef<Path>, cause: impl fmt::Display) -> Self {
        let mut error = Self::plain(cause);
        error.0.file = Some(file.as_ref().to_owned());
        error
    }

    /// Counted from 1.
    pub fn line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    pub fn column(mut self, column: impl Into<String>) -> Self {
        self.0.column = Some(column.into());
        self
    }

    pub fn value(mut self, value: &str) -> Self {
        self.0.value = Some(shorten(value));
        self
    }

    /// A sentence, without its full stop.
    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.0.fix = Some(fix.into());
        self
    }
}

/// The start of a cell, which may be megabytes long.
pub(crate) fn shorten(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, line, column, value, cause, fix } = &*self.0;
        let place = [
            file.as_ref().map(|file| file.display().to_string()),
            line.map(|line| format!("line {line}")),
            column.as_ref().map(|column| format!("column {column}")),
        ];
        let place: Vec<String> = place.into_iter().flatten().collect();
        if !place.is_empty() {
            write!(f, "{}: ", place.join(", "))?;
        }
        f.write_str(cause)?;
        if let Some(value) = value {
            write!(f, ": {value:?}")?;
        }
        fix.as_ref().map_or(Ok(()), |fix| write!(f, ". {fix}."))
    }
}

impl std::error::Error for Error {}
