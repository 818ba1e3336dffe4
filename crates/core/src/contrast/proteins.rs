//! How each protein's profile and amount change.

use rayon::prelude::*;

use super::exchange::{Scores, agreed, q_values};
use super::{Contrast, Seen, mean};
use crate::data::protein::Protein;
use crate::peaks::split;
use crate::statistics::median;

/// Noise is judged among about this many proteins of like abundance.
const ALIKE: usize = 200;
/// Among intensities, noise within this factor of the typical is taken for typical.
const TYPICAL: f32 = 1.2;
/// The weight of how far signal moves, beside that of how much does.
const DISTANCE: f32 = 6.0;
/// A change that moves under this share of the signal counts for less, since alignment is never exact.
const SLIGHT: f32 = 0.2;
/// The same for log2 amounts.
const SLIGHT_AMOUNT: f32 = 0.5;
/// The log2 change that stands for being seen in one condition only.
const APPEARS: f32 = 3.0;
/// A peak is gained or lost if this share of the protein's signal comes or goes.
const MOVED: f32 = 0.15;

#[derive(Clone, Debug)]
pub struct ProteinChange {
    pub protein: Protein,
    /// Of the profile, in standard deviations of chance. Absent unless a replicate has both conditions.
    pub score: Option<f32>,
    pub q_value: Option<f32>,
    pub log2_amount: Option<f32>,
    pub amount_q_value: Option<f32>,
    /// The share of its signal that elutes elsewhere.
    pub moved: Option<f32>,
    /// The experiments of each condition that have it.
    pub seen: [usize; 2],
    /// Apexes, as positions among the anchor's columns.
    pub lost: Vec<f32>,
    pub gained: Vec<f32>,
    pub(super) profile: Scores,
    pub(super) amount: Scores,
}

/// One protein's differences under each exchange, before they are judged against those of others.
struct Measured {
    abundance: f32,
    sizes: Vec<[f32; 2]>,
    /// How far each counts, from 0 to 1.
    weights: Vec<f32>,
}

impl Contrast<'_> {
    /// In the order of the proteins.
    pub fn proteins(&self) -> Vec<ProteinChange> {
        let (mut changes, (profiles, amounts)): (Vec<_>, (Vec<_>, Vec<_>)) =
            self.proteins.par_iter().map(|&protein| self.measure(protein)).unzip();
        let has_counts = self.aligned.iter().any(|one| one.has_counts());
        let [profiles, amounts] =
            [standardised(&profiles, if has_counts { 1.0 } else { TYPICAL }), standardised(&amounts, 1.0)];
        let q_values = q_values(profiles.iter()).into_iter().zip(q_values(amounts.iter()));
        for (change, ((profile, amount), q_values)) in
            changes.iter_mut().zip(profiles.into_iter().zip(amounts).zip(q_values))
        {
            // One replicate of several is no evidence that a change repeats.
            let trust = if profile.len() == 1 && self.replicates() > 1 { 0.25 } else { 1.0 };
            (change.score, (change.q_value, change.amount_q_value)) =
                (profile.first().map(|score| trust * score), q_values);
            (change.profile, change.amount) = (profile, amount);
        }
        changes
    }

    fn measure(&self, protein: Protein) -> (ProteinChange, (Measured, Measured)) {
        let replicates: Vec<[_; 2]> = self
            .replicates
            .iter()
            .map(|sides| sides.each_ref().map(|side| self.seen(protein, side)))
            .collect();
        let paired =
            || replicates.iter().enumerate().filter(|(_, sides)| sides.iter().all(|side| !side.is_empty()));
        let differences = |of: &dyn Fn(&[Seen]) -> Vec<f32>| {
            let difference = |(at, [before, after]): (usize, &[Vec<_>; 2])| {
                (at, of(after).iter().zip(of(before)).map(|(after, before)| after - before).collect())
            };
            Vec::<(usize, Vec<f32>)>::from_iter(paired().map(difference))
        };
        let amount = |seen: &[Seen]| seen.iter().map(|one| one.1).sum::<f32>() / seen.len() as f32;
        let mut amounts = differences(&|seen| vec![amount(seen)]);
        let log2_amount = (!amounts.is_empty())
            .then(|| amounts.iter().map(|one| one.1[0]).sum::<f32>() / amounts.len() as f32);
        if replicates.iter().all(|[before, after]| before.is_empty() != after.is_empty()) {
            amounts = replicates
                .iter()
                .map(|[before, _]| vec![if before.is_empty() { APPEARS } else { -APPEARS }])
                .enumerate()
                .collect();
        }
        let abundance = amount(&replicates.as_flattened().concat());
        let measured = |differences: &[(usize, Vec<f32>)], effects: &[[f32; 2]], slight: f32| Measured {
            abundance,
            sizes: if differences.is_empty() { Vec::new() } else { self.exchanges.sizes(differences) },
            weights: effects.iter().map(|effect| (effect[0] / slight).min(1.0)).collect(),
        };
        let moved = self.exchanges.sizes(&differences(&|seen| {
            mean(seen, |shares| shares.iter().map(|share| share / 2.0).collect())
        }));
        let [before, after] = if log2_amount.is_some() { self.means(protein) } else { Default::default() };
        let change = ProteinChange {
            protein,
            score: None,
            q_value: None,
            log2_amount,
            amount_q_value: None,
            moved: log2_amount.map(|_| moved[0][0]),
            seen: [0, 1].map(|side| replicates.iter().map(|sides| sides[side].len()).sum()),
            lost: larger_peaks(&before, &after),
            gained: larger_peaks(&after, &before),
            profile: Vec::new(),
            amount: Vec::new(),
        };
        let profile = measured(&differences(&|seen| mean(seen, shape)), &moved, SLIGHT);
        (change, (profile, measured(&amounts, &self.exchanges.sizes(&amounts), SLIGHT_AMOUNT)))
    }
}

