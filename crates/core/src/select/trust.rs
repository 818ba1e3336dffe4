//! Confidence that counts every member.
//!
//! The rankers learn among proteins of known complexes, where a protein's nearest neighbour is often its partner.
//! Another protein may be in no complex, and has a nearest neighbour all the same. Chance puts few such proteins
//! together, so small groups of them are doubted most.

use plexmap_trees::logistic;

use crate::cluster::Cluster;
use crate::data::evidence::Evidence;
use crate::data::protein::Protein;
use crate::model::classifier::log_odds;
use crate::sets::graph::Graph;
use crate::train::labels::Labels;

/// The log odds that a pair of unknown proteins loses where a model learns from screens alone, whose stray preys look
/// like partners, and for each log of the ratio below. Both were set on simulations in which half of the proteins
/// are in no complex.
const SCREENS_ALONE: f32 = 2.5;
const PER_LOG_RATIO: f32 = 7.0;

pub struct Discount<'a> {
    /// Sorted. What the rankers learned holds for these.
    known: &'a [Protein],
    strength: f32,
}

impl<'a> Discount<'a> {
    /// `labels` are those that the model learned from in this run.
    pub fn new(evidence: &Evidence, graph: &Graph, labels: &'a Labels) -> Self {
        let share = unpartnered(graph, labels);
        // How much more often another protein lacks a partner than a known one, if half of them have none.
        let ratio = (1.0 + share) / (2.0 * share);
        let strength =
            SCREENS_ALONE * f32::from(evidence.cfms.is_empty()) + PER_LOG_RATIO * libm::logf(ratio);
        Self { known: &labels.proteins, strength }
    }

    pub fn confidence(&self, Cluster { members, score }: &Cluster) -> f32 {
        let unknown = members.iter().filter(|member| self.known.binary_search(member).is_err()).count();
        let (share, smallness) = (unknown as f32 / members.len() as f32, 2.0 / members.len() as f32);
        logistic(log_odds(*score) - self.strength * share * smallness * smallness)
    }
}

/// By rankers that learned in other studies. Simulations show them a little too sure of fractionations, which have
/// decoys. With none, nothing tells a bait's stray prey from its one partner, so a pair stays out of tier 1.
pub fn carried_over(Cluster { members, score }: &Cluster, has_decoys: bool) -> f32 {
    match has_decoys {
        true => 0.95 * score,
        false if members.len() == 2 => 0.65 * score,
        false => *score,
    }
}

/// The share of the known proteins whose best labelled pair is false. It is never 0.
fn unpartnered(graph: &Graph, labels: &Labels) -> f32 {
    let best =
        |&a: &Protein| graph.strongest_first(a).iter().find_map(|&(b, _)| labels.of(a.min(b), a.max(b)));
    let bests: Vec<bool> = labels.proteins.iter().filter_map(best).collect();
    (bests.iter().filter(|&&is_true| !is_true).count() + 1) as f32 / (bests.len() + 1) as f32
}
