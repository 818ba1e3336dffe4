//! MiST's input: a table of runs and preys, and keys that give each run its bait.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::read::columns::filled_columns;
use crate::table::Table;
use crate::{Result, SourceReport};

pub const PREYS: &str = "ms_uniprot_ac";
pub const RUNS: [&str; 2] = ["id", "ip"];
pub const BAITS: [&str; 2] = ["bait", "bait_name"];
/// In MiST's own order of preference.
pub const COUNTS: [&str; 2] = ["ms_spectral_counts", "ms_num_unique_peptide"];

/// The keys that stand beside a table, as `keys.txt` does beside `data.txt`.
pub fn keys_beside(path: &Path) -> Option<PathBuf> {
    let (start, end) = path.file_name()?.to_str()?.rsplit_once("data")?;
    Some(path.with_file_name(format!("{start}keys{end}"))).filter(|keys| keys.is_file())
}

/// The first runs of a table, if it is MiST's data and so needs keys.
pub fn runs_without_baits(mut table: Table) -> Result<Vec<String>> {
    if table.preview().len() == 0 {
        return Ok(Vec::new());
    }
    table.read_header()?;
    let needs_keys = table.column(&[PREYS]).is_some() && table.column(&BAITS).is_none();
    let run = table.column(&RUNS).filter(|_| needs_keys);
    Ok(run.map_or_default(|run| table.preview().map(|row| row.text(run).to_owned()).collect()))
}

/// Whether a file gives one of `runs` a bait.
pub fn is_keys_file(path: &Path, runs: &[String]) -> bool {
    read_keys(path).is_ok_and(|keys| runs.iter().any(|run| keys.contains_key(run)))
}

/// The bait of each run, by the files given or else by the one beside `table`.
pub fn baits_of_runs(
    table: &Table,
    given: &[PathBuf],
    report: &mut SourceReport,
) -> Result<FxHashMap<String, String>> {
    let files = if given.is_empty() { Vec::from_iter(keys_beside(table.path())) } else { given.to_vec() };
    if files.is_empty() {
        let error = table.error("this is MiST's table of data, which names no baits");
        return Err(error.fix("Name its keys file too, whose two columns are run and bait"));
    }
    let mut baits = FxHashMap::default();
    for file in files {
        baits.extend(read_keys(&file)?);
        report.note(format!("baits are from {}", file.display()));
    }
    Ok(baits)
}

/// A header does no harm: it is a key that no run has.
fn read_keys(path: &Path) -> Result<FxHashMap<String, String>> {
    let mut table = crate::read::open(path, None)?;
    let [run, bait] = filled_columns(&table)[..] else {
        return Err(table.error("this is no keys file of MiST").fix("Its two columns are run and bait"));
    };
    let mut keys = FxHashMap::<String, String>::default();
    while let Some(row) = table.next_row()? {
        let earlier = keys.insert(row.text(run).into(), row.text(bait).into());
        if earlier.is_some_and(|earlier| earlier != row.text(bait)) {
            return Err(row.cell_error(run, "the run has two baits").fix("Keep one of its rows"));
        }
    }
    Ok(keys)
}
