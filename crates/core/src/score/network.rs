//! From the pair model to the network of pairs worth keeping, with what is known of each.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::scan::Kept;
use crate::data::evidence::Evidence;
use crate::data::protein::{Edge, Protein};
use crate::features::Copies;
use crate::features::support::Supports;
use crate::map::Pair;
use crate::metrics::Metrics;
use crate::model::calibration::Calibration;
use crate::model::{Model, Preset};
use crate::train::labels::Labels;
use crate::train::measure;

#[derive(Serialize, Deserialize)]
pub struct Network {
    /// Sorted by proteins.
    pub pairs: Vec<Pair>,
    pub pairs_scored: u64,
    /// Without the figures of complexes.
    pub metrics: Metrics,
}

impl Network {
    pub fn new(kept: Kept, model: &Model, labels: &Labels, evidence: &Evidence) -> Self {
        let Kept { mut edges, bins, pairs_scored } = kept;
        let known: Vec<Option<bool>> = edges.par_iter().map(|edge| labels.of(edge.a, edge.b)).collect();
        if model.recipe.preset == Preset::Default {
            // Training labels are scored by models that never saw them, so that they look no better than new pairs.
            let labelled: Vec<u32> =
                (0..).zip(&known).filter_map(|(row, label)| label.map(|_| row)).collect();
            let hiding = |row: usize| Some(model.folds.hiding(edges[row].a, edges[row].b));
            let scores = model.classifiers.score(&bins, &labelled, hiding);
            labelled.into_iter().zip(scores).for_each(|(row, score)| edges[row as usize].score = score);
        }
        let held_out = &model.held_out;
        let ((calibration, copies), pair_metrics) = rayon::join(
            || (Calibration::new(held_out), Copies::new(evidence)),
            || held_out.metrics(&model.folds, labels),
        );
        let supports = Supports::new(&model.features, &model.scales);
        let describe = |(at, edge): (usize, Edge)| {
            let support = supports.of(bins.row(at));
            Pair {
                edge,
                probability: calibration.probability(edge.score, support.has_ms()),
                precision: calibration.precision(edge.score),
                label: known[at],
                support,
                copied_profile: !support.has_ms() && copies.joins(edge.a, edge.b),
            }
        };
        let baseline = held_out.degree_baseline(&model.folds, labels);
        let metrics = Metrics {
            method: model.recipe.describe_folds(),
            pairs: pair_metrics,
            single_sources: model.single_sources.iter().cloned().chain([baseline]).collect(),
            importance: measure::importance(&model.features, &model.classifiers.whole),
            ..Metrics::default()
        };
        Self { pairs: edges.into_par_iter().enumerate().map(describe).collect(), pairs_scored, metrics }
    }

    pub fn edges(&self) -> Vec<Edge> {
        self.pairs.iter().map(|pair| pair.edge).collect()
    }

    /// `a < b`.
    pub fn pair(&self, a: Protein, b: Protein) -> Option<&Pair> {
        self.pairs
            .binary_search_by_key(&(a, b), |pair| (pair.edge.a, pair.edge.b))
            .ok()
            .map(|at| &self.pairs[at])
    }
}
