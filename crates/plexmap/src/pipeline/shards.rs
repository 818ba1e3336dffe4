//! Scoring divided among machines: each scores one shard of a trained folder, and one merges them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use plexmap_core::network::scan::{Kept, Shard};
use plexmap_io::folder;
use serde::{Deserialize, Serialize};

use super::job::Job;
use super::opened::Opened;
use super::progress::Progress;
use crate::stored;

#[derive(Serialize, Deserialize)]
struct Scored {
    model_key: String,
    shard: Shard,
    kept: Kept,
}

pub fn score(dir: &Path, shard: Shard, out: &Path) -> Result<()> {
    let (run, progress) = (Opened::new(dir)?, Progress::shown());
    let model_key = Job::load(&run.results)?.model_key;
    let scored = Scored { model_key, shard, kept: run.stages(&progress)?.scan(&run.trained, shard) };
    Ok(folder::write_file(out, &run.results.files(), |out| folder::encode(out, stored::SHARD, &scored))?)
}

/// The kept pairs of a complete set of shards of `job`.
pub fn merge(job: &Job, files: &[PathBuf], features: usize) -> Result<Kept> {
    let mut shards: Vec<(Scored, &PathBuf)> = Vec::new();
    for file in files {
        let scored: Scored = folder::load(file, stored::SHARD)?;
        let (name, Shard { index, count }) = (file.display(), scored.shard);
        ensure!(
            scored.model_key == job.model_key,
            "{name} was scored with another model or other inputs: score it again"
        );
        for (Scored { shard, .. }, other) in &shards {
            let other = other.display();
            ensure!(
                shard.count == count,
                "{name} is one of {count} shards, but {other} is one of {}",
                shard.count
            );
            ensure!(
                shard.index != index,
                "shard {} of {count} is given twice: {other} and {name}",
                index + 1
            );
        }
        shards.push((scored, file));
    }
    let count = shards.first().map_or(1, |(scored, _)| scored.shard.count);
    if let Some(index) =
        (0..count).find(|&index| shards.iter().all(|(scored, _)| scored.shard.index != index))
    {
        bail!("shard {} of {count} is missing ({} are given)", index + 1, shards.len());
    }
    Ok(Kept::merge(shards.into_iter().map(|(scored, _)| scored.kept).collect(), features))
}
