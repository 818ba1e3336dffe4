//! Algorithm 1 of Lugo-Martinez 2019: the maximal cliques, each scored by its weakest edge.
//!
//! Bron–Kerbosch with pivots, from each node in degeneracy order (Eppstein 2010), on bit sets over that
//! node's later neighbours.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Cluster, ranked};
use crate::data::protein::Protein;
use crate::sets::graph::Graph;

/// The default limit on the number of cliques: several times what a proteome's top pairs give.
pub const BUDGET: usize = 1_000_000;

/// A clique counts once for each this many members begun, so that the budget also bounds memory.
const MEMBERS_PER_UNIT: usize = 64;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the network has too many maximal cliques (the limit is {budget}): raise the threshold so that fewer \
     pairs are kept, or cluster with ClusterONE or MCL"
)]
pub struct TooManyCliques {
    pub budget: usize,
}

pub fn maximal_cliques(graph: &Graph, budget: usize) -> Result<Vec<Cluster>, TooManyCliques> {
    let rank = degeneracy_ranks(graph);
    let later: Vec<Vec<(Protein, f32)>> = (graph.nodes())
        .map(|node| graph.links(node).filter(|link| rank[link.0.index()] > rank[node.index()]).collect())
        .collect();
    let spent = AtomicUsize::new(0);
    let found: Vec<Vec<Cluster>> = (graph.par_nodes())
        .map_init(
            || vec![OUTSIDE; graph.len()],
            |places, root| {
                let earlier =
                    graph.neighbours(root).iter().filter(|&&n| rank[n.index()] < rank[root.index()]);
                let Some(around) = Neighbourhood::new(root, earlier, &later, places) else {
                    return Ok(Vec::new());
                };
                around.cliques(&spent, budget)
            },
        )
        .collect::<Result<_, _>>()?;
    Ok(ranked(found.into_iter().flatten().collect()))
}

/// Each node's place in an order that always removes a node of the lowest remaining degree.
fn degeneracy_ranks(graph: &Graph) -> Vec<u32> {
    let mut degrees: Vec<usize> = graph.nodes().map(|node| graph.degree(node)).collect();
    let mut buckets = vec![Vec::new(); degrees.iter().max().map_or(0, |most| most + 1)];
    graph.nodes().for_each(|node| buckets[degrees[node.index()]].push(node));
    let (mut ranks, mut removed, mut lowest) = (vec![OUTSIDE; graph.len()], 0, 0);
    while (removed as usize) < graph.len() {
        match buckets[lowest].pop() {
            None => lowest += 1,
            Some(node) if ranks[node.index()] != OUTSIDE => {}
            Some(node) => {
                ranks[node.index()] = removed;
                removed += 1;
                for &other in graph.neighbours(node).iter().filter(|&&n| ranks[n.index()] == OUTSIDE) {
                    degrees[other.index()] -= 1;
                    buckets[degrees[other.index()]].push(other);
                }
                lowest = lowest.saturating_sub(1);
            }
        }
    }
    ranks
}

const OUTSIDE: u32 = u32::MAX;

/// The later neighbours of a root, numbered from 0, and after them the earlier ones that touch any.
struct Neighbourhood<'a> {
    root: Protein,
    links: &'a [(Protein, f32)],
    words: usize,
    /// For each neighbour, the later neighbours that it is joined to.
    rows: Vec<u64>,
    /// Between later neighbours, as a square.
    weights: Vec<f32>,
}

impl<'a> Neighbourhood<'a> {
    /// `None` if no maximal clique starts at `root`. `places` is all [`OUTSIDE`] before and after.
    fn new<'e>(
        root: Protein,
        mut earlier: impl Iterator<Item = &'e Protein>,
        later: &'a [Vec<(Protein, f32)>],
        places: &mut [u32],
    ) -> Option<Self> {
        let links = &later[root.index()][..];
        let (size, words) = (links.len(), links.len().div_ceil(64));
        links.iter().enumerate().for_each(|(place, link)| places[link.0.index()] = place as u32);
        let inside = |node: Protein| {
            let placed = later[node.index()].iter().map(|&(other, weight)| (places[other.index()], weight));
            placed.filter(|link| link.0 != OUTSIDE).map(|(place, weight)| (place as usize, weight))
        };
        let (mut rows, mut row) = (vec![0; size * words], vec![0; words]);
        let covered = size == 0
            || earlier.any(|&node| {
                row.fill(0);
                let joined = inside(node).inspect(|link| flip(&mut row, link.0)).count();
                if joined > 0 {
                    rows.extend_from_slice(&row);
                }
                joined == size
            });
        let around = (!covered).then(|| {
            let mut weights = vec![0.0; size * size];
            for (a, link) in links.iter().enumerate() {
                for (b, weight) in inside(link.0) {
                    flip(&mut rows[a * words..], b);
                    flip(&mut rows[b * words..], a);
                    (weights[a * size + b], weights[b * size + a]) = (weight, weight);
                }
            }
            Self { root, links, words, rows, weights }
        });
        links.iter().for_each(|link| places[link.0.index()] = OUTSIDE);
        around
    }

    fn cliques(&self, spent: &AtomicUsize, budget: usize) -> Result<Vec<Cluster>, TooManyCliques> {
        let size = self.links.len();
        let mut candidates = vec![0; self.words];
        (0..size).for_each(|place| flip(&mut candidates, place));
        let mut search = Search {
            around: self,
            clique: Vec::new(),
            sets: candidates,
            excluded: (size..self.rows.len() / self.words).collect(),
            found: Vec::new(),
            spent,
            budget,
        };
        search.extend(0, f32::INFINITY)?;
        Ok(search.found)
    }

    fn row(&self, place: usize) -> &[u64] {
        &self.rows[place * self.words..][..self.words]
    }

    fn shared(&self, place: usize, set: &[u64]) -> u32 {
        self.row(place).iter().zip(set).map(|(row, set)| (row & set).count_ones()).sum()
    }
}

