//! What a run's fractionations show apart from the map: peaks, masses, known complexes and their own quality.

use std::path::Path;

use plexmap_core::data::protein::Protein;
use plexmap_core::detect::{self, Candidate, State, assemblies};
use plexmap_core::draw::Draws;
use plexmap_core::map::Map;
use plexmap_core::peaks::Experiment;
use plexmap_core::peaks::calibration::{Calibration, Standard};
use plexmap_core::peaks::quality::Quality;
use plexmap_io::read::{NamedComplex, fraction_numbers};
use plexmap_io::summary::some_of;
use plexmap_io::write::known::Known;
use plexmap_io::{Error, Loaded, Result};
use rayon::prelude::*;

use crate::config::Config;

pub struct Elution<'a> {
    pub loaded: &'a Loaded,
    pub experiments: Vec<Experiment<'a>>,
}

impl<'a> Elution<'a> {
    /// It fails only on the standards.
    pub fn new(loaded: &'a Loaded, config: &Config) -> Result<Self> {
        let studies = &loaded.evidence.cfms;
        let tables: Vec<_> = studies
            .iter()
            .flat_map(|study| study.experiments.iter().map(|table| (&*study.name, table)))
            .collect();
        let mut experiments: Vec<Experiment> = (tables.par_iter())
            .map(|&(study, table)| {
                let is_shared = tables.iter().filter(|other| other.1.name == table.name).count() > 1;
                let name = if is_shared { format!("{study}:{}", table.name) } else { table.name.clone() };
                Experiment::new(name, study, table, fraction_numbers(&table.columns))
            })
            .collect();
        if let Some(file) = &config.sources.calibration {
            calibrate(&mut experiments, &loaded.standards, file)?;
        }
        Ok(Self { loaded, experiments })
    }

    /// For a command that needs no peaks, but should find a fault in the standards.
    pub fn check(loaded: &'a Loaded, config: &Config) -> Result<()> {
        config.sources.calibration.as_ref().map_or(Ok(()), |_| Self::new(loaded, config).map(drop))
    }

    /// The complexes of the run's reference, in the order of its files.
    pub fn reference(&self) -> Vec<NamedComplex> {
        let names = |members: &[Protein]| {
            members.iter().map(|&member| self.loaded.evidence.proteins.name(member).into()).collect()
        };
        self.loaded
            .listed
            .iter()
            .map(|known| NamedComplex { name: known.name.clone(), members: names(&known.members) })
            .collect()
    }

    /// The members of `listed` are sorted, and named as in the run.
    pub fn detect(&self, listed: Vec<NamedComplex>, seed: u64) -> Vec<Known> {
        let Loaded { evidence, masses, .. } = self.loaded;
        let candidate = |NamedComplex { members, .. }: &NamedComplex| Candidate {
            members: members.iter().filter_map(|name| evidence.proteins.find(name)).collect(),
            size: members.len(),
            masses: members.iter().filter_map(|name| masses.get(name).copied()).collect(),
        };
        let candidates: Vec<Candidate> = listed.iter().map(candidate).collect();
        let detections = detect::detect(
            &self.experiments,
            &candidates,
            &|protein| self.loaded.monomer(protein),
            &Draws::new(&evidence.proteins, seed),
        );
        let known = |((complex, Candidate { size, masses, .. }), detection)| Known {
            complex,
            detection,
            subunit_kda: (size > 0 && masses.len() == size).then(|| masses.iter().sum()),
        };
        listed.into_iter().zip(candidates).zip(detections).map(known).collect()
    }

