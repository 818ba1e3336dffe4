//! Which preys of each bait stand above the screen's controls.

mod counts;
mod intensities;
mod runs;

use rayon::prelude::*;

use self::runs::{Comparison, Prey, Runs};
use crate::data::evidence::{Purifications, Quantity, is_error_rate};
use crate::data::protein::Protein;
use crate::statistics::q_values;

/// The highest q-value of a prey that passes.
pub const MAX_Q_VALUE: f32 = 0.05;

/// A prey that some run of a bait has, other than the bait itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interaction {
    pub bait: Protein,
    pub prey: Protein,
    /// The log2 ratio of the bait's runs to the controls. `None` without controls.
    pub enrichment: Option<f32>,
    /// SAINT's BFDR if the screen has it, or else Benjamini and Hochberg's over the whole screen. `None` where
    /// the BFDR is missing and there are no controls.
    pub q_value: Option<f32>,
    /// Whether `q_value` is SAINT's.
    pub is_bfdr: bool,
    /// The bait's runs.
    pub runs: usize,
    /// The share of them that have the prey. `None` for a bait run once.
    pub reproducibility: Option<f32>,
    /// The control runs that have the prey.
    pub controls_seen: usize,
}

impl Interaction {
    pub fn passes(&self) -> bool {
        self.q_value.is_some_and(|q_value| q_value <= MAX_Q_VALUE)
    }
}

/// Whether a screen has controls or SAINT's BFDR.
pub fn can_score(screen: &Purifications) -> bool {
    screen.controls.runs > 0 || bfdr_column(screen).is_some()
}

/// Every prey of every bait, sorted by bait and then prey. `None` unless [`can_score`].
pub fn score(screen: &Purifications) -> Option<Vec<Interaction>> {
    if !can_score(screen) {
        return None;
    }
    let runs = Runs::new(screen, bfdr_column(screen));
    let preys = || runs.baits.iter().flat_map(|bait| bait.preys.iter().map(move |prey| (bait, prey)));
    let compare = |test: &(dyn Fn(&runs::Bait, &Prey) -> Comparison + Sync)| -> Vec<Comparison> {
        let baits = runs.baits.par_iter();
        baits.flat_map_iter(|bait| bait.preys.iter().map(move |prey| test(bait, prey))).collect()
    };
    let comparisons = match screen.quantity {
        _ if screen.controls.runs == 0 => Vec::new(),
        Quantity::Counts | Quantity::Presence => {
            let test = counts::Test::fit(&runs);
            compare(&|bait, prey| test.compare(bait, prey))
        }
        Quantity::Intensities => {
            let test = intensities::Test::fit(&runs);
            compare(&|bait, prey| test.compare(bait, prey))
        }
    };
    let p_values: Vec<f64> = comparisons.iter().map(|comparison| comparison.p_value).collect();
    let q_values = q_values(&p_values, runs.tests() as f64);
    let interactions = preys().enumerate().map(|(at, (bait, prey))| Interaction {
        bait: bait.protein,
        prey: prey.protein,
        enrichment: comparisons.get(at).map(|comparison| comparison.enrichment as f32),
        q_value: prey.bfdr.or(q_values.get(at).copied()),
        is_bfdr: prey.bfdr.is_some(),
        runs: bait.runs.len(),
        reproducibility: (bait.runs.len() > 1).then(|| prey.seen.len() as f32 / bait.runs.len() as f32),
        controls_seen: runs.in_controls(prey.protein).len(),
    });
    Some(interactions.collect())
}

/// The screen with only the observations of preys that pass, and each bait's own. `None` unless [`can_score`].
pub fn above_controls(screen: &Purifications) -> Option<Purifications> {
    let passing: Vec<(Protein, Protein)> =
        score(screen)?.iter().filter(|found| found.passes()).map(|found| (found.bait, found.prey)).collect();
    let mut kept = Purifications { observations: Vec::new(), scores: Vec::new(), ..screen.clone() };
    let width = screen.score_names.len();
    for (at, seen) in screen.observations.iter().enumerate() {
        let bait = screen.baits[seen.run as usize];
        if bait == seen.prey || passing.binary_search(&(bait, seen.prey)).is_ok() {
            kept.observations.push(*seen);
            kept.scores.extend(&screen.scores[at * width..][..width]);
        }
    }
    Some(kept)
}

fn bfdr_column(screen: &Purifications) -> Option<usize> {
    let names = &screen.score_names;
    let at = names.iter().position(|name| name.eq_ignore_ascii_case("bfdr"))?;
    let values = || screen.scores.iter().copied().skip(at).step_by(names.len());
    (is_error_rate(&names[at], values()) && values().any(|value| !value.is_nan())).then_some(at)
}
