//! Learns from labelled pairs which pairs belong together, and measures how well on pairs held out.

pub mod ablate;
pub mod calibrate;
pub mod cross_validation;
pub mod examples;
pub mod folds;
mod hard;
pub mod held_out;
pub mod labels;
pub mod measure;
pub mod rankers;
pub mod refine;

use rayon::prelude::*;

use self::cross_validation::{CrossValidation, Fitted};
use self::examples::Examples;
use self::folds::Folds;

use self::labels::Labels;
use crate::data::evidence::Evidence;
use crate::draw::Draws;
use crate::features::Features;
use crate::method::Method;
use crate::model::Model;

/// Fits a classifier on all labels, and one for each fold. The model has no rankers or digests yet. `grown` is
/// called for each finished tree.
pub fn train(
    evidence: &Evidence,
    features: &Features,
    labels: &Labels,
    method: Method,
    grown: &(dyn Fn() + Sync),
) -> (Model, CrossValidation) {
    let folds = Folds::new(labels, method.split, Draws::new(&evidence.proteins, method.seed));
    let (examples, schema) = Examples::sample(evidence, features, labels, &folds, &method);
    let (gate, fold_learner) = (schema.gate(method.needs), method.learner.with_trees(method.fold_trees));
    let fit_fold = |fold| examples.fit(fold_learner, Some((&folds, fold)), &gate, grown);
    let (classifier, classifiers): (_, Vec<_>) = rayon::join(
        || examples.fit(method.learner, None, &gate, grown),
        || folds.all().into_par_iter().with_max_len(1).map(fit_fold).collect(),
    );
    CrossValidation::complete(Fitted { method, schema, classifier, classifiers, folds }, &examples, labels)
}
