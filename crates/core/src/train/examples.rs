//! The labelled pairs that are trained and tested on, with their binned features.

use plexmap_trees::{Booster, Forest, Matrix, Scale};
use rayon::prelude::*;

use super::folds::{Fold, Folds};
use super::hard;
use super::labels::Labels;
use crate::data::evidence::Evidence;
use crate::data::protein::Protein;
use crate::features::{Features, Support};
use crate::method::{Learner, Method, Split};
use crate::model::classifier::Classifier;
use crate::model::schema::{Gate, Schema};

/// Negatives are sampled down to about this many, or this many for each positive if that is more.
const NEGATIVES: u64 = 300_000;
const NEGATIVES_PER_POSITIVE: u64 = 4;
/// Beside the hard negatives, that many times fewer will do.
const FEWER_BESIDE_HARD: u64 = 3;
/// The values of about this many pairs of each label set the scales of the bins.
const SCALE_PAIRS: usize = 10_000;
const FULL_WEIGHT_PARTNERS: f32 = 10.0;

#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub a: Protein,
    pub b: Protein,
    pub positive: bool,
    pub ms_evidence: bool,
    /// In training. A pair of weight 0 is only tested on.
    pub weight: f32,
    /// The fold that tests on it. A negative that was drawn only for being hard has none.
    pub tested: Option<Fold>,
}

pub struct Examples {
    pub pairs: Vec<Example>,
    pub bins: Matrix,
    /// The trees that boosting adds to.
    pub start: Option<Booster>,
}

/// A model to go on from.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub booster: &'a Booster,
    pub schema: &'a Schema,
    /// Each column's position among the features.
    pub places: &'a [Option<usize>],
}

/// A complex of n proteins has n²/2 pairs, so unweighted a dozen huge ones would be half of all positives.
pub fn positive_weight(labels: &Labels, a: Protein, b: Protein) -> f32 {
    (FULL_WEIGHT_PARTNERS / labels.fewer_partners(a, b) as f32).min(1.0)
}

impl Examples {
    /// Every positive and a sample of the negatives, each of which weighs as many as it stands for.
    pub fn sample(
        evidence: &Evidence,
        features: &Features,
        labels: &Labels,
        folds: &Folds,
        method: &Method,
    ) -> (Self, Schema) {
        Self::sample_after(None, evidence, features, labels, folds, method)
    }

