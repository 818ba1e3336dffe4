//! Learns from the reference what a candidate is worth.
//!
//! The reference can judge only a group with two or more of its proteins. Such a group is scored by a model that
//! did not train on its fold, and any other by the mean of the five models.

use std::collections::BTreeSet;

use plexmap_trees::{Boosting, Matrix, Scale};
use rayon::prelude::*;

use super::folds::{Fold, Folds};
use crate::data::protein::{Protein, pairs_of};
use crate::evaluate::matching::Matching;
use crate::map::Assembly;
use crate::method::Split;
use crate::model::ranker::{Measure, Ranker, Rankers};
use crate::select::describe::{self, Described};
use crate::select::{self, Candidates, pick};
use crate::sets::matching::judge;
use crate::sets::overlap::{Index, MATCH};

/// About this many rows set the scales of the bins.
const SCALE_ROWS: usize = 20_000;
/// With fewer known complexes matched by any candidate, there is too little to learn from.
const FEWEST_MATCHED: usize = 60;
/// The candidates together weigh this much for each known complex, however many they are.
const WEIGHT_PER_COMPLEX: f32 = 10.0;

const OVERLAPS: Boosting = Boosting {
    trees: 250,
    leaves: 6,
    learning_rate: 0.03,
    l2: 20.0,
    min_hessian: 5.0,
    feature_share: 0.15,
    rows_per_tree: 10_000,
    seed: 0,
};
const PURITIES: Boosting = Boosting {
    trees: 300,
    leaves: 3,
    learning_rate: 0.05,
    l2: 10.0,
    min_hessian: 4.0,
    feature_share: 0.3,
    ..OVERLAPS
};
/// About this much of an expected overlap comes from overlaps too low to be a match.
const NO_MATCH: f32 = 0.05;

/// A group that the reference can judge.
struct Judged {
    row: usize,
    fold: Fold,
    target: f32,
    weight: f32,
}

/// The rankers, and the complexes that they choose out of fold. `None` if there is too little to learn from.
///
/// The candidates must come from a network in which labelled pairs have out-of-fold scores.
pub fn fit(candidates: &Candidates, reference: &Index, folds: &Folds) -> Option<(Rankers, Vec<Assembly>)> {
    let seed = folds.draws.seed;
    let judged = best_overlaps(candidates, reference, folds)?;
    let (overlap, scores) =
        cross_fit(Boosting { seed, ..OVERLAPS }, &candidates.all, describe::MEASURES, &judged);

    // The better a map matches, the more must be expected of a complex for it to raise that.
    let rough = pick::pick(candidates, &scores, MATCH as f32);
    let members: Vec<_> = rough.iter().map(|pick| &pick.whole.members).collect();
    let least_overlap = NO_MATCH + Matching::new(&members, reference, &Index::default()).matching_f as f32;
    let picks = pick::pick(candidates, &scores, least_overlap);
    let groups = select::groups(&picks);
    let judged = true_shares(&groups, reference, folds);
    let (purity, purities) = cross_fit(Boosting { seed, ..PURITIES }, &groups, describe::MEASURES, &judged);
    Some((Rankers { overlap, purity, least_overlap }, select::assemble(&picks, &groups, &purities)))
}

/// Of the pairs of each group's reference proteins, the share that are in one known complex.
fn true_shares(groups: &[Described], reference: &Index, folds: &Folds) -> Vec<Judged> {
    let judged = |(row, Described { members, .. }): (usize, &Described)| {
        let known: Vec<Protein> = reference.known(members).collect();
        let pairs = pairs_of(&known).count();
        let target = pairs_of(&known).filter(|&(a, b)| reference.joins(a, b)).count() as f32 / pairs as f32;
        (pairs > 0).then(|| Judged { row, target, fold: fold(members, folds), weight: 1.0 })
    };
    groups.par_iter().enumerate().filter_map(judged).collect()
}

/// Each candidate's overlap score with its best match, if enough known complexes are matched.
fn best_overlaps(candidates: &Candidates, reference: &Index, folds: &Folds) -> Option<Vec<Judged>> {
    let judged = |(row, Described { members, .. }): (usize, &Described)| {
        let matched = judge(members, reference, &Index::default())?
            .into_iter()
            .max_by(|a, b| a.score.total_cmp(&b.score));
        // A large complex has hundreds of near copies among the candidates, which must not outvote a small one.
        let copies: usize = members.iter().map(|&member| candidates.index.complexes_of(member).len()).sum();
        let weight = (members.len() as f32).sqrt() / copies as f32;
        // A protein that is known to stand alone is no complex to overlap.
        let overlaps =
            reference.overlaps(members).into_iter().filter(|known| reference.size(known.complex) > 1);
        let target = overlaps.map(|known| known.score as f32).fold(0.0, f32::max);
        Some((Judged { row, fold: fold(members, folds), target, weight }, matched.map(|best| best.complex)))
    };
    let (mut judged, matched): (Vec<Judged>, BTreeSet<_>) =
        candidates.all.par_iter().enumerate().filter_map(judged).unzip();
    let scale =
        WEIGHT_PER_COMPLEX * reference.len() as f32 / judged.iter().map(|one| one.weight).sum::<f32>();
    judged.iter_mut().for_each(|one| one.weight *= scale);
    (matched.iter().flatten().count() >= FEWEST_MATCHED).then_some(judged)
}

/// The fold of most members; of equals, the first member's.
fn fold(members: &[Protein], folds: &Folds) -> Fold {
    let folds = || members.iter().rev().filter_map(|&member| folds.of(member));
    let mut votes = vec![0; Split::Proteins.folds()];
    folds().for_each(|fold| votes[fold.index()] += 1);
    folds().max_by_key(|&fold| votes[fold.index()]).unwrap_or_default()
}

/// A ranker, and its score for each row by the boosters that did not train on it.
fn cross_fit<T: Sync>(
    boosting: Boosting,
    rows: &[T],
    measures: &[Measure<T>],
    judged: &[Judged],
) -> (Ranker, Vec<f32>) {
    let sample = || rows.iter().step_by(rows.len().div_ceil(SCALE_ROWS).max(1));
    let scales: Vec<Scale> =
        measures.par_iter().map(|(_, measure)| Scale::fit(sample().map(measure))).collect();
    let bins = Matrix::of_values(rows, &scales, |row, at| measures[at].1(row));
    let fit = |fold| {
        let training = || judged.iter().filter(|one| one.fold != fold);
        let (targets, weights): (Vec<f32>, Vec<f32>) = training().map(|one| (one.target, one.weight)).unzip();
        let rows: Vec<u32> = training().map(|one| one.row as u32).collect();
        boosting.fit(&bins, &rows, &targets, &weights, &|| ())
    };
    let ranker = Ranker {
        boosters: Fold::first(Split::Proteins.folds()).into_par_iter().with_max_len(1).map(fit).collect(),
        measures: measures.iter().map(|measure| measure.0.into()).zip(scales).collect(),
    };
    let mut own_folds = vec![None; rows.len()];
    judged.iter().for_each(|one| own_folds[one.row] = Some(one.fold.index()));
    let scores = ranker.score_bins(&bins, |row| own_folds[row]);
    (ranker, scores)
}