/// The roots of the shares, in which minor peaks count too, and then their running sums.
fn shape(shares: &[f32]) -> Vec<f32> {
    let sums = shares.iter().scan(0.0, |sum, share| {
        *sum += share * DISTANCE / shares.len() as f32;
        Some(*sum)
    });
    shares.iter().map(|share| share.sqrt()).chain(sums).collect()
}

/// The apexes of those peaks of `own` that hold clearly more of the signal than `other` has there.
fn larger_peaks(own: &[f32], other: &[f32]) -> Vec<f32> {
    let peaks = if own.is_empty() { Vec::new() } else { split::peaks(own, &split::kernel(0.5), false) };
    let excess = |peak: &split::Peak| {
        let near =
            peak.columns.clone().filter(|&at| (at as f32 - peak.apex).abs() <= 0.75 * peak.width.max(2.0));
        near.map(|at| own[at] - other[at]).sum::<f32>()
    };
    peaks.iter().filter(|peak| excess(peak) >= MOVED).map(|peak| peak.apex).collect()
}

/// Each against the noise of proteins of like abundance, and then on the scale of chance.
fn standardised(all: &[Measured], slack: f32) -> Vec<Scores> {
    // The least over the exchanges has no real change in it, and treats them all alike.
    let noise = |one: &Measured| one.sizes.iter().map(|size| size[0]).fold(f32::NAN, f32::min);
    let mut order: Vec<usize> = (0..all.len()).filter(|&at| !all[at].sizes.is_empty()).collect();
    order.sort_by(|&a, &b| all[a].abundance.total_cmp(&all[b].abundance));
    let typical = median(all.iter().map(noise)).max(1e-6);
    let mut scores = vec![Scores::new(); all.len()];
    for (chunk, own) in order.chunks(ALIKE / 4).enumerate() {
        let middle = chunk * (ALIKE / 4) + own.len() / 2;
        let alike = &order[middle.saturating_sub(ALIKE / 2)..order.len().min(middle + ALIKE / 2)];
        let ratio = (median(alike.iter().map(|&at| noise(&all[at]))) / typical).max(0.2);
        let scale = ratio / ratio.clamp(1.0 / slack, slack);
        for &at in own {
            scores[at] = all[at]
                .sizes
                .iter()
                .zip(&all[at].weights)
                .map(|(&size, weight)| weight * agreed(size) / scale)
                .collect();
        }
    }
    // The centre and spread do not change the order, and so not the q-values.
    let chance = || scores.iter().filter_map(|own| own.last().copied());
    let centre = median(chance());
    let spread = (1.25 * chance().map(|score| (score - centre).abs()).sum::<f32>() / chance().count() as f32)
        .max(1e-3);
    scores.iter_mut().flatten().for_each(|score| *score = (*score - centre) / spread);
    scores
}
