//! What a map held before a later release of the reference did (Lugo-Martinez 2019, section 3.4).

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::data::protein::{Members, Protein, pairs_of};
use crate::sets::overlap::{Index, MATCH, Overlap};

/// A later complex is a revision of an earlier one when their overlap score is at least this.
pub const REVISION: f64 = 0.5;

/// A complex of the later release that a prediction foresaw.
#[derive(Clone, Debug, PartialEq)]
pub struct Foreseen {
    /// A position in the later release.
    pub later: usize,
    /// The earlier complex that it revises; `None` if it is new.
    pub revises: Option<usize>,
    /// The prediction, and how it overlaps the later complex.
    pub prediction: Overlap,
    /// The predicted members of a new complex, or those that a revised one gained.
    pub members: Members,
    /// The pairs in both the prediction and the later complex that no earlier complex held.
    pub new_pairs: usize,
}

/// New complexes first, then new members, each by falling overlap score.
pub fn foreseen(predicted: &[Members], earlier: &[Members], later: &[Members]) -> Vec<Foreseen> {
    let (in_predicted, in_earlier) = (Index::new(predicted), Index::new(earlier));
    let is_new = |a: Protein, b: Protein| {
        !in_earlier.complexes_of(a).iter().any(|at| in_earlier.complexes_of(b).binary_search(at).is_ok())
    };
    let examine = |(at, members): (usize, &Members)| -> Vec<Foreseen> {
        let revises = in_earlier.best(members).filter(|o| o.score >= REVISION).map(|o| o.complex);
        if revises.is_some_and(|old| members.iter().all(|member| earlier[old].contains(member))) {
            return Vec::new();
        }
        let mut candidates = in_predicted.overlaps(members);
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.complex.cmp(&b.complex)));
        let shared = |o: &Overlap| -> Members {
            predicted[o.complex].iter().copied().filter(|p| members.binary_search(p).is_ok()).collect()
        };
        let found = |prediction: Overlap, members| {
            let new_pairs = pairs_of(&shared(&prediction)).filter(|&(a, b)| is_new(a, b)).count();
            Foreseen { later: at, revises, prediction, members, new_pairs }
        };
        let Some(old) = revises else {
            let mut matches = candidates.into_iter().take_while(|o| o.score > MATCH);
            let unexplained = matches.find(|o| o.score > in_earlier.best_score(&predicted[o.complex]));
            return unexplained.map(|o| found(o, shared(&o))).into_iter().collect();
        };
        // Each gained member is credited to the closest prediction that puts it with two of the old ones.
        let (mut credited, mut by_rank) = (Vec::new(), BTreeMap::<usize, Members>::new());
        for (rank, o) in
            candidates.iter().enumerate().filter(|(_, o)| 2 * o.shared >= in_predicted.size(o.complex))
        {
            let (kept, gained): (Members, Members) = shared(o).iter().partition(|p| earlier[old].contains(p));
            for member in gained.into_iter().filter(|_| kept.len() > 1) {
                if !credited.contains(&member) && kept.iter().any(|&other| is_new(member, other)) {
                    credited.push(member);
                    by_rank.entry(rank).or_default().push(member);
                }
            }
        }
        by_rank.into_iter().map(|(rank, members)| found(candidates[rank], members)).collect()
    };
    let mut all: Vec<Foreseen> = later.par_iter().enumerate().flat_map_iter(examine).collect();
    all.sort_by(|a, b| {
        a.revises.is_some().cmp(&b.revises.is_some()).then(b.prediction.score.total_cmp(&a.prediction.score))
    });
    all
}
