//! What a candidate looks like in the network: how tight it is, and how well set off from what is around it.

use plexmap_trees::ones;
use rayon::prelude::*;

use super::candidates::{Candidate, propose};
use crate::data::protein::{Members, Protein};
use crate::model::ranker::Measure;
use crate::sets::graph::Graph;
use crate::sets::overlap::Index;
use crate::sets::sums::SparseSums;

/// Outsiders are looked for among this many partners of each member, beyond twice the candidate's size.
const NEAREST: usize = 40;
const OUTDONE: f32 = 1.15;

#[derive(Clone)]
pub struct Described {
    pub members: Members,
    /// The mean score of the pairs inside.
    pub inner: f32,
    /// The best outsider's mean score with the members, and the third best's.
    pub outsider: f32,
    third_outsider: f32,
    /// Roughly, how many outsiders fit as well as a member does.
    competitors: f32,
    trees: f32,
    seeds: f32,
    /// The share of its members that a screen has seen.
    screened: f32,
    /// Over the members: the mean score with the others,
    support: Spread,
    /// the share of all its scores that lie inside,
    inner_share: Spread,
    /// its best score outside, and inside,
    best_outside: Spread,
    best_inside: Spread,
    /// the sum of its scores outside,
    outer_sum: Spread,
    /// and the share of its nearest partners that are members.
    nearest: Spread,
}

impl Described {
    fn size(&self) -> f32 {
        self.members.len() as f32
    }

    /// Other `members`, as if they had been found as this group was.
    pub(super) fn with_members(&self, members: Members) -> Candidate {
        Candidate { members, trees: self.trees as u32, seeds: self.seeds as u32 }
    }

    /// The plain rule: the inner score less half the outsider's, and less for a small group.
    pub fn plain_score(&self) -> f32 {
        (self.inner - self.outsider / 2.0) * (1.0 - 0.6 / self.size())
    }
}

/// What a ranker may see. Stored models know these by name.
pub const MEASURES: &[Measure<Described>] = &[
    ("size", Described::size),
    ("inner", |c| c.inner),
    ("outsider", |c| c.outsider),
    ("third_outsider", |c| c.third_outsider),
    ("outsider_over_inner", |c| c.outsider / c.inner),
    ("outsider_over_least_support", |c| c.outsider / c.support.least),
    ("least_support_less_outsider", |c| c.support.least - c.outsider),
    ("least_support", |c| c.support.least),
    ("most_support", |c| c.support.most),
    ("least_support_over_inner", |c| c.support.least / c.inner),
    ("competitors_per_member", |c| c.competitors / c.size()),
    ("inner_among_competitors", |c| c.inner * c.size() / (c.size() + c.competitors)),
    ("least_inner_share", |c| c.inner_share.least),
    ("mean_inner_share", |c| c.inner_share.mean),
    ("most_inner_share", |c| c.inner_share.most),
    ("mean_best_outside", |c| c.best_outside.mean),
    ("most_best_outside", |c| c.best_outside.most),
    ("least_best_inside", |c| c.best_inside.least),
    ("mean_best_inside", |c| c.best_inside.mean),
    ("mean_outer_sum", |c| c.outer_sum.mean),
    ("least_nearest_inside", |c| c.nearest.least),
    ("mean_nearest_inside", |c| c.nearest.mean),
    ("linkage_trees", |c| c.trees),
    ("seeds_per_member", |c| c.seeds / c.size()),
    ("plain_score", Described::plain_score),
    ("screened", |c| c.screened),
];

struct Node {
    links: Vec<(Protein, f32)>,
    strength: f32,
    is_screened: bool,
}

/// The groups of a network that might be complexes.
pub struct Candidates<'a> {
    pub graph: &'a Graph,
    pub all: Vec<Described>,
    /// The proteins that a screen has seen, sorted.
    pub screened: &'a [Protein],
    /// Of `all`.
    pub index: Index,
    nodes: Vec<Node>,
}

impl<'a> Candidates<'a> {
    /// Leaves out a group that an outsider fits clearly better than its members do.
    pub fn new(graph: &'a Graph, screened: &'a [Protein]) -> Self {
        let none = Self::none(graph, screened);
        let mut all = none.describe(propose(graph));
        all.retain(|candidate| candidate.outsider < OUTDONE * candidate.inner);
        Self { index: Index::new(all.iter().map(|candidate| &candidate.members)), all, ..none }
    }

