//! Learns from the reference what a candidate is worth.
//!
//! The reference can judge only a group with two or more of its proteins. Such a group is scored by a model that
//! did not train on its fold, and any other by the mean of the five models.

use std::collections::BTreeSet;

use plexmap_trees::{Boosting, Matrix, logistic};
use rayon::prelude::*;

use super::describe::Described;
use super::select::Pick;
use crate::data::protein::Protein;
use crate::evaluate::matching::judge;
use crate::sets::overlap::{Index, Overlap};
use crate::train::folds::{Folds, Split};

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

struct Lesson {
    row: usize,
    fold: usize,
    target: f32,
    weight: f32,
}

pub struct Ranker<'a> {
    pub reference: &'a Index,
    pub folds: &'a Folds,
    pub seed: u64,
}

impl Ranker<'_> {
    /// Each candidate's expected overlap score with its best match. `None` if there is too little to learn from.
    pub fn overlaps(&self, candidates: &[Described]) -> Option<Vec<f32>> {
        let memberships = Index::new(candidates.iter().map(|candidate| &candidate.members));
        let lesson = |(row, Described { members, .. }): (usize, &Described)| {
            let matched = self.matches(members)?.into_iter().max_by(|a, b| a.score.total_cmp(&b.score));
            // A large complex has hundreds of near copies among the candidates, which must not outvote a small one.
            let copies: usize = members.iter().map(|&member| memberships.complexes_of(member).len()).sum();
            let (target, weight) =
                (self.reference.best_score(members) as f32, (members.len() as f32).sqrt() / copies as f32);
            Some((Lesson { row, fold: self.fold(members), target, weight }, matched.map(|best| best.complex)))
        };
        let (mut lessons, matched): (Vec<Lesson>, BTreeSet<_>) =
            candidates.par_iter().enumerate().filter_map(lesson).unzip();
        let scale =
            WEIGHT_PER_COMPLEX * self.reference.len() as f32 / lessons.iter().map(|l| l.weight).sum::<f32>();
        lessons.iter_mut().for_each(|lesson| lesson.weight *= scale);
        let features: Vec<_> = candidates.iter().map(|candidate| candidate.features).collect();
        (matched.iter().flatten().count() >= FEWEST_MATCHED)
            .then(|| self.cross_fit(OVERLAPS, &features, &lessons))
    }

    /// What each pick is expected to add to a one-to-one matching of the picks before it. This also undoes the
    /// luck by which a pick beat its rivals.
    pub fn gains(&self, picks: &[Pick]) -> Vec<f32> {
        let mut held = vec![0.0; self.reference.len()];
        let lesson = |(row, pick): (usize, &Pick)| {
            let gains = self
                .matches(pick.members)?
                .into_iter()
                .map(|found| (found.score - held[found.complex], found.complex));
            let best = gains.filter(|gain| gain.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));
            best.into_iter().for_each(|(gain, complex)| held[complex] += gain);
            Some(Lesson {
                row,
                fold: self.fold(pick.members),
                target: best.map_or(0.0, |best| best.0 as f32),
                weight: 1.0,
            })
        };
        let lessons: Vec<Lesson> = picks.iter().enumerate().filter_map(lesson).collect();
        self.cross_fit(GAINS, &picks.iter().map(|pick| pick.context).collect::<Vec<_>>(), &lessons)
    }

    /// `None` if the reference cannot judge.
    fn matches(&self, members: &[Protein]) -> Option<Vec<Overlap>> {
        judge(members, self.reference, &Index::default())
    }

    /// The fold of most members; of equals, the first member's.
    fn fold(&self, members: &[Protein]) -> usize {
        let folds = || members.iter().rev().filter_map(|&member| self.folds.of(member));
        let mut votes = vec![0; Split::Proteins.folds()];
        folds().for_each(|fold| votes[fold] += 1);
        folds().max_by_key(|&fold| votes[fold]).unwrap_or(0)
    }

    fn cross_fit<const N: usize>(
        &self,
        boosting: Boosting,
        rows: &[[f32; N]],
        lessons: &[Lesson],
    ) -> Vec<f32> {
        let (bins, boosting) = (Matrix::of_values(rows), Boosting { seed: self.seed, ..boosting });
        let fit_and_score = |fold| {
            let training = || lessons.iter().filter(|lesson| lesson.fold != fold);
            let (targets, weights): (Vec<f32>, Vec<f32>) = training().map(|l| (l.target, l.weight)).unzip();
            let rows: Vec<u32> = training().map(|lesson| lesson.row as u32).collect();
            boosting.fit(&bins, &rows, &targets, &weights, &|| ()).score(&bins, &bins.all_rows())
        };
        let margins: Vec<Vec<f32>> =
            (0..Split::Proteins.folds()).into_par_iter().with_max_len(1).map(fit_and_score).collect();
        let mean =
            |row: usize| margins.iter().map(|of_fold| of_fold[row]).sum::<f32>() / margins.len() as f32;
        let mut means: Vec<f32> = (0..rows.len()).map(mean).collect();
        lessons.iter().for_each(|lesson| means[lesson.row] = margins[lesson.fold][lesson.row]);
        means.into_iter().map(logistic).collect()
    }
}
