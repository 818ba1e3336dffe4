//! From a list of sources to evidence: read every file, settle the names, and build each source.

mod annotations;
mod apms;
mod choice;
mod controls;
mod design;
mod gene_names;
mod identifier_columns;
mod masses;
mod mismatch;
mod naming;
mod once;
mod orthologs;
mod overlap;
mod plan;
mod profiles;
mod quantity;
mod raw;
mod reference;
mod repeats;
mod tables;

use std::path::Path;

pub use masses::Masses;
use plan::Job;
use plexmap_core::data::evidence::{Evidence, Study};
use plexmap_core::data::protein::{Members, Protein, Proteins};
use plexmap_core::data::reference::{KnownComplex, Reference};
use plexmap_core::peaks::calibration::Standard;
use raw::Raw;
use rayon::prelude::*;
pub use tables::Tables;

use crate::input::Pipes;
use crate::read::orthologs::RawOrthologs;
use crate::sources::ProfileSource;
use crate::{Error, GeneNames, Identifiers, Resolver, Result, SourceKind, SourceReport, Sources, read};

#[derive(Default)]
pub struct Loaded {
    pub evidence: Evidence,
    /// Empty if none was given.
    pub reference: Reference,
    /// The complexes of the reference as its files list them, with repeats and those of one member.
    pub listed: Vec<KnownComplex>,
    /// Of the fractionations. Each is compared with the first.
    pub conditions: Vec<String>,
    pub masses: Masses,
    pub standards: Vec<Standard>,
    pub identifiers: Identifiers,
    pub genes: GeneNames,
    /// One for each source, then the reference's.
    pub reports: Vec<SourceReport>,
}

impl Loaded {
    /// The reference complexes of which some source has a member.
    pub fn measured_complexes(&self) -> Vec<&Members> {
        self.reference.with_any_of(&self.evidence.covered(true)).collect()
    }

    /// A protein's mass in kDa.
    pub fn monomer(&self, protein: Protein) -> Option<f32> {
        self.masses.get(self.evidence.proteins.name(protein)).copied()
    }

    pub fn resolver(&self) -> Resolver<'_> {
        Resolver::new(&self.evidence.proteins, &self.identifiers)
    }
}

/// Reads all sources. The result does not depend on the order of any file's rows.
pub fn load(sources: &Sources) -> Result<Loaded> {
    let _pipes = Pipes::keep();
    let mut sources = once::without_repeats(sources.clone())?;
    let entries = sources.design.as_deref().map(read::design::read).transpose()?;
    sources.add_study_of_design()?;
    let jobs = plan::jobs(&sources)?;
    let (identifiers, raws) =
        rayon::join(|| Identifiers::read(sources.identifiers.as_deref()), || read_all(&jobs));
    let orthologs = sources.orthologs.as_deref().map(read::orthologs::read).transpose()?;
    let mut loaded = assemble(&jobs, raws?, identifiers?, orthologs.as_ref())?;
    quantity::check(&sources, &loaded.reports)?;
    let given = sources.design.as_deref().zip(entries.as_deref());
    loaded.conditions = design::label(&sources.cfms, given, &mut loaded.evidence.cfms, &mut loaded.reports)?;
    let study = loaded.reports.iter_mut().find(|report| report.kind == SourceKind::Cfms);
    if let Some(path) =
        sources.masses.as_deref().or(sources.calibration.as_deref()).filter(|_| study.is_none())
    {
        return Err(Error::new(path, "masses are of use only with fractionations")
            .fix("Give --cfms, or leave this file out"));
    }
    if let Some((path, study)) = sources.masses.as_deref().zip(study) {
        let (masses, note) = masses::of_file(path, &loaded.evidence.proteins, &loaded.identifiers)?;
        loaded.masses.extend(masses);
        study.notes.push(note);
    }
    if let Some(path) = &sources.calibration {
        loaded.standards = masses::standards(path, &loaded.listed, &loaded.resolver())?;
    }
    Ok(loaded)
}

/// As [`load`], for sources in memory.
pub fn load_tables(tables: &Tables) -> Result<Loaded> {
    let jobs = plan::jobs_in_memory(tables)?;
    assemble(&jobs, read_all(&jobs)?, Identifiers::default(), None)
}

/// Reads fractionations on their own, as for validation: their proteins, and an experiment for each file
/// or stacked replicate. With no map, a group's member that is in `known` stands for it.
pub fn profile_table(
    files: &[impl AsRef<Path>],
    identifiers: &Identifiers,
    known: &Proteins,
) -> Result<(Proteins, Study)> {
    let file = crate::sources::Files(files.iter().map(|file| file.as_ref().to_owned()).collect());
    let jobs = plan::jobs(&Sources {
        cfms: vec![ProfileSource { file, ..ProfileSource::default() }],
        ..Sources::default()
    })?;
    let (mut raw, job) = (read_all(&jobs)?.remove(0), &jobs[0]);
    let (proteins, _) =
        naming::assign(raw.keys().into_iter().map(|keys| (0, keys)).collect(), identifiers, known)?;
    let mut evidence = Evidence::default();
    build(job, raw, &mut evidence, &mut Reference::default())?;
    Ok((proteins, evidence.cfms.remove(0)))
}