    /// Without any group, to describe others.
    pub(super) fn none(graph: &'a Graph, screened: &'a [Protein]) -> Self {
        let node = |p| Node {
            links: graph.strongest_first(p),
            strength: graph.weights(p).iter().sum(),
            is_screened: screened.binary_search(&p).is_ok(),
        };
        Self {
            graph,
            screened,
            all: Vec::new(),
            index: Index::default(),
            nodes: graph.par_nodes().map(node).collect(),
        }
    }

    pub(super) fn describe(&self, groups: Vec<Candidate>) -> Vec<Described> {
        let groups = groups.into_par_iter().with_min_len(256);
        groups
            .map_init(|| SparseSums::new(self.nodes.len()), |sums, group| one(&self.nodes, group, sums))
            .collect()
    }
}

/// The least, the mean and the most of some values.
#[derive(Clone)]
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
    let [mut support, mut inner_share, mut best_outside, mut best_inside, mut outer_sum, mut nearest] =
        [Spread::EMPTY; 6];
    for &member in members {
        let node = &nodes[member.index()];
        let links = &node.links[..node.links.len().min(NEAREST + 2 * members.len())];
        let (mut within, mut inside_top, mut outside_top, mut among_nearest) = (0.0, 0f32, 0f32, 0);
        for (first, links) in (0..).step_by(64).zip(links.chunks(64)) {
            let inside = links.iter().rfold(0, |mask, link| mask << 1 | u64::from(sums.is_barred(link.0)));
            for at in ones(inside) {
                within += links[at].1;
                among_nearest += u32::from(first + at + 1 < members.len());
            }
            let strongest = |mask: u64| links.get(mask.trailing_zeros() as usize).map_or(0.0, |link| link.1);
            (inside_top, outside_top) =
                (inside_top.max(strongest(inside)), outside_top.max(strongest(!inside)));
        }
        sums.add(links);
        support.add(within / (size - 1.0), size);
        inner_share.add(within / node.strength, size);
        best_outside.add(outside_top, size);
        best_inside.add(inside_top, size);
        outer_sum.add(node.strength - within, size);
        nearest.add(among_nearest as f32 / (size - 1.0), size);
    }
    let (mut outsiders, mut competitors) = ([0f32; 3], 0.0);
    for mut mean in sums.iter().map(|(_, sum)| sum / size) {
        competitors += (mean / support.mean).min(2.0).powi(2);
        if mean > outsiders[2] {
            outsiders.iter_mut().for_each(|kept| (*kept, mean) = (kept.max(mean), kept.min(mean)));
        }
    }
    sums.clear(members);
    Described {
        inner: support.mean,
        outsider: outsiders[0],
        third_outsider: outsiders[2],
        competitors,
        trees: candidate.trees as f32,
        seeds: candidate.seeds as f32,
        screened: members.iter().filter(|member| nodes[member.index()].is_screened).count() as f32 / size,
        members: candidate.members,
        support,
        inner_share,
        best_outside,
        best_inside,
        outer_sum,
        nearest,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::protein::Edge;

    /// Stored rankers rely on what each name means.
    #[test]
    fn a_triangle_beside_an_outsider_has_the_measures_worked_out_by_hand() {
        let edges = [(0, 1, 0.9), (0, 2, 0.6), (1, 2, 0.6), (0, 3, 0.3), (1, 3, 0.3)];
        let graph = Graph::new(edges.map(|(a, b, score)| Edge::new(Protein::new(a), Protein::new(b), score)));
        let found = Candidates::new(&graph, &[Protein::new(0)]).describe(vec![Candidate {
            members: Protein::first(3).collect(),
            trees: 2,
            seeds: 3,
        }]);
        let expected = [
            3.0, 0.7, 0.2, 0.0, 0.2857, 0.3333, 0.4, 0.6, 0.75, 0.8571, 0.0272, 0.6815, 0.8333, 0.8889, 1.0,
            0.2, 0.3, 0.6, 0.8, 0.2, 1.0, 1.0, 2.0, 1.0, 0.48, 0.3333,
        ];
        assert_eq!(MEASURES.len(), expected.len());
        for ((name, measure), expected) in MEASURES.iter().zip(expected) {
            assert!((measure(&found[0]) - expected).abs() < 1e-4, "{name} is {}", measure(&found[0]));
        }
    }
}
