//! Every choice that a preset makes, as plain data. The stages read a [`Method`], and never ask which preset it
//! came from.

use plexmap_trees::Boosting;
use serde::{Deserialize, Serialize};

use crate::features::{FeatureSet, Link};

/// A larger learning rate overshoots.
const FASTEST_RATE: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    pub features: FeatureSet,
    /// Larger reference complexes give no labels.
    pub max_complex_size: Option<usize>,
    /// Whether the pairs of a large complex weigh less in training, and hard negatives are drawn more often.
    pub balanced: bool,
    pub learner: Learner,
    pub split: Split,
    /// Of each fold's classifier.
    pub fold_trees: usize,
    /// The loosest link that a pair needs in order to be scored at all.
    pub needs: Option<Link>,
    /// Whether labelled pairs are scored by the folds that did not train on them.
    pub out_of_fold: bool,
    pub kept: Kept,
    /// Where the network is cut before clustering, unless the user says. `None` is at the floor.
    pub cut: Option<Cut>,
    pub clustering: Clustering,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Learner {
    Forest { trees: usize, seed: u64 },
    Boosting(Boosting),
}

/// How labelled pairs are divided for cross-validation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// Five folds over groups of proteins.
    #[default]
    Proteins,
    /// The paper's ten folds over random pairs.
    Pairs,
}

/// How many pairs the floor is set to keep: the larger of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kept {
    pub per_protein: u64,
    /// Of all pairs.
    pub share: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    /// Of the pairs that were scored.
    TopPercent(f64),
    /// At most this many pairs for each protein.
    PairsPerProtein(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clustering {
    /// Candidates chosen by learned rankers, in tiers.
    Ranked,
    /// The paper's Algorithms 1 and 2.
    Cliques,
    /// ClusterONE, then MCL.
    TwoStage,
}

impl Split {
    pub fn folds(self) -> usize {
        if self == Self::Proteins { 5 } else { 10 }
    }
}

impl Learner {
    pub fn trees(self) -> usize {
        match self {
            Self::Forest { trees, .. } | Self::Boosting(Boosting { trees, .. }) => trees,
        }
    }

    /// With another number of trees, and scores on the same scale. Boosting takes longer or shorter steps to go as
    /// far, and gets more trees than asked if the steps would be too long.
    pub fn with_trees(self, trees: usize) -> Self {
        match self {
            Self::Forest { seed, .. } => Self::Forest { trees, seed },
            Self::Boosting(boosting) => {
                let fewest = (boosting.learning_rate * boosting.trees as f32 / FASTEST_RATE).round() as usize;
                let trees = trees.max(fewest);
                let learning_rate = boosting.learning_rate * (boosting.trees as f32 / trees as f32);
                Self::Boosting(Boosting { trees, learning_rate, ..boosting })
            }
        }
    }
}

impl Method {
    /// See [`Learner::with_trees`].
    pub fn with_fold_trees(self, trees: usize) -> Self {
        Self { fold_trees: self.learner.with_trees(trees).trees(), ..self }
    }

    pub fn describe_folds(&self) -> String {
        let folds = match self.split {
            Split::Proteins => "5 folds over groups of proteins: no tested protein was trained on",
            Split::Pairs => {
                "10 folds over random pairs, as in the paper: tested proteins were trained on, which flatters"
            }
        };
        format!(
            "{folds}. Each fold's model has {} trees, and the final one {}.",
            self.fold_trees,
            self.learner.trees()
        )
    }
}

/// A published method, or plexmap's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// Boosting on pooled features, and complexes chosen by a learned ranking.
    #[default]
    Default,
    /// Lugo-Martinez et al. 2019: a forest, and refined cliques.
    Paper,
    /// Drew et al. 2017: MS features of pairs seen together, a forest, ClusterONE and MCL.
    Humap,
}

impl Preset {
    pub fn method(self, trees: Option<usize>, seed: u64) -> Method {
        match self {
            Self::Default => default(trees.unwrap_or(300), seed),
            Self::Paper => paper(trees.unwrap_or(500), seed),
            Self::Humap => humap(trees.unwrap_or(500), seed),
        }
    }
}

fn default(trees: usize, seed: u64) -> Method {
    Method {
        features: FeatureSet { pooled: true, screen_correlations: true, context: true, standing: false },
        max_complex_size: None,
        balanced: true,
        learner: Learner::Boosting(Boosting {
            trees,
            leaves: 14,
            learning_rate: (12.0 / trees as f32).min(FASTEST_RATE),
            l2: 20.0,
            min_hessian: 2.0,
            feature_share: 0.12,
            rows_per_tree: 25_000,
            seed,
        }),
        split: Split::Proteins,
        fold_trees: trees,
        needs: None,
        out_of_fold: true,
        kept: Kept { per_protein: 40, share: 0.0 },
        cut: None,
        clustering: Clustering::Ranked,
        seed,
    }
}

fn paper(trees: usize, seed: u64) -> Method {
    Method {
        features: FeatureSet { pooled: false, screen_correlations: true, context: true, standing: false },
        max_complex_size: None,
        balanced: false,
        learner: Learner::Forest { trees, seed },
        split: Split::Proteins,
        // These folds only measure.
        fold_trees: (trees / 10).max(20).min(trees),
        needs: None,
        out_of_fold: false,
        kept: Kept { per_protein: 5, share: 1.0 / 1600.0 },
        cut: Some(Cut::TopPercent(0.02)),
        clustering: Clustering::Cliques,
        seed,
    }
}

fn humap(trees: usize, seed: u64) -> Method {
    Method {
        features: FeatureSet { pooled: false, screen_correlations: false, context: false, standing: false },
        needs: Some(Link::Fractionation),
        // hu.MAP 1.0 has 64,000 pairs inside complexes, about four for each protein that it measured.
        cut: Some(Cut::PairsPerProtein(4)),
        clustering: Clustering::TwoStage,
        ..paper(trees, seed)
    }
}
