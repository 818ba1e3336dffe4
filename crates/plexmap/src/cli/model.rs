//! `plexmap model`.

use std::path::PathBuf;

use plexmap_io::archive;
use plexmap_io::folder::write_file;

use crate::pipeline::opened::Opened;

/// Write a run's trained model, to apply to other evidence with `run --model`
#[derive(clap::Args)]
#[command(after_help = "Example:
  plexmap model map --out human.model
  plexmap run --cfms proteinGroups.txt --model human.model --out other-map")]
pub struct Args {
    /// The folder of a run
    dir: PathBuf,
    /// The file to write. It names no protein
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let run = Opened::new(&args.dir)?;
    let inputs = [run.results.files(), run.job.files()].concat();
    let model = run.into_model()?;
    Ok(write_file(&args.out, &inputs, |out| archive::write(out, &model))?)
}
