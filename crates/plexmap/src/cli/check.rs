//! `plexmap check`: how each input is read, without running anything.

use std::io::{self, Write};

use plexmap_io::SourceReport;

use super::inputs::InputArgs;
use crate::pipeline::elution::Elution;

/// Show how each input is read, what is dropped and why, and how the sources overlap
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plexmap check --cfms proteinGroups.txt --reference corum_humanComplexes.txt"
)]
pub struct Args {
    #[command(flatten)]
    inputs: InputArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let config = args.inputs.config()?;
    let loaded = plexmap_io::load(&config.sources)?;
    Elution::check(&loaded, &config)?;
    anyhow::ensure!(!loaded.reports.is_empty(), "the config names no input");
    let overlap = loaded.check_overlap();
    let mut out = io::stdout().lock();
    if args.json {
        let (reference, sources): (Vec<&SourceReport>, Vec<_>) =
            loaded.reports.iter().partition(|report| report.kind.is_reference());
        let problem = overlap.as_ref().err().map(ToString::to_string);
        let proteins = loaded.evidence.proteins.len();
        let all = serde_json::json!({ "sources": sources, "reference": reference, "proteins": proteins, "problem": problem });
        writeln!(out, "{all:#}")?;
    } else {
        for report in &loaded.reports {
            writeln!(out, "{report}")?;
        }
        writeln!(out, "{} proteins in all", loaded.evidence.proteins.len())?;
    }
    Ok(overlap?)
}
