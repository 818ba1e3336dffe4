//! `plexmap evaluate complexes`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use plexmap_core::evaluate::kclique::KClique;
use plexmap_core::evaluate::matching::{BestMatches, Matching};
use plexmap_core::evaluate::novelty::{SizeCounts, by_size};
use plexmap_core::sets::matching::hits;
use plexmap_core::sets::overlap::Index;
use plexmap_io::{Identifiers, Result};
use serde::Serialize;

use super::against::Against;
use super::figures::{Figures, print_rows};
use crate::cli::sets::{check_shared, read_sets};

#[derive(Serialize)]
pub struct Scores {
    complexes: usize,
    gold: usize,
    /// Distinct predictions that are identical to a gold complex.
    exact: usize,
    mean_size: f64,
    #[serde(flatten)]
    matching: Matching,
    #[serde(flatten)]
    best: BestMatches,
    /// With wrong subsets inside a training complex ignored, as hu.MAP's code can.
    f_weighted_excluding_train: Option<f64>,
    #[serde(flatten)]
    k_clique: KClique,
    by_size: Vec<SizeCounts>,
    /// For each prediction in order, whether it matches a gold complex that no earlier one took; null if not judged.
    hits: Vec<Option<bool>>,
}

pub fn score(path: &Path, against: &Against) -> Result<Scores> {
    let paths: Vec<&Path> = [path, &against.gold].into_iter().chain(against.train.as_deref()).collect();
    let identifiers = Identifiers::read(against.naming.ids.as_deref())?;
    let (_, sets) = read_sets(&paths, &identifiers, against.naming.organism.as_deref())?;
    let (predicted, gold) = (&sets[0].members, sets[1].require(&against.gold)?);
    let train = sets.get(2).map(|train| &train.members);
    let (in_gold, in_train) = (Index::new(gold), Index::new(train.into_iter().flatten()));
    check_shared(predicted.iter().any(|set| in_gold.known(set).next().is_some()), path, &against.gold);
    let distinct: HashSet<_> = predicted.iter().collect();
    Ok(Scores {
        complexes: predicted.len(),
        gold: gold.len(),
        exact: distinct.intersection(&gold.iter().collect()).count(),
        mean_size: predicted.iter().map(Vec::len).sum::<usize>() as f64 / predicted.len().max(1) as f64,
        matching: Matching::new(predicted, &in_gold, &in_train),
        best: BestMatches::new(predicted, &in_gold),
        f_weighted_excluding_train: train.map(|train| KClique::new(predicted, gold, train).f_weighted),
        k_clique: KClique::new(predicted, gold, &[]),
        hits: hits(predicted, &in_gold, &in_train),
        by_size: by_size(predicted, &in_gold),
    })
}

impl Figures for Scores {
    fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { matching, best, k_clique, .. } = self;
        let counts = [
            ("predicted complexes", self.complexes),
            ("gold complexes", self.gold),
            ("judged predictions", matching.judged),
            ("exact matches", self.exact),
        ];
        let scores = [
            ("matching F", matching.matching_f),
            ("MMR", matching.mmr),
            ("Sn", best.sn),
            ("PPV", best.ppv),
            ("accuracy", best.accuracy),
            ("k-clique precision", k_clique.precision_weighted),
            ("k-clique recall", k_clique.recall_weighted),
            ("F-weighted", k_clique.f_weighted),
            ("F-grand", k_clique.f_grand),
        ];
        print_rows(out, &counts.map(|(name, n)| (name, n as u64)), &scores.map(|(name, x)| (name, Some(x))))?;
        writeln!(out, "\n  size  identical     subset      novel")?;
        self.by_size.iter().try_for_each(|SizeCounts { size, identical, subset, novel }| {
            writeln!(out, "{size:>6}{identical:>11}{subset:>11}{novel:>11}")
        })
    }
}
