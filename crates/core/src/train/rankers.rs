//! Learns from the reference what a candidate is worth.
//!
//! The reference can judge only a group with two or more of its proteins. Such a group is scored by a model that
//! did not train on its fold, and any other by the mean of the five models.

use std::collections::BTreeSet;

use plexmap_trees::{Boosting, Matrix, Scale};
use rayon::prelude::*;

use super::folds::{Fold, Folds};
use crate::cluster::Cluster;
use crate::data::protein::{Protein, pairs_of};
use crate::evaluate::matching::Matching;
use crate::method::Split;
use crate::model::ranker::{Measure, Ranker, Rankers};
use crate::select::describe::{self, Described};
use crate::select::pick::{self, Pick};
use crate::sets::matching::{Replace, greedy_gains, judge};
use crate::sets::overlap::Index;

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
const GAINS: Boosting =
    Boosting { trees: 300, leaves: 3, learning_rate: 0.05, l2: 5.0, feature_share: 0.3, ..OVERLAPS };

const PURITIES: Boosting = Boosting { min_hessian: 2.0, ..GAINS };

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
pub fn fit(candidates: &[Described], reference: &Index, folds: &Folds) -> Option<(Rankers, Vec<Cluster>)> {
    let seed = folds.draws.seed;
    let judged = best_overlaps(candidates, reference, folds)?;
    let (overlap, scores) = cross_fit(Boosting { seed, ..OVERLAPS }, candidates, describe::MEASURES, &judged);
    let picks = pick::pick(candidates, &scores, pick::NEAR_COPY);
    let judged = gains(candidates, &picks, reference, folds);
    let (gain, gains) = cross_fit(Boosting { seed, ..GAINS }, &picks, pick::MEASURES, &judged);
    let gains = pick::capped(&picks, gains);
    let least_confidence =
        least_confidence(&pick::worthwhile(candidates, &picks, &gains, 0.0, &gains), reference);
    let chosen = pick::described(candidates, &picks);
    let (purity, purities) = cross_fit(
        Boosting { seed, ..PURITIES },
        &chosen,
        describe::MEASURES,
        &true_shares(&chosen, reference, folds),
    );
    let purities = pick::capped(&picks, purities);
    Some((
        Rankers { overlap, gain, purity, least_confidence },
        pick::worthwhile(candidates, &picks, &gains, least_confidence, &purities),
    ))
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
fn best_overlaps(candidates: &[Described], reference: &Index, folds: &Folds) -> Option<Vec<Judged>> {
    let memberships = Index::new(candidates.iter().map(|candidate| &candidate.members));
    let judged = |(row, Described { members, .. }): (usize, &Described)| {
        let matched = judge(members, reference, &Index::default())?
            .into_iter()
            .max_by(|a, b| a.score.total_cmp(&b.score));
        // A large complex has hundreds of near copies among the candidates, which must not outvote a small one.
        let copies: usize = members.iter().map(|&member| memberships.complexes_of(member).len()).sum();
        let (target, weight) =
            (reference.best_score(members) as f32, (members.len() as f32).sqrt() / copies as f32);
        Some((Judged { row, fold: fold(members, folds), target, weight }, matched.map(|best| best.complex)))
    };
    let (mut judged, matched): (Vec<Judged>, BTreeSet<_>) =
        candidates.par_iter().enumerate().filter_map(judged).unzip();
    let scale =
        WEIGHT_PER_COMPLEX * reference.len() as f32 / judged.iter().map(|one| one.weight).sum::<f32>();
    judged.iter_mut().for_each(|one| one.weight *= scale);
    (matched.iter().flatten().count() >= FEWEST_MATCHED).then_some(judged)
}

/// What each pick adds to a one-to-one matching of the picks before it. Learning this also undoes the luck by which
/// a pick beat its rivals.
fn gains(candidates: &[Described], picks: &[Pick], reference: &Index, folds: &Folds) -> Vec<Judged> {
    let members = || picks.iter().map(|pick| &candidates[pick.candidate].members);
    let gains = greedy_gains(members(), reference, &Index::default(), Replace::IfCloser);
    (members().zip(gains).enumerate())
        .filter_map(|(row, (members, gain))| {
            Some(Judged { row, target: gain? as f32, fold: fold(members, folds), weight: 1.0 })
        })
        .collect()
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

/// The confidence from which a complex is expected to raise 2 × matching F + MMR.
///
/// With G known and J judged complexes, one more of gain w changes F by (2w − F)/(G + J) and MMR by w/G. The sum
/// is zero at w = 2F·G/(5G + J), which is steadier than the best point of a noisy curve.
fn least_confidence(clusters: &[Cluster], reference: &Index) -> f32 {
    let members: Vec<_> = clusters.iter().map(|cluster| &cluster.members).collect();
    let known = reference.len() as f64;
    (0..4).fold(0.0, |least, _| {
        let end = clusters.partition_point(|cluster| cluster.score >= least);
        let Matching { matching_f, judged, .. } =
            Matching::new(&members[..end], reference, &Index::default());
        (2.0 * matching_f * known / (5.0 * known + judged as f64)) as f32
    })
}
