//! The pairs worth keeping, with what is known of each.

use rayon::prelude::*;

use super::decoy;
use super::scan::Scanned;
use crate::data::evidence::Evidence;
use crate::data::protein::{Edge, Protein};
use crate::features::{Copies, Support};
use crate::map::Pair;
use crate::model::calibration::{Calibration, Curve};
use crate::train::labels::Labels;

pub struct Network {
    /// Sorted by proteins.
    pub pairs: Vec<Pair>,
    pub pairs_scored: u64,
}

impl Network {
    /// `labels` are those that the model was trained on in this run.
    pub fn new(
        scanned: Scanned,
        calibration: &Calibration,
        labels: Option<&Labels>,
        evidence: &Evidence,
    ) -> Self {
        let copies = Copies::new(evidence);
        let describe = |(edge, support): (Edge, Support)| Pair {
            edge,
            probability: calibration.probability(edge.score, support.has_ms()),
            precision: calibration.precision.at(edge.score),
            label: labels.and_then(|labels| labels.of(edge.a, edge.b)),
            support,
            copied_profile: !support.has_ms() && copies.joins(edge.a, edge.b),
        };
        Self {
            pairs: scanned.pairs.into_par_iter().map(describe).collect(),
            pairs_scored: scanned.pairs_scored,
        }
    }

    /// Lowers each estimate to what `chance`, the share of decoys at each score, leaves room for.
    pub fn temper(&mut self, chance: &Curve) {
        self.pairs.par_iter_mut().for_each(|pair| {
            let most = decoy::most_trust(chance.at(pair.edge.score));
            (pair.probability, pair.precision) = (pair.probability.min(most), pair.precision.min(most));
        });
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
