//! Turns sources into jobs with distinct names and expanded paths, and reads their files.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::raw::Raw;
use super::tables::{Parts, Tables};
use crate::read::apms::files::sort_files;
use crate::read::pairs::{self, Value};
use crate::read::{complexes, locations, profiles};
use crate::sources::{ApmsSource, Files, LocationSource, Names, PairSource, ProfileSource, stem};
use crate::{Error, Result, SourceKind, Sources, read};

pub struct Job {
    pub name: String,
    pub kind: SourceKind,
    /// Never empty.
    pub files: Vec<PathBuf>,
    reader: Reader,
}

enum Reader {
    Apms(ApmsSource, Vec<PathBuf>),
    Profiles(ProfileSource),
    Locations(LocationSource),
    Pairs(PairSource),
    Complexes(Option<String>),
    Labels,
    Memory(Arc<Parts>),
}

#[derive(Default)]
struct Plan {
    jobs: Vec<Job>,
    /// Whether each job's name was set by the user.
    named: Vec<bool>,
}

pub fn jobs(sources: &Sources) -> Result<Vec<Job>> {
    let mut plan = Plan::default();
    let quantity = |own: &Option<String>| own.clone().or_else(|| sources.quantity.clone());
    for source in &sources.apms {
        let (files, baits) = sort_files(expand(&source.file)?, source.sheet.as_deref())?;
        let reader =
            Reader::Apms(ApmsSource { quantity: quantity(&source.quantity), ..source.clone() }, baits);
        plan.add(&source.name, SourceKind::Apms, files, reader);
    }
    for (kind, list) in [
        (SourceKind::Cfms, &sources.cfms),
        (SourceKind::Expression, &sources.expression),
        (SourceKind::LocationProfiles, &sources.location_profiles),
    ] {
        for source in list {
            let reader =
                Reader::Profiles(ProfileSource { quantity: quantity(&source.quantity), ..source.clone() });
            plan.add(&source.name, kind, expand(&source.file)?, reader);
        }
    }
    for source in &sources.location {
        let files = expand(&source.file)?;
        if locations::holds_profiles(&files[0], source)? {
            let (sheet, id) = (source.sheet.clone(), source.id.clone());
            let profiles = ProfileSource { sheet, id, quantity: quantity(&None), ..ProfileSource::default() };
            plan.add(&source.name, SourceKind::LocationProfiles, files, Reader::Profiles(profiles));
        } else {
            plan.add(&source.name, SourceKind::Location, files, Reader::Locations(source.clone()));
        }
    }
    for source in &sources.pairs {
        let source =
            &PairSource { organism: source.organism.clone().or(sources.organism.clone()), ..source.clone() };
        plan.add(&source.name, SourceKind::Pairs, expand(&source.file)?, Reader::Pairs(source.clone()));
    }
    for (name, kind, files, reader) in [
        ("reference", SourceKind::Reference, &sources.reference, Reader::Complexes(sources.organism.clone())),
        ("reference_pairs", SourceKind::ReferencePairs, &sources.reference_pairs, Reader::Labels),
    ] {
        if let Some(files) = files {
            plan.jobs.push(Job { name: name.into(), kind, files: expand(files)?, reader });
            plan.named.push(false);
        }
    }
    plan.with_distinct_names()
}

/// The source's name stands in for that of each file.
pub fn jobs_in_memory(tables: &Tables) -> Result<Vec<Job>> {
    let mut plan = Plan::default();
    for (name, kind, parts) in &tables.sources {
        plan.add(&Some(name.clone()), *kind, vec![name.into(); parts.count()], Reader::Memory(parts.clone()));
    }
    plan.with_distinct_names()
}

fn expand(files: &Files) -> Result<Vec<PathBuf>> {
    if files.0.is_empty() {
        return Err(Error::plain("a source has no file").fix("Add a line such as file = \"table.tsv\" to it"));
    }
    files.expand()
}

impl Plan {
    fn add(&mut self, name: &Option<String>, kind: SourceKind, files: Vec<PathBuf>, reader: Reader) {
        self.named.push(name.is_some());
        let usual = match kind {
            SourceKind::Cfms if files.len() > 1 => "cfms".into(),
            SourceKind::Apms if files.len() > 1 => "apms".into(),
            _ => stem(&files[0]),
        };
        self.jobs.push(Job { name: name.clone().unwrap_or(usual), kind, files, reader });
    }

    fn with_distinct_names(mut self) -> Result<Vec<Job>> {
        let mut taken = Names::default();
        for (job, _) in self.jobs.iter().zip(&self.named).filter(|(_, named)| **named) {
            if job.name.trim().is_empty()
                || job.name.contains(char::is_control)
                || taken.unused(&job.name) != job.name
            {
                let error = Error::plain("a source's name is empty, used twice or not on one line");
                return Err(error.value(&job.name).fix("Give each source a name of its own"));
            }
        }
        for (job, _) in self.jobs.iter_mut().zip(&self.named).filter(|(_, named)| !**named) {
            job.name = taken.unused(&job.name);
        }
        Ok(self.jobs)
    }
}

impl Job {
    pub fn read(&self) -> Result<Raw> {
        Ok(match &self.reader {
            Reader::Apms(source, baits) => {
                Raw::Apms(self.each(|file| read::apms::read(file, source, baits))?)
            }
            Reader::Profiles(source) => {
                Raw::Profiles(self.each(|file| profiles::read(file, source, self.kind))?)
            }
            Reader::Locations(source) => Raw::Locations(self.each(|file| locations::read(file, source))?),
            Reader::Pairs(source) => Raw::Pairs(self.each(|file| pairs::read(file, source, Value::Score))?),
            Reader::Complexes(organism) => {
                Raw::Complexes(self.each(|file| complexes::read(file, organism.as_deref()))?)
            }
            Reader::Labels => {
                Raw::Labels(self.each(|file| pairs::read(file, &PairSource::default(), Value::Label))?)
            }
            Reader::Memory(parts) => parts.read(&self.files[0], self.kind)?,
        })
    }

    fn each<T: Send>(&self, read: impl Fn(&PathBuf) -> Result<T> + Send + Sync) -> Result<Vec<T>> {
        self.files.par_iter().with_max_len(1).map(read).collect::<Vec<_>>().into_iter().collect()
    }
}
