//! `plexmap compare`: what a map predicted before a later release of the reference had it.

use std::path::PathBuf;

use plexmap_core::sets::overlap::Index;
use plexmap_core::validate::releases::{Foreseen, foreseen};
use plexmap_io::folder::{Results, write_file};
use plexmap_io::write::complexes::{id, rounded, spaced, write_records};
use plexmap_io::{Identifiers, archive, escape};

use super::sets::{NamingArgs, check_shared, read_sets};
use crate::outputs;

const HEADER: [&str; 9] = [
    "kind",
    "later_complex",
    "earlier_complex",
    "id",
    "overlap_score",
    "confirmed_members",
    "new_pairs",
    "predicted_members",
    "later_members",
];

/// List the complexes and members that a map predicted before a later release of the reference had them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plexmap compare map corum_2012.csv corum_3.0.txt --out foreseen.tsv")]
pub struct Args {
    /// The folder of a run, or a file of complexes
    map: PathBuf,
    /// The release that the map was trained on
    earlier: PathBuf,
    /// A newer release
    later: PathBuf,
    #[command(flatten)]
    naming: NamingArgs,
    /// Where to write the table [default: standard output]
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    out: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let results = args.map.is_dir().then(|| Results::open(&args.map)).transpose()?;
    let identifiers = match (&results, &args.naming.ids) {
        (Some(results), None) => archive::inputs(results)?.identifiers,
        (_, ids) => Identifiers::read(ids.as_deref())?,
    };
    let map = results.as_ref().map_or(args.map, |results| results.path(outputs::COMPLEXES_TXT));
    let (proteins, sets) =
        read_sets(&[&map, &args.earlier, &args.later], &identifiers, args.naming.organism.as_deref())?;
    let (predicted, earlier, later) = (&sets[0], &sets[1], &sets[2]);
    let in_map = Index::new(&predicted.members);
    for (release, path) in [(earlier, &args.earlier), (later, &args.later)] {
        check_shared(release.require(path)?.iter().any(|set| in_map.known(set).next().is_some()), &map, path);
    }
    let found = foreseen(&predicted.members, &earlier.members, &later.members);
    let record = |found: &Foreseen| {
        [
            if found.revises.is_some() { "member" } else { "complex" }.into(),
            escape::text(&later.name(found.later)).into(),
            found.revises.map(|at| escape::text(&earlier.name(at)).into()).unwrap_or_default(),
            id(predicted.positions[found.prediction.complex]),
            rounded(found.prediction.score as f32),
            spaced(&found.members, &proteins),
            found.new_pairs.to_string(),
            spaced(&predicted.members[found.prediction.complex], &proteins),
            spaced(&later.members[found.later], &proteins),
        ]
    };
    let mut inputs = results.map_or_else(Vec::new, |results| results.files());
    inputs.extend([map, args.earlier, args.later].into_iter().chain(args.naming.ids));
    write_file(&args.out, &inputs, |out| write_records(out, HEADER, found.iter().map(record)))?;
    let (revised, new): (Vec<_>, Vec<_>) = found.iter().partition(|found| found.revises.is_some());
    let members: usize = revised.iter().map(|found| found.members.len()).sum();
    log::info!("the map foresaw {} new complexes, and {members} new members of known ones", new.len());
    Ok(())
}
