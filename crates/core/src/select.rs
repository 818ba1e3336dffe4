//! The default method's complexes. Many candidates are proposed, and a model learns from the reference what a
//! true complex looks like in the network. The best are picked unless they nearly repeat an earlier pick, and a
//! second model then learns what each pick adds to those before it.

mod candidates;
mod describe;
mod growth;
mod linkage;
mod rank;
mod select;

use crate::cluster::Cluster;
use crate::sets::graph::Graph;
use crate::sets::overlap::Index;
use crate::train::folds::Folds;

/// Above the largest assemblies known, such as the whole spliceosome.
const LARGEST: usize = 250;

pub struct Assembly {
    /// Best first, by confidence: the overlap score expected with a true complex that no better one has matched.
    pub clusters: Vec<Cluster>,
    /// Whether the reference sufficed to learn from. If not, the plain rule gave the confidence.
    pub learned: bool,
}

/// `graph` holds out-of-fold scores for the pairs that were trained on.
pub fn assemble(graph: &Graph, reference: &Index, folds: &Folds, seed: u64) -> Assembly {
    let candidates = describe::describe(graph, candidates::propose(graph));
    let ranker = rank::Ranker { reference, folds, seed };
    let Some(overlaps) = ranker.overlaps(&candidates) else {
        return Assembly { clusters: select::plain(&candidates), learned: false };
    };
    let picks = select::pick(&candidates, &overlaps, select::NEAR_COPY);
    Assembly { clusters: select::worthwhile(&picks, &ranker.gains(&picks), reference), learned: true }
}
