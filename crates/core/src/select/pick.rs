//! Chooses a set without repeats from the scored candidates.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::describe::Described;
use crate::cluster::{Cluster, ranked};

use crate::model::ranker::Measure;
use crate::sets::overlap::{Index, MATCH, Overlap};

/// No two complexes of a map have a higher overlap score than this.
pub const NEAR_COPY: f64 = 0.55;
/// A candidate that scores under this is not worth a place.
const HOPELESS: f32 = 0.15;
/// A tight pair inside a complex is a safer bet than the whole, and would otherwise take its place.
const SIZE_PREFERENCE: f32 = 0.2;
/// Candidates that are checked against the same picks at once.
const BATCH: usize = 1024;

/// A candidate that was taken: its own worth, and how far earlier picks cover it.
pub struct Pick {
    /// A position among the candidates.
    pub candidate: usize,
    score: f32,
    size: f32,
    inner: f32,
    outsider: f32,
    trees: f32,
    /// The highest overlap score with an earlier pick, and the sum of those.
    most_overlap: f32,
    summed_overlap: f32,
    /// The share of its members that are in any earlier pick, and in one.
    covered: f32,
    most_covered: f32,
    /// The largest share of an earlier pick that it holds.
    most_covering: f32,
    /// The highest product of an earlier pick's score and its overlap.
    most_scored_overlap: f32,
    /// Earlier picks with which it shares two members or more.
    neighbours: f32,
}

/// What a ranker may see. Stored models know these by name.
pub const MEASURES: &[Measure<Pick>] = &[
    ("score", |p| p.score),
    ("uncovered_score", |p| p.score * (1.0 - p.most_overlap)),
    ("size", |p| p.size),
    ("most_overlap", |p| p.most_overlap),
    ("summed_overlap", |p| p.summed_overlap),
    ("covered", |p| p.covered),
    ("most_covered", |p| p.most_covered),
    ("most_covering", |p| p.most_covering),
    ("most_scored_overlap", |p| p.most_scored_overlap),
    ("neighbours", |p| p.neighbours),
    ("inner", |p| p.inner),
    ("outsider_over_inner", |p| p.outsider / p.inner),
    ("linkage_trees", |p| p.trees),
];

/// Takes candidates in order of promise, unless one overlaps an earlier pick by more than `most_overlap`.
pub fn pick(candidates: &[Described], scores: &[f32], most_overlap: f64) -> Vec<Pick> {
    let mut order: Vec<usize> = (0..candidates.len()).filter(|&at| scores[at] > HOPELESS).collect();
    order.sort_by_cached_key(|&at| {
        Reverse(
            ((scores[at] - HOPELESS) * libm::powf(candidates[at].members.len() as f32, SIZE_PREFERENCE))
                .to_bits(),
        )
    });
    let unrivalled = |taken: &Index, candidate: &Described| {
        Some(taken.overlaps(&candidate.members)).filter(|all| all.iter().all(|one| one.score <= most_overlap))
    };
    let (mut taken, mut picks) = (Index::default(), Vec::<Pick>::new());
    for batch in order.chunks(BATCH) {
        // What the picks so far rule out stays ruled out, and that is most candidates.
        let open = batch.par_iter().filter(|&&at| unrivalled(&taken, &candidates[at]).is_some());
        for &at in open.collect::<Vec<_>>() {
            let Some(overlaps) = unrivalled(&taken, &candidates[at]) else { continue };
            let Described { ref members, inner, outsider, trees, .. } = candidates[at];
            let most = |measure: &dyn Fn(&Overlap) -> f32| overlaps.iter().map(measure).fold(0.0, f32::max);
            let size = members.len() as f32;
            picks.push(Pick {
                candidate: at,
                score: scores[at],
                size,
                inner,
                outsider,
                trees,
                most_overlap: most(&|overlap| overlap.score as f32),
                summed_overlap: overlaps.iter().map(|overlap| overlap.score as f32).sum(),
                covered: taken.known(members).count() as f32 / size,
                most_covered: most(&|overlap| overlap.shared as f32 / size),
                most_covering: most(&|overlap| overlap.shared as f32 / taken.size(overlap.complex) as f32),
                most_scored_overlap: most(&|overlap| overlap.score as f32 * picks[overlap.complex].score),
                neighbours: overlaps.iter().filter(|overlap| overlap.shared > 1).count() as f32,
            });
            taken.push(members);
        }
    }
    picks
}

/// For when the reference is too small to learn from.
pub fn plain(candidates: &[Described]) -> Vec<Cluster> {
    let scores: Vec<f32> = candidates.iter().map(Described::plain_score).collect();
    let picks = pick(candidates, &scores, MATCH);
    let scores: Vec<f32> = picks.iter().map(|pick| pick.score).collect();
    worthwhile(candidates, &picks, &scores, 0.0, &scores)
}

/// The reference has few weak groups to learn from, so none is expected to be worth more than its own pairs score.
pub fn capped(picks: &[Pick], estimates: Vec<f32>) -> Vec<f32> {
    estimates.into_iter().zip(picks).map(|(estimate, pick)| estimate.min(pick.inner)).collect()
}

/// The picks that are expected to gain at least `least`, each with its score.
pub fn worthwhile(
    candidates: &[Described],
    picks: &[Pick],
    gains: &[f32],
    least: f32,
    scores: &[f32],
) -> Vec<Cluster> {
    let cluster =
        |at: usize| Cluster { members: candidates[picks[at].candidate].members.clone(), score: scores[at] };
    ranked((0..picks.len()).filter(|&at| gains[at] >= least).map(cluster).collect())
}

/// What the candidates of `picks` look like.
pub fn described(candidates: &[Described], picks: &[Pick]) -> Vec<Described> {
    picks.iter().map(|pick| candidates[pick.candidate].clone()).collect()
}
