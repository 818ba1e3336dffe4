//! `run.json`: what a run was given, what it chose, and what it took.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use plexmap_core::cluster::cliques::BUDGET;
use plexmap_core::method::{Clustering, Cut};
use plexmap_core::score::trained::Trained;
use plexmap_io::SourceReport;
use serde::Serialize;
use serde_json::Value;

use super::complexes::Cuts;
use super::progress::Spent;
use crate::config::Config;

#[derive(Serialize)]
pub struct Record<'a> {
    pub version: &'static str,
    pub config: Value,
    pub seed: u64,
    pub inputs: &'a BTreeMap<PathBuf, String>,
    pub sources: &'a [SourceReport],
    /// Which model was used, and why.
    pub model: &'a str,
    /// Of applying a model that was trained elsewhere.
    pub model_warnings: &'a [String],
    pub proteins: usize,
    pub features: usize,
    pub pairs_scored: u64,
    pub pairs_kept: usize,
    pub complexes: usize,
    #[serde(flatten)]
    pub cuts: Cuts,
    pub empty_because: Option<&'a str>,
    #[serde(flatten)]
    pub spent: Spent,
}

/// `config` with the values that the run used in place of its defaults, and without the keys that have none.
pub fn as_run(config: &Config, trained: &Trained, cuts: &Cuts) -> serde_json::Result<Value> {
    let (mut config, method) = (config.clone(), &trained.model.method);
    if trained.validation.is_some() {
        config.method = config.method.resolved(
            method,
            trained
                .model
                .classifier
                .booster()
                .is_none_or(|booster| booster.trees().len() == method.learner.trees()),
        );
    }
    let settings = &mut config.method;
    settings.floor = Some(cuts.floor);
    settings.precision.get_or_insert(0.0);
    match method.cut {
        _ if settings.cuts() > 0 => {}
        Some(Cut::TopPercent(percent)) => settings.top_percent = Some(percent),
        _ => settings.threshold = Some(cuts.threshold.unwrap_or(cuts.floor)),
    }
    if method.clustering == Clustering::Cliques {
        settings.refine = cuts.refine.filter(|_| !settings.tune);
        settings.max_cliques = settings.max_cliques.or(NonZeroUsize::new(BUDGET));
    }
    // Through text, which keeps an f32 short.
    Ok(without_nulls(serde_json::from_str(&serde_json::to_string(&config)?)?))
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        Value::Object(keys) => keys
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, without_nulls(value)))
            .collect(),
        other => other,
    }
}
