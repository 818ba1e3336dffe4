//! `plexmap score`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use plexmap_core::data::protein::{Edge, Protein};

use plexmap_io::escape;
use plexmap_io::write::values::push_row;
use rayon::prelude::*;

use crate::pipeline::opened::Opened;
use crate::pipeline::progress::Progress;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  plexmap score map --proteins my_proteins.txt --out scores.tsv")]
pub struct Args {
    /// The folder of a run
    dir: PathBuf,
    /// One protein a line
    #[arg(long, value_name = "FILE")]
    proteins: PathBuf,
    /// `protein_a protein_b score`, with the proteins as listed
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let run = Opened::new(&args.dir)?;
    let listed = plexmap_io::read::proteins_among(&args.proteins, &run.loaded.evidence.proteins)?;
    let progress = Progress::default();
    let stages = run.stages(&progress)?;
    let scorer = stages.scorer(&run.trained)?;
    let names: BTreeMap<Protein, &String> =
        run.loaded.resolver().find_all(&listed).into_iter().zip(&listed).rev().collect();
    if names.len() < listed.len() {
        log::warn!(
            "{} listed names stand for a protein listed before, and are left out",
            listed.len() - names.len()
        );
    }
    let triangle = scorer.triangle(&names.keys().copied().collect::<Vec<_>>());
    let mut cells = vec![String::new(); names.last_key_value().map_or(0, |(&last, _)| last.index() + 1)];
    names.iter().for_each(|(&protein, name)| cells[protein.index()] = escape::listed(name).into());
    let format = |strip| {
        let mut text = Vec::new();
        scorer.strip(&triangle, strip, 0.0, |Edge { a, b, score }, _| {
            push_row(&mut text, [&cells[a.index()], &cells[b.index()]], &[score]);
        });
        text
    };
    let strips: Vec<usize> = (0..triangle.strips()).collect();
    let batches = strips.chunks(2 * rayon::current_num_threads());
    let texts = batches.map(|strips| strips.par_iter().copied().map(format).collect());
    super::rows::write(&args.out, &[run.results.files(), vec![args.proteins]].concat(), "score", texts)
}
