//! Scores every pair, a tile at a time, and keeps those that reach a floor.

use plexmap_trees::Matrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::data::protein::{Edge, Protein};
use crate::features::{Features, Triangle};
use crate::model::classifier::Classifier;
use crate::model::{Model, Preset};
use crate::train::folds::draw;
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}

/// Sorted by proteins, each pair with its binned features.
#[derive(Serialize, Deserialize)]
pub struct Kept {
    pub edges: Vec<Edge>,
    pub bins: Matrix,
    pub pairs_scored: u64,
}

impl Kept {
    /// The result does not depend on how the pairs were divided.
    pub fn merge(parts: Vec<Self>, features: usize) -> Self {
        let mut places: Vec<(Edge, u32, u32)> = (0..)
            .zip(&parts)
            .flat_map(|(part, kept)| (0..).zip(&kept.edges).map(move |(row, &edge)| (edge, part, row)))
            .collect();
        places.par_sort_unstable_by_key(|(edge, ..)| (edge.a, edge.b));
        let mut bins = vec![0; places.len() * features];
        bins.par_chunks_mut(features).zip(&places).for_each(|(bins, &(_, part, row))| {
            bins.copy_from_slice(parts[part as usize].bins.row(row as usize));
        });
        Self {
            edges: places.into_iter().map(|place| place.0).collect(),
            bins: Matrix::new(features, bins),
            pairs_scored: parts.iter().map(|part| part.pairs_scored).sum(),
        }
    }
}

/// Applies one of a model's classifiers to all pairs of some proteins.
pub struct Scan<'a> {
    pub triangle: Triangle<'a>,
    pub model: &'a Model,
    pub classifier: &'a Classifier,
}

impl<'a> Scan<'a> {
    pub fn new(features: &'a Features, model: &'a Model, proteins: &[Protein]) -> Self {
        Self { triangle: features.triangle(proteins), model, classifier: &model.classifiers.whole }
    }

    /// Hands over each pair of a strip that reaches `floor`, with a way to read its bins.
    pub fn strip(&self, strip: usize, floor: f32, mut found: impl FnMut(Edge, &mut dyn Iterator<Item = u8>)) {
        self.triangle.visit(strip, &self.model.scales, |tile| {
            for (at, score) in self.classifier.reaching(tile.blocks, floor) {
                let score =
                    if self.model.classifiers.gate.passes(|f| tile.blocks.bin(at, f)) { score } else { 0.0 };
                if let Some((a, b)) = tile.pair(at).filter(|_| score >= floor) {
                    found(Edge { a, b, score }, &mut tile.blocks.row(at));
                }
            }
        });
    }

    fn strips(&self, shard: Shard) -> Vec<usize> {
        (shard.index..self.triangle.strips()).step_by(shard.count).collect()
    }

    pub fn pairs(&self, shard: Shard) -> u64 {
        self.strips(shard).into_iter().map(|strip| self.triangle.pairs_in(strip)).sum()
    }

    /// `scored` is told the number of pairs in each finished strip.
    pub fn keep(&self, floor: f32, shard: Shard, scored: &(dyn Fn(u64) + Sync)) -> Kept {
        let features = self.model.scales.len();
        let keep = |strip| {
            let (mut edges, mut bins) = (Vec::new(), Vec::new());
            self.strip(strip, floor, |edge, row| {
                edges.push(edge);
                bins.extend(row);
            });
            let pairs_scored = self.triangle.pairs_in(strip);
            scored(pairs_scored);
            Kept { edges, bins: Matrix::new(features, bins), pairs_scored }
        };
        // Taken in order, the longest strips come first, and the threads finish together.
        Kept::merge(self.strips(shard).into_iter().par_bridge().map(keep).collect(), features)
    }
}

/// The `given` floor, or else one that keeps a few dozen pairs for each protein, judged from a sample.
pub fn floor(
    features: &Features,
    model: &Model,
    proteins: &[Protein],
    given: Option<f32>,
) -> Result<f32, TooManyPairs> {
    let mut sample = proteins.to_vec();
    sample.sort_by_key(|&protein| draw(model.recipe.seed, protein, 2).to_bits());
    sample.truncate(PILOT_PROTEINS);
    let scan = Scan::new(features, model, &sample);
    let score_strip = |strip| {
        let mut scores = Vec::new();
        scan.strip(strip, f32::MIN_POSITIVE, |edge, _| scores.push(edge.score));
        scores
    };
    let mut scores: Vec<f32> =
        scan.strips(Shard::WHOLE).into_iter().par_bridge().flat_map_iter(score_strip).collect();
    scores.par_sort_unstable_by(|a, b| b.total_cmp(a));
    let all = pair_count(proteins.len());
    let stands_for = all as f64 / pair_count(sample.len()).max(1) as f64;
    let wanted = match model.recipe.preset {
        Preset::Default => 40 * proteins.len() as u64,
        Preset::Paper | Preset::Humap => (5 * proteins.len() as u64).max(all / 1600),
    };
    let last = (wanted as f64 / stands_for) as usize;
    // Just above the first score that is not wanted, since its ties may be most of all pairs.
    let chosen = scores.get(last).map_or(f32::MIN_POSITIVE, |&unwanted| unwanted.next_up().min(scores[0]));
    let floor = given.unwrap_or(chosen.min(HIGHEST_FLOOR));
    let expected = (scores.partition_point(|&score| score >= floor) as f64 * stands_for) as u64;
    if expected > MOST_KEPT { Err(TooManyPairs(expected, floor)) } else { Ok(floor) }
}
