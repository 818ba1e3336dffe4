//! The stages from evidence to the network, in memory.

use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use plexmap_core::draw::Draws;
use plexmap_core::features::Features;
use plexmap_core::method::Method;
use plexmap_core::score::binding::Binding;
use plexmap_core::score::network::Network;
use plexmap_core::score::scan::{self, Scan, Scanned, Shard};
use plexmap_core::score::scorer::Scorer;
use plexmap_core::score::trained::Trained;
use plexmap_core::train::labels::Labels;
use plexmap_core::train::train;
use plexmap_io::Loaded;

use super::inputs;
use super::learning::Learning;
use super::progress::Progress;
use crate::settings::Settings;

/// What the stages share. Features are prepared only if a stage needs them.
pub struct Stages<'a> {
    pub loaded: &'a Loaded,
    /// Absent if the model was trained elsewhere.
    pub labels: Option<Labels<'a>>,
    pub progress: &'a Progress,
    method: Method,
    features: OnceLock<Features>,
}

impl<'a> Stages<'a> {
    /// For a run that is about to get its model.
    pub fn new(loaded: &'a Loaded, learning: &Learning, progress: &'a Progress) -> Result<Self> {
        inputs::review(loaded, learning.trains())?;
        Self::with(loaded, learning.method(), learning.trains(), progress)
    }

    /// For a run that has it.
    pub fn resumed(loaded: &'a Loaded, trained: &Trained, progress: &'a Progress) -> Result<Self> {
        Self::with(loaded, trained.model.method, trained.validation.is_some(), progress)
    }

    fn with(loaded: &'a Loaded, method: Method, labelled: bool, progress: &'a Progress) -> Result<Self> {
        let label = || Labels::new(&loaded.reference, &loaded.evidence, method.max_complex_size);
        Ok(Self {
            loaded,
            labels: labelled.then(label).transpose()?,
            progress,
            method,
            features: OnceLock::new(),
        })
    }

    pub fn features(&self) -> &Features {
        self.features.get_or_init(|| {
            self.progress.stage("features", 0, |_| Features::new(&self.loaded.evidence, self.method.features))
        })
    }

    /// Trains the model or takes the given one, and chooses the floor. `digests` are of the files to learn from.
    pub fn learn(&self, learning: Learning, settings: &Settings, digests: Vec<String>) -> Result<Trained> {
        let (evidence, features) = (&self.loaded.evidence, self.features());
        let proteins = inputs::to_score(self.loaded, settings)?;
        let with_floor = |trained: Trained| {
            let draws = Draws::new(&evidence.proteins, self.method.seed);
            let floor = scan::floor(&self.scorer(&trained)?, &trained.proteins, &draws, settings.floor)?;
            anyhow::Ok(Trained { floor, ..trained })
        };
        let method = match learning {
            Learning::Train(method) => method,
            Learning::Apply(model) => {
                let Binding { warnings, .. } = Binding::new(&model, features.list(), evidence)?;
                let trained = Trained { model: *model, validation: None, warnings, proteins, floor: 0.0 };
                return self.progress.stage("floor", 0, |_| with_floor(trained));
            }
        };
        ensure!(!features.list().is_empty(), "this preset needs AP-MS, CF-MS or ready-made scores");
        let labels = self.labels.as_ref().context("training needs labels")?;
        log::info!(
            "  {} positive and {} negative pairs of {} reference proteins; {} proteins to score",
            labels.positives.len(),
            labels.negatives,
            labels.proteins.len(),
            proteins.len(),
        );
        let trees = method.learner.trees() + method.fold_trees * method.split.folds();
        self.progress.stage("train", trees as u64, |advance| {
            let (mut model, validation) = train(evidence, features, labels, method, &|| advance(1));
            model.inputs = digests;
            with_floor(Trained {
                model,
                validation: Some(validation),
                warnings: Vec::new(),
                proteins,
                floor: 0.0,
            })
        })
    }

    /// The scorer of the run's network.
    pub fn scorer<'s>(&'s self, trained: &'s Trained) -> Result<Scorer<'s>> {
        self.bind(trained, self.method.out_of_fold)
    }

    /// With `out_of_fold`, no pair is scored by a classifier that saw its label in this run.
    pub fn bind<'s>(&'s self, trained: &'s Trained, out_of_fold: bool) -> Result<Scorer<'s>> {
        let (model, features) = (&trained.model, self.features());
        let scorer =
            Scorer::new(model, features, &Binding::new(model, features.list(), &self.loaded.evidence)?);
        Ok(match (&self.labels, &trained.validation) {
            (Some(labels), Some(validation)) if out_of_fold => scorer.out_of_fold(labels, validation),
            _ => scorer,
        })
    }

    pub fn scan(&self, trained: &Trained, shard: Shard) -> Result<Scanned> {
        let scorer = self.scorer(trained)?;
        let scan = Scan::new(&scorer, &trained.proteins, shard);
        Ok(self.progress.stage("score", scan.pairs(), |advance| scan.keep(trained.floor, advance)))
    }

    pub fn network(&self, trained: &Trained, scanned: Scanned) -> Network {
        self.progress.stage("network", 0, |_| {
            Network::new(scanned, &trained.model.calibration, self.labels.as_ref(), &self.loaded.evidence)
        })
    }
}
