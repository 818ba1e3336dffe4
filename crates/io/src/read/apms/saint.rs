//! SAINT's three input files. Only the bait file says which runs are controls.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::identifiers::name::{Kind, is_digits};
use crate::read::columns::{filled_columns, has_numbers, kind_of};
use crate::sources::stem;
use crate::table::Table;
use crate::{Result, SourceReport};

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

/// What tells the controls of an interaction file.
pub enum Controls {
    /// Those that a bait file marks.
    Runs(FxHashSet<String>),
    /// With no bait file: whether baits named by a bare number are controls.
    Numbered(bool),
}

impl Controls {
    /// By the bait files given, or else by the one beside `table`.
    pub fn read(
        table: &Table,
        given: &[PathBuf],
        preys: &[usize],
        report: &mut SourceReport,
    ) -> Result<Self> {
        let files =
            if given.is_empty() { Vec::from_iter(bait_file_beside(table.path())) } else { given.to_vec() };
        if files.is_empty() {
            report
                .warnings
                .push("no SAINT bait file was given, so controls were told only by their names".into());
            return Ok(Self::Numbered(
                preys.iter().all(|&column| kind_of(table, column) != Some(Kind::Number)),
            ));
        }
        let mut runs = FxHashSet::default();
        for file in files {
            let mut baits = Table::open(&file)?;
            baits.skip_titles();
            let (run, mark) = bait_columns(&baits).ok_or_else(|| {
                baits.error("this is no SAINT bait file").fix("Its columns are run, bait, and T or C")
            })?;
            while let Some(row) = baits.next_row()? {
                runs.extend(row.text(mark).eq_ignore_ascii_case("C").then(|| row.text(run).to_owned()));
            }
            report.note(format!("controls are from {}", file.display()));
        }
        Ok(Self::Runs(runs))
    }

    pub fn has(&self, run: &str, bait: &str) -> bool {
        match self {
            Self::Runs(runs) => runs.contains(run),
            Self::Numbered(numbered) => *numbered && is_digits(bait),
        }
    }
}
