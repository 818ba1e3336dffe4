//! `plexmap fetch`: the public sources, and a config for them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use plexmap_io::folder::write_file;

use crate::config::draft;
use crate::fetch::{Catalogue, Client, Source};

/// Download the public human sources, and write a config to add your own experiments to
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plexmap fetch --out public\n  plexmap run public/plexmap.toml --cfms proteinGroups.txt --out results"
)]
pub struct Args {
    /// The folder for the files and the config. Files that are there already are not downloaded again
    #[arg(long, value_name = "DIR", required_unless_present = "list")]
    out: Option<PathBuf>,
    /// Show the sources with their credits, licences and addresses, and download nothing
    #[arg(long)]
    list: bool,
    /// Fetch just these sources
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    only: Vec<String>,
    /// Leave these sources out
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    skip: Vec<String>,
    /// Download files again even if they are there
    #[arg(long)]
    refresh: bool,
    /// A catalogue of sources to use in place of the built-in one
    #[arg(long, value_name = "FILE")]
    catalogue: Option<PathBuf>,
    /// Seconds to wait for a silent server
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let sources = chosen(&args)?;
    let mut out = io::stdout().lock();
    for Source { name, credit, licence, url, .. } in &sources {
        writeln!(out, "{name}: {credit}\n  licence: {licence}\n  {url}")?;
    }
    let Some(folder) = args.out.filter(|_| !args.list) else { return Ok(()) };
    plexmap_io::folder::create(&folder)?;
    let client = Client::new(Duration::from_secs(args.timeout))?;
    let (mut entries, mut failures) = (Vec::new(), Vec::new());
    for source in &sources {
        log::info!("fetching {}", source.name);
        match source.fetch(&folder, &client, args.refresh) {
            Ok(entry) => entries.push(entry),
            Err(error) => {
                failures.push(format!("{} ({}): {error:#}", source.name, folder.join(&source.file).display()))
            }
        }
    }
    if !entries.is_empty() {
        let config = write_config(&folder, &draft::text(&entries, Some(&folder)))?;
        writeln!(out, "The config is {}", config.display())?;
    }
    let advice = "The others are kept, and are in the config. Run again, or save the files under these names yourself.";
    ensure!(failures.is_empty(), "some sources could not be fetched:\n  {}\n{advice}", failures.join("\n  "));
    Ok(())
}

fn chosen(args: &Args) -> anyhow::Result<Vec<Source>> {
    let mut sources = Catalogue::read(args.catalogue.as_deref())?.sources;
    let names: Vec<&str> = sources.iter().map(|source| source.name.as_str()).collect();
    for name in args.only.iter().chain(&args.skip) {
        ensure!(
            names.contains(&name.as_str()),
            "there is no source {name:?}; there are {}",
            names.join(", ")
        );
    }
    sources.retain(|source| {
        (args.only.is_empty() || args.only.contains(&source.name)) && !args.skip.contains(&source.name)
    });
    Ok(sources)
}

/// Users add their experiments to the config, so one that differs is left alone and the next name is taken.
fn write_config(folder: &Path, text: &str) -> plexmap_io::Result<PathBuf> {
    let (mut path, mut number) = (folder.join("plexmap.toml"), 1);
    while path.exists() && std::fs::read(&path).ok().is_none_or(|held| held != text.as_bytes()) {
        number += 1;
        path = folder.join(format!("plexmap-{number}.toml"));
    }
    write_file(&path, &[], |sink| sink.write_all(text.as_bytes()))?;
    Ok(path)
}
