//! Random sets of measured proteins that match a complex in size and, member for member, in abundance.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::likeness::Likeness;
use crate::data::protein::Protein;
use crate::draw::Draws;
use crate::features::abundances;
use crate::peaks::Experiment;

/// Decoys are drawn from this many proteins, evenly spread over the abundances.
const POOL: usize = 1200;
/// A member's stand-in is one of this many that are nearest to it in abundance.
const NEAREST: usize = 240;
/// Drawing stops once this many decoys have done as well (Besag and Clifford 1991), or at the most.
const ENOUGH: u32 = 40;
const MOST_DRAWN: u32 = 4000;
/// A large set gets fewer decoys, down to a tenth, so that they have no more pairs than this.
const MOST_PAIRS: usize = 2_000_000;

pub struct Pool {
    /// By the experiments in which they have a peak, and then by abundance.
    pub proteins: Vec<Protein>,
    /// For every measured protein, a position in those.
    places: Vec<usize>,
}

pub fn pool(experiments: &[Experiment], measured: &[Protein], draws: &Draws) -> Pool {
    let tables: Vec<_> = experiments.iter().map(|one| one.table).collect();
    let (abundances, mut order) = (abundances(&tables, draws.keys.len(), Protein::index), measured.to_vec());
    // A profile without a peak is like no other, however abundant.
    let with_peaks =
        |protein: Protein| experiments.iter().filter(|one| !one.peaks_of(protein).is_empty()).count();
    order.sort_by_cached_key(|protein| {
        (with_peaks(*protein), abundances[protein.index()].to_bits(), draws.keys[protein.index()])
    });
    let (size, mut places) = (order.len().min(POOL), vec![0; draws.keys.len()]);
    order.iter().enumerate().for_each(|(rank, protein)| places[protein.index()] = rank * size / order.len());
    Pool { proteins: (0..size).map(|at| order[at * order.len() / size]).collect(), places }
}

/// Of a set, from the surprises of its pairs. Squares let a part that co-elutes well stand out.
pub fn score(surprises: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) =
        surprises.fold((0.0, 0.0), |(sum, count), surprise| (sum + surprise * surprise, count + 1.0));
    f32::sqrt(sum / count)
}

pub struct Decoys {
    pool: Pool,
    /// Of each of the pool with those before it.
    surprises: Vec<Vec<f32>>,
}

impl Decoys {
    pub fn new(pool: Pool, likeness: &Likeness) -> Self {
        let row = |(at, &a): (usize, &Protein)| {
            pool.proteins[..at].iter().map(|&b| likeness.surprise(a, b)).collect()
        };
        Self { surprises: pool.proteins.par_iter().enumerate().map(row).collect(), pool }
    }

    /// The share of the decoys of `members` that reach its score. The draws depend on the members' names alone.
    pub fn p_value(&self, members: &[Protein], reached: f32, draws: &Draws) -> f64 {
        let seed = members.iter().fold(draws.seed, |seed, member| {
            seed.wrapping_mul(31).wrapping_add(draws.keys[member.index()].into())
        });
        let (mut rng, size) = (Xoshiro256PlusPlus::seed_from_u64(seed), self.pool.proteins.len());
        let nearest = NEAREST.max(2 * members.len()).min(size);
        let firsts: Vec<usize> = members
            .iter()
            .map(|member| self.pool.places[member.index()].saturating_sub(nearest / 2).min(size - nearest))
            .collect();
        let most = ((MOST_PAIRS / members.len().pow(2)) as u32).clamp(MOST_DRAWN / 10, MOST_DRAWN);
        let (mut decoy, mut as_good) = (Vec::new(), 0);
        for drawn in 1..=most {
            decoy.clear();
            for first in &firsts {
                let places = std::iter::repeat_with(|| first + rng.random_range(0..nearest as u32) as usize);
                decoy.extend(places.into_iter().find(|place| !decoy.contains(place)));
            }
            let pairs = decoy
                .iter()
                .enumerate()
                .flat_map(|(at, &a)| decoy[..at].iter().map(move |&b| (a.max(b), a.min(b))));
            // Sums in another order may differ in their last digits.
            as_good += u32::from(score(pairs.map(|(a, b)| self.surprises[a][b])) >= reached * 0.9999);
            if as_good == ENOUGH {
                return f64::from(as_good) / f64::from(drawn);
            }
        }
        f64::from(as_good + 1) / f64::from(most + 1)
    }
}
