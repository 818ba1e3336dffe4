//! `plexmap evaluate`: any tool's complexes or pair scores against a gold standard.

mod against;
mod complexes;
mod figures;
mod pairs;

use std::path::PathBuf;

use self::against::Against;
use self::figures::show;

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

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.what {
        What::Complexes { predicted, against } => {
            show(&complexes::score(&predicted, &against)?, against.json)
        }
        What::Pairs { scores, against } => show(&pairs::score(&scores, &against)?, against.json),
    }
}
