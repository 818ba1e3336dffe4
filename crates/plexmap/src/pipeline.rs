//! A run, from a config to a folder of results. Each stage is kept in the folder, and reused while its inputs
//! and settings stay the same.

pub mod annotate;
pub mod complexes;
mod conditions;
pub mod elution;
pub mod inputs;
pub mod job;
pub mod learning;
pub mod opened;
pub mod progress;
mod publish;
mod record;
pub mod shards;
pub mod stages;
pub mod sweep;

use std::path::{Path, PathBuf};

use anyhow::Result;
use plexmap_core::score::scan::Shard;
use plexmap_core::score::trained::Trained;
use plexmap_core::validate::Independent;
use plexmap_io::folder::RunFolder;
use plexmap_io::{Loaded, archive};

use self::annotate::{Subject, read_independent};
use self::elution::Elution;
use self::job::Job;
use self::learning::{Learning, Offer};
use self::opened::Opened;
use self::progress::Progress;
use self::publish::Scored;
pub use self::publish::Summary;
use self::stages::Stages;
use crate::config::Config;
use crate::outputs::OUTPUTS;

pub fn run(config: &Config, out: &Path, progress: &Progress) -> Result<Summary> {
    let (learning, job, folder, loaded) = start(config, out, progress)?;
    let (job, loaded) = (&job, &loaded);
    let stages = Stages::new(loaded, &learning.0, progress)?;
    let (independent, elution) = (independent(job, loaded)?, Elution::new(loaded, &job.config)?);
    let trained = &learn(learning, job, &folder, &stages)?;
    let score = || anyhow::Ok(stages.network(trained, stages.scan(trained, Shard::WHOLE)?));
    let network = progress.note("score", archive::stage(&folder, &job.model_key, score)?);
    Scored { job, loaded, trained, network, independent, elution, progress }.finish(stages, folder)
}

/// The start of [`run`]: it leaves a model for shards to score with.
pub fn train(config: &Config, out: &Path, progress: &Progress) -> Result<()> {
    let (learning, job, folder, loaded) = start(config, out, progress)?;
    let stages = Stages::new(&loaded, &learning.0, progress)?;
    // A fault in the files of validation or calibration should not wait for the merge.
    independent(&job, &loaded)?;
    Elution::check(&loaded, &job.config)?;
    learn(learning, &job, &folder, &stages)?;
    Ok(folder.publish()?)
}

/// The end of [`run`], with the scores taken from the files of `shards`.
pub fn merge(dir: &Path, shards: &[PathBuf], progress: &Progress) -> Result<Summary> {
    let folder = RunFolder::amend(dir, shards)?;
    let run = Opened::of(folder.earlier().clone())?;
    let Opened { results, job, loaded, trained } = &run;
    let scanned = shards::merge(results, shards)?;
    let (independent, stages) = (independent(job, loaded)?, run.stages(progress)?);
    let network = stages.network(trained, scanned);
    archive::store(&folder, &job.model_key, &network)?;
    let elution = Elution::new(loaded, &job.config)?;
    Scored { job, loaded, trained, network, independent, elution, progress }.finish(stages, folder)
}

/// Checks the settings, takes the folder, reads the inputs, and decides on the model.
fn start(
    config: &Config,
    out: &Path,
    progress: &Progress,
) -> Result<((Learning, String), Job, RunFolder, Loaded)> {
    let offer = Offer::new(&config.method)?;
    let job = Job::new(config, offer.method)?;
    let folder = RunFolder::take(out, &job.files(), &OUTPUTS)?;
    let load = || progress.stage("read", 0, |_| plexmap_io::load(&job.config.sources));
    let loaded = progress.note("read", archive::stage(&folder, &job.inputs_key, load)?);
    inputs::review(&loaded)?;
    Ok((offer.decide(&loaded, &config.method, &job.learned_from())?, job, folder, loaded))
}

fn independent(job: &Job, loaded: &Loaded) -> Result<Option<Independent>> {
    let Loaded { evidence, identifiers, .. } = loaded;
    let subject = Subject { evidence, identifiers, digests: &job.inputs };
    Ok(job.config.validation.as_ref().map(|files| read_independent(files, subject)).transpose()?)
}

fn learn(learning: (Learning, String), job: &Job, folder: &RunFolder, stages: &Stages) -> Result<Trained> {
    let learn = || stages.learn(learning, &job.config.method, job.learned_from());
    let trained = stages.progress.note("train", archive::stage(folder, &job.model_key, learn)?);
    log::info!("  {}", trained.origin);
    trained.warnings.iter().for_each(|warning| log::warn!("{warning}"));
    job.store(folder)?;
    Ok(trained)
}
