//! Learns from labelled pairs which pairs belong together, and measures how well on pairs held out.

pub mod calibration;
pub mod classifier;

use plexmap_trees::{Boosting, Scale};
use serde::{Deserialize, Serialize};

use self::classifier::{Classifiers, Learner};
use crate::features::support::Supports;
use crate::features::{Feature, FeatureSet, Features, Link};
use crate::metrics::SingleSource;
use crate::train::examples::Examples;
use crate::train::folds::{Folds, Split};
use crate::train::labels::Labels;
use crate::train::measure::{self, HeldOut};

/// A set of defaults over the same stages.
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
    pub fn features(self) -> FeatureSet {
        match self {
            Self::Default => FeatureSet::Pooled,
            Self::Paper => FeatureSet::Paper,
            Self::Humap => FeatureSet::Humap,
        }
    }

    pub fn trees(self) -> usize {
        if self == Self::Default { 300 } else { 500 }
    }
}

/// Everything that decides what is learned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub preset: Preset,
    pub trees: usize,
    /// Of each fold's model.
    pub fold_trees: usize,
    pub split: Split,
    /// Larger reference complexes give no labels.
    pub max_complex_size: Option<usize>,
    pub seed: u64,
}

impl Recipe {
    pub fn learner(&self) -> Learner {
        match self.preset {
            Preset::Default => Learner::Boosting(Boosting {
                trees: self.trees,
                leaves: 14,
                learning_rate: (12.0 / self.trees as f32).min(0.3),
                l2: 10.0,
                min_hessian: 1.0,
                feature_share: 0.12,
                rows_per_tree: 15_000,
                seed: self.seed,
            }),
            Preset::Paper | Preset::Humap => Learner::Forest { trees: self.trees, seed: self.seed },
        }
    }

    /// The loosest link that a pair needs in order to be scored at all.
    pub fn needs(&self) -> Option<Link> {
        (self.preset == Preset::Humap).then_some(Link::Fractionation)
    }

    pub fn describe_folds(&self) -> String {
        let folds = match self.split {
            Split::Proteins => "5 folds over groups of proteins: no tested protein was trained on",
            Split::Pairs => {
                "10 folds over random pairs, as in the paper: tested proteins were trained on, which flatters"
            }
        };
        format!("{folds}. Each fold's model has {} trees, and the final one {}.", self.fold_trees, self.trees)
    }
}

/// The pair model, and what cross-validation made along with it.
#[derive(Serialize, Deserialize)]
pub struct Model {
    pub recipe: Recipe,
    pub features: Vec<Feature>,
    pub scales: Vec<Scale>,
    pub folds: Folds,
    pub classifiers: Classifiers,
    pub held_out: HeldOut,
    pub single_sources: Vec<SingleSource>,
}

impl Model {
    /// `grown` is called for each finished tree.
    pub fn train(features: &Features, labels: &Labels, recipe: Recipe, grown: &(dyn Fn() + Sync)) -> Self {
        let folds = Folds::new(labels, recipe.split, recipe.seed);
        let (examples, scales) = Examples::sample(features, labels, &folds, &recipe);
        let gate = classifier::Gate::new(features.list(), recipe.needs());
        let classifiers =
            Classifiers::fit(recipe.learner(), recipe.fold_trees, &examples, &folds, gate, grown);
        let supports = Supports::new(features.list(), &scales);
        let (held_out, single_sources) = rayon::join(
            || HeldOut::score(&classifiers, &examples, &folds, labels, |bins| supports.of(bins).has_ms()),
            || measure::single_sources(features.list(), &examples, &folds, labels),
        );
        Self {
            recipe,
            features: features.list().to_vec(),
            scales,
            folds,
            classifiers,
            held_out,
            single_sources,
        }
    }
}
