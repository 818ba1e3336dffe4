//! What the fractionations say of the report's pairs, and the profiles that it has room to draw.

use std::collections::BTreeMap;

use plexmap_core::data::evidence::{Evidence, Profiles};
use plexmap_core::data::protein::Protein;
use plexmap_core::pearson::{COELUTION, Standardised};
use rayon::prelude::*;
use serde::Serialize;

/// Fractionations drawn for one complex.
pub const MOST_SHOWN: usize = 8;
/// A profile is written as one of these for each fraction, from nothing to its peak.
pub const LEVELS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// The bytes around a profile in JSON.
const PUNCTUATION: usize = 16;

#[derive(Serialize)]
pub struct Fractionation {
    name: String,
    fractions: usize,
    /// The first fraction with signal, and the levels from there to the last.
    profiles: BTreeMap<Protein, (usize, String)>,
}

pub struct Judged<'a> {
    /// Each fractionation, with the name of its study.
    tables: Vec<(&'a str, &'a Profiles)>,
    proteins: usize,
    /// For each complex, positions in `tables`, best first.
    ranked: Vec<Vec<usize>>,
    /// For each pair, the fractionations that saw both proteins, and those in which they co-elute.
    pub tallies: Vec<[u32; 2]>,
}

impl<'a> Judged<'a> {
    pub fn new(evidence: &'a Evidence, complexes: &[&[Protein]], pairs: &[(Protein, Protein)]) -> Self {
        let tables: Vec<(&str, &Profiles)> = (evidence.cfms.iter())
            .flat_map(|study| study.experiments.iter().map(|table| (study.name.as_str(), table)))
            .collect();
        let judged: Vec<(Vec<[bool; 2]>, Vec<f32>)> = (tables.par_iter())
            .map(|(_, table)| {
                let shapes = Standardised::new(table, 2);
                let verdict = |r: Option<f32>| [r.is_some(), r.is_some_and(|r| r >= COELUTION)];
                let verdicts = pairs.iter().map(|&(a, b)| verdict(shapes.pearson(a, b))).collect();
                (verdicts, complexes.iter().map(|members| shapes.summed_pearson(members)).collect())
            })
            .collect();
        let mut tallies = vec![[0; 2]; pairs.len()];
        for (verdicts, _) in &judged {
            for (tally, verdict) in tallies.iter_mut().zip(verdicts) {
                *tally = [0, 1].map(|at| tally[at] + u32::from(verdict[at]));
            }
        }
        let ranked: Vec<Vec<usize>> = (0..complexes.len())
            .into_par_iter()
            .map(|complex| {
                let support = |table: usize| judged[table].1[complex];
                let mut ranked: Vec<usize> =
                    (0..tables.len()).filter(|&table| !support(table).is_nan()).collect();
                ranked.sort_by(|&a, &b| support(b).total_cmp(&support(a)));
                ranked.truncate(MOST_SHOWN);
                ranked
            })
            .collect();

        Self { tables, proteins: evidence.proteins.len(), ranked, tallies }
    }

    /// The fractionations with the profiles that fit in `budget` bytes, and those to show for each complex. Every
    /// complex gets its best before any gets its second.
    pub fn embed(self, complexes: &[&[Protein]], mut budget: usize) -> (Vec<Fractionation>, Vec<Vec<usize>>) {
        let Self { tables, proteins, ranked, .. } = self;
        let mut embedded = vec![vec![false; proteins]; tables.len()];
        let mut shown = vec![Vec::new(); complexes.len()];
        'rounds: for round in 0..MOST_SHOWN {
            for (complex, members) in complexes.iter().enumerate() {
                let Some(&at) = ranked[complex].get(round) else { continue };
                let unseen = members.iter().filter(|&&member| !embedded[at][member.index()]);
                let rows = unseen.filter_map(|&member| tables[at].1.row(member));
                let cost = rows.map(|row| row.len() + PUNCTUATION).sum::<usize>() + 4;
                let Some(left) = budget.checked_sub(cost) else { break 'rounds };
                budget = left;
                members.iter().for_each(|&member| embedded[at][member.index()] = true);
                shown[complex].push(at);
            }
        }
        let fractionations = (tables.par_iter().zip(&embedded))
            .map(|(&(study, table), embedded)| Fractionation {
                name: if table.name.starts_with(study) {
                    table.name.clone()
                } else {
                    format!("{study}: {}", table.name)
                },
                fractions: table.columns.len(),
                profiles: (table.rows().filter(|&(protein, _)| embedded[protein.index()]))
                    .filter_map(|(protein, row)| Some((protein, encode(row)?)))
                    .collect(),
            })
            .collect();
        (fractionations, shown)
    }
}

fn encode(row: &[f32]) -> Option<(usize, String)> {
    let peak = row.iter().copied().fold(0.0, f32::max);
    // The cast makes level 0 of a missing or negative value.
    let level = |value: &f32| (value / peak * (LEVELS.len() - 1) as f32).round() as usize;
    let (first, last) = (row.iter().position(|v| level(v) > 0)?, row.iter().rposition(|v| level(v) > 0)?);
    Some((first, row[first..=last].iter().map(|value| char::from(LEVELS.as_bytes()[level(value)])).collect()))
}

#[cfg(test)]
mod tests {
    use plexmap_core::data::evidence::Study;
    use plexmap_core::data::protein::pairs_of;
    use plexmap_core::simulate::{Settings, simulate};

    use super::*;

    #[test]
    fn the_summed_correlation_is_that_of_each_pair_added_up() {
        let simulation = simulate(Settings { proteins: 300, fractionations: 1, seed: 1 }).unwrap();
        let shapes = Standardised::new(&simulation.evidence.cfms[0].experiments[0], 2);
        for members in &simulation.hidden {
            let slow = pairs_of(members).filter_map(|(a, b)| shapes.pearson(a, b)).reduce(|sum, r| sum + r);
            let fast = shapes.summed_pearson(members);
            assert!(slow.map_or(fast.is_nan(), |slow| (slow - fast).abs() < 1e-3), "{slow:?} and {fast}");
        }
    }

    #[test]
    fn pairs_are_tallied_and_the_best_fractionation_comes_first() {
        let [a, b, c] = [0, 1, 2].map(Protein::new);
        let table = |values: [f32; 12]| Profiles {
            columns: vec![String::new(); 4],
            proteins: vec![a, b, c],
            values: values.into(),
            ..Profiles::default()
        };
        let apart = table([2., 1., 0., 0., 0., 0., 1., 2., 5., 5., 5., 5.]);
        let together = table([0., 2., 1., f32::NAN, 0., 20., 9., 0., 0., 7., 0., 0.]);
        let evidence = Evidence {
            proteins: ["A", "B", "C"].into_iter().collect(),
            cfms: vec![Study { name: "sec".into(), experiments: vec![apart, together] }],
            ..Evidence::default()
        };
        let complexes: [&[Protein]; 2] = [&[a, b], &[a, c]];
        let judged = || Judged::new(&evidence, &complexes, &[(a, b), (a, c)]);
        assert_eq!(judged().tallies, [[2, 1], [0, 0]]);
        let (fractionations, shown) = judged().embed(&complexes, 1000);
        assert_eq!(shown, [vec![1, 0], vec![]]);
        assert_eq!(fractionations[1].profiles[&a], (1, "zV".into()));
        assert_eq!(judged().embed(&complexes, 50).1[0], [1]);
    }
}
