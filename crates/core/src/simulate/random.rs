//! The distributions that simulations draw from.

use rand::RngExt;
use rand_distr::{Distribution, Poisson, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

pub type Random = Xoshiro256PlusPlus;

pub fn normal(rng: &mut Random) -> f32 {
    rng.sample(StandardNormal)
}

/// A factor around 1.
pub fn log_normal(sigma: f32, rng: &mut Random) -> f32 {
    (sigma * normal(rng)).exp()
}

pub fn poisson(mean: f32, rng: &mut Random) -> f32 {
    Poisson::new(mean).map_or(0.0, |counts| counts.sample(rng))
}
