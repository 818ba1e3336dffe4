//! `plexmap export`.

use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::ValueEnum;
use plexmap_io::archive;
use plexmap_io::folder::{Results, write_file};
use plexmap_io::write::export::Export;

use crate::outputs;

/// Write a map for Cytoscape, gene set tools or a spreadsheet
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plexmap export map --out supplementary.xlsx
  plexmap export map --tier 2 --out trusted.cx2
  plexmap export map --complex C12 C40 --out two.graphml")]
pub struct Args {
    /// The folder of a run
    dir: PathBuf,
    /// The file to write, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The format [default: by the name of the file]
    #[arg(long)]
    format: Option<Format>,
    /// Only complexes of this tier or a better one
    #[arg(long, value_name = "N")]
    tier: Option<std::num::NonZeroU8>,
    /// Only the best N complexes
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Only the complexes with these ids
    #[arg(long = "complex", value_name = "ID", num_args = 1..)]
    complexes: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A network for Cytoscape and NDEx
    Cx2,
    /// A network for Cytoscape, Gephi, igraph and networkx
    Graphml,
    /// Gene sets for GSEA and the like
    Gmt,
    /// A workbook of complexes, members and pairs
    Xlsx,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        Self::from_str(name.trim_end_matches(".gz").rsplit('.').next()?, true).ok()
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Some(format) = args.format.or_else(|| Format::of(&args.out)) else {
        let advice = "end --out with .cx2, .graphml, .gmt or .xlsx, or give --format\n";
        clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, advice).exit()
    };
    let results = Results::open(&args.dir)?;
    let (loaded, map) = rayon::join(|| archive::inputs(&results), || archive::map(&results));
    let (loaded, map) = (loaded?, map?);
    let rows = archive::annotations(&results, &map)?;
    if let Some(id) = args.complexes.iter().find(|&id| rows.iter().all(|row| row.id != *id)) {
        bail!("the map has no complex {id:?}; ids are in the first column of {}", outputs::COMPLEXES_TSV);
    }
    if args.tier.is_some() && map.complexes.iter().any(|complex| complex.tier.is_none()) {
        bail!("this map has no tiers, which only the default preset gives; use --top");
    }
    let chosen = (map.complexes.iter().zip(&rows))
        .filter(|(_, row)| args.complexes.is_empty() || args.complexes.contains(&row.id))
        .filter(|(complex, _)| args.tier.is_none_or(|worst| complex.tier <= Some(worst.get())))
        .take(args.top.unwrap_or(usize::MAX));
    let export = Export::new(&loaded.evidence.proteins, &loaded.genes, chosen.collect(), &map.pairs);
    Ok(write_file(&args.out, &results.files(), |out| match format {
        Format::Cx2 => export.cx2(out),
        Format::Graphml => export.graphml(out),
        Format::Gmt => export.gmt(out),
        Format::Xlsx => export.xlsx(out),
    })?)
}
