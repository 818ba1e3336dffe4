//! Puts clusters and pairs together as a map, with what says how far to trust each complex.

use rayon::prelude::*;

use super::{Complex, Map, Pair};
use crate::cluster::Cluster;
use crate::data::protein::Edge;
use crate::metrics::Tier;
use crate::sets::graph::Graph;
use crate::sets::matching::hits;
use crate::sets::overlap::Index;

/// The least confidence of each tier but the last, so that on average 80% and 50% of their pairs are true.
const TIERS: [f32; 2] = [0.78, 0.5];

/// A rate among fewer complexes says nothing.
const FEWEST_JUDGED: usize = 15;

impl Map {
    pub fn new(clusters: Vec<Cluster>, mut pairs: Vec<Pair>) -> Self {
        let graph_of = |keep: fn(&Pair) -> bool| {
            Graph::new(pairs.iter().filter(|pair| keep(pair)).map(|pair| pair.edge))
        };
        let (all, measured, copied) =
            (graph_of(|_| true), graph_of(|p| p.support.has_ms()), graph_of(|p| p.copied_profile));
        let describe = |Cluster { members, score }: Cluster| {
            let mut support = vec![0.0; members.len()];
            for Edge { a, b, score } in all.edges_within(&members) {
                [a, b].into_iter().for_each(|end| support[end.index()] += score / (members.len() - 1) as f32);
            }
            let no_ms_evidence =
                members.iter().all(|&a| members.iter().all(|&b| measured.weight(a, b).is_none()));
            let copied_profile = no_ms_evidence
                && 2 * copied.edges_within(&members).len() == members.len() * (members.len() - 1);
            Complex {
                members,
                score,
                tier: None,
                tier_hit_rate: None,
                support,
                inside: None,
                no_ms_evidence,
                copied_profile,
            }
        };
        let complexes = clusters.into_par_iter().map(describe).collect();
        pairs.par_sort_by(|a, b| b.edge.score.total_cmp(&a.edge.score));
        Self { complexes, pairs, empty_because: None }
    }

    /// Notes the smallest complex that each lies inside.
    pub fn nest(&mut self) {
        let index = Index::new(self.complexes.iter().map(|complex| &complex.members));
        self.complexes.par_iter_mut().for_each(|Complex { members, inside, .. }| {
            let around =
                index.overlaps(members).into_iter().filter(|o| o.shared == members.len()).map(|o| o.complex);
            let larger = around.filter(|&other| index.size(other) > members.len());
            *inside = larger.min_by_key(|&other| (index.size(other), other)).map(|other| other as u32);
        });
    }

    /// Gives each complex a tier by its confidence, and that tier's hit rate. Of the complexes that `reference`
    /// can judge, a hit matches a known complex that no better one has taken.
    pub fn grade(&mut self, reference: &Index) -> Vec<Tier> {
        let tier_of = |complex: &Complex| 1 + TIERS.partition_point(|&least| complex.score < least) as u8;
        let mut all =
            hits(self.complexes.iter().map(|complex| &complex.members), reference, &Index::default())
                .into_iter();
        let grade = |complexes: &mut [Complex]| {
            let hits: Vec<bool> = all.by_ref().take(complexes.len()).flatten().collect();
            let (tier, judged) = (tier_of(&complexes[0]), hits.len());
            let hit_rate = (judged >= FEWEST_JUDGED)
                .then(|| hits.iter().filter(|&&hit| hit).count() as f32 / judged as f32);
            complexes
                .iter_mut()
                .for_each(|complex| (complex.tier, complex.tier_hit_rate) = (Some(tier), hit_rate));
            Tier { tier, complexes: complexes.len(), judged, hit_rate }
        };
        self.complexes.chunk_by_mut(|a, b| tier_of(a) == tier_of(b)).map(grade).collect()
    }
}
