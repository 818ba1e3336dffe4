//! Fits the calibration, by isotonic regression on out-of-fold scores.

use super::held_out::{HeldOut, Tested};
use crate::evaluate::pairs::Item;
use crate::metrics::CalibrationBand;
use crate::model::calibration::{Calibration, Curve};

/// A step of the curve holds at least this many positives, or the highest would claim certainty.
const STEADY: f64 = 10.0;

#[derive(Clone, Copy)]
struct Step {
    weight: f64,
    positives: f64,
    score_sum: f64,
    lowest: f32,
}

impl Step {
    fn rate(&self) -> f64 {
        self.positives / self.weight
    }

    fn merge(&mut self, lower: Self) {
        self.weight += lower.weight;
        self.positives += lower.positives;
        self.score_sum += lower.score_sum;
        self.lowest = lower.lowest;
    }
}

/// Pools adjacent violators, from the highest score down.
fn steps(items: impl Iterator<Item = Item>) -> Vec<Step> {
    let mut items: Vec<Item> = items.collect();
    items.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut steps: Vec<Step> = Vec::new();
    for Item { score, positive, weight } in items {
        let positives = if positive { weight } else { 0.0 };
        let mut step = Step { weight, positives, score_sum: weight * f64::from(score), lowest: score };
        let joins = |above: &Step, step: &Step| {
            above.lowest == score || above.positives < STEADY || above.rate() <= step.rate()
        };
        while let Some(mut above) = steps.pop_if(|above| joins(above, &step)) {
            above.merge(step);
            step = above;
        }
        steps.push(step);
    }
    steps
}

pub fn probability(items: impl Iterator<Item = Item>) -> Curve {
    let smoothed = |step: &Step| step.rate().min((step.positives + 0.5) / (step.weight + 1.0)) as f32;
    let mut ceiling = 1f32;
    let point = |step: &Step| {
        ceiling = ceiling.min(smoothed(step));
        ((step.score_sum / step.weight) as f32, ceiling)
    };
    Curve(steps(items).iter().map(point).collect())
}

pub fn fit(held_out: &HeldOut) -> Calibration {
    let of = |ms_evidence| held_out.items(move |pair| pair.ms_evidence == ms_evidence);
    let [without_ms, with_ms] = [false, true].map(|ms_evidence| match of(ms_evidence).next() {
        Some(_) => probability(of(ms_evidence)),
        None => probability(held_out.items(|_| true)),
    });
    Calibration { with_ms, without_ms, precision: precision(held_out.items(|_| true)) }
}

/// Of all items that score at least as high.
pub fn precision(items: impl Iterator<Item = Item>) -> Curve {
    let (mut positives, mut weight) = (0.0, 0.0);
    let point = |step: Step| {
        (positives, weight) = (positives + step.positives, weight + step.weight);
        (step.lowest, (positives / weight).min((positives + 0.5) / (weight + 1.0)) as f32)
    };
    Curve(steps(items).into_iter().map(point).collect())
}

/// Calibrates on each half of the tested pairs and counts the other half's positives by stated probability.
pub fn check(held_out: &HeldOut, in_first_half: impl Fn(&Tested) -> bool) -> Vec<CalibrationBand> {
    const EDGES: [f32; 6] = [0.01, 0.05, 0.2, 0.4, 0.6, 0.8];
    let (first, second) = held_out.pairs.iter().partition(|pair| in_first_half(pair));
    let halves = [first, second].map(|pairs| HeldOut { pairs, negative_weight: held_out.negative_weight });
    let mut sums = [[(0, 0.0, 0.0, 0.0); EDGES.len() + 1]; 2];
    for (fitted, checked) in [(&halves[0], &halves[1]), (&halves[1], &halves[0])] {
        let calibration = fit(fitted);
        for (item, pair) in checked.items(|_| true).zip(&checked.pairs) {
            let stated = calibration.probability(item.score, pair.ms_evidence);
            let sum = &mut sums[usize::from(pair.ms_evidence)][EDGES.partition_point(|&edge| edge <= stated)];
            *sum = (
                sum.0 + 1,
                sum.1 + item.weight,
                sum.2 + item.weight * f64::from(stated),
                sum.3 + f64::from(item.positive),
            );
        }
    }
    let bands = [true, false].into_iter().flat_map(|ms_evidence| {
        sums[usize::from(ms_evidence)].into_iter().filter(|sum| sum.0 > 0).map(
            move |(pairs, weight, stated, hits)| CalibrationBand {
                ms_evidence,
                pairs,
                probability: stated / weight,
                observed: hits / weight,
            },
        )
    });
    bands.collect()
}
