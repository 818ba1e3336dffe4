//! Sources that share almost no proteins with the others, and the likely cause.

use plexmap_core::data::evidence::Evidence;
use rustc_hash::FxHashSet;

use super::Loaded;
use super::overlap::is_shared;
use crate::summary::some_of;
use crate::{Error, Result, SourceReport};

impl Loaded {
    /// Stops with the likely cause if some sources share almost no proteins with the others.
    pub fn check_overlap(&self) -> Result<()> {
        self.check_files()?;
        let reports = &self.reports;
        let are_linked = |a: &SourceReport, b: &SourceReport| {
            let shared = a
                .overlaps
                .iter()
                .find(|overlap| overlap.source == b.name)
                .map_or(0, |overlap| overlap.proteins);
            is_shared(shared, a.proteins, b.proteins)
        };
        // The largest source of evidence, and all that a chain of overlaps joins to it.
        let Some(main) =
            reports.iter().rev().max_by_key(|report| (!report.kind.is_reference(), report.proteins))
        else {
            return Ok(());
        };
        let (mut joined, mut apart): (Vec<_>, Vec<_>) =
            reports.iter().partition(|report| report.name == main.name);
        while let Some(at) =
            apart.iter().position(|report| joined.iter().any(|other| are_linked(report, other)))
        {
            joined.push(apart.remove(at));
        }
        let Some(stray) = apart.first() else { return Ok(()) };
        let shown = |report: &SourceReport| {
            format!("\"{}\" (names such as {})", report.name, some_of(&report.examples, 3))
        };
        let cause = format!("the source {} shares almost no proteins with {}", shown(stray), shown(main));
        Err(Error::new(&stray.files[0], cause).fix(self.likely_cause(stray, main)))
    }

    /// Stops if some files of a study share almost no proteins with its first, or with those that do.
    fn check_files(&self) -> Result<()> {
        let Evidence { cfms, expression, location_profiles, proteins, .. } = &self.evidence;
        for study in cfms.iter().chain(expression).chain(location_profiles) {
            let Some(report) = self.reports.iter().find(|report| report.name == study.name) else { continue };
            let mut apart: Vec<_> = study.experiments.iter().zip(&report.experiment_reports).collect();
            let Some(&first) = apart.first() else { continue };
            let (mut joined, mut files) = (FxHashSet::default(), vec![&first.1.file]);
            while let Some(at) = apart.iter().position(|(experiment, about)| {
                let shared = experiment.proteins.iter().filter(|&protein| joined.contains(protein)).count();
                files.contains(&&about.file) || is_shared(shared, experiment.proteins.len(), joined.len())
            }) {
                let (experiment, about) = apart.remove(at);
                joined.extend(experiment.proteins.iter().copied());
                files.push(&about.file);
            }
            if let Some((stray, about)) = apart.first() {
                let [own, other] = [stray, first.0].map(|experiment| {
                    let names = experiment.proteins.iter().take(3).map(|&protein| proteins.name(protein));
                    names.collect::<Vec<_>>().join(", ")
                });
                let cause = format!(
                    "the file (names such as {own}) shares almost no proteins with {} (names such as {other}), of the same study",
                    first.1.file
                );
                return Err(Error::new(&about.file, cause)
                    .fix("If they use different identifiers, give an identifier map with --ids"));
            }
        }
        Ok(())
    }

    fn likely_cause(&self, stray: &SourceReport, main: &SourceReport) -> String {
        let names = self.evidence.proteins.names();
        let caseless: FxHashSet<String> = names.iter().map(|name| name.to_uppercase()).collect();
        let studies = self
            .evidence
            .cfms
            .iter()
            .chain(&self.evidence.expression)
            .chain(&self.evidence.location_profiles);
        let is_transposed = |study: &&plexmap_core::data::evidence::Study| {
            let columns = &study.experiments[0].columns;
            columns.iter().filter(|name| caseless.contains(&name.to_uppercase())).count() * 2 > columns.len()
        };
        let kind = |report: &SourceReport| {
            report
                .identifier_kinds
                .iter()
                .max_by_key(|&(_, count)| count)
                .map(|(kind, _)| kind.clone())
                .unwrap_or_default()
        };
        if let Some(study) =
            studies.filter(|study| study.name == stray.name || study.name == main.name).find(is_transposed)
        {
            format!(
                "The columns of \"{}\" look like proteins: set `transposed = true` for it in a config",
                study.name
            )
        } else if self.identifiers.has_map() {
            "They may be of different organisms (see --orthologs), or the wrong column was read: see `plexmap check`".into()
        } else if (names.len() - caseless.len()) * 10 > stray.proteins.min(main.proteins) {
            "Their names differ in letter case, as those of mouse and human do. Check --organism, carry a reference over with --orthologs, or give an identifier map with --ids".into()
        } else if kind(stray) != kind(main) {
            format!(
                "They use different kinds of identifier, {} and {}: give an identifier map with --ids, such as the HGNC table",
                kind(stray),
                kind(main)
            )
        } else {
            "They may be of different organisms (see --organism and --orthologs), or use different identifiers (see --ids)"
                .into()
        }
    }
}
