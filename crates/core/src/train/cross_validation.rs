//! What cross-validation leaves with a run. Unlike the model, it is tied to the run's proteins.

use super::folds::Folds;
use super::held_out::HeldOut;
use super::labels::Labels;
use super::measure;
use crate::method::Split;
use crate::metrics::{Metrics, SingleSource};
use crate::model::Model;
use crate::model::classifier::Classifier;

pub struct CrossValidation {
    pub folds: Folds,
    /// One for each fold.
    pub classifiers: Vec<Classifier>,
    pub held_out: HeldOut,
    pub single_sources: Vec<SingleSource>,
}

impl CrossValidation {
    /// Without the figures of complexes.
    pub fn metrics(&self, model: &Model, labels: &Labels) -> Metrics {
        let Self { folds, held_out, single_sources, .. } = self;
        // With folds over proteins, no tested protein has a partner in training.
        let baseline =
            (folds.split == Split::Pairs).then(|| measure::degree_baseline(held_out, folds, labels));
        Metrics {
            method: model.method.describe_folds(),
            pairs: Some(measure::pairs(held_out, folds, labels)),
            single_sources: single_sources.iter().cloned().chain(baseline).collect(),
            importance: measure::importance(model),
            ..Metrics::default()
        }
    }
}
