//! The default method's complexes. Many candidates are proposed, and a ranker scores each. The best are picked
//! unless they nearly repeat an earlier pick, and a second ranker says what each pick adds to those before it.

mod candidates;
pub(crate) mod describe;
mod growth;
mod linkage;
pub(crate) mod pick;

use self::describe::Described;
use crate::cluster::{Cluster, ranked};
use crate::model::calibration::Curve;
use crate::model::ranker::{Rankers, UnknownMeasure};
use crate::score::decoy;
use crate::sets::graph::Graph;

pub fn candidates(graph: &Graph) -> Vec<Described> {
    describe::describe(graph, candidates::propose(graph))
}

/// Best first, by confidence: the share of its pairs that is expected to be true.
/// Without rankers, the plain rule gives it.
pub fn choose(candidates: &[Described], rankers: Option<&Rankers>) -> Result<Vec<Cluster>, UnknownMeasure> {
    let Some(Rankers { overlap, gain, purity, least_confidence }) = rankers else {
        return Ok(pick::plain(candidates));
    };
    let picks = pick::pick(candidates, &overlap.score(candidates, describe::MEASURES)?, pick::NEAR_COPY);
    let gains = pick::capped(&picks, gain.score(&picks, pick::MEASURES)?);
    let purities =
        pick::capped(&picks, purity.score(&pick::described(candidates, &picks), describe::MEASURES)?);
    Ok(pick::worthwhile(candidates, &picks, &gains, *least_confidence, &purities))
}

/// Where decoys reach a score more than this share as often as the data do, a complex is no discovery.
pub const MOST_CHANCE: f32 = 0.8;

/// Leaves out the clusters that chance explains, and trusts no other more than `chance` allows at its mean score.
pub fn above_chance(clusters: Vec<Cluster>, graph: &Graph, chance: &Curve) -> Vec<Cluster> {
    let check = |Cluster { members, score }| {
        let inner: f32 = graph.edges_within(&members).iter().map(|edge| edge.score).sum();
        let chance = chance.at(inner / (members.len() * (members.len() - 1) / 2) as f32);
        (chance <= MOST_CHANCE).then(|| Cluster { members, score: score.min(decoy::most_trust(chance)) })
    };
    ranked(clusters.into_iter().filter_map(check).collect())
}
