//! Either learner behind one interface, fitted once on everything and once for each fold.

use plexmap_trees::{ABSENT, Blocks, Booster, Boosting, Forest, Kernel, Matrix, logistic};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::features::{Feature, Link};
use crate::train::examples::Examples;
use crate::train::folds::Folds;

#[derive(Clone, Copy, Debug)]
pub enum Learner {
    Forest { trees: usize, seed: u64 },
    Boosting(Boosting),
}

impl Learner {
    pub fn with_trees(self, trees: usize) -> Self {
        match self {
            Self::Forest { seed, .. } => Self::Forest { trees, seed },
            Self::Boosting(boosting) => Self::Boosting(Boosting { trees, ..boosting }),
        }
    }

    /// Fits on the examples that pass `gate` and that the fold `without` does not hide.
    pub fn fit(
        self,
        examples: &Examples,
        without: Option<(&Folds, usize)>,
        gate: &Gate,
        grown: &(dyn Fn() + Sync),
    ) -> Classifier {
        let rows = examples.rows(|pair, bins| {
            let hidden = without.is_some_and(|(folds, fold)| folds.hiding(pair.a, pair.b).contains(&fold));
            pair.weight > 0.0 && !hidden && gate.passes(|feature| bins[feature])
        });
        let (bins, pairs) = (&examples.bins, || rows.iter().map(|&row| examples.pairs[row as usize]));
        match self {
            Self::Forest { trees, seed } => {
                let labels: Vec<bool> = pairs().map(|pair| pair.positive).collect();
                let negative_weight = pairs().find(|pair| !pair.positive).map_or(1.0, |pair| pair.weight);
                Classifier::Forest {
                    forest: Forest::fit(bins, &rows, &labels, trees, seed, grown),
                    negative_weight,
                }
            }
            Self::Boosting(boosting) => {
                let (targets, weights): (Vec<f32>, Vec<f32>) =
                    pairs().map(|p| (f32::from(p.positive), p.weight)).unzip();
                Classifier::Boosted(boosting.fit(bins, &rows, &targets, &weights, grown))
            }
        }
    }
}

/// Scores lie between 0 and 1.
#[derive(Serialize, Deserialize)]
pub enum Classifier {
    /// Leaves are pure, so weights would not change a vote. The odds of the vote are divided by the weight
    /// of a sampled negative instead.
    Forest {
        forest: Forest,
        negative_weight: f32,
    },
    Boosted(Booster),
}

fn reweighted(share: f32, negative_weight: f32) -> f32 {
    share / (share + (1.0 - share) * negative_weight)
}

pub fn log_odds(probability: f32) -> f32 {
    libm::logf(probability.max(1e-20) / (1.0 - probability).max(1e-7))
}

impl Classifier {
    fn finish(&self, raw: f32) -> f32 {
        match self {
            Self::Forest { negative_weight, .. } => reweighted(raw, *negative_weight),
            Self::Boosted(_) => logistic(raw),
        }
    }

    pub fn score(&self, bins: &Matrix, rows: &[u32]) -> Vec<f32> {
        let raw = match self {
            Self::Forest { forest, .. } => forest.score(bins, rows),
            Self::Boosted(booster) => booster.score(bins, rows),
        };
        raw.into_par_iter().map(|raw| self.finish(raw)).collect()
    }

    /// The rows that score at least `floor`, and their scores.
    pub fn reaching(&self, blocks: &Blocks, floor: f32) -> impl Iterator<Item = (usize, f32)> {
        // A little under the floor, so that rounding loses nothing.
        let (raw, least) = match self {
            Self::Forest { forest, negative_weight } => {
                let least = reweighted(floor, 1.0 / negative_weight) - 1e-4;
                (forest.votes(blocks, least, Kernel::best()), least)
            }
            Self::Boosted(booster) => (booster.margins(blocks, Kernel::best()), log_odds(floor * 0.99)),
        };
        // Few rows come near, so most are ruled out many at a time.
        let mut near = Vec::new();
        for (first, some) in (0..).step_by(64).zip(raw.as_chunks::<64>().0) {
            if some.iter().fold(false, |any, &raw| any | (raw >= least)) {
                near.extend((first..).zip(*some).filter(|&(_, raw)| raw >= least));
            }
        }
        near.into_iter().map(|(at, raw)| (at, self.finish(raw))).filter(move |&(_, score)| score >= floor)
    }

