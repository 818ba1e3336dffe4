//! A run's inputs once they are read: whether they will do, and which protein a name stands for.

use anyhow::{Result, ensure};
use plexmap_core::data::protein::Protein;
use plexmap_io::{Loaded, SourceReport};

use crate::settings::Settings;

/// A warning lists at most this many names.
const EXAMPLES: usize = 5;

/// Logs a line for each source, and refuses inputs from which nothing can be learned.
pub fn review(loaded: &Loaded) -> Result<()> {
    let reports = &loaded.reports;
    for report in reports {
        log::info!("  {}", line(report));
        report.warnings.iter().for_each(|warning| log::warn!("{}: {warning}", report.name));
    }
    ensure!(
        reports.iter().any(|report| !report.kind.is_reference()),
        "there is no evidence: give --apms, --cfms, --expression, --location or --pairs"
    );
    ensure!(
        reports.iter().any(|report| report.kind.is_reference()),
        "there is no reference to learn from: give --reference FILE, or `reference` in the config"
    );
    Ok(loaded.check_overlap()?)
}

fn line(report: &SourceReport) -> String {
    let mut line = format!("{} ({}): {}", report.name, report.kind, report.size());
    if report.merged > 0 {
        line += &format!("; {} merged", report.merged);
    }
    if let Some(most) = report.dropped.iter().max_by_key(|dropped| dropped.count) {
        let all: u64 = report.dropped.iter().map(|dropped| dropped.count).sum();
        let share = if most.count < all { format!("{} × ", most.count) } else { String::new() };
        line += &format!("; {all} dropped ({share}{})", most.reason);
    }
    line
}

/// The proteins of which every pair is scored, sorted.
pub fn to_score(loaded: &Loaded, settings: &Settings) -> Result<Vec<Protein>> {
    let evidence = &loaded.evidence;
    let proteins = if let Some(file) = &settings.proteins {
        let mut listed = find_all(loaded, &plexmap_io::read::proteins(file)?);
        listed.retain(|&protein| (protein as usize) < evidence.proteins.len());
        listed.sort_unstable();
        listed.dedup();
        listed
    } else {
        let has_ms = !(evidence.apms.is_empty() && evidence.cfms.is_empty() && evidence.pairs.is_empty());
        evidence.covered(settings.any_evidence || !has_ms)
    };
    ensure!(proteins.len() > 1, "fewer than two of the proteins to score are in the data");
    Ok(proteins)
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
