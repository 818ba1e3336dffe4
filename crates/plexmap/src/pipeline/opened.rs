//! A run folder, opened by the commands that ask its model something.

use std::path::Path;

use anyhow::Result;
use plexmap_core::features::Features;
use plexmap_core::score::network::Network;
use plexmap_io::Loaded;
use plexmap_io::folder::Results;

pub use super::inputs::{find, find_all};
use super::job::Job;
use super::progress::Progress;
use super::stages::{Stages, Trained};
use crate::stored;

pub struct Opened {
    pub results: Results,
    pub job: Job,
    pub loaded: Loaded,
    pub trained: Trained,
}

impl Opened {
    pub fn new(dir: &Path) -> Result<Self> {
        Self::of(Results::open(dir)?)
    }

    pub fn of(results: Results) -> Result<Self> {
        let (loaded, trained) = rayon::join(|| stored::inputs(&results), || results.load(stored::MODEL));
        Ok(Self { loaded: loaded?, trained: trained?, job: Job::load(&results)?, results })
    }

    pub fn stages<'a>(&'a self, progress: &'a Progress) -> Result<Stages<'a>> {
        Stages::new(&self.loaded, self.trained.model.recipe, progress)
    }

    pub fn features(&self) -> Features {
        Features::new(&self.loaded.evidence, self.trained.model.recipe.preset.features())
    }

    pub fn network(&self) -> Result<Network> {
        Ok(self.results.load(stored::NETWORK)?)
    }
}
