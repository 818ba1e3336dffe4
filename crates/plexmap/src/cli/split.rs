//! `plexmap split`: a training and a test side from one reference.

use std::path::{Path, PathBuf};

use plexmap_core::data::protein::Proteins;
use plexmap_core::evaluate::partition::{Partition, Settings, TEST, TRAIN};
use plexmap_io::escape;
use plexmap_io::folder::write_file;
use plexmap_io::write::complexes::write_list;
use plexmap_io::{Error, Identifiers, Result};

use super::cluster::within;
use super::sets::{NamingArgs, read_sets};

/// The most proteins of a reference, whose every pair is written. The whole of CORUM has about 5,000.
const MOST_PROTEINS: usize = 20_000;

/// Merge a reference's similar complexes and split it into a training and a test side, as hu.MAP does
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plexmap split corum_humanComplexes.txt --ids hgnc_complete_set.txt --out split"
)]
pub struct Args {
    /// CORUM, Complex Portal, GMT, or one complex a line
    reference: PathBuf,
    /// The folder for each side's complexes, proteins, positive pairs and labelled pairs
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    naming: NamingArgs,
    /// Merge complexes whose Jaccard index is at least this
    #[arg(long, value_name = "J", default_value_t = 0.6, value_parser = within(0.0..=1.0))]
    merge: f64,
    /// Leave larger complexes out of the lists of complexes (hu.MAP: 30)
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,
    /// The share of those larger complexes' pairs that stay as positives
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, requires = "max_size", value_parser = within(0.0..=1.0))]
    large_share: f64,
    /// The seed of the random choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { reference, out, naming, merge, max_size, large_share, seed } = args;
    let identifiers = Identifiers::read(naming.ids.as_deref())?;
    let (proteins, sets) = read_sets(&[&reference], &identifiers, naming.organism.as_deref())?;
    if proteins.len() > MOST_PROTEINS {
        let cause =
            format!("it has {} proteins, and the limit for a split is {MOST_PROTEINS}", proteins.len());
        return Err(Error::new(reference, cause).into());
    }
    let complexes = sets[0].require(&reference)?;
    let split = Partition::new(complexes, &proteins, Settings { merge, max_size, large_share, seed });
    if split.sides.iter().any(|side| side.positives.is_empty()) {
        return Err(Error::new(reference, "it has too few distinct complexes to fill two sides").into());
    }
    log::info!("{} complexes merged into {}", complexes.len(), split.merged);
    let inputs: Vec<PathBuf> = [reference].into_iter().chain(naming.ids).collect();
    let (train, test) = rayon::join(
        || write_side(&split, TRAIN, &out, &inputs, &proteins),
        || write_side(&split, TEST, &out, &inputs, &proteins),
    );
    let (train, test) = (train?, test?);
    log::info!("{train}\n{test}");
    Ok(())
}

fn write_side(
    split: &Partition,
    at: usize,
    out: &Path,
    inputs: &[PathBuf],
    proteins: &Proteins,
) -> Result<String> {
    let (side, name, mut pairs) = (&split.sides[at], if at == TRAIN { "train" } else { "test" }, 0);
    let file = |ending: &str| out.join(format!("{name}_{ending}"));
    write_file(&file("complexes.txt"), inputs, |out| write_list(out, &side.complexes, proteins))?;
    write_file(&file("proteins.txt"), inputs, |out| write_list(out, side.proteins.chunks(1), proteins))?;
    let positives = side.positives.iter().map(|&(a, b)| [a, b]);
    write_file(&file("positives.txt"), inputs, |out| write_list(out, positives, proteins))?;
    write_file(&file("pairs.tsv.gz"), inputs, |out| {
        writeln!(out, "protein_a\tprotein_b\tlabel")?;
        split.pairs(at).try_for_each(|pair| {
            pairs += 1;
            let [a, b] = [pair.a, pair.b].map(|protein| escape::name(proteins.name(protein)));
            writeln!(out, "{a}\t{b}\t{}", u8::from(pair.positive))
        })
    })?;
    let (complexes, positives) = (side.complexes.len(), side.positives.len());
    Ok(format!(
        "{name}: {complexes} complexes, {positives} positive and {} negative pairs",
        pairs - positives
    ))
}
