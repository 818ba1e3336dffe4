//! What a candidate looks like in the network: how tight it is, and how well set off from what is around it.

use rayon::prelude::*;

use super::candidates::Candidate;
use super::pull::Pull;
use crate::graph::Graph;
use crate::protein::{Members, Protein};

/// Outsiders are looked for among this many partners of each member, beyond twice the candidate's size.
const NEAREST: usize = 40;
const OUTDONE: f32 = 1.15;
pub const FEATURES: usize = 25;

pub struct Described {
    pub members: Members,
    /// The mean score of the pairs inside.
    pub inner: f32,
    /// The best outsider's mean score with the members.
    pub outsider: f32,
    pub trees: u32,
    pub seeds: u32,
    /// The plain rule: the inner score less half the outsider's, and less for a small group.
    pub plain_score: f32,
    /// What the ranker sees.
    pub features: [f32; FEATURES],
}

struct Node {
    links: Vec<(Protein, f32)>,
    strength: f32,
}

impl Described {
    /// Whether no outsider fits clearly better than the members do.
    pub fn is_plausible(&self) -> bool {
        self.outsider < OUTDONE * self.inner
    }
}

/// A network, made ready for describing groups in it.
pub struct Describer(Vec<Node>);

impl Describer {
    /// Members are below `proteins`.
    pub fn new(graph: &Graph, proteins: usize) -> Self {
        let node = |p| Node { links: graph.strongest_first(p), strength: graph.weights(p).iter().sum() };
        Self((0..proteins as Protein).into_par_iter().map(node).collect())
    }

    pub fn describe(&self, candidates: Vec<Candidate>) -> impl ParallelIterator<Item = Described> {
        let scratch = || (Pull::new(self.0.len()), vec![false; self.0.len()]);
        candidates
            .into_par_iter()
            .with_min_len(256)
            .map_init(scratch, |(pull, inside), c| one(&self.0, c, pull, inside))
    }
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

fn one(nodes: &[Node], candidate: Candidate, pull: &mut Pull, inside: &mut [bool]) -> Described {
    let (members, size) = (&candidate.members, candidate.members.len() as f32);
    members.iter().for_each(|&member| inside[member as usize] = true);
    let [mut support, mut loyalty, mut rival, mut closest, mut strength, mut nearest] = [Spread::EMPTY; 6];
    for &member in members {
        let node = &nodes[member as usize];
        let (mut within, mut best_within, mut best_outside, mut among_nearest) = (0.0, 0f32, 0f32, 0.0);
        for (rank, &(other, score)) in node.links.iter().take(NEAREST + 2 * members.len()).enumerate() {
            if inside[other as usize] {
                (within, best_within) = (within + score, best_within.max(score));
                among_nearest += f32::from(rank + 1 < members.len());
            } else {
                best_outside = best_outside.max(score);
                pull.add(other, score);
            }
        }
        support.add(within / (size - 1.0), size);
        loyalty.add(within / node.strength, size);
        rival.add(best_outside, size);
        closest.add(best_within, size);
        strength.add(node.strength - within, size);
        nearest.add(among_nearest / (size - 1.0), size);
    }
    let (mut outsiders, mut crowd) = ([0f32; 3], 0.0);
    for mut mean in pull.sums().map(|(_, sum)| sum / size) {
        crowd += (mean / support.mean).min(2.0).powi(2);
        if mean > outsiders[2] {
            outsiders.iter_mut().for_each(|kept| (*kept, mean) = (kept.max(mean), kept.min(mean)));
        }
    }
    pull.clear();
    members.iter().for_each(|&member| inside[member as usize] = false);
    let (inner, outsider, trees, seeds) = (support.mean, outsiders[0], candidate.trees, candidate.seeds);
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
        trees as f32,
        seeds as f32 / size,
        plain_score,
    ];
    Described { members: candidate.members, inner, outsider, trees, seeds, plain_score, features }
}
