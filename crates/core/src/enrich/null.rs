//! How enriched random sets of proteins are.
//!
//! Each draw adds one protein at a time, so that one pass serves every size, and a size's draws do not depend
//! on which other sizes are asked for.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::background::{Background, MIN_MEMBERS};

/// Random sets of each size.
pub const DRAWS: usize = 10_000;

/// The error rate at which the correction is calibrated.
pub const LEVEL: f64 = 0.05;

/// For each size, −ln of the best p-value of each random set, falling.
pub struct Null(FxHashMap<usize, Vec<f64>>);

impl Null {
    pub fn new(background: &Background, sizes: impl Iterator<Item = usize>) -> Self {
        let mut sizes: Vec<usize> = sizes.collect();
        sizes.sort_unstable();
        sizes.dedup();
        let draws: Vec<Vec<f64>> = (0..DRAWS)
            .into_par_iter()
            .with_min_len(DRAWS / 16)
            .map_init(|| Urn::new(background), |urn, seed| urn.draw(seed as u64, &sizes))
            .collect();
        let of_size = |(at, &size): (usize, &usize)| {
            let mut best: Vec<f64> = draws.iter().map(|draw| draw[at]).collect();
            best.sort_unstable_by(|a, b| b.total_cmp(a));
            (size, best)
        };
        Self(sizes.iter().enumerate().map(of_size).collect())
    }

    /// The set itself counts as a draw, so that at most a share α of random sets get α or less.
    pub fn empirical(&self, size: usize, neg_ln_p: f64) -> f64 {
        let as_good = self.0[&size].partition_point(|&best| best >= neg_ln_p);
        (as_good + 1).min(DRAWS) as f64 / DRAWS as f64
    }

    /// p · 0.05 / t, where 5% of random sets reach t. It is never under p itself, nor 0.
    pub fn corrected(&self, size: usize, neg_ln_p: f64) -> f64 {
        let ln_factor = (self.0[&size][(LEVEL * DRAWS as f64) as usize] + libm::log(LEVEL)).max(0.0);
        libm::exp(ln_factor - neg_ln_p).clamp(f64::MIN_POSITIVE, 1.0)
    }
}

struct Urn<'a> {
    background: &'a Background,
    /// In order between draws.
    order: Vec<usize>,
    /// The drawn proteins of each term; zero between draws.
    counts: Vec<u32>,
    tails: FxHashMap<(u32, u32, u32), f64>,
}

impl<'a> Urn<'a> {
    fn new(background: &'a Background) -> Self {
        let order = (0..background.proteins.len()).collect();
        Self { background, order, counts: vec![0; background.terms.len()], tails: FxHashMap::default() }
    }

    /// −ln of the best p-value at each of `sizes`, which rise.
    fn draw(&mut self, seed: u64, sizes: &[usize]) -> Vec<f64> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        // Of the terms with at least each number of members, only the rarest can be the best.
        let mut rarest = vec![u32::MAX; sizes.last().map_or(0, |largest| largest + 2)];
        let (mut swaps, mut best) = (Vec::new(), Vec::new());
        for &size in sizes {
            for at in swaps.len()..size {
                swaps.push(rng.random_range(at..self.order.len()));
                self.order.swap(at, swaps[at]);
                for &term in &self.background.annotated[self.order[at]] {
                    let count = &mut self.counts[term as usize];
                    *count += 1;
                    rarest[*count as usize] = rarest[*count as usize].min(term);
                }
            }
            let leaders = (MIN_MEMBERS..=size).filter(|&members| rarest[members] != rarest[members + 1]);
            best.push(leaders.map(|members| self.tail(members, size, rarest[members])).fold(0.0, f64::max));
        }
        for (at, swap) in swaps.into_iter().enumerate().rev() {
            self.background.annotated[self.order[at]].iter().for_each(|&term| self.counts[term as usize] = 0);
            self.order.swap(at, swap);
        }
        best
    }

    fn tail(&mut self, members: usize, size: usize, term: u32) -> f64 {
        let proteins = self.background.terms[term as usize].1;
        let tail = || self.background.tails.neg_ln_tail(members, size, proteins);
        *self.tails.entry((members as u32, size as u32, proteins as u32)).or_insert_with(tail)
    }
}
