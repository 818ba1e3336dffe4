//! A forest or boosted trees, behind one interface.

use plexmap_trees::{Blocks, Booster, Forest, Kernel, Matrix, logistic};
use rayon::prelude::*;

/// Scores lie between 0 and 1.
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
    pub fn booster(&self) -> Option<&Booster> {
        match self {
            Self::Boosted(booster) => Some(booster),
            Self::Forest { .. } => None,
        }
    }

    /// The score of a raw vote or margin.
    pub fn finish(&self, raw: f32) -> f32 {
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

    /// Each row's vote or margin. A row that provably scores under `floor` may get any value that does.
    pub fn raw(&self, blocks: &Blocks, floor: f32) -> Vec<f32> {
        match self {
            Self::Forest { forest, .. } => forest.votes(blocks, self.raw_floor(floor), Kernel::best()),
            Self::Boosted(booster) => booster.margins(blocks, Kernel::best()),
        }
    }

    /// A vote or margin a little under that of `floor`, so that rounding loses nothing.
    pub fn raw_floor(&self, floor: f32) -> f32 {
        match self {
            Self::Forest { negative_weight, .. } => reweighted(floor, 1.0 / negative_weight) - 1e-4,
            Self::Boosted(_) => log_odds(floor * 0.99),
        }
    }

    /// Whether [`Self::contributions`] are in log odds.
    pub fn adds_log_odds(&self) -> bool {
        matches!(self, Self::Boosted(_))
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