/// Of several faults, the first in the order of the sources is reported, whatever the threads do.
fn read_all(jobs: &[Job]) -> Result<Vec<Raw>> {
    jobs.par_iter().with_max_len(1).map(Job::read).collect::<Vec<_>>().into_iter().collect()
}

fn assemble(
    jobs: &[Job],
    mut raws: Vec<Raw>,
    identifiers: Identifiers,
    orthologs: Option<&RawOrthologs>,
) -> Result<Loaded> {
    reference::trim_margins(&mut raws, orthologs.map_or_default(|table| &table.sides[..]));
    if let Some(table) = orthologs {
        orthologs::carry(table, &mut raws, &identifiers)?;
    }
    // Baits count as a source apart from their preys, so that both sides settle on one kind of identifier.
    let names = raws.iter_mut().enumerate().flat_map(|(at, raw)| {
        raw.keys()
            .into_iter()
            .map(move |keys| (2 * at + usize::from(keys.role == crate::read::keys::Role::Bait), keys))
    });
    let (proteins, genes) = naming::assign(names.collect(), &identifiers, &Proteins::default())?;
    let masses = masses::of_tables(raws.iter_mut().flat_map(Raw::keys).map(|keys| &*keys), &proteins);
    let listed = reference::listed(&raws);
    let parts: Vec<Result<_>> = (jobs, raws)
        .into_par_iter()
        .with_max_len(1)
        .map(|(job, raw)| {
            let (mut evidence, mut reference) = (Evidence::default(), Reference::default());
            build(job, raw, &mut evidence, &mut reference).map(|built| (evidence, reference, built))
        })
        .collect();
    let (mut evidence, mut reference) = (Evidence { proteins, ..Evidence::default() }, Reference::default());
    let mut built = Vec::new();
    for part in parts {
        let (more, known, source) = part?;
        evidence.apms.extend(more.apms);
        evidence.cfms.extend(more.cfms);
        evidence.expression.extend(more.expression);
        evidence.location_profiles.extend(more.location_profiles);
        evidence.locations.extend(more.locations);
        evidence.pairs.extend(more.pairs);
        reference.complexes.extend(known.complexes);
        reference.pairs = reference.pairs.or(known.pairs);
        built.push(source);
    }
    let reports = overlap::measure(built, &evidence.proteins, identifiers.has_map());
    Ok(Loaded { evidence, reference, listed, masses, identifiers, genes, reports, ..Loaded::default() })
}

/// Adds one source to `evidence` or `reference`, and gives its report and its sorted proteins.
fn build(
    job: &Job,
    mut raw: Raw,
    evidence: &mut Evidence,
    reference: &mut Reference,
) -> Result<(SourceReport, Vec<Protein>)> {
    let files = job.files.iter().map(|file| file.display().to_string()).collect();
    let mut report =
        SourceReport { name: job.name.clone(), kind: job.kind, files, ..SourceReport::default() };
    raw.reports().into_iter().for_each(|part| report.absorb(part));
    raw.keys().into_iter().for_each(|keys| report.absorb(&keys.report));
    let proteins = match raw {
        Raw::Apms(files) => apms::build(&files, &mut report, &mut evidence.apms)?,
        Raw::Profiles(files) => {
            let studies = match job.kind {
                SourceKind::Cfms => &mut evidence.cfms,
                SourceKind::Expression => &mut evidence.expression,
                _ => &mut evidence.location_profiles,
            };
            profiles::build(&files, &job.files, &mut report, studies)
        }
        Raw::Locations(files) => annotations::locations(&files, &mut report, &mut evidence.locations),
        Raw::Pairs(files) => annotations::pair_scores(&files, &mut report, &mut evidence.pairs)?,
        Raw::Complexes(files) => reference::complexes(&files, &mut report, &mut reference.complexes),
        Raw::Labels(files) => reference::labels(&files, &mut report, reference.pairs.insert(Vec::new())),
    };
    report.proteins = proteins.len();
    if proteins.is_empty() {
        return Err(nothing_left(job, &report));
    }
    Ok((report, proteins))
}

fn nothing_left(job: &Job, report: &SourceReport) -> Error {
    let Some(most) = report.dropped.iter().max_by_key(|dropped| dropped.count) else {
        return Error::new(&job.files[0], "the file has no rows of data");
    };
    let examples = if most.examples.is_empty() {
        String::new()
    } else {
        format!(", as in {}", most.examples.join(", "))
    };
    let error = Error::new(
        &job.files[0],
        format!("nothing is left of this source; mostly: {}{examples}", most.reason),
    );
    let columns = format!(
        "The names are from column {}: check that it is the right one",
        report.identifier_columns.join(", ")
    );
    if most.reason.contains("identifier map") {
        error.fix(columns + ", and that the map is of this organism and has this kind of identifier")
    } else if most.reason.contains("name") {
        error.fix(columns)
    } else {
        error
    }
}
