//! SAINT's three input files. Only the bait file says which runs are controls.

use std::path::{Path, PathBuf};

use super::baits::Controls;
use crate::identifiers::name::Kind;
use crate::read::columns::{filled_columns, has_numbers, kind_of};
use crate::sources::stem;
use crate::table::Table;
use crate::{Error, Result, SourceReport};

/// The bait file that stands beside an interaction file, if they are named alike.
pub fn bait_file_beside(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?;
    let word = ["interactions", "interaction", "inter"].into_iter().find(|word| name.contains(word))?;
    let siblings = ["bait", "baits"].map(|bait| path.with_file_name(name.replacen(word, bait, 1)));
    siblings.into_iter().find(|sibling| sibling.is_file())
}

/// The columns of run and of T or C, if this is a bait file.
pub fn bait_columns(table: &Table) -> Option<(usize, usize)> {
    let [run, _, mark] = filled_columns(table)[..] else { return None };
    let is_marked = |text: &str| ["T", "C"].iter().any(|mark| text.eq_ignore_ascii_case(mark));
    let unmarked = table.preview().skip(1).any(|row| !is_marked(row.text(mark)));
    (!unmarked && table.preview().any(|row| is_marked(row.text(mark)))).then_some((run, mark))
}

/// Whether a file is named like a prey file, and has a length after each name and no header.
pub fn is_prey_file(table: &Table) -> bool {
    let ([_, length] | [_, length, _]) = filled_columns(table)[..] else { return false };
    let has_length = table.preview().next().is_some_and(|first| first.try_number(length).is_some());
    let name = stem(table.path()).to_lowercase();
    has_length && has_numbers(table, length) && name.contains("prey") && !name.contains("bait")
}

/// Splits files into tables of interactions and bait files. Prey files hold only lengths, and are left out.
pub fn sort_files(files: Vec<PathBuf>, sheet: Option<&str>) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let (mut tables, mut baits) = (Vec::new(), Vec::new());
    for file in files {
        let table = crate::read::open(&file, sheet)?;
        if bait_columns(&table).is_some() {
            baits.push(file);
        } else if !is_prey_file(&table) {
            tables.push(file);
        }
    }
    if tables.is_empty() {
        let error = Error::plain("of SAINT's input files, the one with the interactions is missing");
        return Err(error.fix("Name it too: its columns are run, bait, prey and count"));
    }
    Ok((tables, baits))
}

/// Adds the control runs of the bait files given, or else of the one beside `table`.
pub fn mark_controls(
    table: &Table,
    given: &[PathBuf],
    preys: &[usize],
    controls: &mut Controls,
    report: &mut SourceReport,
) -> Result<()> {
    let files =
        if given.is_empty() { Vec::from_iter(bait_file_beside(table.path())) } else { given.to_vec() };
    if files.is_empty() {
        controls.numbered = preys.iter().all(|&column| kind_of(table, column) != Some(Kind::Number));
        report
            .warnings
            .push("no SAINT bait file was given, so controls were told only by their names".into());
    }
    for file in files {
        let mut baits = Table::open(&file)?;
        baits.skip_titles();
        let (run, mark) = bait_columns(&baits).ok_or_else(|| {
            baits.error("this is no SAINT bait file").fix("Its columns are run, bait, and T or C")
        })?;
        while let Some(row) = baits.next_row()? {
            if row.text(mark).eq_ignore_ascii_case("C") {
                controls.add_run(row.text(run));
            }
        }
        report.note(format!("controls are from {}", file.display()));
    }
    Ok(())
}
