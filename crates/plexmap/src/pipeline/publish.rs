//! Writes a run's outputs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use plexmap_core::network::Network;
use plexmap_core::validate::Independent;
use plexmap_io::folder::RunFolder;
use plexmap_io::{Loaded, SourceReport};
use serde::Serialize;

use super::annotate::annotate;
use super::complexes::{Cuts, Mapped};
use super::job::Job;
use super::progress::Progress;
use super::stages::Trained;
use crate::config::Config;
use crate::{report, stored};

/// `run.json`.
#[derive(Serialize)]
struct Record<'a> {
    version: &'static str,
    config: &'a Config,
    seed: u64,
    inputs: &'a BTreeMap<PathBuf, String>,
    sources: &'a [SourceReport],
    proteins: usize,
    features: usize,
    pairs_scored: u64,
    pairs_kept: usize,
    complexes: usize,
    #[serde(flatten)]
    cuts: Cuts,
    empty_because: Option<&'a str>,
    reused: &'a [&'static str],
    seconds: BTreeMap<&'static str, f64>,
}

pub struct Finished<'a> {
    pub job: &'a Job,
    pub loaded: &'a Loaded,
    pub trained: &'a Trained,
    pub network: &'a Network,
    pub independent: Option<&'a Independent>,
    pub reused: &'a [&'static str],
    pub progress: &'a Progress,
}

impl Finished<'_> {
    pub fn write_complexes(&self, folder: &RunFolder, Mapped { map, metrics, .. }: &Mapped) -> Result<()> {
        let Loaded { evidence, reference, .. } = self.loaded;
        let annotated = self
            .progress
            .stage("annotate", 0, |_| annotate(map, &evidence.proteins, reference, self.independent));
        annotated.write(folder)?;
        let rows: Vec<_> = annotated.rows().collect();
        self.progress.stage("report", 0, |_| report::write(folder, self.loaded, map, metrics, &rows))
    }

    /// Writes all but the complexes and their report, and replaces the folder's earlier run.
    pub fn publish(&self, folder: RunFolder, Mapped { map, metrics, cuts }: &Mapped) -> Result<()> {
        let Self { job, loaded, trained, network, reused, progress, .. } = self;
        progress.stage("write", 0, |_| {
            folder.store(stored::MAP, &format!("{} {:?}", job.model_key, job.config.method), map)?;
            stored::write_pairs(&folder, map, &loaded.evidence.proteins)?;
            stored::write_metrics(&folder, metrics)
        })?;
        let record = Record {
            version: env!("CARGO_PKG_VERSION"),
            config: &job.config,
            seed: trained.model.recipe.seed,
            inputs: &job.inputs,
            sources: &loaded.reports,
            proteins: trained.proteins.len(),
            features: trained.model.features.len(),
            pairs_scored: network.pairs_scored,
            pairs_kept: map.pairs.len(),
            complexes: map.complexes.len(),
            cuts: *cuts,
            empty_because: map.empty_because.as_deref(),
            reused,
            seconds: progress.seconds(),
        };
        stored::write_json(&folder, stored::RUN_JSON, &record)?;
        Ok(folder.publish()?)
    }
}
