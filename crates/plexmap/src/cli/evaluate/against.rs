//! The arguments that both kinds of evaluation take.

use std::path::PathBuf;

use crate::cli::sets::NamingArgs;

#[derive(clap::Args)]
pub struct Against {
    /// The true complexes or pairs
    pub gold: PathBuf,
    /// The complexes or pairs that the tool learned from, which then do not count against it
    #[arg(long, value_name = "FILE")]
    pub train: Option<PathBuf>,
    #[command(flatten)]
    pub naming: NamingArgs,
    /// Print JSON, with more figures
    #[arg(long)]
    pub json: bool,
}
