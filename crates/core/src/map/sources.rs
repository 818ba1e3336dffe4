//! Whose evidence a complex rests on, by the fixed rules of [`crate::features::Support`].

use rayon::prelude::*;

use super::{Complex, Map};
use crate::data::evidence::{Evidence, Kind};
use crate::data::protein::{Members, Protein, pairs_of};
use crate::features::Features;
use crate::pearson::{COELUTION, Standardised};

impl Map {
    /// Notes the share of each group's pairs that each source supports.
    pub fn credit(&mut self, evidence: &Evidence, features: &Features) {
        let mut pairs: Vec<(Protein, Protein)> =
            self.complexes.iter().flat_map(|one| pairs_of(&one.members)).collect();
        pairs.par_sort_unstable();
        pairs.dedup();
        let (list, values) = (features.list(), features.values(&pairs));
        let of_source = |source: (Kind, &str)| -> (Members, Vec<bool>) {
            let supported = if let Some(study) =
                evidence.cfms.iter().find(|study| (Kind::Cfms, &*study.name) == source)
            {
                let tables: Vec<_> =
                    study.experiments.iter().map(|table| Standardised::new(table, 2)).collect();
                let coelute = |&(a, b): &_| tables.iter().any(|table| table.pearson(a, b) >= Some(COELUTION));
                pairs.iter().map(coelute).collect()
            } else {
                let own =
                    list.iter().enumerate().filter(|(_, feature)| feature.id.scope.source() == Some(source));
                let rules: Vec<_> =
                    own.filter_map(|(at, feature)| Some((at, feature.supports.as_ref()?))).collect();
                let supports = |values: &[f32]| rules.iter().any(|(at, range)| range.contains(&values[*at]));
                values.chunks(list.len()).map(supports).collect()
            };
            (evidence.only(|name| name == source.1).covered(true), supported)
        };
        let sources: Vec<(Members, Vec<bool>)> =
            Vec::from_iter(evidence.sources()).into_par_iter().map(of_source).collect();
        let credit = |Complex { members, by_source, .. }: &mut Complex| {
            let own: Vec<usize> =
                pairs_of(members).filter_map(|pair| pairs.binary_search(&pair).ok()).collect();
            let share = |(measured, supported): &(Members, Vec<bool>)| {
                let second = members.iter().filter(|member| measured.binary_search(member).is_ok()).nth(1);
                second.map_or(f32::NAN, |_| {
                    own.iter().filter(|&&at| supported[at]).count() as f32 / own.len() as f32
                })
            };
            *by_source = sources.iter().map(share).collect();
        };
        self.groups_mut().for_each(credit);
        self.sources = evidence.sources().map(|source| source.1.into()).collect();
    }
}
