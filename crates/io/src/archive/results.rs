//! The records of scored pairs, complexes and figures.

use plexmap_core::data::protein::Edge;
use plexmap_core::evaluate::novelty;
use plexmap_core::features::Support;
use plexmap_core::score::{network, scan};
use plexmap_core::{map, metrics};
use serde::{Deserialize, Serialize};

use super::inputs::Edges;
use super::record::{Open, Packed, Save, convert, records};
use crate::write::complexes;

/// What `plexmap shard` writes. It only saves time, so no other release need read it.
pub struct ShardScores {
    /// plexmap's.
    pub version: String,
    /// The SHA-256 of the stored model, and of the stored inputs.
    pub model_digest: String,
    pub inputs_digest: String,
    pub shard: scan::Shard,
    pub scanned: scan::Scanned,
}

records! {
    struct Shard for ShardScores { version: String, model_digest: String, inputs_digest: String, shard: Part, scanned: Scanned };
    struct Part for scan::Shard { index: usize, count: usize };
    struct Scanned for scan::Scanned { pairs: SupportedEdges, pairs_scored: u64 };
    struct Network for network::Network { pairs: Pairs, pairs_scored: u64 };
    struct Map for map::Map { complexes: Vec<Complex>, parts: Vec<ComplexPart>, sources: Vec<String>, pairs: Pairs, empty_because: Option<String> };
    struct ComplexPart for map::Part { parent: u32, kind: PartKind, complex: Complex };
    enum PartKind for map::PartKind { Subcomplex, Variant };
    enum Class for novelty::Class { Known, Part, Joined, Extended, New };
    struct Complex for map::Complex {
        members: Vec<u32>,
        score: f32,
        tier: Option<u8>,
        tier_hit_rate: Option<f32>,
        support: Vec<f32>,
        by_source: Vec<f32>,
        apparent_kda: Option<f32>,
        subunit_kda: Option<f32>,
        inside: Option<u32>,
        no_ms_evidence: bool,
        copied_profile: bool,
    };
    struct Metrics for metrics::Metrics {
        method: String,
        pairs: Option<PairMetrics>,
        single_sources: Vec<SingleSource>,
        importance: Vec<Importance>,
        complexes: Option<ComplexMetrics>,
        tiers: Vec<Tier>,
    };
    struct PairMetrics for metrics::PairMetrics {
        average_precision: f64,
        prevalence: f64,
        positives: usize,
        ap: f64,
        ap_unseen_proteins: Option<f64>,
        ap_small_complexes: Option<f64>,
        curve: Vec<[f32; 2]>,
        calibration: Vec<CalibrationBand>,
    };
    struct CalibrationBand for metrics::CalibrationBand { ms_evidence: bool, pairs: usize, probability: f64, observed: f64 };
    struct SingleSource for metrics::SingleSource { source: String, feature: String, average_precision: f64, curve: Vec<[f32; 2]> };
    struct Importance for metrics::Importance { source: String, share: f64 };
    struct ComplexMetrics for metrics::ComplexMetrics { out_of_fold: bool, judged: usize, mmr: f64, matching_f: f64, member_f: Option<f64> };
    struct Tier for metrics::Tier { tier: u8, complexes: usize, judged: usize, hit_rate: Option<f32> };
    struct Row for complexes::Row {
        id: String,
        name: String,
        class: Option<Class>,
        parent: Option<String>,
        kind: Option<PartKind>,
        members: Vec<String>,
        size: usize,
        score: Option<f32>,
        tier: Option<u8>,
        tier_hit_rate: Option<f32>,
        member_support: Vec<f32>,
        peripheral: Vec<String>,
        inside: Option<String>,
        flags: Vec<String>,
        best_match: Option<String>,
        best_match_members: String,
        overlap_score: f32,
        overlap_class: OverlapClass,
        novelty: Novelty,
        added_members: Vec<String>,
        added_support: Vec<f32>,
        added_string_support: Vec<f32>,
        go_terms: String,
        go_p: Option<f64>,
        go_empirical_p: Option<f64>,
        string_score: Option<f32>,
        min_coelution: Option<f32>,
        apparent_kda: Option<f32>,
        subunit_kda: Option<f32>,
        member_genes: Vec<String>,
    };
    enum OverlapClass for novelty::OverlapClass { Full, Half, Less };
    enum Novelty for novelty::Novelty { Identical, Subset, Novel };
}

/// From the lowest bit: AP-MS, CF-MS, ready-made scores, expression and location.
fn bits(Support { apms, cfms, pairs, expression, location }: Support) -> u8 {
    [apms, cfms, pairs, expression, location].into_iter().rfold(0, |bits, bit| bits << 1 | u8::from(bit))
}

fn support(bits: u8) -> Support {
    let [apms, cfms, pairs, expression, location] = std::array::from_fn(|at| bits >> at & 1 == 1);
    Support { apms, cfms, pairs, expression, location }
}

#[derive(Serialize, Deserialize)]
pub struct SupportedEdges {
    edges: Edges,
    support: Packed<u8>,
}

convert!(SupportedEdges, Vec<(Edge, Support)>,
    save: |all| Self { edges: Edges::of(all, |pair| pair.0), support: Packed::column(all, |pair| bits(pair.1)) },
    open: |all| all.edges.rows(|edge, at| Some((edge, support(all.support.get(at)?)))),
);

#[derive(Serialize, Deserialize)]
pub struct Pairs {
    edges: Edges,
    probability: Packed<f32>,
    precision: Packed<f32>,
    /// 1, 0, or −1 for none.
    label: Packed<i8>,
    support: Packed<u8>,
    copied_profile: Packed<u8>,
}

convert!(Pairs, Vec<map::Pair>,
    save: |all| Self {
        edges: Edges::of(all, |pair| pair.edge),
        probability: Packed::column(all, |pair| pair.probability),
        precision: Packed::column(all, |pair| pair.precision),
        label: Packed::column(all, |pair| pair.label.map_or(-1, i8::from)),
        support: Packed::column(all, |pair| bits(pair.support)),
        copied_profile: Packed::column(all, |pair| pair.copied_profile.into()),
    },
    open: |all| all.edges.rows(|edge, at| {
        let label = all.label.get(at)?;
        Some(map::Pair {
            edge,
            probability: all.probability.get(at)?,
            precision: all.precision.get(at)?,
            label: (label >= 0).then_some(label == 1),
            support: support(all.support.get(at)?),
            copied_profile: all.copied_profile.get(at)? == 1,
        })
    }),
);
