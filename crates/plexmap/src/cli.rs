//! The command line: a module for each subcommand, each with its `Args` and `run`.

mod ablate;
mod bars;
mod check;
mod cluster;
mod compare;
mod completions;
mod demo;
mod detect;
mod evaluate;
mod explain;
mod export;
mod features;
mod fetch;
mod files;
mod init;
mod inputs;
mod model;
mod picks;
mod report;
mod rows;
mod run;
mod score;
mod sets;
mod settings;
mod shard;
mod split;
mod sweep;
mod validate;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

#[derive(Parser)]
#[command(name = "plexmap", version, about)]
struct Cli {
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<std::num::NonZeroUsize>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Args),
    /// Make a map of complexes from experiments, with or without a reference
    #[command(after_help = run::EXAMPLES)]
    Run(run::Args),
    Check(check::Args),
    Files(files::Args),
    Init(init::Args),
    Fetch(fetch::Args),
    Report(report::Args),
    Export(export::Args),
    Model(model::Args),
    Detect(detect::Args),
    /// Show how much each source added to a pair's score
    Explain(explain::Args),
    /// Score every pair among some proteins with a run's model
    Score(score::Args),
    /// Write a run's features for some pairs
    Features(features::Args),
    /// Try the paper's grids of t and t' on a run's scores
    Sweep(sweep::Args),
    /// Cross-validate with parts of the evidence left out
    Ablate(ablate::Args),
    /// Read and train as `run` does, and leave the scoring to shards
    #[command(after_help = shard::EXAMPLES)]
    Train(run::Args),
    /// Score one part of a trained folder's pairs
    #[command(after_help = shard::EXAMPLES)]
    Shard(shard::Args),
    /// Finish a trained folder's run from its shards
    #[command(after_help = shard::EXAMPLES)]
    Merge(shard::MergeArgs),
    Cluster(cluster::Args),
    Evaluate(evaluate::Args),
    Validate(validate::Args),
    Compare(compare::Args),
    Split(split::Args),
    Completions(completions::Args),
}

pub fn main() -> ExitCode {
    env_logger::Builder::new()
        .filter_module("plexmap", log::LevelFilter::Info)
        .format(|out, record| match record.level() {
            log::Level::Error => writeln!(out, "error: {}", record.args()),
            log::Level::Warn => writeln!(out, "warning: {}", record.args()),
            _ => writeln!(out, "{}", record.args()),
        })
        .init();
    match dispatch(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has seen enough.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            log::error!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(cli: Cli) -> anyhow::Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from)).build_global()?;
    let _pipes = plexmap_io::input::Pipes::keep();
    match cli.command {
        Command::Demo(args) => demo::run(args),
        Command::Run(args) => run::run(args),
        Command::Check(args) => check::run(args),
        Command::Files(args) => files::run(args),
        Command::Init(args) => init::run(args),
        Command::Fetch(args) => fetch::run(args),
        Command::Report(args) => report::run(args),
        Command::Export(args) => export::run(args),
        Command::Model(args) => model::run(args),
        Command::Detect(args) => detect::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Score(args) => score::run(args),
        Command::Features(args) => features::run(args),
        Command::Sweep(args) => sweep::run(args),
        Command::Ablate(args) => ablate::run(args),
        Command::Train(args) => run::train(args),
        Command::Shard(args) => shard::run(args),
        Command::Merge(args) => shard::merge(args),
        Command::Cluster(args) => cluster::run(args),
        Command::Evaluate(args) => evaluate::run(args),
        Command::Validate(args) => validate::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Split(args) => split::run(args),
        Command::Completions(args) => completions::run(args, Cli::command()),
    }
}
