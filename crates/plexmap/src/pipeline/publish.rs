//! The end of a run: from the network to the outputs in its folder.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use plexmap_core::cluster::cliques::TooManyCliques;
use plexmap_core::data::protein::Proteins;
use plexmap_core::score::network::Network;
use plexmap_core::validate::Independent;
use plexmap_io::folder::RunFolder;
use plexmap_io::{Loaded, SourceReport};
use serde::Serialize;

use super::annotate::annotate;
use super::complexes::{self, Cuts, Mapped};
use super::job::Job;
use super::progress::{Progress, Spent};
use super::stages::{Stages, Trained};
use crate::config::Config;
use crate::{report, stored};

pub struct Summary {
    pub mapped: Mapped,
    /// The names of the map's proteins.
    pub proteins: Proteins,
    pub pairs_scored: u64,
}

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
    #[serde(flatten)]
    spent: Spent,
}

/// A run whose pairs are scored.
pub struct Scored<'a> {
    pub job: &'a Job,
    pub loaded: &'a Loaded,
    pub trained: &'a Trained,
    pub network: Network,
    pub independent: Option<Independent>,
    pub progress: &'a Progress,
}

impl Scored<'_> {
    /// Makes the map, and replaces the folder's earlier run by it.
    pub fn finish(self, stages: Stages, folder: RunFolder) -> Result<Summary> {
        let Self { job, loaded, trained, network, progress, .. } = &self;
        let mapped =
            progress.stage("complexes", 0, |_| complexes::map(&stages, trained, network, &job.config.method));
        drop(stages);
        let mapped = match mapped {
            Err(error) if error.is::<TooManyCliques>() => {
                // An earlier map is worth more than these scores alone, which stay stored either way.
                if !folder.earlier().path(stored::COMPLEXES_TXT).exists() {
                    self.publish(folder, &complexes::unclustered(trained, network, error.to_string()))?;
                }
                bail!("{error}. The model and the scores are kept: run again with --top-pairs or --threshold")
            }
            other => other?,
        };
        self.write_complexes(&folder, &mapped)?;
        self.publish(folder, &mapped)?;
        Ok(Summary { mapped, proteins: loaded.evidence.proteins.clone(), pairs_scored: network.pairs_scored })
    }

    fn write_complexes(&self, folder: &RunFolder, Mapped { map, metrics, .. }: &Mapped) -> Result<()> {
        let Self { loaded, independent, progress, .. } = self;
        let annotated = progress.stage("annotate", 0, |_| {
            annotate(map, &loaded.evidence.proteins, &loaded.reference, independent.as_ref())
        });
        annotated.write(folder)?;
        let rows: Vec<_> = annotated.rows().collect();
        progress.stage("report", 0, |_| report::write(folder, loaded, map, metrics, &rows))
    }

    /// Writes all but the complexes and their report, and puts everything in place.
    fn publish(&self, folder: RunFolder, Mapped { map, metrics, cuts }: &Mapped) -> Result<()> {
        let Self { job, loaded, trained, network, progress, .. } = self;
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
            spent: progress.spent(),
        };
        stored::write_json(&folder, stored::RUN_JSON, &record)?;
        Ok(folder.publish()?)
    }
}
