//! `plexmap report`.

use std::io::{self, Write};
use std::path::PathBuf;

use plexmap_io::archive;
use plexmap_io::folder::RunFolder;

use crate::{outputs, report};

/// Write a run's report.html and figures again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plexmap report map")]
pub struct Args {
    /// The folder of a run
    dir: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let folder = RunFolder::amend(&args.dir, &[])?;
    let results = folder.earlier();
    let (loaded, map) = rayon::join(|| archive::inputs(results), || archive::map(results));
    let (loaded, map, metrics) = (loaded?, map?, archive::metrics(results)?);
    report::write(&folder, &loaded, &map, &metrics, &archive::annotations(results, &map)?)?;
    folder.publish()?;
    Ok(writeln!(io::stdout(), "{}", args.dir.join(outputs::REPORT_HTML).display())?)
}
