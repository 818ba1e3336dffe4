//! `plexmap explain`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use plexmap_core::data::protein::Protein;
use plexmap_core::model::classifier::log_odds;
use plexmap_core::score::scorer::Explanation;
use plexmap_core::train::measure::by_source;
use plexmap_io::Loaded;

use crate::pipeline::opened::Opened;
use crate::pipeline::progress::Progress;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  plexmap explain map ILK RSU1")]
pub struct Args {
    /// The folder of a run
    dir: PathBuf,
    /// A protein, by any name that the run's identifier map knows, or by its gene name in the inputs
    a: String,
    /// The other protein
    b: String,
}

fn find(loaded: &Loaded, name: &str) -> Result<Protein> {
    let found = loaded.resolver().find(name).map_or_else(|| loaded.genes.proteins(name), |one| vec![one]);
    match found[..] {
        [] => bail!("no input of this run has the protein {name}"),
        [protein] => Ok(protein),
        _ => {
            let names: Vec<&str> =
                found.iter().map(|&protein| loaded.evidence.proteins.name(protein)).collect();
            bail!("{name} is the gene of several proteins. Name one of them: {}", names.join(", "))
        }
    }
}

fn label(loaded: &Loaded, protein: Protein) -> String {
    let (name, gene) = (loaded.evidence.proteins.name(protein), loaded.genes.label(protein));
    if gene.is_empty() { name.into() } else { format!("{name} ({gene})") }
}

pub fn run(args: Args) -> Result<()> {
    let run = Opened::new(&args.dir)?;
    let (a, b) = (find(&run.loaded, &args.a)?, find(&run.loaded, &args.b)?);
    ensure!(a != b, "{} and {} are the same protein", args.a, args.b);
    let (low, high, progress) = (a.min(b), a.max(b), Progress::default());
    let stages = run.stages(&progress)?;
    let (scorer, network) = rayon::join(|| stages.scorer(&run.trained), || run.network());
    let kept = network?.pair(low, high).copied();
    let Explanation { score, start, terms } = scorer?.explain(low, high);
    let boosted = run.trained.model.classifier.adds_log_odds();
    let mut out = std::io::stdout().lock();
    writeln!(out, "{} and {}: score {score:.4}", label(&run.loaded, a), label(&run.loaded, b))?;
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
