//! `plexmap features`.

use std::path::PathBuf;

use anyhow::Result;
use plexmap_core::protein::Protein;
use plexmap_io::folder::write_file;
use plexmap_io::write::values::{cell, push_row};
use rayon::prelude::*;

use crate::pipeline::opened::{Opened, find_all};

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
    let (features, proteins) = (run.features(), find_all(&run.loaded, &listed.names));
    let (width, names): (_, Vec<_>) =
        (features.list().len(), listed.names.iter().map(|name| cell(name)).collect());
    let format = |(rows, values): (&[(u32, u32, f64)], &[f32])| {
        let mut text = Vec::new();
        for (&(a, b, _), values) in rows.iter().zip(values.chunks(width)) {
            push_row(&mut text, [&names[a as usize], &names[b as usize]], values);
        }
        text
    };
    Ok(write_file(&args.out, &[run.results.files(), vec![args.pairs]].concat(), |out| {
        let header: Vec<_> = features.list().iter().map(|feature| cell(&feature.name)).collect();
        writeln!(out, "protein_a\tprotein_b\t{}", header.join("\t"))?;
        listed.edges.chunks(BATCH.div_ceil(width)).try_for_each(|rows| {
            let pairs: Vec<(Protein, Protein)> =
                rows.iter().map(|r| (proteins[r.0 as usize], proteins[r.1 as usize])).collect();
            let values = features.values(&pairs);
            let texts: Vec<Vec<u8>> =
                rows.par_chunks(1024).zip(values.par_chunks(1024 * width)).map(format).collect();
            texts.iter().try_for_each(|text| out.write_all(text))
        })
    })?)
}
