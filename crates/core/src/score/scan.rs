//! Scores every pair, a tile at a time, and keeps those that reach a floor.

use rayon::prelude::*;

use super::scorer::Scorer;
use crate::data::protein::{Edge, Protein};
use crate::draw::{Draws, Purpose};
use crate::features::{Support, Triangle};
use crate::train::labels::pair_count;

/// The floor is never above this, so that the paper's range of t' can be swept.
pub const HIGHEST_FLOOR: f32 = 0.65;
/// More kept pairs than this would not fit in a laptop's memory.
pub const MOST_KEPT: u64 = 10_000_000;
/// The pairs of this many random proteins show how scores are spread.
const PILOT_PROTEINS: usize = 1200;

#[derive(Debug, thiserror::Error)]
#[error(
    "about {0} pairs would reach the floor of {1}, and the limit is {MOST_KEPT}: raise --floor, or score fewer proteins"
)]
pub struct TooManyPairs(u64, f32);

/// One of `count` even parts of the work, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}

/// The pairs that reached the floor.
pub struct Scanned {
    /// Sorted by proteins.
    pub pairs: Vec<(Edge, Support)>,
    pub pairs_scored: u64,
}

impl Scanned {
    /// The result does not depend on how the pairs were divided.
    pub fn merge(parts: Vec<Self>) -> Self {
        let pairs_scored = parts.iter().map(|part| part.pairs_scored).sum();
        let mut pairs: Vec<_> = parts.into_iter().flat_map(|part| part.pairs).collect();
        pairs.par_sort_unstable_by_key(|(edge, _)| (edge.a, edge.b));
        Self { pairs, pairs_scored }
    }
}

/// One shard of all pairs of some proteins.
pub struct Scan<'a> {
    scorer: &'a Scorer<'a>,
    triangle: Triangle<'a>,
    strips: Vec<usize>,
}

impl<'a> Scan<'a> {
    pub fn new(scorer: &'a Scorer, proteins: &[Protein], shard: Shard) -> Self {
        let triangle = scorer.triangle(proteins);
        Self { scorer, strips: (shard.index..triangle.strips()).step_by(shard.count).collect(), triangle }
    }

    pub fn pairs(&self) -> u64 {
        self.strips.iter().map(|&strip| self.triangle.pairs_in(strip)).sum()
    }

    /// `scored` is told the number of pairs in each finished strip.
    pub fn keep(&self, floor: f32, scored: &(dyn Fn(u64) + Sync)) -> Scanned {
        Scanned::merge(self.each_strip(|strip| {
            let (mut pairs, pairs_scored) = (Vec::new(), self.triangle.pairs_in(strip));
            self.scorer.strip(&self.triangle, strip, floor, |edge, support| pairs.push((edge, support)));
            scored(pairs_scored);
            Scanned { pairs, pairs_scored }
        }))
    }

    /// In any order. The longest strips are begun first, so that the threads finish together.
    fn each_strip<T: Send>(&self, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        self.strips.iter().copied().par_bridge().map(work).collect()
    }
}

/// The `given` floor, or else one that keeps as many pairs as the method asks for, judged from a sample.
pub fn floor(
    scorer: &Scorer,
    proteins: &[Protein],
    draws: &Draws,
    given: Option<f32>,
) -> Result<f32, TooManyPairs> {
    let mut sample = proteins.to_vec();
    sample.sort_by_key(|&protein| draws.order(Purpose::Pilot, protein));
    sample.truncate(PILOT_PROTEINS);
    let scan = Scan::new(scorer, &sample, Shard::WHOLE);
    let score_strip = |strip| {
        let mut scores = Vec::new();
        scorer.strip(&scan.triangle, strip, f32::MIN_POSITIVE, |edge, _| scores.push(edge.score));
        scores
    };
    let mut scores = scan.each_strip(score_strip).concat();
    scores.par_sort_unstable_by(|a, b| b.total_cmp(a));
    let (all, kept) = (pair_count(proteins.len()), scorer.model.method.kept);
    let stands_for = all as f64 / pair_count(sample.len()).max(1) as f64;
    let wanted = (kept.per_protein as f64 * proteins.len() as f64).max(kept.share * all as f64);
    let last = (wanted / stands_for) as usize;
    // Just above the first score that is not wanted, since its ties may be most of all pairs.
    let chosen = scores.get(last).map_or(f32::MIN_POSITIVE, |&unwanted| unwanted.next_up().min(scores[0]));
    let floor = given.unwrap_or(chosen.min(HIGHEST_FLOOR));
    let expected = (scores.partition_point(|&score| score >= floor) as f64 * stands_for) as u64;
    if expected > MOST_KEPT { Err(TooManyPairs(expected, floor)) } else { Ok(floor) }
}
