//! The files that sources stand for, where that takes a look inside them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{ApmsSource, Files, ProfileSource, Sources, identity};
use crate::Result;
use crate::read::apms::files as screens;
use crate::read::design;

impl Sources {
    /// Every input file, once and in order, with patterns expanded.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = BTreeSet::new();
        for source in &self.apms {
            let listed = source.file.expand()?;
            files.extend(listed.iter().flat_map(|file| screens::beside(file)));
        }
        if let Some(design) = &self.design {
            files.extend(design::read(design)?.into_iter().map(|row| row.file));
        }
        for path in self.clone().paths() {
            files.extend(Files::from(path.clone()).expand()?);
        }
        Ok(files.into_iter().collect())
    }

    /// Makes a study of the design's files that no source names, and tells whether there were any.
    pub fn add_study_of_design(&mut self) -> Result<bool> {
        let Some(design) = &self.design else { return Ok(false) };
        let mut named = BTreeSet::new();
        for source in &self.cfms {
            named.extend(source.file.expand()?.iter().map(|file| identity(file)));
        }
        let files = design::read(design)?.into_iter().map(|entry| entry.file);
        let file = Files(files.filter(|file| named.insert(identity(file))).collect());
        let adds = !file.0.is_empty();
        self.cfms.extend(adds.then(|| ProfileSource { file, ..ProfileSource::default() }));
        Ok(adds)
    }
}

impl ApmsSource {
    /// A source for each file, but one for all the files that each hold a single bait or control. SAINT's bait
    /// and prey files and MiST's keys go with the tables that they describe.
    pub fn each(files: &[PathBuf]) -> Result<Vec<Self>> {
        screens::sources(Files(files.to_vec()).expand()?)
    }

    /// Adds `(protein, run)` to the `baits`, and `controls` to the controls, of the sources that have such runs.
    pub fn assign(sources: &mut [Self], baits: &[(String, String)], controls: &[String]) -> Result<()> {
        let mut design = Self { controls: controls.to_vec(), ..Self::default() };
        baits.iter().for_each(|(bait, run)| design.baits.entry(bait.clone()).or_default().push(run.clone()));
        screens::assign(sources, &design)
    }
}
