//! `plexmap run`, and `train`, which stops after its first stages.

use std::path::{Path, PathBuf};

use anyhow::Result;
use plexmap_core::peaks::quality::Quality;
use plexmap_io::summary::some_of;

use super::bars::progress;
use super::inputs::InputArgs;
use super::settings::MethodArgs;
use crate::config::Config;
use crate::pipeline::{self, Summary};

/// With more fractionations, a line for each would bury the rest.
const MOST_DESCRIBED: usize = 12;

/// A config, inputs and settings.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Experiment {
    #[command(flatten)]
    pub inputs: InputArgs,
    #[command(flatten)]
    method: MethodArgs,
}

impl Experiment {
    pub fn config(self) -> Result<Config> {
        let mut config = self.inputs.config()?;
        config.method = self.method.over(config.method);
        Ok(config)
    }
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Args {
    /// The folder for the results. A rerun reuses whatever in it still holds
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    experiment: Experiment,
}

pub const EXAMPLES: &str = "\
Examples:
  plexmap run --cfms rep*/proteinGroups.txt --reference corum.txt --out map
  plexmap run --cfms sec.tsv --out map
  plexmap run study.toml --preset paper --out paper-map";

pub fn run(args: Args) -> Result<()> {
    summarise(&pipeline::run(&args.experiment.config()?, &args.out, &progress())?, &args.out);
    Ok(())
}

pub fn train(args: Args) -> Result<()> {
    pipeline::train(&args.experiment.config()?, &args.out, &progress())
}

pub fn summarise(Summary { mapped, pairs_scored, experiments, findings, .. }: &Summary, out: &Path) {
    let map = &mapped.map;
    let leads = map.complexes.iter().filter(|complex| complex.tier == Some(3)).count();
    let and_leads = if leads > 0 { format!(" and {leads} leads") } else { String::new() };
    log::info!(
        "\nScored {pairs_scored} pairs, kept {}, and found {} complexes{and_leads}.",
        map.pairs.len(),
        map.complexes.len() - leads
    );
    if let Some(pairs) = mapped.metrics.steady_pairs() {
        log::info!(
            "Cross-validated average precision of pairs: {:.3} (chance: {:.3}).",
            pairs.average_precision,
            pairs.prevalence
        );
    }
    for tier in &mapped.metrics.tiers {
        let rate = tier.hit_rate.map(|rate| {
            format!("; {:.0}% of the {} that the reference can judge match it", 100.0 * rate, tier.judged)
        });
        log::info!(
            "Tier {} ({}): {}{}.",
            tier.tier,
            tier.meaning(),
            tier.complexes,
            rate.unwrap_or_default()
        );
    }
    if !mapped.metrics.tiers.is_empty() {
        log::info!("These rates are measured among proteins of known complexes, and flatter other proteins.");
    }
    if experiments.len() <= MOST_DESCRIBED {
        experiments.iter().for_each(|quality| log::info!("{}", describe(quality)));
    } else {
        let failed = experiments.iter().filter(|quality| !quality.failed_fractions.is_empty()).count();
        log::info!(
            "{failed} of {} fractionations have failed fractions; metrics.json has the quality of each.",
            experiments.len()
        );
    }
    findings.iter().for_each(|finding| log::info!("{finding}"));
    if let Some(reason) = &map.empty_because {
        log::warn!("the map is empty: {reason}");
    }
    log::info!("Open {} to explore the map.", out.join(crate::outputs::REPORT_HTML).display());
}

fn describe(quality: &Quality) -> String {
    let Quality { name, proteins, fractions, peak_width, failed_fractions, .. } = quality;
    let mut parts = vec![format!(
        "{name}: {proteins} proteins in {} fractions, with peaks {peak_width:.1} wide",
        fractions.len()
    )];
    let failed: Vec<String> = failed_fractions.iter().map(f32::to_string).collect();
    parts.extend((!failed.is_empty()).then(|| format!("failed fractions {}", some_of(&failed, 8))));
    let other = quality.agreement.iter().find(|other| other.replicates).or(quality.agreement.first());
    parts.extend(other.map(|other| {
        let replicate = if other.replicates { "its replicate " } else { "" };
        format!("r = {:.2} with {replicate}{}, shifted by {:+.1}", other.pearson, other.with, other.shift)
    }));
    parts.extend(
        quality.known_detected.map(|share| format!("{:.0}% of known complexes detected", 100.0 * share)),
    );
    parts.extend(
        quality
            .calibration
            .as_ref()
            .map(|fit| format!("calibrated by {} standards, R² = {:.3}", fit.standards, fit.r_squared)),
    );
    parts.join("; ") + "."
}
