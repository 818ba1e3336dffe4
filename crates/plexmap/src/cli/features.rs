//! `plexmap features`.

use std::path::PathBuf;

use anyhow::Result;
use plexmap_core::data::protein::Protein;
use plexmap_io::escape;
use plexmap_io::write::values::{cell, push_row};
use rayon::prelude::*;

use crate::pipeline::opened::Opened;

/// The values in memory at a time.
const BATCH: usize = 1 << 24;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  plexmap features map --pairs my_pairs.tsv --out features.tsv")]
pub struct Args {
    /// The folder of a run
    dir: PathBuf,
    /// Two proteins a line; further columns are ignored
    #[arg(long, value_name = "FILE")]
    pairs: PathBuf,
    /// A row for each pair, with the proteins as listed. Absent values are empty
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let listed = plexmap_io::read::pairs(&args.pairs)?;
    let run = Opened::new(&args.dir)?;
    let (features, proteins) = (run.features(), run.loaded.resolver().find_all(&listed.names));
    let (width, names): (_, Vec<_>) =
        (features.list().len(), listed.names.iter().map(|name| escape::listed(name)).collect());
    let format = |(rows, values): (&[(u32, u32, f64)], &[f32])| {
        let mut text = Vec::new();
        for (&(a, b, _), values) in rows.iter().zip(values.chunks(width)) {
            push_row(&mut text, [&names[a as usize], &names[b as usize]], values);
        }
        text
    };
    let texts = listed.edges.chunks(BATCH.div_ceil(width)).map(|rows| {
        let pairs: Vec<(Protein, Protein)> =
            rows.iter().map(|&(a, b, _)| (proteins[a as usize], proteins[b as usize])).collect();
        rows.par_chunks(1024).zip(features.values(&pairs).par_chunks(1024 * width)).map(format).collect()
    });
    let header: Vec<_> = features.list().iter().map(|feature| cell(&feature.name)).collect();
    super::rows::write(
        &args.out,
        &[run.results.files(), vec![args.pairs]].concat(),
        &header.join("\t"),
        texts,
    )
}
