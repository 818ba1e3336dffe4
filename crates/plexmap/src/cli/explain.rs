//! `plexmap explain`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use plexmap_core::model::classifier::log_odds;
use plexmap_core::score::scorer::Explanation;
use plexmap_core::train::measure::by_source;

use crate::pipeline::opened::Opened;
use crate::pipeline::progress::Progress;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  plexmap explain map ILK RSU1")]
pub struct Args {
    /// The folder of a run
    dir: PathBuf,
    /// A protein, by any name that the run's identifier map knows
    a: String,
    /// The other protein
    b: String,
}

pub fn run(args: Args) -> Result<()> {
    let run = Opened::new(&args.dir)?;
    let resolver = run.loaded.resolver();
    let find = |name: &str| {
        resolver.find(name).with_context(|| format!("no input of this run has the protein {name}"))
    };
    let (a, b) = (find(&args.a)?, find(&args.b)?);
    ensure!(a != b, "{} and {} are the same protein", args.a, args.b);
    let (low, high, progress) = (a.min(b), a.max(b), Progress::default());
    let stages = run.stages(&progress)?;
    let (scorer, network) = rayon::join(|| stages.scorer(&run.trained), || run.network());
    let kept = network?.pair(low, high).copied();
    let Explanation { score, start, terms } = scorer?.explain(low, high);
    let boosted = run.trained.model.classifier.adds_log_odds();
    let (mut out, proteins) = (std::io::stdout().lock(), &run.loaded.evidence.proteins);
    writeln!(out, "{} and {}: score {score:.4}", proteins.name(a), proteins.name(b))?;
    match kept {
        Some(kept) => {
            let label = kept.label.map_or("none", |positive| if positive { "positive" } else { "negative" });
            let (probability, precision) = (kept.probability, kept.precision);
            writeln!(
                out,
                "Estimates among reference proteins: probability {probability:.2}, precision {precision:.2}"
            )?;
            writeln!(out, "Training label: {label}")?;
        }
        None => writeln!(out, "The pair is not in the network.")?,
    }
    let (unit, total) = if boosted { ("log odds", log_odds(score)) } else { ("score", score) };
    writeln!(
        out,
        "\n{unit:>8}  {:28}  its most telling feature\n{start:+8.3}  before any evidence",
        "source"
    )?;
    for (source, sum) in by_source(terms.iter().map(|term| (term.source, term.added.into()))) {
        let own = terms
            .iter()
            .filter(|term| term.source == source)
            .filter_map(|term| Some((term.added.abs(), term.value?)));
        let telling = own.max_by(|x, y| x.0.total_cmp(&y.0));
        let telling = telling.map_or("no value for this pair".into(), |(_, (feature, value))| {
            format!("{} = {value:.3}", feature.name)
        });
        writeln!(out, "{sum:+8.3}  {source:28}  {telling}")?;
    }
    let rest = total - start - terms.iter().map(|term| term.added).sum::<f32>();
    if rest.abs() >= 0.005 {
        writeln!(
            out,
            "{rest:+8.3}  {}",
            if boosted { "averaging two folds' models" } else { "never seen together" }
        )?;
    }
    Ok(writeln!(out, "{total:+8.3}  in all")?)
}
