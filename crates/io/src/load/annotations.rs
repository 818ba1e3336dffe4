//! Builds sets of compartments, and ready-made pair scores.

use std::collections::{BTreeMap, BTreeSet};

use plexmap_core::data::evidence::{Locations, PairScores};
use plexmap_core::data::protein::{Edge, Protein, distinct};
use rayon::prelude::*;

use super::repeats::Best;
use crate::read::locations::RawLocations;
use crate::read::pairs::RawPairs;
use crate::{Error, Result, SourceReport};

/// A protein is in every compartment that any of its rows names.
pub fn locations(
    files: &[RawLocations],
    report: &mut SourceReport,
    all: &mut Vec<Locations>,
) -> Vec<Protein> {
    let mut places = BTreeMap::<Protein, BTreeSet<&String>>::new();
    for file in files {
        for (protein, found) in
            file.rows.iter().filter_map(|(key, found)| Some((file.keys.protein(*key)?, found)))
        {
            report.matched += 1;
            places.entry(protein).or_default().extend(found);
        }
    }
    let compartments: Vec<String> =
        places.values().flatten().copied().collect::<BTreeSet<_>>().into_iter().cloned().collect();
    let position = |place: &&String| compartments.partition_point(|known| known < *place) as u32;
    let sets =
        places.iter().map(|(&protein, found)| (protein, found.iter().map(position).collect())).collect();
    report.merged = report.matched - places.len() as u64;
    (report.columns, report.experiments) = (compartments.len(), 1);
    all.push(Locations { name: report.name.clone(), compartments, sets });
    places.into_keys().collect()
}

pub fn pair_scores(
    files: &[RawPairs],
    report: &mut SourceReport,
    all: &mut Vec<PairScores>,
) -> Result<Vec<Protein>> {
    let best_of = |file: &RawPairs| {
        let scores = file.pairs.iter().map(|pair| pair.2 as f32);
        Best::of(file.score_name.as_deref().unwrap_or_default(), scores, report)
    };
    let best: Vec<Best> = files.iter().map(best_of).collect();
    if let Some(at) = best.iter().position(|&other| other != best[0]) {
        let cause = format!("of this file and {}, only one holds error rates", report.files[0]);
        return Err(Error::new(&report.files[at], cause).fix("Make it a source of its own"));
    }
    let edges = best_edges(files, best[0], report, |_, _| {});
    (report.columns, report.experiments) = (1, 1);
    let proteins = distinct(edges.iter().flat_map(|edge| [edge.a, edge.b]));
    all.push(PairScores { name: report.name.clone(), edges, error_rates: best[0] == Best::Lowest });
    Ok(proteins)
}

/// The sorted, distinct pairs of two different proteins, each with its best score.
/// `on_repeat` sees each edge that is dropped, and the one that is kept for it.
pub fn best_edges(
    files: &[RawPairs],
    best: Best,
    report: &mut SourceReport,
    mut on_repeat: impl FnMut(&Edge, &Edge),
) -> Vec<Edge> {
    let mut edges = Vec::new();
    for file in files {
        for &(a, b, score) in &file.pairs {
            match (file.keys.protein(a), file.keys.protein(b)) {
                (Some(first), Some(second)) if first == second => {
                    report.drop("pair of a protein with itself", 1, file.keys.shown(a))
                }
                (Some(first), Some(second)) => edges.push(Edge::new(first, second, score as f32)),
                _ => {}
            }
        }
    }
    report.matched = edges.len() as u64;
    edges.par_sort_unstable_by(|x, y| (x.a, x.b).cmp(&(y.a, y.b)).then_with(|| best.order(x.score, y.score)));
    edges.dedup_by(|later, kept| {
        let repeats = (later.a, later.b) == (kept.a, kept.b);
        if repeats {
            on_repeat(later, kept);
        }
        repeats
    });
    report.merged = report.matched - edges.len() as u64;
    edges
}
