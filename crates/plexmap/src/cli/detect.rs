//! `plexmap detect`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use plexmap_io::folder::{Results, write_file};
use plexmap_io::read::{self, NamedComplex};
use plexmap_io::{Error, archive, write};

use crate::pipeline::elution::{Elution, verdict};
use crate::pipeline::job::Job;

/// Test which of a list of complexes a run's fractionations show, where they elute and at what mass
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plexmap detect map --complexes corum_humanComplexes.txt --out detected.tsv"
)]
pub struct Args {
    /// The folder of a run
    dir: PathBuf,
    /// The complexes, in any layout that --reference takes
    #[arg(long, value_name = "FILE")]
    complexes: PathBuf,
    /// The table to write, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Whose complexes to take from a file of several organisms, or "all" [default: the run's]
    #[arg(long, value_name = "NAME")]
    organism: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let results = Results::open(&args.dir)?;
    let (Job { config, .. }, loaded) = (Job::load(&results)?, archive::inputs(&results)?);
    ensure!(
        !loaded.evidence.cfms.is_empty(),
        "complexes are detected in fractionations, and this run has none"
    );
    let (resolver, proteins) = (loaded.resolver(), &loaded.evidence.proteins);
    let by_gene = |name: &str| <[_; 1]>::try_from(loaded.genes.proteins(name)).ok().map(|[only]| only);
    let find = |name: &str| resolver.find(name).or_else(|| by_gene(name));
    let organism = args.organism.as_deref().or(config.sources.organism.as_deref());
    let written = read::complexes(&args.complexes, organism, |name| find(name).is_some())?;
    let names: BTreeSet<&String> = written.iter().flat_map(|complex| &complex.members).collect();
    let resolve = |name: &str| {
        find(name)
            .map(|protein| proteins.name(protein).to_owned())
            .or_else(|| loaded.identifiers.resolve(name))
    };
    let (resolved, unknown): (Vec<_>, Vec<_>) =
        names.into_iter().map(|name| (name, resolve(name))).partition(|name| name.1.is_some());
    if !resolved.iter().flat_map(|name| &name.1).any(|name| proteins.find(name).is_some()) {
        let fix = "List proteins by the kind of identifier that the run has, or repeat the run with --ids";
        return Err(Error::new(&args.complexes, "none of its proteins is in the run").fix(fix).into());
    }
    if let Some((example, _)) = unknown.first() {
        log::warn!("dropped {} names that stand for no protein, such as {example:?}", unknown.len());
    }
    let listed = |(number, NamedComplex { name, members }): (usize, &NamedComplex)| {
        let own = members
            .iter()
            .filter_map(|name| resolved[resolved.binary_search_by_key(&name, |one| one.0).ok()?].1.clone());
        let name = if name.is_empty() { format!("complex {number}") } else { name.clone() };
        NamedComplex { name, members: Vec::from_iter(own.collect::<BTreeSet<_>>()) }
    };
    let elution = Elution::new(&loaded, &config)?;
    let known = elution.detect((1..).zip(&written).map(listed).collect(), config.method.method().seed);
    let inputs = [results.files(), vec![args.complexes]].concat();
    write_file(&args.out, &inputs, |out| write::known::write(out, &known, &elution.experiments, proteins))?;
    log::info!("{}", verdict(&known));
    Ok(())
}
