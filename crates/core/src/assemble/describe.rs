//! What a candidate looks like in the network: how tight it is, and how well set off from what is around it.

use rayon::prelude::*;

use super::Candidate;
use super::growth::Pull;
use crate::graph::Graph;
use crate::protein::Protein;

pub const FEATURES: usize = 24;
pub type Description = [f32; FEATURES];

/// Outsiders are looked for among this many partners of each member, beyond the candidate's own size.
const NEAREST: usize = 40;

/// For when the reference is too small to learn from: the mean score inside, less half the best outsider's.
pub fn plain_score(description: &Description) -> f32 {
    let (size, inner, outsider) = (description[0], description[1], description[2]);
    ((inner - outsider / 2.0) * (1.0 - 0.6 / size)).max(0.0)
}

struct Node {
    links: Vec<(Protein, f32)>,
    strength: f32,
}

pub fn describe(graph: &Graph, candidates: &[Candidate]) -> Vec<Description> {
    let node = |p| Node { links: graph.strongest_first(p), strength: graph.weights(p).iter().sum() };
    let nodes: Vec<Node> = graph.nodes().into_par_iter().map(node).collect();
    let scratch = || (Pull::new(graph.len()), vec![false; graph.len()]);
    candidates
        .par_iter()
        .with_min_len(256)
        .map_init(scratch, |(pull, inside), c| one(&nodes, c, pull, inside))
        .collect()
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

fn one(nodes: &[Node], candidate: &Candidate, pull: &mut Pull, inside: &mut [bool]) -> Description {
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
    [
        size,
        support.mean,
        outsiders[0],
        outsiders[2],
        outsiders[0] / support.mean,
        outsiders[0] / support.least,
        support.least - outsiders[0],
        support.least,
        support.most,
        support.least / support.mean,
        crowd / size,
        support.mean * size / (size + crowd),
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
        candidate.trees as f32,
        candidate.seeds as f32 / size,
    ]
}
