//! The method's settings, which a config's `[method]` table and the command's flags both give.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use plexmap_core::method::{Clustering, Method, Preset, Split};
use serde::{Deserialize, Serialize};

const MOST_TREES: usize = 10_000;

/// How a map is made. Whatever is `None` or `false` takes its default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// Start from this file of `plexmap model` instead of the built-in model; `none` starts from nothing.
    pub model: Option<PathBuf>,
    /// The method: plexmap's own, the paper's, or hu.MAP's.
    pub preset: Option<Preset>,
    /// Trees in the pair model.
    pub trees: Option<NonZeroUsize>,
    /// Trees in each fold's model.
    pub fold_trees: Option<NonZeroUsize>,
    /// Cross-validate over groups of proteins, or over random pairs as the paper did.
    pub split: Option<Split>,
    /// Seed of every random choice.
    pub seed: Option<u64>,
    /// Take no labels from reference complexes of more members than this.
    pub max_complex_size: Option<usize>,
    /// Also score proteins that have only expression or location evidence.
    pub any_evidence: bool,
    /// Score only the pairs among the proteins listed in this file.
    pub proteins: Option<PathBuf>,
    /// Keep every pair that scores at least this.
    pub floor: Option<f32>,
    /// Cut the network where its estimated precision falls under this.
    pub precision: Option<f32>,
    /// Build complexes from the pairs that score at least this: the paper's t.
    pub threshold: Option<f32>,
    /// Build complexes from this percentage of the scored pairs.
    pub top_percent: Option<f64>,
    /// Build complexes from this many of the best pairs.
    pub top_pairs: Option<NonZeroUsize>,
    /// In the paper preset: choose t and t' from the paper's grids, on out-of-fold scores.
    pub tune: bool,
    /// In the paper preset: refine cliques with the pairs that score at least this, its t'.
    pub refine: Option<f32>,
    /// In the paper preset: stop past this many cliques.
    pub max_cliques: Option<NonZeroUsize>,
}

pub(crate) fn fraction(value: f32) -> Result<f32> {
    ensure!((0.0..=1.0).contains(&value), "it must lie between 0 and 1");
    Ok(value)
}

pub(crate) fn percentage(value: f64) -> Result<f64> {
    ensure!(value > 0.0 && value <= 100.0, "it must lie above 0 and up to 100");
    Ok(value)
}

pub(crate) fn trees(count: NonZeroUsize) -> Result<NonZeroUsize> {
    ensure!(count.get() <= MOST_TREES, "a model has at most {MOST_TREES} trees");
    Ok(count)
}

pub(crate) fn size(members: usize) -> Result<usize> {
    ensure!(members >= 2, "a complex has at least 2 members");
    Ok(members)
}

impl Settings {
    pub(crate) fn cuts(&self) -> usize {
        let given =
            [self.threshold.is_some(), self.top_percent.is_some(), self.top_pairs.is_some(), self.tune];
        given.into_iter().filter(|&given| given).count()
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.trees.map(trees).transpose().context("trees")?;
        self.fold_trees.map(trees).transpose().context("fold_trees")?;
        self.max_complex_size.map(size).transpose().context("max_complex_size")?;
        self.floor.map(fraction).transpose().context("floor")?;
        self.precision.map(fraction).transpose().context("precision")?;
        self.threshold.map(fraction).transpose().context("threshold")?;
        self.top_percent.map(percentage).transpose().context("top_percent")?;
        self.refine.map(fraction).transpose().context("refine")?;
        ensure!(self.cuts() <= 1, "give only one of threshold, top_percent, top_pairs and tune");

        Ok(())
    }

    /// Refuses settings that `method` has no use for.
    pub(crate) fn check_against(&self, method: &Method) -> Result<()> {
        ensure!(
            method.clustering == Clustering::Cliques
                || !(self.tune || self.refine.is_some() || self.max_cliques.is_some()),
            "tune, refine and max_cliques are settings of the paper's cliques: {}",
            if self.model_file().is_some() {
                "this model is of another preset"
            } else {
                "add --preset paper"
            }
        );
        ensure!(
            !self.tune || self.model_file().is_none(),
            "tune needs cross-validation, so it cannot go with a model"
        );
        Ok(())
    }

    /// `model`, unless it is the word `none`.
    pub(crate) fn model_file(&self) -> Option<&PathBuf> {
        self.model.as_ref().filter(|file| file.as_os_str() != "none")
    }

    /// The method to train from nothing.
    pub(crate) fn method(&self) -> Method {
        let preset =
            self.preset.unwrap_or_default().method(self.trees.map(usize::from), self.seed.unwrap_or(1));
        let method = Method {
            split: self.split.unwrap_or(preset.split),
            max_complex_size: self.max_complex_size,
            ..preset
        };
        self.fold_trees.map_or(method, |trees| method.with_fold_trees(trees.get()))
    }

    /// The names of the settings of training that are given.
    pub(crate) fn of_training(&self) -> Vec<&'static str> {
        let settings = [
            ("preset", self.preset.is_some()),
            ("trees", self.trees.is_some()),
            ("fold_trees", self.fold_trees.is_some()),
            ("split", self.split.is_some()),
            ("max_complex_size", self.max_complex_size.is_some()),
            ("seed", self.seed.is_some()),
        ];
        settings.into_iter().filter_map(|(name, given)| given.then_some(name)).collect()
    }

    /// With the defaults written out that training by `method` took.
    pub(crate) fn resolved(&self, method: &Method, from_nothing: bool) -> Self {
        let Method { learner, fold_trees, split, seed, .. } = *method;
        // Trees that were added to another model are a result, not a setting.
        let (trees, fold_trees) = if from_nothing {
            (NonZeroUsize::new(learner.trees()), NonZeroUsize::new(fold_trees))
        } else {
            (self.trees, self.fold_trees)
        };
        Self {
            preset: Some(self.preset.unwrap_or_default()),
            trees,
            fold_trees,
            split: Some(split),
            seed: Some(seed),
            ..self.clone()
        }
    }
}
