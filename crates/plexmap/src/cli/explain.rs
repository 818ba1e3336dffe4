//! `plexmap explain`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use plexmap_core::model::Preset;
use plexmap_core::model::classifier::log_odds;
use plexmap_core::train::measure::by_source;

use crate::pipeline::opened::{Opened, find};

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
    let find = |name: &str| {
        find(&run.loaded, name).with_context(|| format!("no input of this run has the protein {name}"))
    };
    let (a, b) = (find(&args.a)?, find(&args.b)?);
    ensure!(a != b, "{} and {} are the same protein", args.a, args.b);
    let (pair, model) = ((a.min(b), a.max(b)), &run.trained.model);
    let (features, network) = rayon::join(|| run.features(), || run.network());
    let kept = network?.pair(pair.0, pair.1).copied();
    let (values, bins) = (features.values(&[pair]), features.bins(&[pair], &model.scales));
    let boosted = model.recipe.preset == Preset::Default;
    let hiding =
        kept.filter(|kept| boosted && kept.label.is_some()).map(|_| model.folds.hiding(pair.0, pair.1));
    let (start, added) = model.classifiers.contributions(bins.row(0), hiding);
    let score =
        kept.map_or_else(|| model.classifiers.score(&bins, &[0], |_| None)[0], |kept| kept.edge.score);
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
    for (source, sum) in by_source(&model.features, added.iter().copied().map(f64::from)) {
        let own = (0..added.len()).filter(|&at| model.features[at].source == source && !values[at].is_nan());
        let telling = own.max_by(|&x, &y| added[x].abs().total_cmp(&added[y].abs()));
        let telling = telling.map_or("no value for this pair".into(), |at| {
            format!("{} = {:.3}", model.features[at].name, values[at])
        });
        writeln!(out, "{sum:+8.3}  {source:28}  {telling}")?;
    }
    let rest = total - start - added.iter().sum::<f32>();
    if rest.abs() >= 0.005 {
        writeln!(
            out,
            "{rest:+8.3}  {}",
            if boosted { "averaging two folds' models" } else { "never seen together" }
        )?;
    }
    Ok(writeln!(out, "{total:+8.3}  in all")?)
}
