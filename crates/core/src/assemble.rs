//! The default method's complexes: many candidates are proposed, ranked by a model of what known complexes
//! look like in the network, and taken best first unless they repeat one already taken.

mod describe;
mod growth;
mod linkage;
mod rank;
mod select;

use rayon::prelude::*;

use crate::cluster::Cluster;
use crate::graph::Graph;
use crate::knob;
use crate::learn::folds::Folds;
use crate::overlap::Index;
use crate::protein::{Edge, Members};

/// Above the largest assemblies known, such as the whole spliceosome.
const LARGEST: usize = 250;

pub struct Assembly {
    /// Scored by confidence: the expected overlap score with a true complex.
    pub clusters: Vec<Cluster>,
    /// Whether the reference sufficed to learn a ranking, or the plain rule was used.
    pub learned: bool,
}

/// `graph` holds out-of-fold scores for the pairs that were trained on.
pub fn assemble(graph: &Graph, reference: &Index, folds: &Folds, seed: u64) -> Assembly {
    let t = std::time::Instant::now();
    let candidates = propose(graph);
    let t1 = t.elapsed();
    let descriptions = describe::describe(graph, &candidates);
    let t2 = t.elapsed();
    let learned = rank::learned(&candidates, &descriptions, reference, folds, seed);
    let t3 = t.elapsed();
    let is_learned = learned.is_some();
    let scores = learned.unwrap_or_else(|| descriptions.iter().map(describe::plain_score).collect());
    if knob("DEBUG", 0.0) > 0.0 {
        let all: Vec<&Members> = candidates.iter().map(|c| &c.members).collect();
        let best = crate::evaluate::matching::BestMatches::new(&all, reference).best_match_recall;
        eprintln!("DBG candidates {} ceiling {best:.3} {t1:?} {t2:?} {t3:?}", candidates.len());
    }
    let scored = candidates.into_iter().zip(scores).map(|(c, score)| Cluster { members: c.members, score });
    Assembly { clusters: select::select(scored.collect(), reference, is_learned), learned: is_learned }
}

struct Candidate {
    members: Members,
    /// How many of the linkage trees have it as a node.
    trees: u32,
    /// From how many seeds it grew.
    seeds: u32,
}

fn propose(graph: &Graph) -> Vec<Candidate> {
    let best: Vec<f32> =
        graph.nodes().map(|p| graph.weights(p).iter().copied().fold(0.0, f32::max)).collect();
    let relative = |edge: Edge| edge.score / (best[edge.a as usize] * best[edge.b as usize]).sqrt();
    let views: [&(dyn Fn(Edge) -> f32 + Sync); 3] =
        [&|edge| edge.score, &relative, &|edge| edge.score.powi(3)];
    let link = |view: &&(dyn Fn(Edge) -> f32 + Sync)| {
        linkage::nodes(graph.len(), graph.edges().map(|edge| Edge { score: view(edge), ..edge }))
    };
    let mut found: Vec<(Members, bool)> =
        views.par_iter().flat_map_iter(link).map(|members| (members, true)).collect();
    found.par_extend(growth::prefixes(graph).map(|members| (members, false)));
    found.par_sort_unstable();
    let merge = |same: &mut [(Members, bool)]| {
        let trees = same.iter().filter(|found| found.1).count() as u32;
        Candidate { trees, seeds: same.len() as u32 - trees, members: std::mem::take(&mut same[0].0) }
    };
    found.chunk_by_mut(|a, b| a.0 == b.0).map(merge).collect()
}
