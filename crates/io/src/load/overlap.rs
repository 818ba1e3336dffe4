//! How many proteins the sources share.

use plexmap_core::data::protein::{Protein, Proteins};
use rustc_hash::FxHashMap;

use crate::SourceReport;
use crate::summary::{Overlap, some_of};

/// Sharing less than one in this many of the smaller side's proteins is "almost none".
const ALMOST_NONE: usize = 50;

/// Whether sets of `a` and `b` proteins, with `shared` in common, share more than almost none.
pub fn is_shared(shared: usize, a: usize, b: usize) -> bool {
    shared > 0 && shared * ALMOST_NONE >= a.min(b)
}

/// Fills in each report's overlaps, and warns of names that differ only in letter case.
pub fn measure(
    built: Vec<(SourceReport, Vec<Protein>)>,
    proteins: &Proteins,
    has_map: bool,
) -> Vec<SourceReport> {
    let (mut reports, sets): (Vec<SourceReport>, Vec<Vec<Protein>>) = built.into_iter().unzip();
    let names: Vec<String> = reports.iter().map(|report| report.name.clone()).collect();
    let mut spellings = FxHashMap::<String, usize>::default();
    proteins.names().iter().for_each(|name| *spellings.entry(name.to_uppercase()).or_default() += 1);
    let has_twin: Vec<bool> =
        proteins.names().iter().map(|name| !has_map && spellings[&name.to_uppercase()] > 1).collect();
    for (at, report) in reports.iter_mut().enumerate() {
        let twins = sets[at]
            .iter()
            .filter(|&&protein| has_twin[protein.index()])
            .map(|&protein| proteins.name(protein));
        let twins: Vec<&str> = twins.filter(|name| name.contains(char::is_lowercase)).collect();
        if !twins.is_empty() {
            let twins = some_of(&twins, 5);
            report.warnings.push(format!(
                "names that differ from others only in letter case are kept apart without --ids: {twins}"
            ));
        }
        let mut own = vec![false; proteins.len()];
        sets[at].iter().for_each(|&protein| own[protein.index()] = true);
        let shared = |other: usize| sets[other].iter().filter(|&&protein| own[protein.index()]).count();
        let others = (0..sets.len()).filter(|&other| other != at);
        report.overlaps =
            others.map(|other| Overlap { source: names[other].clone(), proteins: shared(other) }).collect();
        let spread = sets[at].iter().step_by(sets[at].len().div_ceil(3).max(1));
        report.examples = spread.map(|&protein| proteins.name(protein).to_owned()).collect();
    }
    reports
}
