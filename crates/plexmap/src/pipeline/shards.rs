//! Scoring divided among machines: each scores one shard of a trained folder, and one merges them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use plexmap_core::score::scan::{Kept, Shard};
use plexmap_io::folder;
use serde::{Deserialize, Serialize};

use super::job::Job;
use super::opened::Opened;
use super::progress::Progress;
use crate::stored;

#[derive(Serialize, Deserialize)]
struct ShardFile {
    origin: String,
    shard: Shard,
    kept: Kept,
}

/// What decides a shard's scores.
fn origin(job: &Job) -> String {
    format!("{} {}", env!("CARGO_PKG_VERSION"), job.model_key)
}

pub fn score(dir: &Path, shard: Shard, out: &Path) -> Result<()> {
    let (run, progress) = (Opened::new(dir)?, Progress::shown());
    let kept = run.stages(&progress)?.scan(&run.trained, shard);
    let file = ShardFile { origin: origin(&run.job), shard, kept };
    Ok(folder::write_file(out, &run.results.files(), |out| folder::encode(out, stored::SHARD, &file))?)
}

/// The kept pairs of a complete set of shards of `job`.
pub fn merge(job: &Job, files: &[PathBuf], features: usize) -> Result<Kept> {
    let (mut given, mut parts, mut all) = (BTreeMap::new(), Vec::new(), None);
    for path in files {
        let file: ShardFile = folder::load(path, stored::SHARD)?;
        let (name, Shard { index, count }) = (path.display(), file.shard);
        ensure!(
            file.origin == origin(job),
            "{name} was scored with another model, other inputs or another version: score it again"
        );
        let (first, expected) = (files[0].display(), *all.get_or_insert(count));
        ensure!(count == expected, "{name} is one of {count} shards, but {first} is one of {expected}");
        if let Some(other) = given.insert(index, path) {
            bail!("shard {} of {count} is given twice: {} and {name}", index + 1, other.display());
        }
        parts.push(file.kept);
    }
    let count = all.unwrap_or(1);
    if let Some(index) = (0..count).find(|index| !given.contains_key(index)) {
        bail!("shard {} of {count} is missing ({} are given)", index + 1, given.len());
    }
    Ok(Kept::merge(parts, features))
}
