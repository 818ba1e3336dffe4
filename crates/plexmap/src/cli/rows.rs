//! The tables of `score` and `features`, which are too long to format on one thread.

use std::path::{Path, PathBuf};

use anyhow::Result;
use plexmap_io::folder::write_file;

/// Writes a header of two proteins and `columns`, and then the texts of each batch as it is made.
pub fn write(
    path: &Path,
    inputs: &[PathBuf],
    columns: &str,
    batches: impl Iterator<Item = Vec<Vec<u8>>>,
) -> Result<()> {
    Ok(write_file(path, inputs, |out| {
        writeln!(out, "protein_a\tprotein_b\t{columns}")?;
        batches.flatten().try_for_each(|text| out.write_all(&text))
    })?)
}
