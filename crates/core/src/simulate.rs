//! Simulated experiments on planted complexes, for the demo and for tests at any scale.
//!
//! Each kind of evidence has the faults of the real thing: complexes fall apart or co-elute by chance, scarce
//! proteins go unseen, sticky ones turn up everywhere, and annotations are patchy or wrong.

mod apms;
mod cell;
mod cfms;
mod conditions;
mod context;
mod knowledge;
mod random;

use std::ops::RangeInclusive;

use rand::SeedableRng;

use crate::data::evidence::{Evidence, Profiles};
use crate::data::protein::{Edge, Members};
use crate::data::reference::Reference;
use cell::Cell;
pub use conditions::{CONDITIONS, PlantedChange};
pub use knowledge::Term;
use random::Random;

/// The sizes that [`simulate`] takes.
pub const PROTEINS: RangeInclusive<usize> = 200..=50_000;
pub const FRACTIONATIONS: RangeInclusive<usize> = 0..=200;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub proteins: usize,
    pub fractionations: usize,
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { proteins: 2_000, fractionations: 6, seed: 1 }
    }
}

#[derive(Clone, Debug)]
pub struct Simulation {
    pub evidence: Evidence,
    /// About half of the planted complexes, some of them short of a member.
    pub reference: Reference,
    /// The planted complexes that the reference knows, whole.
    pub known: Vec<Members>,
    /// The other planted complexes: what there is to discover.
    pub hidden: Vec<Members>,
    /// An ontology with its annotations, for validation.
    pub terms: Vec<Term>,
    /// Independent interaction scores from 0 to 1, for validation.
    pub links: Vec<Edge>,
    /// A fractionation that is no part of the evidence, for validation.
    pub independent: Profiles,
    /// Of a comparison.
    pub changes: Vec<PlantedChange>,
}

#[derive(Debug, thiserror::Error)]
#[error("can simulate {} to {} {what}, not {asked}", range.start(), range.end())]
pub struct OutOfRange {
    what: &'static str,
    asked: usize,
    range: RangeInclusive<usize>,
}

/// A study of one separation in two conditions, with `replicates` of each, in place of all other evidence.
pub fn comparison(settings: Settings, replicates: usize, counts: bool) -> Result<Simulation, OutOfRange> {
    let plain = simulate(Settings { fractionations: 0, ..settings })?;
    // The cell is the first thing drawn, so this is the same one.
    let rng = &mut Random::seed_from_u64(settings.seed);
    let (study, changes) = conditions::study(&Cell::plant(settings.proteins, rng), replicates, counts, rng);
    Ok(Simulation {
        evidence: Evidence { cfms: vec![study], ..plain.evidence.only(|_| false) },
        changes,
        ..plain
    })
}

pub fn simulate(settings: Settings) -> Result<Simulation, OutOfRange> {
    let Settings { proteins, fractionations, seed } = settings;
    for (what, asked, range) in
        [("proteins", proteins, PROTEINS), ("fractionations", fractionations, FRACTIONATIONS)]
    {
        if !range.contains(&asked) {
            return Err(OutOfRange { what, asked, range });
        }
    }
    let rng = &mut Random::seed_from_u64(seed);
    let cell = Cell::plant(proteins, rng);
    let (reference, known, hidden) = knowledge::curate(&cell, rng);
    let (terms, links) = (knowledge::terms(&cell, rng), knowledge::links(&cell, rng));
    let independent = cfms::fractionate(&cell, "independent".into(), false, rng);
    let digits = proteins.to_string().len();
    let evidence = Evidence {
        proteins: (1..=proteins).map(|number| format!("SIM{number:0digits$}")).collect(),
        apms: vec![apms::screen(&cell, rng)],
        expression: vec![context::expression(&cell, rng)],
        locations: vec![context::locations(&cell, rng)],
        // Last, so that their number changes nothing else.
        cfms: cfms::studies(&cell, fractionations, rng),
        ..Evidence::default()
    };
    Ok(Simulation { evidence, reference, known, hidden, terms, links, independent, changes: Vec::new() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::protein::pairs_of;

    fn small(seed: u64) -> Simulation {
        simulate(Settings { proteins: 600, fractionations: 3, seed }).unwrap()
    }

    #[test]
    fn the_seed_alone_decides() {
        assert_eq!(format!("{:?}", small(1)), format!("{:?}", small(1)));
        assert_ne!(small(1).hidden, small(2).hidden);
    }

    #[test]
    fn evidence_keeps_its_invariants() {
        let Simulation { evidence, reference, .. } = small(3);
        assert_eq!(evidence.cfms.iter().map(|study| study.experiments.len()).sum::<usize>(), 3);
        for table in evidence.cfms.iter().chain(&evidence.expression).flat_map(|study| &study.experiments) {
            assert!(table.proteins.is_sorted_by(|a, b| a < b));
            assert_eq!(table.values.len(), table.proteins.len() * table.columns.len());
            assert!(table.proteins.len() < 600, "some proteins go unseen");
        }
        let screen = &evidence.apms[0];
        assert!(screen.baits.is_sorted());
        assert!(screen.observations.is_sorted_by(|a, b| (a.run, a.prey) < (b.run, b.prey)));
        assert!(reference.complexes.is_sorted_by(|a, b| a.members < b.members));
    }

    #[test]
    fn complexes_overlap_and_vary_in_size() {
        let Simulation { known, hidden, .. } = simulate(Settings::default()).unwrap();
        let all = [known, hidden].concat();
        assert!(all.iter().any(|members| members.len() == 2) && all.iter().any(|members| members.len() > 15));
        let mut members = all.concat();
        members.sort_unstable();
        assert!(members.windows(2).any(|pair| pair[0] == pair[1]));
        assert!(all.iter().all(|members| pairs_of(members).all(|(a, b)| a < b)));
    }

    #[test]
    fn sizes_past_the_limits_are_refused() {
        let refusal = simulate(Settings { proteins: 50_001, ..Settings::default() }).unwrap_err();
        assert_eq!(refusal.to_string(), "can simulate 200 to 50000 proteins, not 50001");
    }
}