    pub fn gains(&self) -> &[f64] {
        match self {
            Self::Forest { forest, .. } => forest.gains(),
            Self::Boosted(booster) => booster.gains(),
        }
    }

    /// The score of an average pair, and what each feature added to it for one: in log odds for boosting, and
    /// in score for a forest.
    pub fn contributions(&self, bins: &[u8]) -> (f32, Vec<f32>) {
        match self {
            Self::Boosted(booster) => booster.contributions(bins),
            Self::Forest { forest, .. } => {
                let (start, moved) = forest.contributions(bins);
                let change: f32 = moved.iter().sum();
                let scale = (self.finish((start + change).clamp(0.0, 1.0)) - self.finish(start)) / change;
                (
                    self.finish(start),
                    moved.into_iter().map(|m| if scale.is_finite() { m * scale } else { m }).collect(),
                )
            }
        }
    }
}

/// The features of which a pair must have one to be scored; any other pair scores 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gate(Option<Vec<usize>>);

impl Gate {
    pub fn new(features: &[Feature], loosest: Option<Link>) -> Self {
        let linking = |loosest| {
            (0..features.len()).filter(|&f| features[f].link.is_some_and(|link| link <= loosest)).collect()
        };
        Self(loosest.map(linking))
    }

    pub fn passes(&self, bin: impl Fn(usize) -> u8) -> bool {
        self.0.as_ref().is_none_or(|features| features.iter().any(|&feature| bin(feature) != ABSENT))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Classifiers {
    pub whole: Classifier,
    pub by_fold: Vec<Classifier>,
    pub gate: Gate,
}

impl Classifiers {
    pub fn fit(
        learner: Learner,
        fold_trees: usize,
        examples: &Examples,
        folds: &Folds,
        gate: Gate,
        grown: &(dyn Fn() + Sync),
    ) -> Self {
        let fit_fold = |fold| learner.with_trees(fold_trees).fit(examples, Some((folds, fold)), &gate, grown);
        let (whole, by_fold) = rayon::join(
            || learner.fit(examples, None, &gate, grown),
            || (0..folds.count()).into_par_iter().with_max_len(1).map(fit_fold).collect(),
        );
        Self { whole, by_fold, gate }
    }

    /// As [`Classifier::contributions`], of the models that [`Self::score`] would use.
    pub fn contributions(&self, bins: &[u8], hiding: Option<[usize; 2]>) -> (f32, Vec<f32>) {
        let Some(folds) = hiding else { return self.whole.contributions(bins) };
        let [one, other] = folds.map(|fold| self.by_fold[fold].contributions(bins));
        ((one.0 + other.0) / 2.0, one.1.iter().zip(other.1).map(|(one, other)| (one + other) / 2.0).collect())
    }

    /// Scores each of `rows` by the models of the folds that `hiding` gives it, or by the whole model if none.
    pub fn score(
        &self,
        bins: &Matrix,
        rows: &[u32],
        hiding: impl Fn(usize) -> Option<[usize; 2]>,
    ) -> Vec<f32> {
        let models: Vec<[usize; 2]> =
            rows.iter().map(|&row| hiding(row as usize).unwrap_or([self.by_fold.len(); 2])).collect();
        let mut scores = vec![0.0; rows.len()];
        for (model, classifier) in self.by_fold.iter().chain([&self.whole]).enumerate() {
            let wanted = |&(at, row): &(usize, u32)| {
                models[at].contains(&model) && self.gate.passes(|feature| bins.row(row as usize)[feature])
            };
            let (places, rows): (Vec<usize>, Vec<u32>) =
                rows.iter().copied().enumerate().filter(wanted).unzip();
            for (at, score) in places.into_iter().zip(classifier.score(bins, &rows)) {
                scores[at] += if models[at] == [model; 2] { score } else { score / 2.0 };
            }
        }
        scores
    }
}
