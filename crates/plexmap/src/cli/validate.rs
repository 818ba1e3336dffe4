//! `plexmap validate`: a finished map against GO, STRING and an independent fractionation.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use plexmap_core::data::evidence::Evidence;
use plexmap_core::data::reference::{KnownComplex, Reference};
use plexmap_core::map::{Complex, Map};
use plexmap_core::validate::Annotation;
use plexmap_io::folder::{Results, RunFolder, write_file};
use plexmap_io::sources::Files;
use plexmap_io::{Error, Identifiers};

use super::sets::read_sets;
use crate::config::{Config, Validation};
use crate::pipeline::annotate::{Subject, annotate, read_independent};
use crate::pipeline::job::Job;
use crate::report;
use plexmap_io::archive;

/// Add GO enrichment, STRING scores and independent co-elution to a map's table of complexes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  plexmap validate map validation.toml\n  plexmap validate humap2_complexes.txt validation.toml --out humap2.tsv"
)]
pub struct Args {
    /// The folder of a run, or any tool's file of complexes
    map: PathBuf,
    /// A TOML file with a [validation] table
    config: PathBuf,
    /// Where to write the table. It is needed for a file; without it, a folder's own table is replaced
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// For a file of complexes, the known complexes to match them with [default: the config's]
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let misuse = |problem| clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, problem).exit();
    let is_list = args.map.exists() && !args.map.is_dir();
    match (is_list, &args.out, &args.reference) {
        (true, None, _) => misuse("a file of complexes needs --out FILE\n"),
        (false, _, Some(_)) if args.map.exists() => {
            misuse("a run keeps its own reference: leave out --reference\n")
        }
        _ => {}
    }
    let config = Config::read(&args.config)?;
    let fix = "Add one, with `ontology` and `annotations`, `string` or `coelution`";
    let absent = || Error::new(&args.config, "there is no [validation] table").fix(fix);
    let validation = config.validation.as_ref().ok_or_else(absent)?;
    let mut inputs = validation.files()?;
    inputs.extend([args.config.clone()].into_iter().chain(config.sources.identifiers.clone()));
    match &args.out {
        Some(out) if is_list => {
            let given = args.reference.clone().map(Files::from).or(config.sources.reference.clone());
            let reference = given.unwrap_or_default().expand()?;
            let paths: Vec<&Path> = [&args.map].into_iter().chain(&reference).map(PathBuf::as_path).collect();
            inputs.extend(paths.iter().map(PathBuf::from));
            of_file(&paths, &config, validation, out, &inputs)
        }
        out => of_run(&args.map, &config, validation, out.as_deref(), inputs),
    }
}

fn of_run(
    dir: &Path,
    config: &Config,
    validation: &Validation,
    out: Option<&Path>,
    mut inputs: Vec<PathBuf>,
) -> Result<()> {
    // The lock comes first, so that no other run replaces the map in between.
    let folder = out.is_none().then(|| RunFolder::amend(dir, &inputs)).transpose()?;
    let results =
        folder.as_ref().map_or_else(|| Results::open(dir), |folder| Ok(folder.earlier().clone()))?;
    let (loaded, map) = (archive::inputs(&results)?, archive::map(&results)?);
    let ids = config.sources.identifiers.as_deref().filter(|_| !loaded.identifiers.has_map());
    let own = ids.map(|ids| Identifiers::read(Some(ids))).transpose()?;
    let identifiers = own.as_ref().unwrap_or(&loaded.identifiers);
    let subject = Subject { evidence: &loaded.evidence, identifiers, digests: &Job::load(&results)?.inputs };
    let independent = read_independent(validation, subject)?;
    let annotated = annotate(&map, &loaded.evidence.proteins, &loaded.reference, Some(&independent))
        .with_genes(&loaded.genes);
    if let Some(folder) = folder {
        let rows = annotated.write(&folder)?;
        report::write(&folder, &loaded, &map, &archive::metrics(&results)?, &rows)?;
        folder.publish()?;
    } else if let Some(out) = out {
        inputs.extend(results.files());
        write_file(out, &inputs, |out| annotated.write_table(out))?;
    }
    summarise(annotated.annotations());
    Ok(())
}

/// `paths` are the map and, optionally, a reference.
fn of_file(
    paths: &[&Path],
    config: &Config,
    validation: &Validation,
    out: &Path,
    inputs: &[PathBuf],
) -> Result<()> {
    let identifiers = Identifiers::read(config.sources.identifiers.as_deref())?;
    let (proteins, sets) = read_sets(paths, &identifiers, config.sources.organism.as_deref())?;
    let unscored =
        |members: &Vec<_>| Complex { members: members.clone(), score: f32::NAN, ..Complex::default() };
    let map = Map { complexes: sets[0].require(paths[0])?.iter().map(unscored).collect(), ..Map::default() };
    let mut reference = Reference::default();
    for known in &sets[1..] {
        let named =
            |(at, members): (usize, &Vec<_>)| KnownComplex { name: known.name(at), members: members.clone() };
        reference.complexes.extend(known.members.iter().enumerate().map(named));
    }
    reference.complexes.sort_unstable_by(|a, b| (&a.members, &a.name).cmp(&(&b.members, &b.name)));
    let evidence = Evidence { proteins, ..Evidence::default() };
    let subject = Subject { evidence: &evidence, identifiers: &identifiers, digests: &BTreeMap::new() };
    let independent = read_independent(validation, subject)?;
    let annotated = annotate(&map, &evidence.proteins, &reference, Some(&independent));
    write_file(out, inputs, |out| annotated.write_table(out))?;
    summarise(annotated.annotations());
    Ok(())
}

/// The paper's three measures, at its cuts.
fn summarise(annotations: &[Annotation]) {
    type Test = fn(&Annotation) -> Option<bool>;
    let tests: [(&str, Test); 3] = [
        ("GO empirical p at most 0.05", |a| Some(a.go.as_ref()?.empirical_p <= 0.05)),
        ("mean STRING score above 0.9", |a| Some(a.string_score? > 0.9)),
        ("minimum co-elution above 0.6", |a| Some(a.min_coelution? > 0.6)),
    ];
    for (name, test) in tests {
        let results: Vec<bool> = annotations.iter().filter_map(test).collect();
        let passed = results.iter().filter(|&&passed| passed).count();
        if !results.is_empty() {
            log::info!("{name}: {passed} of {} complexes with a value", results.len());
        }
    }
}
