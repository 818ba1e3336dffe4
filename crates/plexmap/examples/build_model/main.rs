//! Trains the built-in model: `models/build` runs this. See `models/README.md`.

mod fit;
mod labels;
mod rows;
mod samples;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use plexmap_core::draw::Draws;
use plexmap_core::features::{Feature, Features};
use plexmap_core::train::labels::Labels;
use plexmap_io::folder::{sha256_files, write_file};
use plexmap_io::{Sources, archive};
use serde::Deserialize;

use self::fit::Prepared;
use self::samples::Sample;

#[derive(Parser)]
struct Args {
    /// What to learn from
    training: PathBuf,
    /// Leave this study out, or several joined by +. Repeat it, with as many --out, for several models
    #[arg(long, value_name = "STUDY")]
    without: Vec<String>,
    /// Take no label from the proteins in this file
    #[arg(long, value_name = "FILE")]
    without_proteins: Option<PathBuf>,
    #[arg(long, value_name = "FILE", required_unless_present = "ablate")]
    out: Vec<PathBuf>,
    /// Instead, test on the studies of --without, once without the features that hold each of these words
    #[arg(long, value_name = "WORD", num_args = 1.., requires = "without")]
    ablate: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Training {
    ontology: PathBuf,
    annotations: PathBuf,
    sample: Vec<Sample>,
    sources: Sources,
}

fn main() -> Result<()> {
    let args = Args::parse();
    ensure!(
        args.out.is_empty() || args.out.len() == args.without.len().max(1),
        "give one --out for each --without"
    );
    let folder = args.training.parent().unwrap_or(Path::new(""));
    let mut training: Training = toml::from_str(&std::fs::read_to_string(&args.training)?)?;
    training.sources.rebase(folder);
    let loaded = plexmap_io::load(&training.sources)?;
    for study in args.without.iter().flat_map(|studies| studies.split('+')) {
        let known: Vec<&str> = loaded.evidence.sources().map(|source| source.1).collect();
        ensure!(known.contains(&study), "there is no study {study:?}; there are {}", known.join(", "));
    }
    let hidden =
        args.without_proteins.as_ref().map(plexmap_io::read::proteins).transpose()?.unwrap_or_default();
    let hidden = loaded.resolver().members(&hidden);
    let reference = labels::reference(
        &loaded,
        &folder.join(&training.ontology),
        &folder.join(&training.annotations),
        &hidden,
    )?;
    eprintln!("{} known complexes", reference.complexes.len());

    let (method, draws) = (fit::method(), Draws::new(&loaded.evidence.proteins, 1));
    let prepare = |(seed, sample): (u64, &Sample)| {
        let (evidence, known) =
            sample.simulation(seed).unwrap_or_else(|| (sample.evidence(&loaded.evidence), reference.clone()));
        (Features::new(&evidence, method.features), evidence, known)
    };
    let ready: Vec<_> = (0..).zip(&training.sample).map(prepare).collect();
    let mut columns = Vec::<Feature>::new();
    for feature in
        ready.iter().flat_map(|(features, ..)| features.list()).filter(|one| one.id.scope.source().is_none())
    {
        if columns.iter().all(|column| column.id != feature.id) {
            columns.push(fit::unnamed(feature));
        }
    }
    let mut samples = Vec::new();
    for (sample, (features, evidence, reference)) in training.sample.iter().zip(ready) {
        let Ok(labels) = Labels::new(&reference, &evidence, None) else {
            eprintln!("too few labels in {sample:?}");
            continue;
        };
        samples.push(Prepared {
            rows: rows::rows(&features, &labels, &columns, &draws),
            sample,
            features,
            evidence,
            reference,
        });
    }

    let split = |studies: Option<&String>| -> (Vec<&Prepared>, Vec<&Prepared>) {
        let is_left_out =
            |study: &String| studies.is_some_and(|studies| studies.split('+').any(|one| one == study));
        samples.iter().partition(|one| !one.sample.studies().any(is_left_out))
    };
    for word in &args.ablate {
        let (train, test) = split(args.without.first());
        println!("without {word}\t{}", fit::trial(&train, &test, &columns, word));
    }
    for (at, out) in args.out.iter().enumerate() {
        let (train, _) = split(args.without.get(at));
        let mut model = fit::model(&train, &columns, &draws)?;
        let used = loaded
            .reports
            .iter()
            .filter(|report| train.iter().any(|one| one.sample.studies().any(|study| *study == report.name)));
        model.inputs =
            sha256_files(&used.flat_map(|report| &report.files).map(PathBuf::from).collect::<Vec<_>>())?;
        model.inputs.sort_unstable();
        write_file(out, &[], |out| archive::write(out, &model))?;
    }
    Ok(())
}
