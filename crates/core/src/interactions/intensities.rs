//! Intensities: a one-sided t-test of their logarithms, with the variance moderated as in limma (Smyth 2004).

use std::ops::Range;

use libm::log2;
use statrs::function::beta::checked_beta_reg;

use super::runs::{Bait, Comparison, Prey, Runs, Seen, quantile};

/// The share of intensities that lie below the limit of detection, at which a missing one is put.
const BELOW_LIMIT: f64 = 0.05;
/// The degrees of freedom that the screen's variance counts for, beside a prey's own.
const PRIOR_FREEDOM: f64 = 8.0;
/// The fewest preys to take a run's level or the screen's variance from.
const MIN_PREYS: usize = 10;
/// For a screen with too little replication to tell.
const ASSUMED_VARIANCE: f64 = 1.0;
/// Copied columns have no variance at all.
const MIN_VARIANCE: f64 = 0.01;

/// All in log2.
pub struct Test<'a> {
    runs: &'a Runs,
    /// How far each run's background lies above that of the controls.
    levels: Vec<f64>,
    /// Each run's limit of detection, less its level.
    limits: Vec<f64>,
    /// The usual variance of preys that every run of a group has, and of the others.
    complete: f64,
    incomplete: f64,
}

impl<'a> Test<'a> {
    pub fn fit(runs: &'a Runs) -> Self {
        let levels = levels(runs);
        let mut logs = vec![Vec::new(); runs.count];
        let all = runs.background.values().chain(runs.preys().map(|prey| &prey.seen)).flatten();
        all.for_each(|&(run, amount)| logs[run].push(log2(amount) - levels[run]));
        let shared = quantile(&mut logs.concat(), BELOW_LIMIT).unwrap_or(0.0);
        let limit = |logs: &mut Vec<f64>| {
            quantile(logs, BELOW_LIMIT).filter(|_| logs.len() >= MIN_PREYS).unwrap_or(shared)
        };
        let limits = logs.iter_mut().map(limit).collect();
        let mut test = Self { runs, levels, limits, complete: 0.0, incomplete: 0.0 };
        let groups = runs.replicated();
        let usual = |complete: bool| {
            let variances: Vec<f64> = (groups.iter())
                .filter(|(runs, seen)| (runs.len() == seen.len()) == complete)
                .map(|(runs, seen)| squares(&test.filled(runs, seen)) / (runs.len() - 1) as f64)
                .collect();
            (variances.len() >= MIN_PREYS).then(|| mean(&variances))
        };
        let complete = usual(true).unwrap_or(ASSUMED_VARIANCE).max(MIN_VARIANCE);
        let incomplete = usual(false).unwrap_or(ASSUMED_VARIANCE).max(complete);
        (test.complete, test.incomplete) = (complete, incomplete);
        test
    }

    pub fn compare(&self, bait: &Bait, prey: &Prey) -> Comparison {
        let in_controls = self.runs.in_controls(prey.protein);
        let (own, controls) =
            (self.filled(&bait.runs, &prey.seen), self.filled(&self.runs.controls, in_controls));
        let enrichment = mean(&own) - mean(&controls);
        // Filled values agree with each other, so they tell nothing of the variance.
        let freedom = (prey.seen.len() - 1 + in_controls.len().saturating_sub(1)) as f64;
        let is_complete = prey.seen.len() + in_controls.len() == own.len() + controls.len();
        let prior = if is_complete { self.complete } else { self.incomplete };
        let variance =
            (squares(&own) + squares(&controls) + PRIOR_FREEDOM * prior) / (freedom + PRIOR_FREEDOM);
        let t = enrichment / (variance * (1.0 / own.len() as f64 + 1.0 / controls.len() as f64)).sqrt();
        Comparison { enrichment, p_value: upper_tail(t, freedom + PRIOR_FREEDOM) }
    }

    /// A value for each of `runs`. A run that lacks the prey gets its limit, or the least that another has.
    fn filled(&self, runs: &Range<usize>, seen: &Seen) -> Vec<f64> {
        let logs = || seen.iter().map(|&(run, amount)| (run, log2(amount) - self.levels[run]));
        let least = logs().map(|log| log.1).fold(f64::INFINITY, f64::min);
        let mut values: Vec<f64> = self.limits[runs.clone()].iter().map(|limit| limit.min(least)).collect();
        logs().for_each(|(run, log)| values[run - runs.start] = log);
        values
    }
}

/// The median ratio of each run to the controls, over the preys that most controls have.
fn levels(runs: &Runs) -> Vec<f64> {
    let mut ratios = vec![Vec::new(); runs.count];
    for (in_controls, seen) in runs.against_controls().filter(|both| 2 * both.0.len() > runs.controls.len()) {
        let usual = in_controls.iter().map(|seen| log2(seen.1)).sum::<f64>() / in_controls.len() as f64;
        seen.iter().for_each(|&(run, amount)| ratios[run].push(log2(amount) - usual));
    }
    let level = |ratios: &mut Vec<f64>| quantile(ratios, 0.5).filter(|_| ratios.len() >= MIN_PREYS);
    ratios.iter_mut().map(|ratios| level(ratios).unwrap_or(0.0)).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn squares(values: &[f64]) -> f64 {
    let mean = mean(values);
    values.iter().map(|value| (value - mean) * (value - mean)).sum()
}

/// Of Student's distribution.
fn upper_tail(t: f64, freedom: f64) -> f64 {
    let both = checked_beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t)).unwrap_or(1.0);
    if t > 0.0 { both / 2.0 } else { 1.0 - both / 2.0 }
}
