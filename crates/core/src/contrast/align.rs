//! Lays the experiments of a batch on one axis, and evens out their loading.
//!
//! Every correction follows the commonest behaviour, and not the average one, so that a change which moves many
//! proteins stays.

use rayon::prelude::*;
use serde::Serialize;

use crate::data::protein::Protein;

use crate::peaks::{Experiment, split};
use crate::pearson::signal;
use crate::statistics::median;

/// Of the Gaussian that reads a profile between fractions. A narrower one would blur some offsets more than others.
const DEVIATION: f32 = 0.65;
/// Fewer shared proteins than this cannot show a shift or a fraction's loading.
const FEWEST: usize = 30;
/// Either end of a run may be shifted by this share of its length.
const MOST_SHIFT: f32 = 0.2;
/// Trends in loading over more fractions than this may be real.
const TREND: f32 = 2.5;

/// What was done to an experiment.
#[derive(Clone, Debug, Serialize)]
pub struct Correction {
    pub experiment: String,
    /// The first of its batch, to which the other two refer.
    pub against: String,
    /// The median number of fractions by which it elutes later.
    pub shift: f32,
    pub log2_loading: f32,
}

pub struct Aligned<'a> {
    experiment: &'a Experiment<'a>,
    /// For each row: its shares at the anchor's columns, which sum to 1, and its log2 amount.
    rows: Vec<Option<(Vec<f32>, f32)>>,
    pub correction: Correction,
}

impl Aligned<'_> {
    pub fn of(&self, protein: Protein) -> Option<(&[f32], f32)> {
        let row = self.rows[self.experiment.table.proteins.binary_search(&protein).ok()?].as_ref()?;
        Some((&row.0, row.1))
    }

    pub fn proteins(&self) -> impl Iterator<Item = Protein> {
        self.experiment.table.proteins.iter().zip(&self.rows).filter(|row| row.1.is_some()).map(|row| *row.0)
    }

    pub fn has_counts(&self) -> bool {
        self.experiment.table.counts
    }
}

/// Whether two thirds of each one's fractions are the other's too.
pub fn share_an_axis(one: &[f32], other: &[f32]) -> bool {
    3 * one.iter().filter(|fraction| other.contains(fraction)).count() >= 2 * one.len().max(other.len())
}

pub fn batch<'a>(anchor: &Experiment, experiments: &[&'a Experiment<'a>]) -> Vec<Aligned<'a>> {
    let first = experiments[0];
    let axis = warp(anchor, first, &anchor.fractions);
    let places: Vec<Vec<f32>> = experiments.par_iter().map(|one| warp(first, one, &axis)).collect();
    let is_covered = |at: usize| {
        experiments
            .iter()
            .zip(&places)
            .all(|(one, places)| (one.ends()[0] - 0.5..=one.ends()[1] + 0.5).contains(&places[at]))
    };
    let covered: Vec<bool> = (0..axis.len()).map(is_covered).collect();
    let read = |(&experiment, places): (&&'a Experiment<'a>, &Vec<f32>)| {
        let shift = median(places.iter().zip(&axis).map(|(own, first)| own - first));
        let correction = Correction {
            experiment: experiment.name.clone(),
            against: first.name.clone(),
            shift,
            log2_loading: 0.0,
        };
        Aligned { experiment, rows: resampled(experiment, places, &covered), correction }
    };
    let mut all: Vec<Aligned> = experiments.par_iter().zip(&places).map(read).collect();
    if let [first, others @ ..] = &mut all[..] {
        others.par_iter_mut().for_each(|other| even_out(other, first));
    }
    all
}

