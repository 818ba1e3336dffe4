//! `plexmap demo`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use plexmap_core::simulate::{self, Settings, simulate};
use plexmap_io::write;

/// Simulate experiments on planted complexes, and map them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plexmap demo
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
    let Args { out, proteins, fractionations, seed, no_run } = args;
    let simulation = simulate(Settings { proteins, fractionations, seed })?;
    let config = write::simulation::write(&out.join("simulated"), &simulation)?;
    let (known, hidden) = (simulation.known.len(), simulation.hidden.len());
    let mut stdout = io::stdout();
    writeln!(
        stdout,
        "Simulated {proteins} proteins in {} complexes, of which the reference has {known}: {}",
        known + hidden,
        config.display()
    )?;
    anyhow::ensure!(no_run, "this build has no pipeline; pass --no-run");
    Ok(())
}
