//! Average precision over every pair of the proteins of a test set, in three views.

use serde::Serialize;

use super::pairs::{Item, Ranking};
use crate::data::protein::{Edge, Members, Protein, pairs_of};
use crate::sets::graph::Graph;

/// A protein with this many positive partners is taken to be in a large complex.
pub const HUB_PARTNERS: usize = 30;

#[derive(Clone, Debug, Serialize)]
pub struct PairScores {
    pub positives: u64,
    /// Every pair of test proteins, less the training positives that are not test positives.
    pub pairs: u64,
    /// How many of those have a score. The rest rank last.
    pub scored: u64,
    pub prevalence: f64,
    pub ap: Option<f64>,
    /// Among the pairs with neither protein in a training positive.
    pub ap_unseen_proteins: Option<f64>,
    /// Without the positives whose proteins both have [`HUB_PARTNERS`] partners.
    pub ap_small_complexes: Option<f64>,
    /// Points of `[recall, precision]`.
    pub curve: Vec<[f32; 2]>,
}

/// A pair is positive in `test` or `train` when one of its sets holds both proteins. A repeated pair of
/// `scores` takes its highest score.
pub fn score_pairs(scores: &[Edge], test: &[Members], train: &[Members]) -> PairScores {
    let (test, train) = (positives(test), positives(train));
    let tested = |protein: Protein| test.degree(protein) > 0;
    let unseen = |protein: Protein| train.degree(protein) == 0;
    let hub = |protein: Protein| test.degree(protein) >= HUB_PARTNERS;
    let is_negative = |e: &Edge| test.weight(e.a, e.b).is_none() && train.weight(e.a, e.b).is_none();

    let scores = Graph::new(scores.iter().copied().filter(|edge| tested(edge.a) && tested(edge.b)));
    let scored_negatives: Vec<Edge> = scores.edges().filter(is_negative).collect();
    let with_score = |e: Edge| Edge { score: scores.weight(e.a, e.b).unwrap_or(f32::NAN), ..e };
    let hits: Vec<Edge> = test.edges().map(with_score).collect();
    let left_out = train.edges().filter(|e| tested(e.a) && tested(e.b) && test.weight(e.a, e.b).is_none());
    let all_pairs = |proteins: usize| proteins as u64 * proteins.saturating_sub(1) as u64 / 2;
    let pairs = all_pairs(test.nodes().filter(|&p| tested(p)).count()) - left_out.count() as u64;
    let unseen_pairs = all_pairs(test.nodes().filter(|&p| tested(p) && unseen(p)).count());

    // The negatives without a score are never listed: one item stands for them all.
    let rank = |pairs: u64, counted: &dyn Fn(&Edge, bool) -> bool| {
        let listed = hits.iter().map(|edge| (edge, true)).chain(scored_negatives.iter().map(|e| (e, false)));
        let listed = listed.filter(|&(edge, positive)| counted(edge, positive));
        let listed = listed.map(|(edge, positive)| Item { score: edge.score, positive, weight: 1.0 });
        let weight = (pairs - listed.clone().count() as u64) as f64;
        Ranking::new(listed.chain([Item { score: f32::NAN, positive: false, weight }]))
    };
    let whole = rank(pairs, &|_, _| true);
    let large = hits.iter().filter(|edge| hub(edge.a) && hub(edge.b)).count() as u64;
    PairScores {
        positives: hits.len() as u64,
        pairs,
        scored: (scored_negatives.len() + hits.iter().filter(|edge| !edge.score.is_nan()).count()) as u64,
        prevalence: whole.prevalence(),
        ap: whole.average_precision(),
        ap_unseen_proteins: rank(unseen_pairs, &|e, _| unseen(e.a) && unseen(e.b)).average_precision(),
        ap_small_complexes: rank(pairs - large, &|e, positive| !(positive && hub(e.a) && hub(e.b)))
            .average_precision(),
        curve: whole.curve(),
    }
}

fn positives(complexes: &[Members]) -> Graph {
    Graph::new(complexes.iter().flat_map(|members| pairs_of(members)).map(|(a, b)| Edge { a, b, score: 1.0 }))
}
