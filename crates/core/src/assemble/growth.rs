//! Greedy growth from each protein's best pairs, which finds the overlapping groups that a tree cannot hold.

use rayon::prelude::*;

use crate::graph::Graph;
use crate::knob;
use crate::protein::{Members, Protein};

/// The partners of each member that may join.
const NEAREST: usize = 40;

/// Summed scores from a group to the proteins around it, with the cost of what is touched.
pub struct Pull {
    sums: Vec<f32>,
    touched: Vec<Protein>,
}

impl Pull {
    pub fn new(proteins: usize) -> Self {
        Self { sums: vec![0.0; proteins], touched: Vec::new() }
    }

    /// Scores are above zero.
    #[inline]
    pub fn add(&mut self, protein: Protein, score: f32) {
        let sum = &mut self.sums[protein as usize];
        if *sum == 0.0 {
            self.touched.push(protein);
        }
        *sum += score;
    }

    /// Makes a protein lose to any outsider.
    pub fn bar(&mut self, member: Protein) {
        self.add(member, f32::NEG_INFINITY);
    }

    pub fn sums(&self) -> impl Iterator<Item = (Protein, f32)> {
        self.touched.iter().map(|&protein| (protein, self.sums[protein as usize]))
    }

    pub fn clear(&mut self) {
        self.touched.drain(..).for_each(|protein| self.sums[protein as usize] = 0.0);
    }
}

/// Every stage of every growth: each step adds the protein with the highest mean score to the group.
pub fn prefixes(graph: &Graph) -> impl ParallelIterator<Item = Members> {
    let nearest: Vec<Vec<(Protein, f32)>> = graph
        .nodes()
        .into_par_iter()
        .map(|p| graph.strongest_first(p).into_iter().take(NEAREST).collect())
        .collect();
    let per_protein = knob("SEEDS", 3.0) as usize;
    let (steps, fade, weak) = (knob("STEPS", 30.0) as usize, knob("FADE", 0.2), knob("WEAK", 0.02));
    let best_pairs =
        |a: Protein| nearest[a as usize].iter().take(per_protein).map(move |&(b, _)| (a.min(b), a.max(b)));
    let mut seeds: Vec<(Protein, Protein)> = graph.nodes().flat_map(best_pairs).collect();
    seeds.sort_unstable();
    seeds.dedup();
    let grow = move |pull: &mut Pull, (a, b)| {
        let (mut members, mut stages) = (Members::new(), Vec::new());
        let least = (graph.weight(a, b).unwrap_or(0.0) * fade).max(weak);
        let mut next = Some(a);
        while let Some(joining) = next {
            members.insert(members.partition_point(|&member| member < joining), joining);
            pull.bar(joining);
            nearest[joining as usize].iter().for_each(|&(other, score)| pull.add(other, score));
            next = Some(b);
            if members.len() > 1 {
                stages.push(members.clone());
                let best = pull.sums().reduce(|best, other| if other.1 > best.1 { other } else { best });
                next = best
                    .filter(|best| members.len() < steps && best.1 >= least * members.len() as f32)
                    .map(|best| best.0);
            }
        }
        pull.clear();
        stages
    };
    seeds.into_par_iter().map_init(|| Pull::new(graph.len()), grow).flatten_iter()
}
