//! k-clique precision and recall (Drew 2017): distinct, unweighted subsets and no pseudocount.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::Serialize;

use super::{ratio, total};
use crate::data::protein::{Members, Protein};
use crate::sets::overlap::Index;

/// Up to this many subsets of one size are all counted. Of more, this many are drawn.
const DRAWS: usize = 10_000;
/// No curated complex is larger than this. Two maps can share a giant cluster, whose thousands of sizes would
/// take hours at [`DRAWS`] each, and make up in number for [`FEW_DRAWS`].
const GIANT: usize = 200;
const FEW_DRAWS: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct KClique {
    pub precision_weighted: f64,
    pub recall_weighted: f64,
    pub f_weighted: f64,
    pub f_grand: f64,
    /// From 2 to the size of the largest cut prediction or the largest gold complex, whichever is smaller.
    pub by_k: Vec<AtSize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct AtSize {
    pub k: usize,
    pub precision: f64,
    pub recall: f64,
    /// The number of predictions with at least `k` gold proteins.
    pub weight: usize,
}

impl KClique {
    /// Wrong subsets that lie inside one of `excluded` are ignored.
    pub fn new<M: AsRef<[Protein]>>(predicted: &[M], gold: &[Members], excluded: &[Members]) -> Self {
        let in_gold = Index::new(gold);
        let cut = predicted.iter().map(|members| in_gold.known(members.as_ref()).collect::<Members>());
        let predicted = Side::new(cut.filter(|members| members.len() > 1).collect());
        let (gold, excluded) = (Side::new(gold.to_vec()), Side::new(excluded.to_vec()));
        let at_size = |k: usize| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(k as u64);
            let (right, wrong): (Vec<_>, Vec<_>) =
                predicted.subsets(k, &mut rng).into_iter().partition(|subset| gold.holds(subset));
            let wrong = wrong.iter().filter(|subset| !excluded.holds(subset)).count();
            let wanted = gold.subsets(k, &mut rng);
            let found = wanted.iter().filter(|subset| predicted.holds(subset)).count();
            AtSize {
                k,
                precision: ratio(right.len() as f64, (right.len() + wrong) as f64),
                recall: ratio(found as f64, wanted.len() as f64),
                weight: predicted.at_least(k).len(),
            }
        };
        let sizes = 2..predicted.largest().min(gold.largest()) + 1;
        let by_k: Vec<AtSize> = sizes.into_par_iter().map(at_size).collect();
        let weighted = |value: fn(&AtSize) -> f64| {
            let sum = total(by_k.iter().map(|at| at.weight as f64 * value(at)));
            ratio(sum, total(by_k.iter().map(|at| at.weight as f64)))
        };
        let (precision_weighted, recall_weighted) = (weighted(|at| at.precision), weighted(|at| at.recall));
        let f = || by_k.iter().map(|at| harmonic(at.precision, at.recall));
        let any_zero = predicted.largest() > gold.largest() || f().any(|f| f == 0.0);
        let f_grand = if any_zero { 0.0 } else { ratio(total(f()), by_k.len() as f64) };
        let f_weighted = harmonic(precision_weighted, recall_weighted);
        Self { precision_weighted, recall_weighted, f_weighted, f_grand, by_k }
    }
}

fn harmonic(a: f64, b: f64) -> f64 {
    ratio(2.0 * a * b, a + b)
}

/// Complexes, largest first, ready to be drawn from and searched.
struct Side {
    complexes: Vec<Members>,
    /// For each protein, the non-zero words of a bit set over the complexes. Overlapping cliques put one
    /// protein in tens of thousands.
    words: Vec<Vec<(usize, u64)>>,
}

impl Side {
    fn new(mut complexes: Vec<Members>) -> Self {
        complexes.par_sort_unstable_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        let proteins = complexes.iter().flatten().max().map_or(0, |&last| last.index() + 1);
        let mut words: Vec<Vec<(usize, u64)>> = vec![Vec::new(); proteins];
        for (at, members) in complexes.iter().enumerate() {
            for &member in members {
                match words[member.index()].last_mut() {
                    Some((word, bits)) if *word == at / 64 => *bits |= 1 << (at % 64),
                    _ => words[member.index()].push((at / 64, 1 << (at % 64))),
                }
            }
        }
        Self { complexes, words }
    }

    fn largest(&self) -> usize {
        self.complexes.first().map_or(0, Vec::len)
    }

    fn at_least(&self, size: usize) -> &[Members] {
        &self.complexes[..self.complexes.partition_point(|members| members.len() >= size)]
    }

    /// Whether one complex holds all of `subset`.
    fn holds(&self, subset: &[Protein]) -> bool {
        let words_of = |&member: &Protein| self.words.get(member.index()).map_or(&[][..], Vec::as_slice);
        let mut lists: Vec<&[(usize, u64)]> = subset.iter().map(words_of).collect();
        lists.sort_unstable_by_key(|list| list.len());
        let Some((rarest, others)) = lists.split_first_mut() else { return false };
        rarest.iter().any(|&(word, mut bits)| {
            others.iter_mut().all(|list| {
                *list = &list[list.iter().take_while(|entry| entry.0 < word).count()..];
                bits &= list.first().filter(|entry| entry.0 == word).map_or(0, |entry| entry.1);
                bits != 0
            })
        })
    }

    /// The distinct `k`-subsets of the complexes, or those among a sample. `k` is at most the largest size.
    fn subsets(&self, k: usize, rng: &mut Xoshiro256PlusPlus) -> Vec<Members> {
        let (pool, draws) = (self.at_least(k), if k > GIANT { FEW_DRAWS } else { DRAWS });
        // Counts relative to the largest complex's, since C(size, k) itself can overflow.
        let mut counts = vec![1.0; self.largest() + 1];
        for size in (k..self.largest()).rev() {
            counts[size] = counts[size + 1] * (size + 1 - k) as f64 / (size + 1) as f64;
        }
        let mut sum = 0.0;
        let ends = pool.iter().map(|members| {
            sum += counts[members.len()];
            sum
        });
        let ends: Vec<f64> = ends.collect();
        let mut subsets = Vec::new();
        if (sum / counts[k]).round() <= draws as f64 {
            pool.iter().for_each(|members| enumerate(members, k, &mut Vec::new(), &mut subsets));
        } else {
            subsets.extend((0..draws).map(|_| {
                let point = rng.random::<f64>() * sum;
                let mut members = pool[ends.partition_point(|&end| end < point)].clone();
                let mut subset = members.partial_shuffle(rng, k).0.to_vec();
                subset.sort_unstable();
                subset
            }));
        }
        subsets.sort_unstable();
        subsets.dedup();
        subsets
    }
}

/// Lists `chosen` followed by each choice of `more` of `rest`.
fn enumerate(rest: &[Protein], more: usize, chosen: &mut Members, subsets: &mut Vec<Members>) {
    if more == 0 || more == rest.len() {
        return subsets.push([chosen, &rest[..more]].concat());
    }
    for at in 0..=rest.len() - more {
        chosen.push(rest[at]);
        enumerate(&rest[at + 1..], more - 1, chosen, subsets);
        chosen.pop();
    }
}