/// For each of some fractions of `from`, the fraction of `to` at which the same proteins elute.
fn warp(from: &Experiment, to: &Experiment, fractions: &[f32]) -> Vec<f32> {
    let ([first, last], own) = (from.ends(), to.ends());
    let along = |fraction: f32| (fraction - first) / (last - first).max(1.0);
    let is_shared = share_an_axis(&from.fractions, &to.fractions);
    let start =
        |fraction: f32| if is_shared { fraction } else { own[0] + along(fraction) * (own[1] - own[0]) };

    let offset = |&protein: &Protein| {
        from.main_apex(protein).zip(to.main_apex(protein)).map(|(x, y)| (along(x), y - start(x)))
    };
    let offsets: Vec<(f32, f32)> = from.table.proteins.iter().filter_map(offset).collect();
    if offsets.len() < FEWEST {
        return fractions.iter().copied().map(start).collect();
    }
    let step = (own[1] - own[0]).max(1.0) / to.fractions.len() as f32;
    let reach = (0.5 * to.width).max(1.5) * step;
    let weight = |miss: f32| (1.0 - (miss / reach).powi(2)).max(0.0).powi(2);
    // First the straight line that most apexes lie near.
    let tried = || (-20..=20).map(|at| at as f32 / 20.0 * MOST_SHIFT * (own[1] - own[0]));
    let line = |[a, b]: [f32; 2], x: f32| a + (b - a) * x;
    let votes = |ends| (offsets.iter().map(|&(x, y)| weight(y - line(ends, x))).sum::<f32>(), ends);
    let lines = tried().flat_map(|a| tried().map(move |b| [a, b])).map(votes);
    let best = lines.max_by(|a, b| a.0.total_cmp(&b.0)).map_or([0.0; 2], |best| best.1);
    // Then a gentle curve through those near it.
    let curve = |&fraction: &f32| {
        let near = offsets
            .iter()
            .map(|&(x, y)| (libm::expf(-0.5 * ((x - along(fraction)) / 0.1).powi(2)), y - line(best, x)));
        let near: Vec<(f32, f32)> = near.filter(|point| point.0 > 0.01).collect();
        let closer = |bend: f32, _| {
            let weights = || near.iter().map(|&(closeness, miss)| (closeness * weight(miss - bend), miss));
            weights().map(|(weight, miss)| weight * miss).sum::<f32>()
                / (weights().map(|point| point.0).sum::<f32>() + 1.0)
        };
        start(fraction) + line(best, along(fraction)) + (0..6).fold(0.0, closer)
    };
    fractions.iter().map(curve).collect()
}

fn resampled(experiment: &Experiment, places: &[f32], covered: &[bool]) -> Vec<Option<(Vec<f32>, f32)>> {
    let (table, [first, last]) = (experiment.table, experiment.ends());
    // Counts are sparse, and need more smoothing.
    let columns = if table.counts { (experiment.width / 3.0).max(DEVIATION) } else { DEVIATION };
    let deviation = columns * (last - first).max(1.0) / (experiment.fractions.len() - 1).max(1) as f32;
    let weights = |(place, &is_covered): (&f32, &bool)| {
        let all = experiment
            .fractions
            .iter()
            .map(|fraction| libm::expf(-0.5 * ((fraction - place) / deviation).powi(2)));
        let near: Vec<(usize, f32)> =
            all.enumerate().filter(|weight| is_covered && weight.1 > 1e-3).collect();
        let total: f32 = near.iter().map(|weight| weight.1).sum();
        Vec::from_iter(near.into_iter().map(|(at, weight)| (at, weight / total)))
    };
    let weights: Vec<Vec<(usize, f32)>> = places.iter().zip(covered).map(weights).collect();
    let row = |(_, profile): (_, &[f32])| {
        let values = split::amounts(profile, table.counts);
        let read =
            weights.iter().map(|near| near.iter().map(|&(at, weight)| weight * values[at]).sum()).collect();
        signal(profile).nth(1).and(shares(read)).map(|(shares, total)| (shares, libm::log2f(total)))
    };
    table.rows().map(row).collect()
}

fn shares(mut values: Vec<f32>) -> Option<(Vec<f32>, f32)> {
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
    (total > 0.0 && total.is_finite()).then_some((values, total))
}

/// Takes out what all proteins share against `first`: the loading of the sample, and that of single fractions.
fn even_out(own: &mut Aligned, first: &Aligned) {
    let both: Vec<_> = own.proteins().filter_map(|protein| own.of(protein).zip(first.of(protein))).collect();
    let log2_loading = Some(median(both.iter().map(|(own, first)| own.1 - first.1)))
        .filter(|loading| !loading.is_nan())
        .unwrap_or(0.0);
    let columns = both.first().map_or(0, |(own, _)| own.0.len());
    let ratio = |at: usize| {
        let present = both
            .iter()
            .map(|(own, first)| [own.0[at], first.0[at]])
            .filter(|[own, first]| own.min(*first) * columns as f32 > 1.0);
        let ratios: Vec<f32> = present.map(|[own, first]| libm::logf(own / first)).collect();
        if ratios.len() < FEWEST { 0.0 } else { median(ratios) }
    };
    let ratios: Vec<f32> = (0..columns).map(ratio).collect();
    let trend = split::smoothed(&ratios, &split::kernel(TREND));
    let factors: Vec<f32> =
        ratios.iter().zip(trend).map(|(ratio, trend)| libm::expf(trend - ratio)).collect();
    for (profile, amount) in own.rows.iter_mut().flatten() {
        *amount -= log2_loading;
        if let Some((corrected, _)) =
            shares(profile.iter().zip(&factors).map(|(share, factor)| share * factor).collect())
        {
            *profile = corrected;
        }
    }
    own.correction.log2_loading = log2_loading;
}
