//! The result of a run: complexes, and the scored pairs behind them.

mod build;
mod sources;

use rayon::prelude::*;

use crate::cluster::Cluster;
use crate::data::protein::{Edge, Members};
use crate::features::Support;

#[derive(Clone, Debug, Default)]
pub struct Map {
    /// Best first.
    pub complexes: Vec<Complex>,
    /// In the order of their parents.
    pub parts: Vec<Part>,
    /// The names of the sources in [`Complex::by_source`].
    pub sources: Vec<String>,
    /// Best first.
    pub pairs: Vec<Pair>,
    /// Why there is no complex, when there is none.
    pub empty_because: Option<String>,
}

impl Map {
    pub fn groups_mut(&mut self) -> impl ParallelIterator<Item = &mut Complex> {
        self.complexes.par_iter_mut().chain(self.parts.par_iter_mut().map(|part| &mut part.complex))
    }

    /// The complexes, and then their parts.
    pub fn groups(&self) -> impl Iterator<Item = &Complex> + Clone {
        self.complexes.iter().chain(self.parts.iter().map(|part| &part.complex))
    }
}

/// A complex and its parts, as clustering gives them.
#[derive(Clone, Debug, PartialEq)]
pub struct Assembly {
    pub whole: Cluster,
    pub parts: Vec<(PartKind, Cluster)>,
}

impl From<Cluster> for Assembly {
    fn from(whole: Cluster) -> Self {
        Self { whole, parts: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    /// Its pairs stand out from those with the rest of its parent.
    Subcomplex,
    /// Some of its members go with the shared ones, and not with those of another variant.
    Variant,
}

impl PartKind {
    pub fn name(self) -> &'static str {
        ["subcomplex", "variant"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Part {
    /// A position among the map's complexes.
    pub parent: u32,
    pub kind: PartKind,
    pub complex: Complex,
}

#[derive(Clone, Debug, Default)]
pub struct Complex {
    pub members: Members,
    /// The default preset's confidence; the weakest edge in the other presets.
    pub score: f32,
    /// From 1, the most trusted. Default preset only.
    pub tier: Option<u8>,
    /// The share of the tier's complexes that matched a reference complex in cross-validation.
    pub tier_hit_rate: Option<f32>,
    /// Each member's mean pair score with the others.
    pub support: Vec<f32>,
    /// For each of [`Map::sources`], the share of its pairs that the source supports. NaN if the source has fewer
    /// than two of its members.
    pub by_source: Vec<f32>,
    /// Of its main assembly in a calibrated fractionation.
    pub apparent_kda: Option<f32>,
    /// The sum of its members' masses, if each has one.
    pub subunit_kda: Option<f32>,
    /// The smallest other group that holds every member, as a position among [`Map::groups`]. Of whole complexes,
    /// only those in a folder of format 1 have one.
    pub inside: Option<u32>,
    /// No pair of members has AP-MS, CF-MS or ready-made evidence.
    pub no_ms_evidence: bool,
    /// Every pair of members is one protein group's copied profile.
    pub copied_profile: bool,
}

impl Complex {
    /// The members whose support is under three quarters of the median. The others are its core.
    pub fn peripheral(&self) -> Members {
        let mut sorted = self.support.clone();
        sorted.sort_unstable_by(f32::total_cmp);
        let weak =
            self.members.iter().zip(&self.support).filter(|&(_, &own)| own < 0.75 * sorted[sorted.len() / 2]);
        weak.map(|(&member, _)| member).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub edge: Edge,
    /// Calibrated on out-of-fold scores: an estimate among reference proteins.
    pub probability: f32,
    /// Of the pairs that score at least as high: an estimate among reference proteins.
    pub precision: f32,
    /// The training label, if the pair had one.
    pub label: Option<bool>,
    pub support: Support,
    /// The two proteins' MS evidence is only one protein group's profile, copied.
    pub copied_profile: bool,
}
