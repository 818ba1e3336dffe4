//! The default method's complexes. Many candidates are proposed, and a ranker scores each. The best are picked
//! unless they nearly repeat an earlier pick, and a second ranker says what each pick adds to those before it.

mod candidates;
pub(crate) mod describe;
mod growth;
mod linkage;
pub(crate) mod pick;

use self::describe::Described;
use crate::cluster::Cluster;
use crate::model::ranker::{Rankers, UnknownMeasure};
use crate::sets::graph::Graph;

pub fn candidates(graph: &Graph) -> Vec<Described> {
    describe::describe(graph, candidates::propose(graph))
}

/// Best first, by confidence: the overlap score expected with a true complex that no better one has matched.
/// Without rankers, the plain rule gives it.
pub fn choose(candidates: &[Described], rankers: Option<&Rankers>) -> Result<Vec<Cluster>, UnknownMeasure> {
    let Some(Rankers { overlap, gain, least_confidence }) = rankers else {
        return Ok(pick::plain(candidates));
    };
    let picks = pick::pick(candidates, &overlap.score(candidates, describe::MEASURES)?, pick::NEAR_COPY);
    let mut clusters = pick::by_confidence(candidates, &picks, &gain.score(&picks, pick::MEASURES)?);
    clusters.retain(|cluster| cluster.score >= *least_confidence);
    Ok(clusters)
}
