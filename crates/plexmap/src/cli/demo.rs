//! `plexmap demo`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use plexmap_core::sets::overlap::Index;
use plexmap_core::simulate::{self, Settings, Simulation, simulate};
use plexmap_io::write;

use crate::config::Config;
use crate::pipeline::{self, Summary};

/// The overlap score from which a planted complex counts as found.
const RECOVERED: f64 = 0.5;

/// Simulate experiments on planted complexes, and map them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plexmap demo
  plexmap demo --compare
  plexmap demo --proteins 50000 --fractionations 20 --no-run --out large")]
pub struct Args {
    /// Folder for the results; the simulated files go to its subfolder `simulated`
    #[arg(long, value_name = "DIR", default_value = "plexmap-demo")]
    out: PathBuf,
    /// Proteins to simulate, from 200 to 50000
    #[arg(long, value_name = "N", default_value_t = Settings::default().proteins, value_parser = within(simulate::PROTEINS))]
    proteins: usize,
    /// CF-MS experiments to simulate, up to 200
    #[arg(long, value_name = "N", default_value_t = Settings::default().fractionations, value_parser = within(simulate::FRACTIONATIONS))]
    fractionations: usize,
    /// Instead, simulate one separation in two conditions, with this many replicates of each [default: 3]
    #[arg(long, value_name = "REPLICATES", num_args = 0..=1, default_missing_value = "3", value_parser = within(1..=20), conflicts_with = "fractionations")]
    compare: Option<usize>,
    /// Seed of the simulation
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,
    /// Only write the simulated files and their config
    #[arg(long)]
    no_run: bool,
}

fn within(range: std::ops::RangeInclusive<usize>) -> RangedU64ValueParser<usize> {
    (*range.start() as u64..=*range.end() as u64).into()
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { out, proteins, fractionations, compare, seed, no_run } = args;
    let settings = Settings { proteins, fractionations, seed };
    let simulation = compare
        .map_or_else(|| simulate(settings), |replicates| simulate::comparison(settings, replicates, false))?;
    let config = write::simulation::write(&out.join("simulated"), &simulation)?;
    let (known, hidden) = (simulation.known.len(), simulation.hidden.len());
    log::info!(
        "Simulated {proteins} proteins in {} complexes, of which the reference has {known}: {}\n",
        known + hidden,
        config.display()
    );
    if no_run {
        return Ok(());
    }
    let summary = pipeline::run(&Config::read(&config)?, &out, &super::bars::progress())?;
    super::run::summarise(&summary, &out);
    let overlaps = best_overlaps(&simulation, &summary);
    let reaching = |least: f64| overlaps.iter().filter(|&&overlap| overlap >= least).count();
    let (recovered, exact) = (reaching(RECOVERED), reaching(1.0));
    let mut stdout = io::stdout();
    writeln!(
        stdout,
        "\nRecovered {recovered} of the {hidden} planted complexes outside the reference \
         (overlap score at least {RECOVERED}), {exact} of them exactly."
    )?;
    Ok(writeln!(stdout, "These data are simulated: they say nothing of accuracy on real experiments.")?)
}

/// Each hidden complex's best overlap score with the map.
fn best_overlaps(simulation: &Simulation, summary: &Summary) -> Vec<f64> {
    // A protein that no experiment saw is not in the run, so the two number their proteins differently.
    let simulated = |&member| simulation.evidence.proteins.find(summary.proteins.name(member));
    let complexes = summary.mapped.map.complexes.iter();
    let found =
        Index::new(complexes.map(|complex| complex.members.iter().filter_map(simulated).collect::<Vec<_>>()));
    simulation.hidden.iter().map(|members| found.best_score(members)).collect()
}
