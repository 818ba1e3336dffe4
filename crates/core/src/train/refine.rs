//! Goes on from a model that was trained elsewhere, as far as cross-validation shows a gain.

use plexmap_trees::{Booster, Boosting};
use rayon::prelude::*;

use super::cross_validation::{CrossValidation, Fitted};
use super::examples::{Examples, Start, positive_weight};
use super::folds::Folds;
use super::held_out::HeldOut;
use super::labels::Labels;
use crate::data::evidence::Evidence;
use crate::draw::Draws;
use crate::evaluate::pairs::{Item, Ranking};
use crate::features::Features;
use crate::method::{Learner, Method};
use crate::model::Model;
use crate::model::classifier::Classifier;
use crate::model::schema::Gate;

/// More trees must raise the average precision by this factor. It is small because the model to start from may have
/// learned these complexes in other studies, which hides part of any gain.
const GAIN: f64 = 1.005;

/// Small trees and short steps, since one study has few labels.
pub fn learner(trees: Option<usize>, seed: u64) -> Learner {
    let trees = trees.unwrap_or(200);
    let learning_rate = (6.0 / trees as f32).min(0.3);
    Learner::Boosting(Boosting {
        trees,
        leaves: 8,
        learning_rate,
        l2: 30.0,
        min_hessian: 3.0,
        feature_share: 0.1,
        rows_per_tree: 15_000,
        seed,
    })
}

/// The model has no rankers or digests yet. The learner of its method has the trees that were added.
pub fn refine(
    start: Start,
    evidence: &Evidence,
    features: &Features,
    labels: &Labels,
    method: Method,
    grown: &(dyn Fn() + Sync),
) -> (Model, CrossValidation) {
    let folds = Folds::new(labels, method.split, Draws::new(&evidence.proteins, method.seed));
    let (examples, schema) = Examples::sample_after(Some(start), evidence, features, labels, &folds, &method);
    let (open, most) = (Gate::default(), method.learner.trees());
    let fit = |fold| examples.fit(method.learner, Some((&folds, fold)), &open, grown);
    let whole: Vec<Classifier> = folds.all().into_par_iter().with_max_len(1).map(fit).collect();
    let cut = |added: usize| -> Vec<Classifier> {
        let first =
            |booster: &Booster| Classifier::Boosted(booster.first(start.booster.trees().len() + added));
        whole.iter().filter_map(Classifier::booster).map(first).collect()
    };
    let precision = |added| {
        let held_out = HeldOut::score(&cut(added), &open, &examples, &folds, labels);
        let weighted =
            held_out.items(|_| true).zip(&held_out.pairs).map(|(item, pair)| match pair.positive {
                true => Item { weight: positive_weight(labels, pair.edge.a, pair.edge.b).into(), ..item },
                false => item,
            });
        // Large complexes count in full in one of the two, and little in the other.
        let both = [Ranking::new(weighted), Ranking::new(held_out.items(|_| true))];
        (added, both.iter().map(|ranking| ranking.average_precision().unwrap_or(0.0)).product::<f64>().sqrt())
    };
    let tried = [0, most / 8, most / 4, most / 2, most].map(precision);
    let (added, _) =
        tried.into_iter().fold(tried[0], |best, next| if next.1 > GAIN * best.1 { next } else { best });
    let learner = match method.learner {
        Learner::Boosting(boosting) => Learner::Boosting(Boosting { trees: added, ..boosting }),
        other => other,
    };
    let (classifier, classifiers) = (examples.fit(learner, None, &open, grown), cut(added));
    let method = Method { learner, fold_trees: added, ..method };
    CrossValidation::complete(Fitted { method, schema, classifier, classifiers, folds }, &examples, labels)
}
