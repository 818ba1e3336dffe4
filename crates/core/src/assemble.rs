//! The default method's complexes. Many candidates are proposed, and a model learns from the reference what a
//! true complex looks like in the network. The best are picked unless they nearly repeat an earlier pick, and a
//! second model then learns what each pick adds to those before it.

mod candidates;
mod describe;
mod growth;
mod linkage;
mod pull;
mod rank;
mod select;

use rayon::prelude::*;

use self::candidates::Candidate;
use self::describe::{Described, Describer};
use self::rank::Ranker;
use self::select::{NEAR_COPY, Pick};
use crate::cluster::Cluster;
use crate::graph::Graph;
use crate::learn::folds::Folds;
use crate::overlap::Index;

/// Above the largest assemblies known, such as the whole spliceosome.
const LARGEST: usize = 250;

pub struct Assembly {
    /// Best first, by confidence: the overlap score expected with a true complex that no better one has matched.
    pub clusters: Vec<Cluster>,
    /// The map made of out-of-fold scores alone, which the reference can judge fairly.
    pub out_of_fold: Vec<Cluster>,
    /// Whether the reference sufficed to learn from. If not, the plain rule gave the confidence.
    pub learned: bool,
}

/// The two networks differ in the pairs that were trained on. The rankers, the cut and every confidence come from
/// `out_of_fold`, so that known complexes look no better than new ones. The groups come from `fitted`, which
/// draws known complexes more truly.
pub fn assemble(
    out_of_fold: &Graph,
    fitted: &Graph,
    reference: &Index,
    folds: &Folds,
    seed: u64,
) -> Assembly {
    let proteins = out_of_fold.len().max(fitted.len());
    let candidates_in = |graph, describer: &Describer| -> Vec<Described> {
        describer.describe(candidates::propose(graph)).filter(Described::is_plausible).collect()
    };
    let fair = Describer::new(out_of_fold, proteins);
    let (ranker, candidates) = (Ranker { reference, folds, seed }, candidates_in(out_of_fold, &fair));
    let Some(overlaps) = ranker.overlaps(&candidates) else {
        let clusters = select::plain(&candidates);
        return Assembly { out_of_fold: clusters.clone(), clusters, learned: false };
    };
    let score = |groups: &[Described]| {
        overlaps.predict(groups.iter().map(|group| (&group.members[..], group.features)))
    };
    let picks = select::pick(&candidates, score(&candidates), NEAR_COPY);
    let gains = ranker.gains(&picks);
    let confidence = |picks: &[Pick]| -> Vec<f32> {
        let gains = gains.predict(picks.iter().map(|pick| (&pick.group.members[..], pick.context)));
        // The reference has few weak groups to learn from, so none is trusted more than its own pairs are.
        gains.into_iter().zip(picks).map(|(gain, pick)| gain.min(pick.group.inner)).collect()
    };
    let mut out_of_fold = select::clusters(&picks, confidence(&picks));
    let least = select::least_gain(&out_of_fold, reference);
    out_of_fold.retain(|cluster| cluster.score >= least);

    let candidates = candidates_in(fitted, &Describer::new(fitted, proteins));
    let picks = select::pick(&candidates, score(&candidates), NEAR_COPY);
    let kept =
        picks.iter().zip(confidence(&picks)).filter(|(_, gain)| *gain >= least).map(|(pick, _)| pick.group);
    let kept = kept.map(|&Described { ref members, trees, seeds, .. }| Candidate {
        members: members.clone(),
        trees,
        seeds,
    });
    let kept: Vec<Described> = fair.describe(kept.collect()).collect();
    let picks = select::pick_in_order(kept.iter().zip(score(&kept)), NEAR_COPY);
    Assembly { clusters: select::clusters(&picks, confidence(&picks)), out_of_fold, learned: true }
}
