//! Cross-validated figures of a run, as `metrics.json` holds them.

use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Metrics {
    /// How the folds were made and how large their models were, in a sentence.
    pub method: String,
    /// Absent if the model was not trained in this run.
    pub pairs: Option<PairMetrics>,
    /// The best single feature of each source, on the same pairs. With folds over pairs, also the degree-only
    /// baseline.
    pub single_sources: Vec<SingleSource>,
    /// Each source's share of the model's gain. The shares sum to 1.
    pub importance: Vec<Importance>,
    /// The map against the reference. Out of fold in the default preset only.
    pub complexes: Option<ComplexMetrics>,
    pub tiers: Vec<Tier>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct PairMetrics {
    pub average_precision: f64,
    pub prevalence: f64,
    pub positives: usize,
    /// The yardstick's three views; absent where a view holds no positive. Folds over proteins test only unseen
    /// ones, so they have no such view apart.
    pub ap: f64,
    pub ap_unseen_proteins: Option<f64>,
    pub ap_small_complexes: Option<f64>,
    /// At most 200 points of `[recall, precision]`.
    pub curve: Vec<[f32; 2]>,
    /// Stated probability against the observed share of positives.
    pub calibration: Vec<CalibrationBand>,
}

impl Metrics {
    /// The figures of pairs, if they rest on enough labels to be shown.
    pub fn steady_pairs(&self) -> Option<&PairMetrics> {
        self.pairs.as_ref().filter(|pairs| pairs.positives >= 50)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct CalibrationBand {
    pub ms_evidence: bool,
    pub pairs: usize,
    pub probability: f64,
    pub observed: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct SingleSource {
    pub source: String,
    pub feature: String,
    pub average_precision: f64,
    pub curve: Vec<[f32; 2]>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Importance {
    pub source: String,
    pub share: f64,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct ComplexMetrics {
    pub out_of_fold: bool,
    pub judged: usize,
    pub mmr: f64,
    pub matching_f: f64,
    /// Absent in a folder of format 1.
    pub member_f: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Tier {
    pub tier: u8,
    pub complexes: usize,
    /// Complexes with at least two reference proteins, on which `hit_rate` is measured.
    pub judged: usize,
    pub hit_rate: Option<f32>,
}

impl Tier {
    /// What the tier promises, among proteins of known complexes.
    pub fn meaning(&self) -> &'static str {
        match self.tier {
            1 => "80% or more of pairs true",
            2 => "50% or more",
            _ => "leads",
        }
    }
}
