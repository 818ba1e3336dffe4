//! The labelled pairs that are trained and tested on, with their binned features.

use plexmap_trees::{Matrix, Scale};
use rayon::prelude::*;

use super::folds::{Folds, Split, draw};
use crate::data::protein::Protein;
use crate::features::Features;
use crate::model::{Preset, Recipe};
use crate::train::labels::Labels;

/// Negatives are sampled down to about this many, or this many for each positive if that is more.
const NEGATIVES: u64 = 300_000;
const NEGATIVES_PER_POSITIVE: u64 = 4;
/// The values of about this many pairs of each label set the scales of the bins.
const SCALE_PAIRS: usize = 10_000;
const FULL_WEIGHT_PARTNERS: f32 = 10.0;

#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub a: Protein,
    pub b: Protein,
    pub positive: bool,
    /// In training. A pair of weight 0 is only tested on.
    pub weight: f32,
}

pub struct Examples {
    pub pairs: Vec<Example>,
    pub bins: Matrix,
}

/// A complex of n proteins has n²/2 pairs, so unweighted a dozen huge ones would be half of all positives.
pub fn positive_weight(labels: &Labels, a: Protein, b: Protein) -> f32 {
    (FULL_WEIGHT_PARTNERS / labels.fewer_partners(a, b) as f32).min(1.0)
}

impl Examples {
    /// Every positive and a sample of the negatives, each of which weighs as many as it stands for.
    pub fn sample(
        features: &Features,
        labels: &Labels,
        folds: &Folds,
        recipe: &Recipe,
    ) -> (Self, Vec<Scale>) {
        let wanted = NEGATIVES.max(NEGATIVES_PER_POSITIVE * labels.positives.len() as u64);
        let rate = (wanted as f32 / labels.negatives as f32).min(1.0);
        // Few pairs have both proteins in one fold, so more of those are drawn, to test on.
        let test_rate = if recipe.split == Split::Proteins { rate * folds.count() as f32 } else { rate };
        let negatives = labels.negatives_where(|a, b| {
            let drawn = draw(recipe.seed, a, b);
            drawn < rate || (drawn < test_rate && folds.testing(a, b).is_some())
        });
        let scales = scales(features, [&labels.positives, &negatives]);
        let positive = |&(a, b): &(Protein, Protein)| {
            let weight = if recipe.preset == Preset::Default { positive_weight(labels, a, b) } else { 1.0 };
            Example { a, b, positive: true, weight }
        };
        let negative = |&(a, b): &(Protein, Protein)| Example {
            a,
            b,
            positive: false,
            weight: f32::from(draw(recipe.seed, a, b) < rate) / rate,
        };
        let pairs = labels.positives.iter().map(positive).chain(negatives.iter().map(negative)).collect();
        let bins = features.bins(&[&labels.positives[..], &negatives].concat(), &scales);
        (Self { pairs, bins }, scales)
    }

    pub fn rows(&self, keep: impl Fn(&Example, &[u8]) -> bool) -> Vec<u32> {
        (0..)
            .zip(&self.pairs)
            .filter(|&(row, pair)| keep(pair, self.bins.row(row as usize)))
            .map(|kept| kept.0)
            .collect()
    }

    pub fn select(&self, keep: impl Fn(&Example, &[u8]) -> bool) -> Self {
        let rows = self.rows(keep);
        let rows = || rows.iter().map(|&row| row as usize);
        Self { pairs: rows().map(|row| self.pairs[row]).collect(), bins: self.bins.select(rows()) }
    }
}

fn scales(features: &Features, groups: [&[(Protein, Protein)]; 2]) -> Vec<Scale> {
    let thinned =
        groups.into_iter().flat_map(|pairs| pairs.iter().step_by(pairs.len().div_ceil(SCALE_PAIRS).max(1)));
    let (values, width) = (features.values(&thinned.copied().collect::<Vec<_>>()), features.list().len());
    (0..width)
        .into_par_iter()
        .map(|feature| Scale::fit(values[feature..].iter().copied().step_by(width)))
        .collect()
}
