//! Puts clusters and pairs together as a map, with what says how far to trust each complex.

use rayon::prelude::*;

use super::{Assembly, Complex, Map, Pair, Part};
use crate::cluster::Cluster;
use crate::data::protein::Edge;
use crate::metrics::Tier;
use crate::sets::graph::Graph;
use crate::sets::matching::hits;
use crate::sets::overlap::Index;

/// The least confidence of each tier but the last, so that on average 80% and 50% of their pairs are true.
const TIERS: [f32; 2] = [0.75, 0.5];

/// A rate among fewer complexes says nothing.
const FEWEST_JUDGED: usize = 15;

impl Map {
    pub fn new(assemblies: Vec<Assembly>, mut pairs: Vec<Pair>) -> Self {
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
            Complex { members, score, support, no_ms_evidence, copied_profile, ..Complex::default() }
        };
        let mut parts = Vec::new();
        for (parent, assembly) in (0..).zip(&assemblies) {
            let first = (assemblies.len() + parts.len()) as u32;
            for (kind, part) in &assembly.parts {
                let holds = |other: &Cluster| {
                    other.members.len() > part.members.len()
                        && part.members.iter().all(|one| other.members.contains(one))
                };
                let around = (first..).zip(&assembly.parts).filter(|other| holds(&other.1.1));
                let inside =
                    around.min_by_key(|other| other.1.1.members.len()).map_or(parent, |other| other.0);
                parts.push(Part {
                    parent,
                    kind: *kind,
                    complex: Complex { inside: Some(inside), ..describe(part.clone()) },
                });
            }
        }
        let complexes = assemblies.into_par_iter().map(|assembly| describe(assembly.whole)).collect();
        pairs.par_sort_by(|a, b| b.edge.score.total_cmp(&a.edge.score));
        Self { complexes, parts, pairs, ..Self::default() }
    }

    /// Gives each complex a tier by its confidence, and that tier's hit rate. Of the complexes that `reference`
    /// can judge, a hit matches a known complex that no better one has taken.
    pub fn grade(&mut self, reference: &Index) -> Vec<Tier> {
        let tier_of = |complex: &Complex| 1 + TIERS.partition_point(|&least| complex.score < least) as u8;
        self.parts.iter_mut().for_each(|part| part.complex.tier = Some(tier_of(&part.complex)));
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
