//! Scoring divided among machines: each scores one shard of a trained folder, and one merges them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use plexmap_core::score::scan::{Scanned, Shard};
use plexmap_core::score::trained::Trained;
use plexmap_io::Loaded;
use plexmap_io::archive::{self, ShardScores, Stored};
use plexmap_io::folder::{Results, sha256_files, write_file};

use super::opened::Opened;
use super::progress::Progress;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The digests of a folder's model and inputs.
fn digests(results: &Results) -> Result<(String, String)> {
    let mut both = sha256_files(&[results.stored(Trained::KIND)?, results.stored(Loaded::KIND)?])?;
    Ok((both.remove(0), both.remove(0)))
}

pub fn score(dir: &Path, shard: Shard, out: &Path, progress: &Progress) -> Result<()> {
    let run = Opened::new(dir)?;
    let (model_digest, inputs_digest) = digests(&run.results)?;
    let scanned = run.stages(progress)?.scan(&run.trained, shard)?;
    let scores = ShardScores { version: VERSION.into(), model_digest, inputs_digest, shard, scanned };
    Ok(write_file(out, &run.results.files(), |out| archive::write(out, &scores))?)
}

/// The kept pairs of a complete set of shards of a folder.
pub fn merge(results: &Results, files: &[PathBuf]) -> Result<Scanned> {
    let (model_digest, inputs_digest) = digests(results)?;
    let (mut given, mut parts, mut all) = (BTreeMap::new(), Vec::new(), None);
    for path in files {
        let file: ShardScores = archive::read(path)?;
        let (name, Shard { index, count }) = (path.display(), file.shard);
        for (same, other) in [
            (file.version == VERSION, "another version of plexmap"),
            (file.model_digest == model_digest, "another model"),
            (file.inputs_digest == inputs_digest, "other inputs"),
        ] {
            ensure!(same, "{name} was scored with {other}: score it again");
        }
        let (first, expected) = (files[0].display(), *all.get_or_insert(count));
        ensure!(count == expected, "{name} is one of {count} shards, but {first} is one of {expected}");
        if let Some(other) = given.insert(index, path) {
            bail!("shard {} of {count} is given twice: {} and {name}", index + 1, other.display());
        }
        parts.push(file.scanned);
    }
    let count = all.unwrap_or(1);
    if let Some(index) = (0..count).find(|index| !given.contains_key(index)) {
        bail!("shard {} of {count} is missing ({} are given)", index + 1, given.len());
    }
    Ok(Scanned::merge(parts))
}
