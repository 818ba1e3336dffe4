//! `plexmap shard` and `plexmap merge`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use plexmap_core::score::scan::Shard;

use super::bars::progress;
use crate::pipeline;

pub const EXAMPLES: &str = "\
Example:
  plexmap train study.toml --out map
  plexmap shard map 1/2 --out 1.shard
  plexmap shard map 2/2 --out 2.shard
  plexmap merge map 1.shard 2.shard";

#[derive(clap::Args)]
pub struct Args {
    /// A folder made by `plexmap train`
    dir: PathBuf,
    /// Which part to score, from 1/N to N/N
    #[arg(value_name = "I/N", value_parser = shard)]
    shard: Shard,
    /// The part's scores, for `plexmap merge`
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

fn shard(text: &str) -> Result<Shard> {
    let (number, count) = text.split_once('/').context("write it as 3/8")?;
    let (number, count): (usize, usize) = (number.parse()?, count.parse()?);
    ensure!((1..=count).contains(&number), "shards are numbered from 1 to {count}");
    Ok(Shard { index: number - 1, count })
}

pub fn run(args: Args) -> Result<()> {
    pipeline::shards::score(&args.dir, args.shard, &args.out, &progress())
}

#[derive(clap::Args)]
pub struct MergeArgs {
    /// The folder that the shards were scored from, and where the results go
    dir: PathBuf,
    /// Every shard, in any order
    #[arg(required = true)]
    shards: Vec<PathBuf>,
}

pub fn merge(args: MergeArgs) -> Result<()> {
    super::run::summarise(&pipeline::merge(&args.dir, &args.shards, &progress())?, &args.dir);
    Ok(())
}
