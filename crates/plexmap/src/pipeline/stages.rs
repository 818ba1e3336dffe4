//! The stages from evidence to the network, in memory.

use std::sync::OnceLock;

use anyhow::{Result, ensure};
use plexmap_core::data::evidence::Evidence;
use plexmap_core::data::protein::Protein;
use plexmap_core::data::reference::Reference;
use plexmap_core::features::Features;
use plexmap_core::model::{Model, Recipe};
use plexmap_core::score::network::Network;
use plexmap_core::score::scan::{self, Kept, Scan, Shard};
use plexmap_core::train::labels::Labels;
use plexmap_io::Loaded;
use serde::{Deserialize, Serialize};

use super::progress::Progress;

/// A model, and the pairs that it is to score and keep.
#[derive(Serialize, Deserialize)]
pub struct Trained {
    pub model: Model,
    pub proteins: Vec<Protein>,
    pub floor: f32,
}

/// What the stages share. Features are prepared only if a stage needs them.
pub struct Stages<'a> {
    pub evidence: &'a Evidence,
    pub reference: &'a Reference,
    pub labels: Labels<'a>,
    pub progress: &'a Progress,
    recipe: Recipe,
    features: OnceLock<Features>,
}

impl<'a> Stages<'a> {
    pub fn new(loaded: &'a Loaded, recipe: Recipe, progress: &'a Progress) -> Result<Self> {
        let Loaded { evidence, reference, .. } = loaded;
        let labels = Labels::new(reference, evidence, recipe.max_complex_size)?;
        Ok(Self { evidence, reference, labels, progress, recipe, features: OnceLock::new() })
    }

    pub fn features(&self) -> &Features {
        let prepare = |_: &_| Features::new(self.evidence, self.recipe.preset.features());
        self.features.get_or_init(|| self.progress.stage("features", 0, prepare))
    }

    /// `proteins` are those to score. Without a `floor`, one is chosen from a sample of their scores.
    pub fn train(&self, proteins: Vec<Protein>, floor: Option<f32>) -> Result<Trained> {
        let (features, Recipe { trees, fold_trees, split, .. }) = (self.features(), self.recipe);
        ensure!(!features.list().is_empty(), "the humap preset needs AP-MS, CF-MS or ready-made scores");
        let Labels { positives, negatives, proteins: labelled, .. } = &self.labels;
        log::info!(
            "  {} positive and {negatives} negative pairs of {} reference proteins; {} proteins to score",
            positives.len(),
            labelled.len(),
            proteins.len(),
        );
        self.progress.stage("train", (trees + fold_trees * split.folds()) as u64, |bar| {
            let model = Model::train(features, &self.labels, self.recipe, &|| bar.inc(1));
            let floor = scan::floor(features, &model, &proteins, floor)?;
            Ok(Trained { model, proteins, floor })
        })
    }

    pub fn scan(&self, trained: &Trained, shard: Shard) -> Kept {
        let scan = Scan::new(self.features(), &trained.model, &trained.proteins);
        self.progress
            .stage("score", scan.pairs(shard), |bar| scan.keep(trained.floor, shard, &|pairs| bar.inc(pairs)))
    }

    pub fn network(&self, trained: &Trained, kept: Kept) -> Network {
        self.progress.stage("network", 0, |_| Network::new(kept, &trained.model, &self.labels, self.evidence))
    }
}
