//! A run, from a config to a folder of results. Each stage is kept in the folder, and reused while its inputs
//! and settings stay the same.

pub mod annotate;
pub mod complexes;
pub mod inputs;
pub mod job;
pub mod opened;
pub mod progress;
mod publish;
pub mod shards;
pub mod stages;
pub mod sweep;

use std::path::{Path, PathBuf};

use anyhow::Result;
use plexmap_core::score::scan::Shard;
use plexmap_core::validate::Independent;
use plexmap_io::Loaded;
use plexmap_io::folder::RunFolder;

use self::annotate::{Subject, read_independent};
use self::job::Job;
use self::opened::Opened;
use self::progress::Progress;
use self::publish::Scored;
pub use self::publish::Summary;
use self::stages::{Stages, Trained};
use crate::config::Config;
use crate::stored;

pub fn run(config: &Config, out: &Path) -> Result<Summary> {
    let (job, progress) = (&Job::new(config)?, &Progress::shown());
    let folder = RunFolder::take(out, &job.files(), &stored::OUTPUTS)?;
    let loaded = &read(job, &folder, progress)?;
    let independent = independent(job, loaded)?;
    let stages = Stages::new(loaded, job.config.method.recipe(), progress)?;
    let trained = &learn(job, &folder, loaded, &stages)?;
    let score = || anyhow::Ok(stages.network(trained, stages.scan(trained, Shard::WHOLE)));
    let network = progress.note("score", folder.stage(stored::NETWORK, &job.model_key, score)?);
    Scored { job, loaded, trained, network, independent, progress }.finish(stages, folder)
}

/// The start of [`run`]: it leaves a model for shards to score with.
pub fn train(config: &Config, out: &Path) -> Result<()> {
    let (job, progress) = (&Job::new(config)?, &Progress::shown());
    let folder = RunFolder::take(out, &job.files(), &stored::OUTPUTS)?;
    let loaded = &read(job, &folder, progress)?;
    // A fault in the files of validation should not wait for the merge.
    independent(job, loaded)?;
    learn(job, &folder, loaded, &Stages::new(loaded, job.config.method.recipe(), progress)?)?;
    Ok(folder.publish()?)
}

/// The end of [`run`], with the scores taken from the files of `shards`.
pub fn merge(dir: &Path, shards: &[PathBuf]) -> Result<Summary> {
    let (folder, progress) = (RunFolder::amend(dir, shards)?, &Progress::shown());
    let Opened { job, loaded, trained, .. } = &Opened::of(folder.earlier().clone())?;
    let kept = shards::merge(job, shards, trained.model.features.len())?;
    let independent = independent(job, loaded)?;
    let stages = Stages::new(loaded, trained.model.recipe, progress)?;
    let network = stages.network(trained, kept);
    folder.store(stored::NETWORK, &job.model_key, &network)?;
    Scored { job, loaded, trained, network, independent, progress }.finish(stages, folder)
}

fn read(job: &Job, folder: &RunFolder, progress: &Progress) -> Result<Loaded> {
    let load = || progress.stage("read", 0, |_| plexmap_io::load(&job.config.sources));
    let loaded = progress.note("read", folder.stage(stored::INPUTS, &job.inputs_key, load)?);
    inputs::review(&loaded)?;
    Ok(loaded)
}

fn independent(job: &Job, loaded: &Loaded) -> Result<Option<Independent>> {
    let Loaded { evidence, identifiers, .. } = loaded;
    let subject = Subject { evidence, identifiers, digests: &job.inputs };
    Ok(job.config.validation.as_ref().map(|files| read_independent(files, subject)).transpose()?)
}

fn learn(job: &Job, folder: &RunFolder, loaded: &Loaded, stages: &Stages) -> Result<Trained> {
    let method = &job.config.method;
    let train = || stages.train(inputs::to_score(loaded, method)?, method.floor);
    let trained = stages.progress.note("train", folder.stage(stored::MODEL, &job.model_key, train)?);
    job.store(folder)?;
    Ok(trained)
}