    pub fn quality(&self, known: &[Known]) -> Vec<Quality> {
        let quality = |(at, experiment): (usize, &Experiment)| {
            let is_testable = |known: &&Known| {
                known
                    .detection
                    .measured
                    .iter()
                    .filter(|&&member| experiment.table.row(member).is_some())
                    .nth(1)
                    .is_some()
            };
            let is_seen = |known: &&Known| known.detection.assemblies.iter().any(|one| one.experiment == at);
            let testable = known.iter().filter(is_testable).count();
            let detected =
                (testable > 0).then(|| known.iter().filter(is_seen).count() as f32 / testable as f32);
            Quality::new(experiment, &self.experiments[..at], detected)
        };
        self.experiments.par_iter().enumerate().map(quality).collect()
    }

    /// Gives the map's complexes their masses.
    pub fn weigh(&self, map: &mut Map) {
        let is_calibrated = self.experiments.iter().any(|one| one.calibration.is_some());
        map.groups_mut().for_each(|complex| {
            complex.subunit_kda = complex.members.iter().map(|&member| self.loaded.monomer(member)).sum();
            let found =
                is_calibrated.then(|| assemblies::find(&self.experiments, &complex.members, &|_| None));
            complex.apparent_kda = found
                .iter()
                .flatten()
                .find_map(|one| self.experiments[one.experiment].apparent_mass(one.apex));
        });
    }
}

/// How many of `known` could be tested, and what was found, in a sentence.
pub fn verdict(known: &[Known]) -> String {
    let count = |state| {
        known
            .iter()
            .filter(|known| known.detection.q_value.is_some() && known.detection.state == state)
            .count()
    };
    let [intact, partial, absent] = [State::Intact, State::Partial, State::Absent].map(count);
    format!(
        "Of {} listed complexes, {} have two measured members: {intact} are intact, {partial} partial and {absent} absent, at q ≤ {}.",
        known.len(),
        intact + partial + absent,
        detect::MAX_Q_VALUE
    )
}

fn calibrate(experiments: &mut [Experiment], standards: &[Standard], file: &Path) -> Result<()> {
    let names: Vec<String> = experiments.iter().map(|one| one.name.clone()).collect();
    let is_of = |standard: &Standard, name: &str| {
        standard.experiment.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name))
    };
    for standard in standards.iter().filter(|standard| !names.iter().any(|name| is_of(standard, name))) {
        if let Some(name) = &standard.experiment {
            let fix = format!("The experiments are {}", some_of(&names, 12));
            return Err(Error::new(file, "there is no such experiment")
                .line(standard.line)
                .value(name)
                .fix(fix));
        }
    }
    for experiment in experiments {
        let has_own = standards.iter().any(|standard| is_of(standard, &experiment.name));
        let applies = |standard: &&Standard| {
            if has_own { is_of(standard, &experiment.name) } else { standard.experiment.is_none() }
        };
        let place = |standard| {
            Ok((
                fraction_of(standard, experiment)
                    .map_err(|cause| Error::new(file, cause).line(standard.line))?,
                standard,
            ))
        };
        let points: Vec<_> = standards.iter().filter(applies).map(place).collect::<Result<_>>()?;
        if !points.is_empty() {
            let fit = Calibration::fit(points).map_err(|fault| {
                Error::new(file, format!("for {}, {fault}", experiment.name)).line(fault.line())
            });
            experiment.calibration = Some(fit?);
        }
    }
    Ok(())
}

fn fraction_of(standard: &Standard, experiment: &Experiment) -> std::result::Result<f32, String> {
    let (name, [first, last]) = (&experiment.name, experiment.ends());
    match standard.fraction {
        // A standard may well elute outside the fractions that were measured, but not far outside.
        Some(fraction) if (2.0 * first - last..=2.0 * last - first).contains(&fraction) => Ok(fraction),
        Some(fraction) => Err(format!("fraction {fraction} is far outside those of {name}, which run from {first} to {last}")),
        None => (assemblies::find(std::slice::from_ref(experiment), &standard.members, &|_| None).first())
            .map(|main| experiment.fraction(main.apex))
            .ok_or_else(|| format!("under half of this complex's members peak together in {name}, so give its fraction or leave it out")),
    }
}
