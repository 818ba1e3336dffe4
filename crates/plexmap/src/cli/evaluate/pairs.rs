//! `plexmap evaluate pairs`.

use std::io::{self, Write};
use std::path::Path;

use plexmap_core::data::protein::{Edge, Protein};
use plexmap_core::evaluate::held_out::{PairScores, score_pairs};
use plexmap_io::read::{self, EdgeList, NamedComplex};
use plexmap_io::table::{Row, Table};
use plexmap_io::{Error, Identifiers, Resolver, Result};

use super::against::Against;
use super::figures::{Figures, print_rows};
use crate::cli::sets::{Pool, Sets, check_shared};

/// The most positive pairs in a gold standard or a training set. The whole of CORUM has under 100,000.
const MOST_POSITIVES: usize = 20_000_000;

pub fn score(path: &Path, against: &Against) -> Result<PairScores> {
    let (identifiers, list) =
        rayon::join(|| Identifiers::read(against.naming.ids.as_deref()), || read::edges(path));
    let (identifiers, list) = (identifiers?, list?);
    if list.unscored > 0 {
        log::warn!("{}: {} rows have no finite score, and rank last", path.display(), list.unscored);
    }
    let mut pool = Pool::new(&identifiers, against.naming.organism.as_deref());
    // The scored proteins go in as one set, by which a gold standard's column of identifiers is chosen.
    pool.add(path, vec![NamedComplex { name: String::new(), members: list.names.clone() }]);
    let references: Vec<&Path> =
        [against.gold.as_path()].into_iter().chain(against.train.as_deref()).collect();
    for &file in &references {
        match positives_if_labelled(file)? {
            Some(positives) => pool.add(file, positives),
            None => pool.read(file)?,
        }
    }
    let (proteins, sets) = pool.resolve();
    references.iter().zip(&sets[1..]).try_for_each(|(file, sets)| check_size(file, sets))?;
    let resolver = Resolver::new(&proteins, &identifiers);
    let found: Vec<_> = list.names.iter().map(|name| resolver.find(name)).collect();
    let train = sets.get(2).map_or(&[][..], |train| &train.members);
    let scores = score_pairs(&ranks(&list, &found), sets[1].require(&against.gold)?, train);
    check_shared(scores.scored > 0, path, &against.gold);
    Ok(scores)
}

/// The positives of a `protein_a protein_b label` table, which would otherwise pass for complexes of three.
fn positives_if_labelled(path: &Path) -> Result<Option<Vec<NamedComplex>>> {
    let table = Table::open(path)?;
    let is_labelled = |row: Row| row.len() == 3 && matches!(row.try_number(2), Some(-1.0 | 0.0 | 1.0));
    if !(table.preview().any(is_labelled) && table.preview().skip(1).all(is_labelled)) {
        return Ok(None);
    }
    let EdgeList { names, edges, .. } = read::edges(path)?;
    log::info!("{}: only the positive pairs are read; the negatives follow from them", path.display());
    let pair = |&(a, b, _): &(u32, u32, f64)| NamedComplex {
        name: String::new(),
        members: vec![names[a as usize].clone(), names[b as usize].clone()],
    };
    Ok(Some(edges.iter().filter(|edge| edge.2 > 0.0).map(pair).collect()))
}

fn check_size(path: &Path, sets: &Sets) -> Result<()> {
    match sets.members.iter().map(|set| set.len() * (set.len() - 1) / 2).sum() {
        ..=MOST_POSITIVES => Ok(()),
        pairs => Err(Error::new(
            path,
            format!("its complexes hold {pairs} pairs, and the limit is {MOST_POSITIVES}"),
        )
        .fix("Write one complex or pair a line")),
    }
}

/// The pairs with scores in the same order as the file's. Narrowing those to `f32` would make new ties.
fn ranks(list: &EdgeList, found: &[Option<Protein>]) -> Vec<Edge> {
    let known = |&(a, b, score): &(u32, u32, f64)| Some((found[a as usize]?, found[b as usize]?, score));
    let mut rows: Vec<_> = list.edges.iter().filter_map(known).collect();
    rows.sort_unstable_by(|x, y| x.2.total_cmp(&y.2));
    let tiers = rows.chunk_by(|x, y| x.2 == y.2).zip(1f32.to_bits()..);
    tiers
        .flat_map(|(tied, rank)| tied.iter().map(move |&(a, b, _)| Edge::new(a, b, f32::from_bits(rank))))
        .collect()
}

impl Figures for PairScores {
    fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        let counts = [("pairs", self.pairs), ("  with a score", self.scored), ("  positive", self.positives)];
        let scores = [
            ("prevalence", Some(self.prevalence)),
            ("average precision", self.ap),
            ("  among proteins unseen in training", self.ap_unseen_proteins),
            ("  without large complexes", self.ap_small_complexes),
        ];
        print_rows(out, &counts, &scores)
    }
}
