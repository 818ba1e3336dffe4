//! What a candidate looks like in the network: how tight it is, and how well set off from what is around it.

use plexmap_trees::ones;
use rayon::prelude::*;

use super::candidates::Candidate;
use crate::data::protein::{Members, Protein};
use crate::sets::graph::Graph;
use crate::sets::sums::SparseSums;

/// Outsiders are looked for among this many partners of each member, beyond twice the candidate's size.
const NEAREST: usize = 40;
const OUTDONE: f32 = 1.15;

pub struct Described {
    pub members: Members,
    /// The mean score of the pairs inside.
    pub inner: f32,
    /// The best outsider's mean score with the members.
    pub outsider: f32,
    pub trees: f32,
    /// The plain rule: the inner score less half the outsider's, and less for a small group.
    pub plain_score: f32,
    /// What the ranker sees.
    pub features: [f32; 25],
}

struct Node {
    links: Vec<(Protein, f32)>,
    strength: f32,
}

/// Leaves out a candidate that an outsider fits clearly better than its members do.
pub fn describe(graph: &Graph, candidates: Vec<Candidate>) -> Vec<Described> {
    let node = |p| Node { links: graph.strongest_first(p), strength: graph.weights(p).iter().sum() };
    let nodes: Vec<Node> = graph.nodes().into_par_iter().map(node).collect();
    let described = candidates
        .into_par_iter()
        .with_min_len(256)
        .map_init(|| SparseSums::new(graph.len()), |sums, candidate| one(&nodes, candidate, sums));
    described.filter(|candidate| candidate.outsider < OUTDONE * candidate.inner).collect()
}

/// The least, the mean and the most of some values.
struct Spread {
    least: f32,
    mean: f32,
    most: f32,
}

impl Spread {
    const EMPTY: Self = Self { least: f32::INFINITY, mean: 0.0, most: 0.0 };

    fn add(&mut self, value: f32, count: f32) {
        *self = Self {
            least: self.least.min(value),
            mean: self.mean + value / count,
            most: self.most.max(value),
        };
    }
}

fn one(nodes: &[Node], candidate: Candidate, sums: &mut SparseSums) -> Described {
    let (members, size) = (&candidate.members, candidate.members.len() as f32);
    members.iter().for_each(|&member| sums.bar(member));
    let [mut support, mut loyalty, mut rival, mut closest, mut strength, mut nearest] = [Spread::EMPTY; 6];
    for &member in members {
        let node = &nodes[member as usize];
        let links = &node.links[..node.links.len().min(NEAREST + 2 * members.len())];
        let (mut within, mut best_within, mut best_outside, mut among_nearest) = (0.0, 0f32, 0f32, 0);
        for (first, links) in (0..).step_by(64).zip(links.chunks(64)) {
            let inside = links.iter().rfold(0, |mask, link| mask << 1 | u64::from(sums.is_barred(link.0)));
            for at in ones(inside) {
                within += links[at].1;
                among_nearest += u32::from(first + at + 1 < members.len());
            }
            let strongest = |mask: u64| links.get(mask.trailing_zeros() as usize).map_or(0.0, |link| link.1);
            (best_within, best_outside) =
                (best_within.max(strongest(inside)), best_outside.max(strongest(!inside)));
        }
        sums.add(links);
        support.add(within / (size - 1.0), size);
        loyalty.add(within / node.strength, size);
        rival.add(best_outside, size);
        closest.add(best_within, size);
        strength.add(node.strength - within, size);
        nearest.add(among_nearest as f32 / (size - 1.0), size);
    }
    let (mut outsiders, mut crowd) = ([0f32; 3], 0.0);
    for mut mean in sums.iter().map(|(_, sum)| sum / size) {
        crowd += (mean / support.mean).min(2.0).powi(2);
        if mean > outsiders[2] {
            outsiders.iter_mut().for_each(|kept| (*kept, mean) = (kept.max(mean), kept.min(mean)));
        }
    }
    sums.clear(members);
    let (inner, outsider, trees) = (support.mean, outsiders[0], candidate.trees as f32);
    let plain_score = (inner - outsider / 2.0) * (1.0 - 0.6 / size);
    let features = [
        size,
        inner,
        outsider,
        outsiders[2],
        outsider / inner,
        outsider / support.least,
        support.least - outsider,
        support.least,
        support.most,
        support.least / inner,
        crowd / size,
        inner * size / (size + crowd),
        loyalty.least,
        loyalty.mean,
        loyalty.most,
        rival.mean,
        rival.most,
        closest.least,
        closest.mean,
        strength.mean,
        nearest.least,
        nearest.mean,
        trees,
        candidate.seeds as f32 / size,
        plain_score,
    ];
    Described { members: candidate.members, inner, outsider, trees, plain_score, features }
}
