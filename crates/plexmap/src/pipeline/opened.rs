//! A run folder, opened by the commands that ask its model something.

use std::path::Path;

use anyhow::Result;
use plexmap_core::features::Features;
use plexmap_core::protein::Protein;
use plexmap_io::Loaded;
use plexmap_io::folder::Results;

use super::progress::Progress;
use super::stages::{Stages, Trained};
use crate::stored;

/// A warning lists at most this many names.
const EXAMPLES: usize = 5;

pub struct Opened {
    pub results: Results,
    pub loaded: Loaded,
    pub trained: Trained,
}

impl Opened {
    pub fn new(dir: &Path) -> Result<Self> {
        let results = Results::open(dir)?;
        let (loaded, trained) = rayon::join(|| results.load(stored::INPUTS), || results.load(stored::MODEL));
        Ok(Self { loaded: loaded?, trained: trained?, results })
    }

    pub fn stages<'a>(&'a self, progress: &'a Progress) -> Result<Stages<'a>> {
        Stages::new(&self.loaded.evidence, &self.loaded.reference, self.trained.model.recipe, progress)
    }

    pub fn features(&self) -> Features {
        Features::new(&self.loaded.evidence, self.trained.model.recipe.preset.features())
    }
}

pub fn find(loaded: &Loaded, name: &str) -> Option<Protein> {
    let proteins = &loaded.evidence.proteins;
    proteins.find(name).or_else(|| proteins.find(&loaded.identifiers.resolve(name)?))
}

/// The protein of each name. A name that no input has gets an index of its own past the end, which has no
/// evidence, and is reported.
pub fn find_all(loaded: &Loaded, names: &[String]) -> Vec<Protein> {
    let mut unknown = Vec::new();
    let mut stand_in = |name| {
        unknown.push(name);
        (loaded.evidence.proteins.len() + unknown.len() - 1) as Protein
    };
    let proteins =
        names.iter().map(|name| find(loaded, name).unwrap_or_else(|| stand_in(name.as_str()))).collect();
    if !unknown.is_empty() {
        let (count, examples) = (unknown.len(), unknown[..unknown.len().min(EXAMPLES)].join(", "));
        log::warn!(
            "{count} of the {} listed proteins are in no input, and so have no evidence: {examples}",
            names.len()
        );
    }
    proteins
}
