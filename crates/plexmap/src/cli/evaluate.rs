//! `plexmap evaluate`: any tool's complexes or pair scores against a gold standard.

mod complexes;
mod pairs;

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::sets::NamingArgs;

/// Score any tool's complexes or pairs against a gold standard
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plexmap evaluate complexes map/complexes.txt test_complexes.txt --train train_complexes.txt"
)]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// One-to-one matching, k-clique scores, Sn, PPV, and novelty by size
    #[command(
        after_help = "Example:\n  plexmap evaluate complexes map/complexes.txt corum_humanComplexes.txt --ids hgnc_complete_set.txt"
    )]
    Complexes {
        /// One complex a line, or any layout that a reference can have
        predicted: PathBuf,
        #[command(flatten)]
        against: Against,
    },
    /// Average precision over every pair of the gold proteins
    #[command(
        after_help = "Example:\n  plexmap evaluate pairs scores.tsv test_positives.txt --train train_positives.txt"
    )]
    Pairs {
        /// Two proteins and a score on each line. A pair that is absent ranks last
        scores: PathBuf,
        #[command(flatten)]
        against: Against,
    },
}

#[derive(clap::Args)]
struct Against {
    /// The true complexes or pairs
    gold: PathBuf,
    /// The complexes or pairs that the tool learned from, which then do not count against it
    #[arg(long, value_name = "FILE")]
    train: Option<PathBuf>,
    #[command(flatten)]
    naming: NamingArgs,
    /// Print JSON, with more figures
    #[arg(long)]
    json: bool,
}

trait Figures: Serialize {
    fn print(&self, out: &mut dyn Write) -> io::Result<()>;
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.what {
        What::Complexes { predicted, against } => {
            show(&complexes::score(&predicted, &against)?, against.json)
        }
        What::Pairs { scores, against } => show(&pairs::score(&scores, &against)?, against.json),
    }
}

fn show(figures: &impl Figures, json: bool) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    Ok(if json { writeln!(out, "{}", serde_json::to_string(figures)?) } else { figures.print(&mut out) }?)
}

/// Counts, then scores, each with its name.
fn print_rows(out: &mut dyn Write, counts: &[(&str, u64)], scores: &[(&str, Option<f64>)]) -> io::Result<()> {
    counts.iter().try_for_each(|(name, count)| writeln!(out, "{name:<36}{count:>9}"))?;
    let text = |score: &Option<f64>| score.map_or("none".into(), |score| format!("{score:.4}"));
    scores.iter().try_for_each(|(name, score)| writeln!(out, "{name:<36}{:>9}", text(score)))
}
