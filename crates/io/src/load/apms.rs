//! Builds a screen: numbered runs, and one observation for each run and prey.

use plexmap_core::data::evidence::{Observation, Purifications, Quantity};
use plexmap_core::data::protein::Protein;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::distinct::distinct;
use crate::read::apms::{RawObservation, RawScreen};
use crate::read::keys::Key;
use crate::{Error, Result, SourceReport};

/// A run as one file writes it: the file, the bait's label, the run's cells and the replicate.
type Written = (usize, Key, Key, u32);

pub fn build(
    files: &[RawScreen],
    report: &mut SourceReport,
    screens: &mut Vec<Purifications>,
) -> Result<Vec<Protein>> {
    let (quantity, score_names) = (files[0].quantity, files[0].score_names.clone());
    if let Some(at) =
        files.iter().position(|file| file.quantity != quantity || file.score_names != score_names)
    {
        let cause = format!("its amounts or scores differ in kind from those of {}", report.files[0]);
        return Err(Error::new(&report.files[at], cause).fix("Make it a source of its own"));
    }
    let (baits, runs) = number_runs(files);
    // Each row as its run and prey, and where it is.
    let mut rows: Vec<(u32, Protein, u32, u32)> = Vec::new();
    let mut matched = 0;
    for (at, file) in files.iter().enumerate() {
        for (position, row) in file.rows.iter().enumerate() {
            if let (Some(&run), Some(prey)) = (runs.get(&written(at, row)), file.preys.protein(row.prey)) {
                rows.push((run, prey, at as u32, position as u32));
                matched += u64::from(row.replicate == 0);
            }
        }
    }
    rows.par_sort_unstable();
    let mut screen =
        Purifications { name: report.name.clone(), quantity, baits, score_names, ..Purifications::default() };
    let width = screen.score_names.len();
    for repeats in rows.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let places = || repeats.iter().map(|&(_, _, file, row)| (&files[file as usize], row as usize));
        let amount = places().map(|(file, row)| file.rows[row].amount).fold(0.0, f32::max);
        screen.observations.push(Observation { run: repeats[0].0, prey: repeats[0].1, amount: amount + 0.0 });
        // Adding zero gives -0 and 0 the same bits, whichever `max` picks.
        let best = |score: usize| {
            places().map(|(file, row)| file.scores[row * width + score]).fold(f32::NAN, f32::max) + 0.0
        };
        screen.scores.extend((0..width).map(best));
        report.merged +=
            places().filter(|(file, row)| file.rows[*row].replicate == 0).count().saturating_sub(1) as u64;
    }
    report.matched = matched;
    describe(&screen, report);
    let proteins =
        distinct(screen.observations.iter().map(|seen| seen.prey).chain(screen.baits.iter().copied()));
    screens.push(screen);
    Ok(proteins)
}

fn written(file: usize, row: &RawObservation) -> Written {
    (file, row.bait, row.run, row.replicate)
}

/// The bait of each run, and the number of each run that has a known bait and a known prey.
fn number_runs(files: &[RawScreen]) -> (Vec<Protein>, FxHashMap<Written, u32>) {
    let mut baits = FxHashMap::<Written, Protein>::default();
    for (at, file) in files.iter().enumerate() {
        let known = file.rows.iter().filter(|row| file.preys.protein(row.prey).is_some());
        known.for_each(|row| baits.extend(file.baits.protein(row.bait).map(|bait| (written(at, row), bait))));
    }
    let mut runs: Vec<(Written, Protein)> = baits.into_iter().collect();
    runs.sort_unstable_by_key(|&((at, label, run, replicate), bait)| {
        (bait, at, files[at].baits.text(label), files[at].runs.text(run), replicate)
    });
    (runs.iter().map(|run| run.1).collect(), runs.iter().map(|run| run.0).zip(0..).collect())
}

fn describe(screen: &Purifications, report: &mut SourceReport) {
    (report.columns, report.experiments) = (screen.baits.len(), 1);
    let baits = screen.baits.chunk_by(|a, b| a == b).count();
    report.note(format!(
        "{baits} baits, with {}",
        match screen.quantity {
            Quantity::Presence => "no amounts",
            Quantity::Counts => "spectral counts",
            Quantity::Intensities => "intensities",
        }
    ));
    let selves =
        screen.observations.iter().filter(|seen| screen.baits[seen.run as usize] == seen.prey).count();
    if selves > 0 {
        report.note(format!("{selves} rows list a bait as its own prey, and give no pair"));
    }
}
