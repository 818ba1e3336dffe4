//! The result of a run: complexes, and the scored pairs behind them.

mod build;

use crate::data::protein::{Edge, Members};
use crate::features::Support;

#[derive(Clone, Debug, Default)]
pub struct Map {
    /// Best first.
    pub complexes: Vec<Complex>,
    /// Best first.
    pub pairs: Vec<Pair>,
    /// Why there is no complex, when there is none.
    pub empty_because: Option<String>,
}

#[derive(Clone, Debug)]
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
    /// The smallest other complex of the map that holds every member, as a position in the map.
    pub inside: Option<u32>,
    /// No pair of members has AP-MS, CF-MS or ready-made evidence.
    pub no_ms_evidence: bool,
    /// Every pair of members is one protein group's copied profile.
    pub copied_profile: bool,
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
