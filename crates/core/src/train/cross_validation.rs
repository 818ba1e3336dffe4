//! What cross-validation leaves with a run. Unlike the model, it is tied to the run's proteins.

use super::examples::Examples;
use super::folds::Folds;
use super::held_out::HeldOut;
use super::labels::Labels;
use super::{calibrate, measure};
use crate::method::{Method, Split};
use crate::metrics::{Metrics, SingleSource};
use crate::model::Model;
use crate::model::classifier::Classifier;
use crate::model::schema::Schema;

pub struct CrossValidation {
    pub folds: Folds,
    /// One for each fold.
    pub classifiers: Vec<Classifier>,
    pub held_out: HeldOut,
    pub single_sources: Vec<SingleSource>,
}

/// Classifiers that have not been tested yet.
pub struct Fitted {
    pub method: Method,
    pub schema: Schema,
    pub classifier: Classifier,
    /// One for each fold.
    pub classifiers: Vec<Classifier>,
    pub folds: Folds,
}

impl CrossValidation {
    /// Tests the folds' classifiers, and calibrates the model on their scores.
    pub fn complete(fitted: Fitted, examples: &Examples, labels: &Labels) -> (Model, Self) {
        let Fitted { method, schema, classifier, classifiers, folds } = fitted;
        let ((calibration, held_out), single_sources) = rayon::join(
            || {
                let held_out =
                    HeldOut::score(&classifiers, &schema.gate(method.needs), examples, &folds, labels);
                let mut calibration = calibrate::fit(&held_out);
                // A few huge complexes, such as ribosomes, would otherwise vouch for every cut.
                let small = || held_out.items(|pair| measure::is_of_small_complex(pair, labels));
                if method.balanced && small().any(|item| item.positive) {
                    calibration.precision = calibrate::precision(small());
                }
                (calibration, held_out)
            },
            || measure::single_sources(&schema, examples, labels),
        );
        let model = Model { method, schema, classifier, calibration, rankers: None, inputs: Vec::new() };
        (model, Self { folds, classifiers, held_out, single_sources })
    }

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
