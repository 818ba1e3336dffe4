//! Negatives that look like positives. They are rare and decide the best scores, so a uniform sample would leave
//! those scores to the luck of the draw.

use plexmap_trees::{Booster, Kernel, logistic};
use rayon::prelude::*;

use super::labels::Labels;
use crate::data::protein::Protein;
use crate::draw::Draws;
use crate::features::{Binning, Features, Triangle};
use crate::model::classifier::log_odds;

/// A negative's chance of being drawn is this many times its rough score.
const PER_SCORE: f32 = 15.0;

/// The negatives that are drawn at a chance above `rate`, each with that chance. Sorted.
pub fn negatives(
    rough: &Booster,
    (features, binning): (&Features, &Binning),
    labels: &Labels,
    draws: &Draws,
    rate: f32,
) -> Vec<((Protein, Protein), f32)> {
    let (triangle, least) = (Triangle::new(features, &labels.proteins, |_| None), log_odds(rate / PER_SCORE));
    let of_strip = |strip| {
        let mut found = Vec::new();
        triangle.visit(strip, binning, |tile| {
            let margins = rough.margins(&tile.binned.blocks, Kernel::best()).into_iter().enumerate();
            for (at, margin) in margins.filter(|&(_, margin)| margin > least) {
                let chance = (PER_SCORE * logistic(margin)).clamp(rate, 1.0);
                let is_drawn = |&(a, b): &_| draws.sample(a, b) < chance && labels.of(a, b) == Some(false);
                found.extend(tile.pair(at).filter(is_drawn).map(|pair| (pair, chance)));
            }
        });
        found
    };
    let mut all: Vec<_> =
        (0..triangle.strips()).into_par_iter().with_max_len(1).flat_map_iter(of_strip).collect();
    all.par_sort_unstable_by_key(|found| found.0);
    all
}
