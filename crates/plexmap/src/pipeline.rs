//! A run, from a config to a folder of results. Each stage is kept in the folder, and reused while its inputs
//! and settings stay the same.

pub mod annotate;
pub mod complexes;
pub mod job;
pub mod opened;
pub mod progress;
mod publish;
pub mod shards;
pub mod stages;
pub mod sweep;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use plexmap_core::cluster::cliques::TooManyCliques;
use plexmap_core::network::scan::{Kept, Shard};
use plexmap_core::protein::{Protein, Proteins};
use plexmap_io::Loaded;
use plexmap_io::folder::{Results, RunFolder, Staged};

use self::annotate::{Subject, read_independent};
use self::complexes::Mapped;
use self::job::Job;
use self::progress::Progress;
use self::publish::Finished;
use self::stages::{Stages, Trained};
use crate::config::Config;
use crate::stored;

pub struct Summary {
    pub mapped: Mapped,
    /// The names of the map's proteins.
    pub proteins: Proteins,
    pub pairs_scored: u64,
}

/// Where a run's scores come from.
enum Scoring<'a> {
    Here,
    /// Stop with the model, for shards to score.
    Later,
    Shards(&'a [PathBuf]),
}

pub fn run(config: &Config, out: &Path) -> Result<Summary> {
    execute(&Job::new(config)?, out, Scoring::Here)?.context("the run ended early")
}

pub fn train(config: &Config, out: &Path) -> Result<()> {
    execute(&Job::new(config)?, out, Scoring::Later).map(drop)
}

pub fn merge(dir: &Path, shards: &[PathBuf]) -> Result<Summary> {
    execute(&Job::load(&Results::open(dir)?)?, dir, Scoring::Shards(shards))?.context("the run ended early")
}

fn execute(job: &Job, out: &Path, scoring: Scoring) -> Result<Option<Summary>> {
    let (Config { sources, method, .. }, progress, mut reused) =
        (&job.config, &Progress::shown(), Vec::new());
    let folder = RunFolder::take(out, &job.files(), &stored::OUTPUTS)?;
    // Shards belong to the model that is in the folder, so a merge must not make another.
    let may_train = || match scoring {
        Scoring::Shards(_) => {
            Err(anyhow!("{} no longer holds its trained model: run `plexmap train` again", out.display()))
        }
        _ => Ok(()),
    };
    let read = || {
        may_train()?;
        let loaded = plexmap_io::load(sources)?;
        loaded.reports.iter().for_each(|report| log::info!("{}", report.to_string().trim_end()));
        loaded.check_overlap()?;
        anyhow::Ok(loaded)
    };
    let loaded: Loaded = noting(
        &mut reused,
        "read",
        progress.stage("read", 0, |_| folder.stage(stored::INPUTS, &job.inputs_key, read))?,
    );
    let subject =
        Subject { evidence: &loaded.evidence, identifiers: &loaded.identifiers, digests: &job.inputs };
    let independent =
        job.config.validation.as_ref().map(|files| read_independent(files, subject)).transpose()?;
    let stages = Stages::new(&loaded.evidence, &loaded.reference, method.recipe(), progress)?;
    let train = || {
        may_train()?;
        stages.train(method, method.proteins.as_deref().map(|file| listed(&loaded, file)).transpose()?)
    };
    let trained: Trained = noting(&mut reused, "train", folder.stage(stored::MODEL, &job.model_key, train)?);
    job.store(&folder)?;
    let merged: Option<Kept> = match scoring {
        Scoring::Later => return Ok(folder.publish().map(|()| None)?),
        Scoring::Shards(files) => Some(shards::merge(job, files, trained.model.features.len())?),
        Scoring::Here => None,
    };
    let score = || {
        anyhow::Ok(stages.network(&trained, merged.unwrap_or_else(|| stages.scan(&trained, Shard::WHOLE))))
    };
    let network = noting(&mut reused, "score", folder.stage(stored::NETWORK, &job.model_key, score)?);
    let finished = Finished {
        job,
        loaded: &loaded,
        trained: &trained,
        network: &network,
        independent: independent.as_ref(),
        reused: &reused,
        progress,
    };
    let mapped = match progress.stage("complexes", 0, |_| complexes::map(&stages, &trained, &network, method))
    {
        Ok(mapped) => mapped,
        Err(error) if error.is::<TooManyCliques>() => {
            // An earlier map is worth more than these scores alone, which stay stored either way.
            if !folder.earlier().path(stored::COMPLEXES_TXT).exists() {
                finished.publish(folder, &complexes::unclustered(&trained, &network, error.to_string()))?;
            }
            return Err(anyhow!(
                "{error}. The model and the scores are kept: run again with --top-pairs or --threshold"
            ));
        }
        Err(error) => return Err(error),
    };
    drop(stages);
    finished.write_complexes(&folder, &mapped)?;
    finished.publish(folder, &mapped)?;
    Ok(Some(Summary { mapped, pairs_scored: network.pairs_scored, proteins: loaded.evidence.proteins }))
}

fn noting<T>(reused: &mut Vec<&'static str>, stage: &'static str, staged: Staged<T>) -> T {
    if staged.reused {
        log::info!("{stage:10} reused from the folder");
        reused.push(stage);
    }
    staged.value
}

/// The proteins that `file` lists and the inputs know.
fn listed(loaded: &Loaded, file: &Path) -> Result<Vec<Protein>> {
    let mut proteins = opened::find_all(loaded, &plexmap_io::read::proteins(file)?);
    proteins.retain(|&protein| (protein as usize) < loaded.evidence.proteins.len());
    proteins.sort_unstable();
    proteins.dedup();
    Ok(proteins)
}
