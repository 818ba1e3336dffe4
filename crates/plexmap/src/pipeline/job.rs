//! What a run was asked to do, and the keys under which its stages are kept.
//!
//! A key covers every input's content and every setting that the stage depends on, and no other setting, so
//! a rerun reuses all that it can and nothing stale.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use plexmap_io::folder::{Results, RunFolder, sha256, sha256_files};
use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::stored;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub config: Config,
    /// The SHA-256 of each input file.
    pub inputs: BTreeMap<PathBuf, String>,
    pub inputs_key: String,
    pub model_key: String,
}

impl Job {
    pub fn new(config: &Config) -> Result<Self> {
        let config = Config { method: config.method.resolved(), ..config.clone() };
        let Config { sources, method, .. } = &config;
        method.check()?;
        let digests = |files: Vec<PathBuf>| {
            anyhow::Ok(files.iter().cloned().zip(sha256_files(&files)?).collect::<BTreeMap<_, _>>())
        };
        let (mut inputs, listed) =
            (digests(sources.files()?)?, digests(method.proteins.iter().cloned().collect())?);
        let inputs_key = sha256(format!("{sources:?} {inputs:?}"));
        let learning = (method.recipe(), method.any_evidence, &listed, method.floor);
        let model_key = sha256(format!("{inputs_key} {learning:?}"));
        inputs.extend(listed);
        Ok(Self { config, inputs, inputs_key, model_key })
    }

    /// As JSON, which a config's optional keys need.
    pub fn store(&self, folder: &RunFolder) -> Result<()> {
        let text = serde_json::to_string(self)?;
        Ok(folder.store(stored::JOB, &text, &text)?)
    }

    pub fn load(results: &Results) -> Result<Self> {
        Ok(serde_json::from_str(&results.load::<String>(stored::JOB)?)?)
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.inputs.keys().cloned().collect()
    }
}
