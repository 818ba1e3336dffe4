//! A weighted, undirected network of proteins.

use rayon::prelude::*;

use crate::data::protein::{Edge, Protein};

/// Adjacency lists, each sorted by neighbour. Nodes are `0..len()`, up to the last protein with an edge.
#[derive(Clone, Debug)]
pub struct Graph {
    starts: Vec<usize>,
    neighbours: Vec<Protein>,
    weights: Vec<f32>,
}

impl Graph {
    /// Loops are left out, and a repeated pair keeps its highest score.
    pub fn new(edges: impl IntoIterator<Item = Edge>) -> Self {
        let mut edges: Vec<Edge> =
            edges.into_iter().filter(|e| e.a != e.b).map(|e| Edge::new(e.a, e.b, e.score)).collect();
        edges.par_sort_unstable_by(|x, y| (x.a, x.b).cmp(&(y.a, y.b)).then(y.score.total_cmp(&x.score)));
        edges.dedup_by_key(|edge| (edge.a, edge.b));
        let nodes = edges.iter().map(|edge| edge.b.index() + 1).max().unwrap_or(0);
        let mut starts = vec![0; nodes + 1];
        for edge in &edges {
            starts[edge.a.index() + 1] += 1;
            starts[edge.b.index() + 1] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let (mut neighbours, mut weights) =
            (vec![Protein::default(); 2 * edges.len()], vec![0.0; 2 * edges.len()]);
        let mut next = starts.clone();
        for edge in &edges {
            for (from, to) in [(edge.a, edge.b), (edge.b, edge.a)] {
                let at = &mut next[from.index()];
                (neighbours[*at], weights[*at]) = (to, edge.score);
                *at += 1;
            }
        }
        Self { starts, neighbours, weights }
    }

    /// The network of the edges that score at least `threshold`.
    pub fn at_least<'a>(edges: impl IntoIterator<Item = &'a Edge>, threshold: f32) -> Self {
        Self::new(edges.into_iter().copied().filter(|edge| edge.score >= threshold))
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Protein> + DoubleEndedIterator + Clone + use<> {
        Protein::first(self.len())
    }

    pub fn par_nodes(&self) -> impl IndexedParallelIterator<Item = Protein> + use<> {
        (0..self.len()).into_par_iter().map(Protein::new)
    }

    fn span(&self, node: Protein) -> std::ops::Range<usize> {
        self.starts.get(node.index()..node.index() + 2).map_or(0..0, |ends| ends[0]..ends[1])
    }

    /// Sorted. A protein beyond the last node has none.
    pub fn neighbours(&self, node: Protein) -> &[Protein] {
        &self.neighbours[self.span(node)]
    }

    /// In the order of [`Self::neighbours`].
    pub fn weights(&self, node: Protein) -> &[f32] {
        &self.weights[self.span(node)]
    }

    pub fn links(&self, node: Protein) -> impl Iterator<Item = (Protein, f32)> + '_ {
        self.neighbours(node).iter().copied().zip(self.weights(node).iter().copied())
    }

    /// Ties keep the order of the neighbours.
    pub fn strongest_first(&self, node: Protein) -> Vec<(Protein, f32)> {
        let mut links: Vec<_> = self.links(node).collect();
        links.sort_by(|a, b| b.1.total_cmp(&a.1));
        links
    }

    /// Each edge once, sorted by its proteins.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + '_ {
        let from =
            |a| self.links(a).filter(move |link| link.0 > a).map(move |(b, score)| Edge { a, b, score });
        self.nodes().flat_map(from)
    }

    pub fn degree(&self, node: Protein) -> usize {
        self.span(node).len()
    }

    pub fn weight(&self, a: Protein, b: Protein) -> Option<f32> {
        self.neighbours(a).binary_search(&b).ok().map(|at| self.weights(a)[at])
    }

    /// The mean score of the pairs with one protein in each group. A missing edge counts as zero.
    pub fn mean_between(&self, one: &[Protein], other: &[Protein]) -> f32 {
        let scores = one.iter().flat_map(|&a| other.iter().filter_map(move |&b| self.weight(a, b)));
        scores.fold(0.0, |sum, score| sum + score) / (one.len() * other.len()) as f32
    }

    /// The mean score of the pairs among two or more `members`.
    pub fn mean_within(&self, members: &[Protein]) -> f32 {
        let sum = self.edges_within(members).iter().fold(0.0, |sum, edge| sum + edge.score);
        sum / (members.len() * (members.len() - 1) / 2) as f32
    }

    /// The edges among `members`, with positions in `members` as their ends.
    pub fn edges_within(&self, members: &[Protein]) -> Vec<Edge> {
        let mut edges = Vec::new();
        for (i, &member) in members.iter().enumerate() {
            let later = &members[i + 1..];
            let edge = |j: usize, score| Edge { a: Protein::new(i), b: Protein::new(i + 1 + j), score };
            // Walk the shorter list and search the longer.
            if later.len() < self.degree(member) {
                let found = |(j, &other)| Some(edge(j, self.weight(member, other)?));
                edges.extend(later.iter().enumerate().filter_map(found));
            } else {
                let found = |(other, score)| Some(edge(later.binary_search(&other).ok()?, score));
                edges.extend(self.links(member).filter_map(found));
            }
        }
        edges
    }
}

/// The connected parts of `0..nodes`, ordered by their first members. A lone node is a part.
pub fn components(nodes: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    fn root(parents: &mut [usize], mut node: usize) -> usize {
        while parents[node] != node {
            parents[node] = parents[parents[node]];
            node = parents[node];
        }
        node
    }
    let mut parents: Vec<usize> = (0..nodes).collect();
    for (a, b) in links {
        let (a, b) = (root(&mut parents, a), root(&mut parents, b));
        parents[a.max(b)] = a.min(b);
    }
    let mut parts = vec![Vec::new(); nodes];
    for node in 0..nodes {
        parts[root(&mut parents, node)].push(node);
    }
    parts.retain(|part| !part.is_empty());
    parts
}
