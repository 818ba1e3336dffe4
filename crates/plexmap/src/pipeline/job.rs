//! What a run was asked to do, and the keys under which its stages are kept.
//!
//! A key covers every input's content and every setting that the stage depends on, and no other setting, so
//! a rerun reuses all that it can and nothing stale.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use plexmap_core::method::Method;
use plexmap_io::archive;
use plexmap_io::folder::{Results, RunFolder, sha256, sha256_files};
use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::settings::Settings;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub config: Config,
    /// The SHA-256 of each input file.
    pub inputs: BTreeMap<PathBuf, String>,
    pub inputs_key: String,
    pub model_key: String,
}

impl Job {
    pub fn new(config: &Config, method: Method) -> Result<Self> {
        let config = config.clone();
        let Config {
            sources,
            method: settings @ Settings { proteins, model, any_evidence, floor, trees, .. },
            ..
        } = &config;
        let digests = |files: Vec<PathBuf>| {
            anyhow::Ok(files.iter().cloned().zip(sha256_files(&files)?).collect::<BTreeMap<_, _>>())
        };
        let mut inputs = digests(sources.files()?)?;
        let others = digests(proteins.iter().chain(settings.model_file()).cloned().collect())?;
        let inputs_key = sha256(format!("{sources:?} {inputs:?}"));
        let model_key =
            sha256(format!("{inputs_key} {:?}", (method, trees, model, any_evidence, &others, floor)));
        inputs.extend(others);
        Ok(Self { config, inputs, inputs_key, model_key })
    }

    /// As JSON, which a config's optional keys need.
    pub fn store(&self, folder: &RunFolder) -> Result<()> {
        let text = serde_json::to_string(self)?;
        Ok(archive::store(folder, &text, &text)?)
    }

    pub fn load(results: &Results) -> Result<Self> {
        Ok(serde_json::from_str(&archive::job(results)?)?)
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.inputs.keys().cloned().collect()
    }

    /// The digests of the evidence and the reference, sorted.
    pub fn learned_from(&self) -> Vec<String> {
        let Config { sources, method, .. } = &self.config;
        let others = [
            &sources.identifiers,
            &sources.orthologs,
            &sources.calibration,
            &sources.masses,
            &method.proteins,
            &method.model,
        ]
        .map(Option::as_ref);
        let learned = self.inputs.iter().filter(|(file, _)| !others.contains(&Some(file)));
        let mut digests: Vec<String> = learned.map(|(_, digest)| digest.clone()).collect();
        digests.sort_unstable();
        digests
    }
}
