//! Builds a screen: numbered runs, and one observation for each run and prey.

use plexmap_core::data::evidence::{Observation, Purifications, Quantity};
use plexmap_core::data::protein::{Protein, distinct};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::controls;
use super::repeats::Best;
use crate::read::apms::{RawObservation, RawScreen};
use crate::read::keys::Key;
use crate::read::profiles::are_counts;
use crate::summary::some_of;
use crate::{Error, Result, SourceReport};

/// A run as one file writes it: the file, the bait's label, the run's cells and the replicate.
type Written = (usize, Key, Key, u32);

pub fn build(
    files: &[RawScreen],
    report: &mut SourceReport,
    screens: &mut Vec<Purifications>,
) -> Result<Vec<Protein>> {
    check_entries(files, report)?;
    let first = files.iter().position(|file| file.stated.is_some()).unwrap_or(0);
    let (stated, score_names) = (files[first].stated, files[first].score_names.clone());
    let differs =
        |file: &RawScreen| file.stated.is_some() && file.stated != stated || file.score_names != score_names;
    if let Some(at) = files.iter().position(differs) {
        let cause = format!("its amounts or scores differ in kind from those of {}", report.files[first]);
        return Err(Error::new(&report.files[at], cause).fix("Make it a source of its own"));
    }
    let tested = without_controls(files, report);
    let (baits, runs) = number_runs(files, &tested);
    // Each row as its run and prey, and where it is.
    let mut rows: Vec<(u32, Protein, u32, u32)> = Vec::new();
    let mut matched = 0;
    for (at, position) in tested {
        let file = &files[at as usize];
        let row = &file.rows[position as usize];
        if let (Some(&run), Some(prey)) = (runs.get(&written(at as usize, row)), file.preys.protein(row.prey))
        {
            rows.push((run, prey, at, position));
            matched += u64::from(!row.continues_row);
        }
    }
    rows.par_sort_unstable();
    let mut screen =
        Purifications { name: report.name.clone(), baits, score_names, ..Purifications::default() };
    let place = |&(_, _, file, row): &(u32, Protein, u32, u32)| (&files[file as usize], row as usize);
    let best: Vec<Best> = (screen.score_names.iter().enumerate())
        .map(|(at, name)| {
            Best::of(name, rows.iter().map(place).map(|(file, row)| file.score(row, at)), report)
        })
        .collect();
    for repeats in rows.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let places = || repeats.iter().map(place);
        let amount = places().map(|(file, row)| file.rows[row].amount).fold(0.0, f32::max);
        screen.observations.push(Observation { run: repeats[0].0, prey: repeats[0].1, amount });
        screen.scores.extend(best.iter().enumerate().map(|(at, best)| {
            let scores = places().map(|(file, row)| file.score(row, at)).filter(|score| !score.is_nan());
            // Adding zero gives -0 and 0 the same bits.
            scores.min_by(|&a, &b| best.order(a, b)).unwrap_or(f32::NAN) + 0.0
        }));
        report.merged +=
            places().filter(|(file, row)| !file.rows[*row].continues_row).count().saturating_sub(1) as u64;
    }
    screen.quantity = quantity(stated, &screen.observations);
    screen.controls = controls::build(files);
    report.matched = matched;
    describe(&screen, report);
    let proteins =
        distinct(screen.observations.iter().map(|seen| seen.prey).chain(screen.baits.iter().copied()));
    screens.push(screen);
    Ok(proteins)
}

/// An entry of `baits` or `controls` must name something in one of the files.
fn check_entries(files: &[RawScreen], report: &SourceReport) -> Result<()> {
    let is_unmatched = |entry: &&String| files.iter().all(|file| file.unmatched.contains(entry));
    let Some(entry) = files[0].unmatched.iter().find(is_unmatched) else { return Ok(()) };
    let keys = files.iter().flat_map(|file| [&file.baits, &file.runs]);
    let mut names: Vec<&str> =
        keys.flat_map(|keys| (0..keys.len() as Key).map(|key| keys.shown(key))).collect();
    names.retain(|name| !name.is_empty());
    let cause = "an entry of `baits` or `controls` (--bait, --control) names no bait, run or column";
    Err(Error::new(&report.files[0], cause)
        .value(entry)
        .fix(format!("The screen has {}", some_of(&names, 12))))
}

/// The file and position of each row that is not of a control. The others give no pair, and are counted here.
fn without_controls(files: &[RawScreen], report: &mut SourceReport) -> Vec<(u32, u32)> {
    let mut tested = Vec::new();
    for (at, file) in files.iter().enumerate() {
        for (position, row) in file.rows.iter().enumerate() {
            if row.is_control {
                report.drop("control", u64::from(!row.continues_row), file.baits.shown(row.bait));
            } else {
                tested.push((at as u32, position as u32));
            }
        }
    }
    tested
}

/// What a screen's amounts are. Only the observations that are kept count, since every layout has those.
fn quantity(stated: Option<Quantity>, observations: &[Observation]) -> Quantity {
    let amounts = || observations.iter().map(|seen| seen.amount);
    match stated {
        _ if amounts().all(|amount| amount == 1.0) => Quantity::Presence,
        Some(stated) => stated,
        None if are_counts(amounts()) => Quantity::Counts,
        None => Quantity::Intensities,
    }
}

fn written(file: usize, row: &RawObservation) -> Written {
    (file, row.bait, row.run, row.replicate)
}

/// The bait of each run, and the number of each run that has a known bait and a known prey.
fn number_runs(files: &[RawScreen], rows: &[(u32, u32)]) -> (Vec<Protein>, FxHashMap<Written, u32>) {
    let mut baits = FxHashMap::<Written, Protein>::default();
    for &(at, position) in rows {
        let file = &files[at as usize];
        let row = &file.rows[position as usize];
        if let (Some(bait), Some(_)) = (file.baits.protein(row.bait), file.preys.protein(row.prey)) {
            baits.insert(written(at as usize, row), bait);
        }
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
    (report.runs, report.baits) = (Some(screen.baits.len()), Some(baits));
    report.control_runs = Some(screen.controls.runs as usize);
    if screen.controls.runs > 0 {
        report.note("controls give no pair, but each prey is scored against them in interactions.tsv");
    }
    report.note(format!(
        "the runs have {}",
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
