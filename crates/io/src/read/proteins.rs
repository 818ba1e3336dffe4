//! A list of proteins.

use plexmap_core::data::protein::Proteins;

use super::columns::names_proteins;
use super::complexes::list::split_names;
use super::keys::Keys;
use crate::table::Table;
use crate::text::Lines;
use crate::{Input, Result};

/// The distinct names in a file, as written and in order: one a line, or several between spaces or commas.
/// Under a header, only the column of names is read.
pub fn proteins(input: impl Into<Input>) -> Result<Vec<String>> {
    proteins_among(input, &Proteins::default())
}

/// As [`proteins`], but a line that is one of `known` is one name, even with spaces or commas in it.
pub fn proteins_among(input: impl Into<Input>, known: &Proteins) -> Result<Vec<String>> {
    let input = &Input::open(input)?;
    let path = input.name();
    let mut table = Table::open(input)?;
    table.skip_titles();
    let mut keys = Keys::default();
    if table.preview().next().is_some_and(|first| first.texts().any(names_proteins)) {
        table.read_header()?;
        let column = table.header().iter().position(|name| names_proteins(name)).unwrap_or(0);
        while let Some(row) = table.next_row()? {
            keys.add(row.text(column), path)?;
        }
    } else {
        let mut lines = Lines::open(input)?;
        while let Some((_, line)) = lines.next_line()? {
            if known.find(line.trim()).is_some() {
                keys.add(line.trim(), path)?;
                continue;
            }
            for name in split_names(line) {
                keys.add(name, path)?;
            }
        }
    }
    Ok(keys.into_names().into_iter().filter(|name| !name.is_empty()).collect())
}
