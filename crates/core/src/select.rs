//! The default method's complexes. Many candidates are proposed, and a ranker scores each. The best are picked so
//! that each complex is listed once, with its parts under it, and a second ranker says how far to trust each.

mod candidates;
pub mod conditional;
pub(crate) mod describe;
mod growth;
mod linkage;
mod parts;
pub(crate) mod pick;
mod siblings;
pub mod trust;

pub use self::describe::Candidates;
use self::describe::Described;
use self::pick::Pick;
use crate::cluster::Cluster;
use crate::map::Assembly;
use crate::model::calibration::Curve;
use crate::model::ranker::{Rankers, UnknownMeasure};
use crate::score::decoy;
use crate::sets::graph::Graph;

/// The plain rule's map ends at this score.
const LEAST_PLAIN: f32 = 0.15;
/// The pairs of a large complex weigh less in training, so they score under their chance of being true.
const MOST_OVER_INNER: f32 = 1.25;
/// Decoys overstate chance, so they leave a group at least this share of its confidence: enough for a lead.
const LEFT_BY_DECOYS: f32 = 0.4;

/// Each group's score is its confidence: the share of its pairs that is expected to be true. It is judged on
/// `trusted`, if the same pairs have scores there that the rankers know better.
pub fn choose(
    candidates: &Candidates,
    rankers: &Rankers,
    trusted: Option<&Graph>,
) -> Result<Vec<Assembly>, UnknownMeasure> {
    let picks = pick::pick(
        candidates,
        &rankers.overlap.score(&candidates.all, describe::MEASURES)?,
        rankers.least_overlap,
    );
    let mut groups = groups(&picks);
    if let Some(graph) = trusted {
        groups = Candidates::none(graph, candidates.screened)
            .describe(groups.iter().map(|group| group.with_members(group.members.clone())).collect());
    }
    Ok(assemble(&picks, &groups, &rankers.purity.score(&groups, describe::MEASURES)?))
}

/// As [`choose`], for when there is too little to learn rankers from.
pub fn plain(candidates: &Candidates) -> Vec<Assembly> {
    let scores = |groups: &[Described]| groups.iter().map(Described::plain_score).collect::<Vec<_>>();
    let picks = pick::pick(candidates, &scores(&candidates.all), LEAST_PLAIN);
    let groups = groups(&picks);
    assemble(&picks, &groups, &scores(&groups))
}

/// Each pick, followed by its parts.
pub(crate) fn groups(picks: &[Pick]) -> Vec<Described> {
    picks
        .iter()
        .flat_map(|pick| [&pick.whole].into_iter().chain(pick.parts.iter().map(|part| &part.1)))
        .cloned()
        .collect()
}

/// `confidences` follow the picks' [`groups`].
pub(crate) fn assemble(picks: &[Pick], groups: &[Described], confidences: &[f32]) -> Vec<Assembly> {
    // A reference has few weak groups to learn from, so none is trusted far more than its own pairs score.
    let mut clusters = groups.iter().zip(confidences).map(|(group, confidence)| Cluster {
        members: group.members.clone(),
        score: confidence.min(MOST_OVER_INNER * group.inner).max(0.0),
    });
    let assembly = |pick: &Pick| {
        Some(Assembly {
            whole: clusters.next()?,
            parts: pick.parts.iter().map(|part| part.0).zip(&mut clusters).collect(),
        })
    };
    picks.iter().filter_map(assembly).collect()
}

/// Best first, with the confidence that `revised` gives each group.
pub fn finish(mut all: Vec<Assembly>, revised: impl Fn(&Cluster) -> f32) -> Vec<Assembly> {
    for Assembly { whole, parts } in &mut all {
        parts
            .iter_mut()
            .map(|part| &mut part.1)
            .chain([whole])
            .for_each(|group| group.score = revised(group));
    }
    all.sort_by(|a, b| {
        b.whole.score.total_cmp(&a.whole.score).then_with(|| a.whole.members.cmp(&b.whole.members))
    });
    siblings::keep_few(all)
}

/// The highest confidence that `chance` allows at a group's mean score.
pub fn above_chance(Cluster { members, score }: &Cluster, graph: &Graph, chance: &Curve) -> f32 {
    decoy::most_trust(chance.at(graph.mean_within(members))).max(LEFT_BY_DECOYS * score)
}
