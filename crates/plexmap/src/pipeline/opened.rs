//! A run folder, opened by the commands that ask its model something.

use std::path::Path;

use anyhow::Result;
use plexmap_core::features::Features;
use plexmap_core::method::Clustering;
use plexmap_core::model::Model;
use plexmap_core::score::network::Network;
use plexmap_core::score::trained::Trained;
use plexmap_io::folder::Results;
use plexmap_io::{Loaded, archive};

use super::complexes;
use super::job::Job;
use super::progress::Progress;
use super::stages::Stages;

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
        let (job, loaded) = (Job::load(&results)?, archive::inputs(&results)?);
        let trained = archive::trained(&results, &loaded, job.learned_from())?;
        Ok(Self { results, job, loaded, trained })
    }

    pub fn stages<'a>(&'a self, progress: &'a Progress) -> Result<Stages<'a>> {
        Stages::resumed(&self.loaded, &self.trained, progress)
    }

    pub fn features(&self) -> Features {
        Features::new(&self.loaded.evidence, self.trained.model.method.features)
    }

    pub fn network(&self) -> Result<Network> {
        Ok(archive::network(&self.results)?)
    }

    /// With the rankers that chose the run's complexes. Those that a folder does not hold are fitted again.
    pub fn into_model(self) -> Result<Model> {
        let rankers = match archive::rankers(&self.results) {
            Some(stored) => stored?,
            None if self.trained.model.method.clustering != Clustering::Ranked => None,
            None => {
                let (network, progress) = (self.network()?, Progress::default());
                complexes::map(&self.stages(&progress)?, &self.trained, &network, &self.job.config.method)?
                    .rankers
            }
        };
        Ok(Model { rankers, ..self.trained.model })
    }
}
