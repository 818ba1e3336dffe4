//! Chooses a set without repeats from the scored candidates, and where to end it.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::describe::Described;
use crate::cluster::{Cluster, ranked};
use crate::data::protein::Protein;
use crate::evaluate::matching::Matching;
use crate::sets::overlap::{Index, MATCH, Overlap};

/// No two complexes of a map have a higher overlap score than this.
pub const NEAR_COPY: f64 = 0.55;
/// A candidate that scores under this is not worth a place.
const HOPELESS: f32 = 0.15;
/// A tight pair inside a complex is a safer bet than the whole, and would otherwise take its place.
const SIZE_PREFERENCE: f32 = 0.2;
/// Candidates that are checked against the same picks at once.
const BATCH: usize = 1024;

pub struct Pick<'a> {
    pub members: &'a [Protein],
    pub score: f32,
    /// The mean score of the pairs inside.
    pub inner: f32,
    /// Its own worth, and how far earlier picks cover it.
    pub context: [f32; 13],
}

/// Takes candidates in order of promise, unless one overlaps an earlier pick by more than `most_overlap`.
pub fn pick<'a>(candidates: &'a [Described], scores: &[f32], most_overlap: f64) -> Vec<Pick<'a>> {
    let mut order: Vec<(&Described, f32)> =
        candidates.iter().zip(scores.iter().copied()).filter(|c| c.1 > HOPELESS).collect();
    order.sort_by_cached_key(|(candidate, score)| {
        Reverse(((score - HOPELESS) * libm::powf(candidate.members.len() as f32, SIZE_PREFERENCE)).to_bits())
    });
    let unrivalled = |taken: &Index, candidate: &Described| {
        Some(taken.overlaps(&candidate.members)).filter(|all| all.iter().all(|one| one.score <= most_overlap))
    };
    let (mut taken, mut picks) = (Index::default(), Vec::<Pick>::new());
    for batch in order.chunks(BATCH) {
        // What the picks so far rule out stays ruled out, and that is most candidates.
        let open = batch.par_iter().filter(|(candidate, _)| unrivalled(&taken, candidate).is_some());
        for &(candidate, score) in open.collect::<Vec<_>>() {
            if let Some(overlaps) = unrivalled(&taken, candidate) {
                picks.push(Pick::new(candidate, score, &overlaps, &taken, &picks));
                taken.push(&candidate.members);
            }
        }
    }
    picks
}

impl<'a> Pick<'a> {
    /// `overlaps` are with the earlier `picks`, which `taken` indexes.
    fn new(
        candidate: &'a Described,
        score: f32,
        overlaps: &[Overlap],
        taken: &Index,
        picks: &[Pick],
    ) -> Self {
        let &Described { ref members, inner, outsider, trees, .. } = candidate;
        let most = |measure: &dyn Fn(&Overlap) -> f32| overlaps.iter().map(measure).fold(0.0, f32::max);
        let (size, nearest) = (members.len() as f32, most(&|overlap| overlap.score as f32));
        let context = [
            score,
            score * (1.0 - nearest),
            size,
            nearest,
            overlaps.iter().map(|overlap| overlap.score as f32).sum(),
            taken.known(members).count() as f32 / size,
            most(&|overlap| overlap.shared as f32 / size),
            most(&|overlap| overlap.shared as f32 / taken.size(overlap.complex) as f32),
            most(&|overlap| overlap.score as f32 * picks[overlap.complex].score),
            overlaps.iter().filter(|overlap| overlap.shared > 1).count() as f32,
            inner,
            outsider / inner,
            trees,
        ];
        Self { members, score, inner, context }
    }
}

fn clusters(picks: &[Pick], scores: impl Iterator<Item = f32>) -> Vec<Cluster> {
    ranked(
        picks
            .iter()
            .zip(scores)
            .map(|(pick, score)| Cluster { members: pick.members.to_vec(), score })
            .collect(),
    )
}

/// For when the reference is too small to learn from.
pub fn plain(candidates: &[Described]) -> Vec<Cluster> {
    let scores: Vec<f32> = candidates.iter().map(|candidate| candidate.plain_score).collect();
    let picks = pick(candidates, &scores, MATCH);
    clusters(&picks, picks.iter().map(|pick| pick.score))
}

/// The picks that are expected to raise 2 × matching F + MMR, as measured out of fold.
///
/// With G known and J judged complexes, one more of gain w changes F by (2w − F)/(G + J) and MMR by w/G. The sum
/// is zero at w = 2F·G/(5G + J), which is steadier than the best point of a noisy curve.
pub fn worthwhile(picks: &[Pick], gains: &[f32], reference: &Index) -> Vec<Cluster> {
    // The reference has few weak groups to learn from, so none is trusted more than its own pairs are.
    let mut clusters = clusters(picks, gains.iter().zip(picks).map(|(gain, pick)| gain.min(pick.inner)));
    let members: Vec<_> = clusters.iter().map(|cluster| &cluster.members).collect();
    let (known, mut end) = (reference.len() as f64, clusters.len());
    for _ in 0..4 {
        let Matching { matching_f, judged, .. } =
            Matching::new(&members[..end], reference, &Index::default());
        let least = 2.0 * matching_f * known / (5.0 * known + judged as f64);
        end = clusters.partition_point(|cluster| f64::from(cluster.score) >= least);
    }
    clusters.truncate(end);
    clusters
}
