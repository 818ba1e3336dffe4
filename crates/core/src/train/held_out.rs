//! Labelled pairs, each scored by a classifier that did not train on it.

use rayon::prelude::*;

use super::examples::{Example, Examples};
use super::folds::{Fold, Folds};
use super::labels::Labels;
use crate::data::protein::Edge;
use crate::evaluate::pairs::Item;
use crate::model::classifier::Classifier;
use crate::model::schema::Gate;

pub struct HeldOut {
    pub pairs: Vec<Tested>,
    /// Brings the tested pairs to the prevalence of all labelled ones.
    pub negative_weight: f64,
}

#[derive(Clone, Copy)]
pub struct Tested {
    pub edge: Edge,
    pub positive: bool,
    pub ms_evidence: bool,
}

/// See [`HeldOut::negative_weight`].
pub fn negative_weight(examples: &Examples, labels: &Labels) -> f64 {
    let tested = examples.pairs.iter().filter(|pair| pair.tested.is_some());
    let (all, positive) =
        tested.fold((0u32, 0u32), |(all, hits), pair| (all + 1, hits + u32::from(pair.positive)));
    let ratio = labels.negatives as f64 / labels.positives.len() as f64;
    ratio * f64::from(positive.max(1)) / f64::from((all - positive).max(1))
}

impl HeldOut {
    /// There is a classifier for each fold.
    pub fn score(
        classifiers: &[Classifier],
        gate: &Gate,
        examples: &Examples,
        folds: &Folds,
        labels: &Labels,
    ) -> Self {
        let test = |fold: Fold| {
            let rows = examples.rows(|pair, _| pair.tested == Some(fold));
            let scores = classifiers[fold.index()].score(&examples.bins, &rows);
            rows.into_iter().zip(scores).map(|(row, score)| {
                let Example { a, b, positive, ms_evidence, .. } = examples.pairs[row as usize];
                let score =
                    if gate.passes(|column| examples.bins.row(row as usize)[column]) { score } else { 0.0 };
                Tested { edge: Edge { a, b, score }, positive, ms_evidence }
            })
        };
        let pairs = folds.all().into_par_iter().flat_map_iter(test).collect();
        Self { pairs, negative_weight: negative_weight(examples, labels) }
    }

    pub fn items(&self, keep: impl Fn(&Tested) -> bool + Clone) -> impl Iterator<Item = Item> + Clone {
        self.pairs.iter().filter(move |pair| keep(pair)).map(|&Tested { edge, positive, .. }| Item {
            score: edge.score,
            positive,
            weight: if positive { 1.0 } else { self.negative_weight },
        })
    }
}
