//! Spectral counts: the exact negative binomial test of Robinson and Smyth (2008), one-sided. Given a prey's
//! total, the part that falls in the bait's runs is beta-binomial.

use std::ops::Range;

use libm::{exp, lgamma, log2};
use rayon::prelude::*;

use super::runs::{Bait, Comparison, Prey, Runs, Seen};

/// Added to the mean counts, so that a prey which no control has gets a finite ratio. It is SAINTexpress's.
const PSEUDOCOUNT: f64 = 0.1;
/// How many times its mean in the controls a prey may add to a run's depth, so that partners add little.
const DEPTH_CAP: f64 = 4.0;
/// The fewest preys to fit a dispersion to, and the most that are needed.
const FITTED_PREYS: Range<usize> = 20..2000;
/// The degrees of freedom that the screen's dispersion counts for, beside a prey's own.
const PRIOR_FREEDOM: f64 = 4.0;
/// Larger totals are scaled down to this, which bounds the time of a test and can only raise its p-value.
const MAX_TOTAL: f64 = 10_000.0;

/// A count of mean μ has the variance μ + `linear` μ + `quadratic` μ². The linear part is that of preys which
/// come in bursts, absent from most runs and with several spectra in one.
#[derive(Clone, Copy)]
struct Dispersion {
    linear: f64,
    quadratic: f64,
}

impl Dispersion {
    /// For a screen with too little replication to tell.
    const ASSUMED: Self = Self { linear: 2.0, quadratic: 0.25 };

    fn at(self, mean: f64) -> f64 {
        self.linear / mean + self.quadratic
    }
}

pub struct Test<'a> {
    runs: &'a Runs,
    /// How much background each run has. The controls average 1.
    depths: Vec<f64>,
    dispersion: Dispersion,
}

impl<'a> Test<'a> {
    pub fn fit(runs: &'a Runs) -> Self {
        let mut test = Self { runs, depths: depths(runs), dispersion: Dispersion::ASSUMED };
        let mut groups = runs.replicated();
        groups.retain(|(_, seen)| total(seen) >= 2.0);
        if groups.len() >= FITTED_PREYS.start {
            let sample = || groups.iter().step_by(groups.len().div_ceil(FITTED_PREYS.end));
            let steps = |from: f64| (0..20).map(move |step| from * exp(0.35 * f64::from(step)));
            let grid = steps(0.05).flat_map(|linear| steps(0.01).map(move |quadratic| (linear, quadratic)));
            let fits: Vec<(f64, Dispersion)> = (grid.collect::<Vec<_>>().into_par_iter())
                .map(|(linear, quadratic)| Dispersion { linear, quadratic })
                .map(|tried| {
                    (sample().map(|(runs, seen)| test.ln_likelihood(runs, seen, tried)).sum(), tried)
                })
                .collect();
            let best = fits.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
            test.dispersion = best.map_or(Dispersion::ASSUMED, |best| best.1);
        }
        test
    }

    pub fn compare(&self, bait: &Bait, prey: &Prey) -> Comparison {
        let in_controls = self.runs.in_controls(prey.protein);
        let (count, control_count) = (total(&prey.seen), total(in_controls));
        let (depth, control_depth) = (self.depth(&bait.runs), self.depth(&self.runs.controls));
        let enrichment = log2((count / depth + PSEUDOCOUNT) / (control_count / control_depth + PSEUDOCOUNT));
        let mean = (count + control_count) / (depth + control_depth);
        let dispersion = self.dispersion.at(mean) * self.excess(in_controls);
        // A deeper run is no more of a replicate, so only the linear part shrinks with depth.
        let runs = (bait.runs.len() + self.runs.controls.len()) as f64;
        let shared = self.dispersion.quadratic / self.dispersion.at(mean);
        let size = 1.0 / (dispersion * (1.0 - shared + shared * (depth + control_depth) / runs).max(1.0));
        let scale = (MAX_TOTAL / (count + control_count)).min(1.0);
        let (count, control_count) = ((count * scale).round(), (control_count * scale).round());
        Comparison {
            enrichment,
            p_value: upper_tail(count, control_count, depth * size, control_depth * size),
        }
    }

    fn depth(&self, runs: &Range<usize>) -> f64 {
        self.depths[runs.clone()].iter().sum()
    }

    /// The factor by which a prey varies more among the controls than others of its abundance do; at least 1.
    fn excess(&self, seen: &Seen) -> f64 {
        let (count, freedom) = (total(seen), self.runs.controls.len() as f64 - 1.0);
        if seen.is_empty() {
            return 1.0;
        }
        let mean = count / self.depth(&self.runs.controls);
        let pearson = seen.iter().map(|&(run, x)| x * x / (mean * self.depths[run])).sum::<f64>() - count;
        let own = (pearson - freedom) / (mean * self.dispersion.at(mean));
        ((own + PRIOR_FREEDOM) / (freedom + PRIOR_FREEDOM)).max(1.0)
    }

    /// Of a prey's counts given their total, which is Dirichlet-multinomial, less a constant.
    fn ln_likelihood(&self, runs: &Range<usize>, seen: &Seen, dispersion: Dispersion) -> f64 {
        let (count, depth) = (total(seen), self.depth(runs));
        let size = 1.0 / dispersion.at(count / depth);
        let ln_rising = |from: f64, steps: f64| lgamma(from + steps) - lgamma(from);
        seen.iter().map(|&(run, x)| ln_rising(self.depths[run] * size, x)).sum::<f64>()
            - ln_rising(depth * size, count)
    }
}

fn total(seen: &Seen) -> f64 {
    seen.iter().map(|seen| seen.1).sum()
}

/// Each run's counts of the controls' preys. No bait's run is taken to be shallower than the controls: its
/// table may have been filtered, and scaling it up would turn single spectra into partners.
fn depths(runs: &Runs) -> Vec<f64> {
    let controls = runs.controls.len() as f64;
    let mut depths = vec![1.0; runs.count];
    for (in_controls, seen) in runs.against_controls() {
        let cap = (DEPTH_CAP * total(in_controls) / controls).max(1.0);
        seen.iter().for_each(|&(run, count)| depths[run] += count.min(cap));
    }
    let usual = depths[runs.controls.clone()].iter().sum::<f64>() / controls;
    depths.iter_mut().for_each(|depth| *depth /= usual);
    depths[runs.controls.end..].iter_mut().for_each(|depth| *depth = depth.max(1.0));
    depths
}

/// The chance of `count` or more of `count + rest`, in a beta-binomial with the shapes `a` and `b`.
fn upper_tail(count: f64, rest: f64, a: f64, b: f64) -> f64 {
    let all = count + rest;
    let ln_beta = |a: f64, b: f64| lgamma(a) + lgamma(b) - lgamma(a + b);
    let ln_choose = lgamma(all + 1.0) - lgamma(count + 1.0) - lgamma(rest + 1.0);
    let mut ln_mass = ln_choose + ln_beta(count + a, rest + b) - ln_beta(a, b);
    let mut tail = exp(ln_mass);
    for k in (count as u32..all as u32).map(f64::from) {
        ln_mass += libm::log((all - k) * (k + a) / ((k + 1.0) * (all - k - 1.0 + b)));
        tail += exp(ln_mass);
    }
    tail.min(1.0)
}
