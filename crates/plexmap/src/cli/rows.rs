//! The tables of `score` and `features`, which are too long to format on one thread.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Result;
use plexmap_io::folder::{Sink, write_file};

/// Writes a header of two proteins and `columns`, and then the texts of each batch as it is made.
pub fn write(
    path: &Path,
    inputs: &[PathBuf],
    columns: &str,
    batches: impl Iterator<Item = Vec<Vec<u8>>>,
) -> Result<()> {
    let fill = |out: &mut Sink| -> io::Result<()> {
        writeln!(out, "protein_a\tprotein_b\t{columns}")?;
        batches.flatten().try_for_each(|text| out.write_all(&text))?;
        out.flush()
    };
    let mut failure = None;
    let written = write_file(path, inputs, |out| fill(out).inspect_err(|error| failure = Some(error.kind())));
    // A reader such as `head` has seen enough.
    if failure == Some(ErrorKind::BrokenPipe) { Ok(()) } else { Ok(written?) }
}
