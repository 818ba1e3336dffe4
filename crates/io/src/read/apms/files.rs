//! Which of the files given are tables of interactions, and which of those make up one screen.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::baits::without_replicate;
use super::raw::RawScreen;
use super::{mist, saint};
use crate::sources::{ApmsSource, Files};
use crate::{Error, Result};

/// No table of one bait is larger, so larger ones need not be read to find out.
const ONE_BAIT_BYTES: u64 = 16 << 20;

/// The files that a table's reader may open without their being named.
pub fn beside(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    saint::bait_file_beside(path).into_iter().chain(mist::keys_beside(path))
}

/// Splits files into tables of interactions, and those that describe their runs: SAINT's bait files and MiST's
/// keys. SAINT's prey files hold only lengths, and are left out.
pub fn sort_files(files: Vec<PathBuf>, sheet: Option<&str>) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let (mut tables, mut baits, mut unnamed_runs) = (Vec::new(), Vec::new(), Vec::new());
    for file in files {
        let table = crate::read::open(&file, sheet)?;
        if saint::bait_columns(&table).is_some() {
            baits.push(file);
        } else if !saint::is_prey_file(&table) {
            unnamed_runs.extend(mist::runs_without_baits(table)?);
            tables.push(file);
        }
    }
    if !unnamed_runs.is_empty() {
        let names_runs = |file: &mut PathBuf| mist::is_keys_file(file, &unnamed_runs);
        baits.extend(tables.extract_if(.., names_runs));
    }
    if tables.is_empty() {
        let error = Error::plain("of SAINT's input files, the one with the interactions is missing");
        return Err(error.fix("Name it too: its columns are run, bait, prey and count"));
    }
    Ok((tables, baits))
}

/// A source for each table, with the files that describe its runs: those in its folder, or the only one.
pub fn sources(files: Vec<PathBuf>) -> Result<Vec<ApmsSource>> {
    let (tables, bait_files) = sort_files(files, None)?;
    let source = |table: PathBuf| {
        let describes = |file: &&PathBuf| {
            (bait_files.len() == 1 || file.parent() == table.parent())
                // Beside any table but their own, MiST's keys would pass for baits and preys.
                && sort_files(vec![table.clone(), file.to_path_buf()], None).is_ok_and(|(_, own)| !own.is_empty())
        };
        let files = [&table].into_iter().chain(bait_files.iter().filter(describes)).cloned().collect();
        ApmsSource { file: Files(files), ..ApmsSource::default() }
    };
    Ok(join_single_baits(tables.into_iter().map(source).collect()))
}

/// Joins the sources that each hold one bait or only controls, if their amounts and scores are of one kind.
fn join_single_baits(sources: Vec<ApmsSource>) -> Vec<ApmsSource> {
    if sources.len() < 2 {
        return sources;
    }
    let kind = |source: &ApmsSource| {
        let (table, bait_files) = source.file.0.split_first()?;
        if table.metadata().is_ok_and(|file| file.len() > ONE_BAIT_BYTES) {
            return None;
        }
        // A file that cannot be read stays alone, and says why when it is loaded.
        let screen = super::read(table, source, bait_files).ok()?;
        has_one_bait_at_most(&screen).then_some((screen.stated, screen.score_names))
    };
    let kinds: Vec<_> = sources.par_iter().map(kind).collect();
    let mut joined: Vec<(ApmsSource, _)> = Vec::new();
    for (source, kind) in sources.into_iter().zip(kinds) {
        match joined.iter_mut().find(|(_, other)| kind.is_some() && *other == kind) {
            Some((screen, _)) => screen.file.0.extend(source.file.0),
            None => joined.push((source, kind)),
        }
    }
    joined.into_iter().map(|(source, _)| source).collect()
}

fn has_one_bait_at_most(screen: &RawScreen) -> bool {
    let labels = screen.rows.iter().filter(|row| !row.is_control).map(|row| screen.baits.shown(row.bait));
    let mut baits = labels.map(|label| without_replicate(label).unwrap_or(label));
    baits.next().is_none_or(|first| baits.all(|bait| bait == first))
}

/// Adds the `baits` and `controls` of `design` to the sources that have such runs.
pub fn assign(sources: &mut [ApmsSource], design: &ApmsSource) -> Result<()> {
    let add = |source: &mut ApmsSource, wanted: &dyn Fn(&String) -> bool| {
        source.controls.extend(design.controls.iter().filter(|entry| wanted(entry)).cloned());
        for (bait, entries) in &design.baits {
            for entry in entries.iter().filter(|entry| wanted(entry)) {
                source.baits.entry(bait.clone()).or_default().push(entry.clone());
            }
        }
    };
    let mut unused: Vec<&String> = design.entries().map(|(entry, _)| entry).collect();
    if unused.is_empty() {
        return Ok(());
    }
    if let [only] = sources {
        add(only, &|_| true);
        return Ok(());
    }
    for source in sources {
        let mut trial = source.clone();
        add(&mut trial, &|_| true);
        let (tables, bait_files) = sort_files(source.file.expand()?, source.sheet.as_deref())?;
        for table in tables {
            let unmatched = super::read(&table, &trial, &bait_files)?.unmatched;
            let is_new = |entry: &String| !source.entries().any(|(known, _)| known == entry);
            let found: Vec<&String> = (design.entries().map(|(entry, _)| entry))
                .filter(|entry| !unmatched.contains(entry))
                .collect();
            unused.retain(|entry| !found.contains(entry));
            let found: Vec<&String> = found.into_iter().filter(|entry| is_new(entry)).collect();
            add(source, &|entry| found.contains(&entry));
        }
    }
    unused.first().map_or(Ok(()), |entry| {
        let error = Error::plain("--bait or --control names no bait, run or column of any screen");
        Err(error.value(entry).fix("Check its spelling, and that the screen is given with --apms"))
    })
}
