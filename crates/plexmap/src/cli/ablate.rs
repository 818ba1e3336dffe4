//! `plexmap ablate`.

use std::io::Write;

use anyhow::{Result, ensure};

use plexmap_core::train::ablate::{Bench, FAMILIES, PAIR_MODELS, Trial};
use plexmap_core::train::labels::Labels;
use plexmap_io::write::values::cell;

use super::run::Experiment;
use crate::pipeline::inputs;

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    /// Each source alone, and all but it
    Source,
    /// Own scores, the matrix model, co-expression and co-localisation
    Family,
    /// The families again, among bait-prey pairs, with prey-prey pairs, and among all
    PairModel,
    /// 100 to 500 trees
    Trees,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  plexmap ablate study.toml --by family,source")]
pub struct Args {
    /// What to vary
    #[arg(long, value_enum, value_delimiter = ',', default_value = "family,source")]
    by: Vec<By>,
    #[command(flatten)]
    experiment: Experiment,
}

pub fn run(args: Args) -> Result<()> {
    let config = args.experiment.config()?;
    ensure!(config.method.model_file().is_none(), "ablate trains models of its own: leave out --model");
    config.method.check()?;
    let method = config.method.method();
    let loaded = plexmap_io::load(&config.sources)?;
    inputs::review(&loaded)?;
    ensure!(
        loaded.reports.iter().any(|report| report.kind.is_reference()),
        "there is no reference to learn from: give --reference FILE"
    );
    let labels = Labels::new(&loaded.reference, &loaded.evidence, method.max_complex_size)?;
    let bench = |evidence: &_| Bench::new(evidence, &labels, method);
    let (whole, trees, all_pairs) = (bench(&loaded.evidence), method.fold_trees, PAIR_MODELS[2]);
    let mut out = std::io::stdout().lock();
    writeln!(out, "evidence\tpairs\ttrees\tpositives\tprevalence\taverage_precision")?;
    let mut report = |name: &str, bench: &Option<Bench>, trees, (pairs, link), families| {
        let Some(Trial { average_precision, prevalence, positives }) =
            bench.as_ref().and_then(|b| b.trial(trees, link, families))
        else {
            log::warn!("{name}, {pairs}: no feature or no positive pair is left to test");
            return Ok(());
        };
        writeln!(
            out,
            "{}\t{pairs}\t{trees}\t{positives}\t{prevalence:.5}\t{average_precision:.4}",
            cell(name)
        )
    };
    let (everything, all_families) = FAMILIES[FAMILIES.len() - 1];
    for by in args.by {
        match by {
            By::Source => {
                for (_, source) in loaded.evidence.sources() {
                    for (name, alone) in
                        [(format!("only {source}"), true), (format!("without {source}"), false)]
                    {
                        let bench = bench(&loaded.evidence.only(|other| (other == source) == alone));
                        report(&name, &bench, trees, all_pairs, all_families)?;
                    }
                }
            }
            By::Family | By::PairModel => {
                for pairs in
                    PAIR_MODELS.into_iter().filter(|&pairs| matches!(by, By::PairModel) || pairs == all_pairs)
                {
                    FAMILIES
                        .into_iter()
                        .try_for_each(|(name, families)| report(name, &whole, trees, pairs, families))?;
                }
            }
            By::Trees => (1..=5)
                .try_for_each(|step| report(everything, &whole, 100 * step, all_pairs, all_families))?,
        }
    }
    Ok(())
}
