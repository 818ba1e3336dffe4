//! Greedy growth of one cluster towards the highest cohesiveness.

use crate::data::protein::{Members, Protein};
use crate::sets::graph::{Graph, components};

#[derive(Clone, Copy, Default)]
struct Node {
    /// The weight of all its edges.
    strength: f64,
    /// The weight of its edges to members.
    inward: f64,
    /// The number of those edges.
    links: u32,
    member: bool,
    touched: bool,
}

/// Working space, which is reused from seed to seed.
#[derive(Clone)]
pub struct Growth<'a> {
    graph: &'a Graph,
    penalty: f64,
    min_density: f64,
    nodes: Vec<Node>,
    /// Every node that is or was a member, or next to one.
    touched: Vec<Protein>,
    members: Members,
    inner: f64,
    /// Inner and boundary weight, and the members' penalties.
    total: f64,
}

/// A move must gain more than rounding could.
const MIN_GAIN: f64 = 1e-12;

impl<'a> Growth<'a> {
    pub fn new(graph: &'a Graph, penalty: f64, min_density: f64) -> Self {
        let strength = |node| graph.weights(node).iter().copied().map(f64::from).sum();
        let nodes = graph.nodes().map(|node| Node { strength: strength(node), ..Node::default() }).collect();
        Self { graph, penalty, min_density, nodes, touched: vec![], members: vec![], inner: 0.0, total: 0.0 }
    }

    /// The cluster that `seed` grows into, if it is dense enough.
    pub fn run(&mut self, seed: Protein) -> Option<Members> {
        self.touch(seed);
        self.toggle(seed);
        while self.improve() {}
        let dense = self.inner >= self.min_density * pairs(self.members.len());
        for node in self.touched.drain(..) {
            let node = &mut self.nodes[node.index()];
            *node = Node { strength: node.strength, ..Node::default() };
        }
        (self.inner, self.total) = (0.0, 0.0);
        let members = std::mem::take(&mut self.members);
        dense.then_some(members)
    }

    /// Makes the best move, with all nodes that tie for it. Removal wins a tie with addition.
    fn improve(&mut self) -> bool {
        let (size, before) = (self.members.len(), self.inner / self.total);
        let needed = if size >= 4 { self.min_density * pairs(size + 1) - self.inner } else { 0.0 };
        let mut additions = Best { value: before.max(0.0) + MIN_GAIN, nodes: Vec::new() };
        for &at in &self.touched {
            let node = self.nodes[at.index()];
            if node.inward >= needed && !node.member && node.links > 0 {
                additions.offer(at, (self.inner + node.inward) / (self.total + self.cost(node)));
            }
        }
        let mut removals = Best { value: additions.value, nodes: Vec::new() };
        for &at in self.members.iter().filter(|_| size > 1) {
            let node = self.nodes[at.index()];
            let value = (self.inner - node.inward) / (self.total - self.cost(node));
            if value >= removals.value && (node.links <= 1 || self.stays_connected_without(at)) {
                removals.offer(at, value);
            }
        }
        if removals.nodes.is_empty() {
            additions.nodes.iter().for_each(|&node| self.toggle(node));
            return !additions.nodes.is_empty();
        }
        removals.nodes.iter().for_each(|&node| self.toggle(node));
        // Removals that each gain can lose together, and growth would then go round in circles.
        if self.members.is_empty() || self.inner <= (before + MIN_GAIN) * self.total {
            removals.nodes[1..].iter().for_each(|&node| self.toggle(node));
        }
        true
    }

    /// What a node adds to `total` as a member.
    fn cost(&self, node: Node) -> f64 {
        node.strength - node.inward + self.penalty
    }

    fn stays_connected_without(&self, member: Protein) -> bool {
        let rest: Members = self.members.iter().copied().filter(|&other| other != member).collect();
        let links = self.graph.edges_within(&rest).into_iter().map(|edge| (edge.a.index(), edge.b.index()));
        components(rest.len(), links).len() == 1
    }

    fn touch(&mut self, node: Protein) {
        if !std::mem::replace(&mut self.nodes[node.index()].touched, true) {
            self.touched.push(node);
        }
    }

    /// Adds a node to the cluster, or removes it.
    fn toggle(&mut self, at: Protein) {
        let node = self.nodes[at.index()];
        let sign = if node.member { -1 } else { 1 };
        match self.members.binary_search(&at) {
            Ok(place) => drop(self.members.remove(place)),
            Err(place) => self.members.insert(place, at),
        }
        self.nodes[at.index()].member = !node.member;
        self.inner += f64::from(sign) * node.inward;
        self.total += f64::from(sign) * self.cost(node);
        for (other, weight) in self.graph.links(at) {
            self.touch(other);
            let other = &mut self.nodes[other.index()];
            other.inward += f64::from(sign) * f64::from(weight);
            other.links = other.links.wrapping_add_signed(sign);
        }
    }
}

/// The nodes that tie for the highest value offered.
struct Best {
    value: f64,
    nodes: Vec<Protein>,
}

impl Best {
    fn offer(&mut self, node: Protein, value: f64) {
        if value > self.value {
            self.value = value;
            self.nodes.clear();
        }
        if value == self.value {
            self.nodes.push(node);
        }
    }
}

fn pairs(size: usize) -> f64 {
    (size * size.saturating_sub(1) / 2) as f64
}