struct Search<'a> {
    around: &'a Neighbourhood<'a>,
    clique: Vec<usize>,
    /// A stack of candidate sets, one for each level.
    sets: Vec<u64>,
    /// A stack of lists of nodes whose cliques are reported elsewhere.
    excluded: Vec<usize>,
    found: Vec<Cluster>,
    spent: &'a AtomicUsize,
    budget: usize,
}

impl Search<'_> {
    /// Reports every maximal extension of the clique. Its candidates are the top of `sets`, and its excluded
    /// nodes start at `first_excluded`.
    fn extend(&mut self, first_excluded: usize, mut weakest: f32) -> Result<(), TooManyCliques> {
        let around = self.around;
        let (top, depth) = (self.sets.len() - around.words, self.clique.len());
        let candidates = &self.sets[top..];
        let count: u32 = candidates.iter().map(|word| word.count_ones()).sum();
        if self.excluded[first_excluded..].iter().any(|&node| around.shared(node, candidates) == count) {
            return Ok(());
        }
        // A candidate joined to all the others is in every clique from here on.
        let mut pivot = None;
        for node in ones(candidates) {
            match around.shared(node, candidates) {
                shared if shared + 1 == count => self.clique.push(node),
                shared => pivot = pivot.max(Some((shared, node))),
            }
        }
        for at in depth..self.clique.len() {
            weakest = weakest.min(self.weakest_link(at));
            flip(&mut self.sets[top..], self.clique[at]);
        }
        match pivot {
            None => self.report(weakest)?,
            Some((_, pivot)) => self.branch(pivot, first_excluded, depth, weakest)?,
        }
        self.clique.truncate(depth);
        Ok(())
    }

    /// Tries each candidate that is not joined to the pivot. Members from `depth` on are new to the clique.
    fn branch(
        &mut self,
        pivot: usize,
        from: usize,
        depth: usize,
        weakest: f32,
    ) -> Result<(), TooManyCliques> {
        let around = self.around;
        let (top, own) = (self.sets.len() - around.words, self.excluded.len());
        self.keep_excluded(from, depth);
        let rivals = self.excluded[own..].iter().copied().chain([pivot]);
        let pivot = rivals.max_by_key(|&node| around.shared(node, &self.sets[top..])).unwrap_or(pivot);
        for word in 0..around.words {
            for node in ones(&[self.sets[top + word] & !around.row(pivot)[word]]).map(|bit| word * 64 + bit) {
                for (word, row) in around.row(node).iter().enumerate() {
                    self.sets.push(self.sets[top + word] & row);
                }
                let (next, at) = (self.excluded.len(), self.clique.len());
                self.clique.push(node);
                self.keep_excluded(own, at);
                self.extend(next, weakest.min(self.weakest_link(at)))?;
                self.clique.pop();
                self.sets.truncate(top + around.words);
                flip(&mut self.sets[top..], node);
                self.excluded.truncate(next);
                self.excluded.push(node);
            }
        }
        Ok(())
    }

    /// Stacks those of the excluded nodes from `from` on that are joined to all members from `depth` on.
    fn keep_excluded(&mut self, from: usize, depth: usize) {
        for at in from..self.excluded.len() {
            let row = self.around.row(self.excluded[at]);
            if self.clique[depth..].iter().all(|member| row[member / 64] >> (member % 64) & 1 == 1) {
                self.excluded.push(self.excluded[at]);
            }
        }
    }

    /// The weakest edge from the member at `at` to the root and the members before it.
    fn weakest_link(&self, at: usize) -> f32 {
        let (links, node) = (self.around.links, self.clique[at]);
        let weights = &self.around.weights[node * links.len()..];
        self.clique[..at].iter().fold(links[node].1, |weakest, &member| weakest.min(weights[member]))
    }

    fn report(&mut self, score: f32) -> Result<(), TooManyCliques> {
        let cost = (self.clique.len() + 1).div_ceil(MEMBERS_PER_UNIT);
        if self.spent.fetch_add(cost, Relaxed) + cost > self.budget {
            return Err(TooManyCliques { budget: self.budget });
        }
        let others = self.clique.iter().map(|&place| self.around.links[place].0);
        let mut members: Vec<Protein> = others.chain([self.around.root]).collect();
        members.sort_unstable();
        self.found.push(Cluster { members, score });
        Ok(())
    }
}

fn flip(set: &mut [u64], place: usize) {
    set[place / 64] ^= 1 << (place % 64);
}

fn ones(set: &[u64]) -> impl Iterator<Item = usize> + '_ {
    set.iter().enumerate().flat_map(|(at, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| at * 64 + rest.trailing_zeros() as usize)
    })
}
