//! The stages from evidence to the network, in memory.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use plexmap_core::data::evidence::Evidence;
use plexmap_core::draw::Draws;
use plexmap_core::features::Features;
use plexmap_core::method::{Clustering, Method};
use plexmap_core::model::Model;
use plexmap_core::score::binding::Binding;
use plexmap_core::score::decoy;
use plexmap_core::score::network::Network;
use plexmap_core::score::scan::{self, Scan, Scanned, Shard};
use plexmap_core::score::scorer::Scorer;
use plexmap_core::score::trained::Trained;
use plexmap_core::sets::graph::Graph;
use plexmap_core::train::examples::Start;
use plexmap_core::train::labels::Labels;
use plexmap_core::train::refine::refine;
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
    pub fn learn(
        &self,
        (learning, origin): (Learning, String),
        settings: &Settings,
        digests: Vec<String>,
    ) -> Result<Trained> {
        let (evidence, features) = (&self.loaded.evidence, self.features());
        let proteins = inputs::to_score(self.loaded, settings)?;
        let complete = |model, validation, warnings, origin| {
            let trained = Trained {
                model,
                validation,
                warnings,
                proteins: proteins.clone(),
                floor: 0.0,
                chance: None,
                origin,
            };
            let draws = Draws::new(&evidence.proteins, self.method.seed);
            let floor = scan::floor(&self.scorer(&trained)?, &proteins, &draws, settings.floor)?;
            let chance = (self.method.clustering == Clustering::Ranked)
                .then(|| decoy::chance(&trained.model, evidence, &proteins, &draws))
                .flatten();
            anyhow::Ok(Trained { floor, chance, ..trained })
        };
        let (start, method) = match learning {
            Learning::Train(method) => (None, method),
            Learning::Refine(model, method) => (Some(model), method),
            Learning::Apply(model) => {
                let Binding { warnings, .. } = Binding::new(&model, features.list(), evidence)?;
                return self.progress.stage("decoys", 0, |_| complete(*model, None, warnings, origin));
            }
        };
        ensure!(!features.list().is_empty(), "this preset needs AP-MS, CF-MS or ready-made scores");
        let labels = self.labels.as_ref().context("training needs labels")?;
        log::info!(
            "  {} positive and {} negative pairs of {} reference proteins; {} proteins to score",
            labels.positives.len(),
            labels.negatives,
            labels.proteins.len(),
            proteins.len()
        );
        let trees = method.learner.trees() + method.fold_trees * method.split.folds();
        self.progress.stage("train", trees as u64, |advance| {
let Some(start) = start else {
let (model, validation) = train(evidence, features, labels, method, &|| advance(1));
return complete(Model { inputs: digests, ..model }, Some(validation), Vec::new(), origin); };
let Binding { places, .. } = Binding::new(&start, features.list(), evidence)?;
let booster = start.classifier.booster().context("only boosting can be added to")?;
let (model, validation) = refine(Start { booster, schema: &start.schema, places: &places }, evidence, features, labels, method, &|| advance(1));
let origin = match model.method.learner.trees() {
0 => format!("{origin} Learning from the reference gained nothing in cross-validation, so it is unchanged."),
trees => format!("{origin} {trees} trees were added from the reference, as far as cross-validation showed a gain."), };
let inputs = Vec::from_iter(digests.into_iter().chain(start.inputs).collect::<BTreeSet<_>>());
complete(Model { inputs, rankers: start.rankers, ..model }, Some(validation), Vec::new(), origin) })
    }

    /// The scorer of the run's network.
    pub fn scorer<'s>(&'s self, trained: &'s Trained) -> Result<Scorer<'s>> {
        self.bind(trained, self.method.out_of_fold)
    }

    /// With `out_of_fold`, no pair is scored by a classifier that saw its label in this run.
    pub fn bind<'s>(&'s self, trained: &'s Trained, out_of_fold: bool) -> Result<Scorer<'s>> {
        self.bind_to(&self.loaded.evidence, self.features(), trained, out_of_fold)
    }

    fn bind_to<'s>(
        &'s self,
        evidence: &Evidence,
        features: &'s Features,
        trained: &'s Trained,
        out_of_fold: bool,
    ) -> Result<Scorer<'s>> {
        let scorer =
            Scorer::new(&trained.model, features, &Binding::new(&trained.model, features.list(), evidence)?);
        Ok(match (&self.labels, &trained.validation) {
            (Some(labels), Some(validation)) if out_of_fold => scorer.out_of_fold(labels, validation),
            _ => scorer,
        })
    }

    /// The network without the fractionations of other conditions.
    pub fn network_in(&self, condition: &str, trained: &Trained) -> Result<Graph> {
        let mut evidence = self.loaded.evidence.clone();
        for study in &mut evidence.cfms {
            study.experiments.retain(|table| table.condition.as_ref().is_none_or(|own| own == condition));
        }
        evidence.cfms.retain(|study| !study.experiments.is_empty());
        let features = Features::new(&evidence, self.method.features);
        let scorer = self.bind_to(&evidence, &features, trained, self.method.out_of_fold)?;
        let scanned = Scan::new(&scorer, &trained.proteins, Shard::WHOLE).keep(trained.floor, &|_| ());
        Ok(Graph::new(scanned.pairs.into_iter().map(|pair| pair.0)))
    }

    pub fn scan(&self, trained: &Trained, shard: Shard) -> Result<Scanned> {
        let scorer = self.scorer(trained)?;
        let scan = Scan::new(&scorer, &trained.proteins, shard);
        Ok(self.progress.stage("score", scan.pairs(), |advance| scan.keep(trained.floor, advance)))
    }

    pub fn network(&self, trained: &Trained, scanned: Scanned) -> Network {
        self.progress.stage("network", 0, |_| {
            let mut network = Network::new(
                scanned,
                &trained.model.calibration,
                self.labels.as_ref(),
                &self.loaded.evidence,
            );
            trained.chance.iter().for_each(|chance| network.temper(chance));
            network
        })
    }
}
