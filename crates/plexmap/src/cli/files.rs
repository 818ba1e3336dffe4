//! `plexmap files`.

use std::io::{self, Write};

use super::run::Experiment;

/// List every file that `run` would read, one a line, for a workflow manager
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plexmap files study.toml --cfms 'more/**/*.tsv'")]
pub struct Args {
    #[command(flatten)]
    experiment: Experiment,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (mut out, own) = (io::stdout().lock(), args.experiment.inputs.config.clone());
    for file in own.into_iter().chain(args.experiment.config()?.files()?) {
        writeln!(out, "{}", file.display())?;
    }
    Ok(())
}
