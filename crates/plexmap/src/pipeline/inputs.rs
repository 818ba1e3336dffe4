//! A run's inputs once they are read: whether they will do, and which proteins to score.

use anyhow::{Result, ensure};
use plexmap_core::data::protein::Protein;
use plexmap_io::{Loaded, SourceReport};

use crate::settings::Settings;

/// Logs a line for each source, and refuses inputs that cannot give a map.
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
        let mut listed =
            loaded.resolver().find_all(&plexmap_io::read::proteins_among(file, &loaded.evidence.proteins)?);
        listed.retain(|&protein| protein.index() < evidence.proteins.len());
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
