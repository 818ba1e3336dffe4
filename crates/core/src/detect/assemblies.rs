//! Where the members of a complex peak together.

use std::cmp::Reverse;

use crate::data::protein::{Members, Protein};
use crate::peaks::{Experiment, Peak};
use crate::statistics::median;

/// Apexes are together within this share of the experiment's peak width, or within one fraction.
const TOGETHER: f32 = 0.4;
/// Of one experiment.
const MOST_ASSEMBLIES: usize = 3;

/// Members that have a peak in one place of one experiment.
#[derive(Clone, Debug)]
pub struct Assembly {
    /// A position among the experiments.
    pub experiment: usize,
    /// A position among its columns.
    pub apex: f32,
    pub members: Members,
    /// The sum of their peaks' shares.
    pub signal: f32,
}

/// Those with half of `members` or more, and at least two. The first is the main one: of those that are nearly the
/// fullest, the one with most signal. A protein that has a `monomer` mass loses its peaks at that mass.
pub fn find(
    experiments: &[Experiment],
    members: &[Protein],
    monomer: &dyn Fn(Protein) -> Option<f32>,
) -> Vec<Assembly> {
    let mut found = Vec::new();
    for (at, experiment) in experiments.iter().enumerate() {
        let peaks = members
            .iter()
            .flat_map(|&member| experiment.peaks_of(member).iter().map(move |peak| (member, peak)));
        let mut peaks: Vec<(Protein, &Peak)> = peaks
            .filter(|&(member, peak)| experiment.is_assembled(peak, monomer(member)) != Some(false))
            .collect();
        let reach = (TOGETHER * experiment.width).max(1.0);
        for _ in 0..MOST_ASSEMBLIES {
            let around = |apex: f32| peaks.iter().filter(move |other| (other.1.apex - apex).abs() <= reach);
            // A minor peak counts too, but for less.
            let weight = |apex: f32| around(apex).map(|other| other.1.share.sqrt()).sum::<f32>();
            let weighed = peaks.iter().map(|one| (weight(one.1.apex), one.1.apex));
            let Some((_, first)) = weighed.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            let centre = median(around(first).map(|other| other.1.apex));
            let mut own: Members = around(centre).map(|other| other.0).collect();
            own.dedup();
            let signal = around(centre).map(|other| other.1.share).sum();
            if own.len() > 1 && 2 * own.len() >= members.len() {
                found.push(Assembly { experiment: at, apex: centre, members: own, signal });
            }
            peaks.retain(|other| (other.1.apex - centre).abs() > reach);
        }
    }
    let fullest = found.iter().map(|one| one.members.len()).max().unwrap_or(0);
    found.sort_by_key(|one| Reverse((5 * one.members.len() >= 4 * fullest, one.signal.to_bits())));
    found
}