    /// As [`Self::sample`], to go on from `start`, whose columns come first.
    pub fn sample_after(
        start: Option<Start>,
        evidence: &Evidence,
        features: &Features,
        labels: &Labels,
        folds: &Folds,
        method: &Method,
    ) -> (Self, Schema) {
        let fewer = if method.balanced { FEWER_BESIDE_HARD } else { 1 };
        let wanted = NEGATIVES.max(NEGATIVES_PER_POSITIVE * labels.positives.len() as u64) / fewer;
        let rate = (wanted as f32 / labels.negatives as f32).min(1.0);
        // Few pairs have both proteins in one fold, so more of those are drawn, to test on.
        let test_rate = if method.split == Split::Proteins { rate * folds.count() as f32 } else { rate };
        let mut negatives = labels.negatives_where(|a, b| {
            let drawn = folds.draws.sample(a, b);
            drawn < rate || (drawn < test_rate && folds.testing(a, b).is_some())
        });
        let scales = scales(features, [&labels.positives, &negatives]);
        let schema = Schema::new(features.list(), scales, evidence.fractionations().count());
        let (schema, places) = match &start {
            Some(start) => schema.after(start.schema, start.places),
            None => (schema, (0..features.list().len()).map(Some).collect()),
        };
        let binning = schema.binning(features.list(), places.into_iter());
        let is_tested = |a, b| folds.draws.sample(a, b) < test_rate;
        let gather = |negatives: &[(Protein, Protein)], chance: &dyn Fn(Protein, Protein) -> f32| {
            let all = [&labels.positives[..], negatives].concat();
            let (bins, supports) = features.bins(&all, &binning);
            let example = |(at, (&(a, b), support)): (usize, (&(Protein, Protein), Support))| {
                let positive = at < labels.positives.len();
                let weight = match positive {
                    true if method.balanced => positive_weight(labels, a, b),
                    true => 1.0,
                    false => f32::from(folds.draws.sample(a, b) < chance(a, b)) / chance(a, b),
                };
                let tested = folds.testing(a, b).filter(|_| positive || is_tested(a, b));
                Example { a, b, positive, ms_evidence: support.has_ms(), weight, tested }
            };
            let pairs = all.iter().zip(supports).enumerate().map(example).collect();
            Self { pairs, bins, start: start.map(|start| start.booster.clone()) }
        };
        if !method.balanced || rate == 1.0 {
            return (gather(&negatives, &|_, _| rate), schema);
        }
        let rough = start.map(|start| start.booster.clone()).or_else(|| {
            let few: Vec<_> =
                negatives.iter().copied().filter(|&(a, b)| folds.draws.sample(a, b) < rate / 2.0).collect();
            let classifier = gather(&few, &|_, _| rate / 2.0).fit(
                method.learner.with_trees(1),
                None,
                &Gate::default(),
                &|| (),
            );
            classifier.booster().cloned()
        });
        let hard = rough.map_or_default(|rough| {
            hard::negatives(&rough, (features, &binning), labels, &folds.draws, rate)
        });
        negatives.extend(hard.iter().map(|found| found.0));
        negatives.par_sort_unstable();
        negatives.dedup();

        let chance = |a, b| hard.binary_search_by_key(&(a, b), |found| found.0).map_or(rate, |at| hard[at].1);
        (gather(&negatives, &chance), schema)
    }

    pub fn rows(&self, keep: impl Fn(&Example, &[u8]) -> bool) -> Vec<u32> {
        (0..)
            .zip(&self.pairs)
            .filter(|&(row, pair)| keep(pair, self.bins.row(row as usize)))
            .map(|kept| kept.0)
            .collect()
    }

    /// Fits on the examples that pass `gate` and that the fold `without` does not hide.
    pub fn fit(
        &self,
        learner: Learner,
        without: Option<(&Folds, Fold)>,
        gate: &Gate,
        grown: &(dyn Fn() + Sync),
    ) -> Classifier {
        let rows = self.rows(|pair, bins| {
            let hidden = without.is_some_and(|(folds, fold)| folds.hiding(pair.a, pair.b).contains(&fold));
            pair.weight > 0.0 && !hidden && gate.passes(|column| bins[column])
        });
        let pairs = || rows.iter().map(|&row| self.pairs[row as usize]);
        match learner {
            Learner::Forest { trees, seed } => {
                let labels: Vec<bool> = pairs().map(|pair| pair.positive).collect();
                let negative_weight = pairs().find(|pair| !pair.positive).map_or(1.0, |pair| pair.weight);
                Classifier::Forest {
                    forest: Forest::fit(&self.bins, &rows, &labels, trees, seed, grown),
                    negative_weight,
                }
            }
            Learner::Boosting(boosting) => {
                let (targets, weights): (Vec<f32>, Vec<f32>) =
                    pairs().map(|p| (f32::from(p.positive), p.weight)).unzip();

                Classifier::Boosted(boosting.fit_after(
                    self.start.as_ref(),
                    &self.bins,
                    &rows,
                    &targets,
                    &weights,
                    grown,
                ))
            }
        }
    }

    /// The examples that pass `gate`, with only some of the columns.
    pub fn select(&self, gate: &Gate, columns: &[usize]) -> Self {
        let rows = self.rows(|_, bins| gate.passes(|column| bins[column]));
        Self {
            pairs: rows.iter().map(|&row| self.pairs[row as usize]).collect(),
            bins: self.bins.select(&rows, columns),
            start: None,
        }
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
