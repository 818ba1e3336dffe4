//! A design: the condition and batch of each fractionation.

use std::path::{Path, PathBuf};

use crate::table::{Table, key};
use crate::{Result, input};

const COLUMNS: [&str; 4] = ["file", "condition", "batch", "experiment"];

pub struct Entry {
    pub line: u64,
    pub file: PathBuf,
    pub condition: String,
    pub batch: Option<String>,
    /// `None` is every experiment of the file.
    pub experiment: Option<String>,
}

pub fn read(path: &Path) -> Result<Vec<Entry>> {
    let mut table = Table::open(path)?;
    table.skip_titles();
    let above = table.preview().position(|row| row.texts().any(|text| key(text) == COLUMNS[0]));
    table.skip(above.unwrap_or(0));
    table.read_header()?;
    let (file, condition) = (table.require(&COLUMNS[..1])?, table.require(&COLUMNS[1..2])?);
    let [batch, experiment] = [COLUMNS[2], COLUMNS[3]].map(|name| table.column(&[name]));
    let folder = path.parent().filter(|_| !input::is_descriptor(path)).unwrap_or(Path::new(""));
    let mut entries = Vec::<Entry>::new();
    while let Some(row) = table.next_row()? {
        let filled = |column: usize| Some(row.text(column)).filter(|text| !text.is_empty());
        // A design made on Windows should work anywhere.
        let named = folder.join(row.text(file).replace('\\', "/"));
        if !named.exists() || named.is_dir() {
            let fix = "Give the path of a table of profiles, from the folder of the design";
            return Err(row.cell_error(file, "there is no such file").fix(fix));
        }
        let label = filled(condition).ok_or_else(|| row.cell_error(condition, "expected a condition"))?;
        // `Control` and `control` are one condition.
        let known = entries.iter().find(|entry| entry.condition.eq_ignore_ascii_case(label));
        entries.push(Entry {
            line: row.line(),
            file: named,
            condition: known.map_or(label, |entry| &entry.condition).into(),
            batch: batch.and_then(filled).map(String::from),
            experiment: experiment.and_then(filled).map(String::from),
        });
    }
    if entries.is_empty() {
        return Err(table.error("there are no rows below the header"));
    }
    Ok(entries)
}
