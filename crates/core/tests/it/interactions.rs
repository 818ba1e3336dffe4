//! Preys against controls, on screens whose partners are known.

use plexmap_core::data::evidence::{Controls, Observation, Purifications, Quantity};
use plexmap_core::data::protein::Protein;
use plexmap_core::interactions::{Interaction, above_controls, score};
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, Poisson, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

const PREYS: usize = 600;

#[derive(Clone, Copy, Debug)]
struct Design {
    quantity: Quantity,
    baits: usize,
    replicates: usize,
    controls: u32,
    /// Of each bait.
    partners: usize,
}

impl Design {
    fn all(partners: usize) -> impl Iterator<Item = Self> {
        [Quantity::Counts, Quantity::Intensities].into_iter().flat_map(move |quantity| {
            [(1, 3, 3), (8, 1, 1), (8, 1, 6), (8, 2, 1), (8, 2, 2), (8, 3, 6)]
                .map(|(baits, replicates, controls)| Self { quantity, baits, replicates, controls, partners })
        })
    }

    fn is_partner(self, bait: Protein, prey: Protein) -> bool {
        prey.index() / self.partners.max(1) == bait.index() - PREYS && self.partners > 0
    }

    /// The noise is not the tests' own: it is log-normal, differs by prey, and has runs of unequal depth and
    /// values that are missing by chance.
    fn simulate(self, seed: u64) -> Purifications {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let log_normal =
            |spread: f64, rng: &mut Xoshiro256PlusPlus| (spread * rng.sample::<f64, _>(StandardNormal)).exp();
        let preys: Vec<_> = (0..PREYS).map(|_| (log_normal(1.6, rng), 0.4 * log_normal(0.3, rng))).collect();
        let mut purify = |run: u32, bait: Option<Protein>| {
            let depth = log_normal(0.4, rng);
            let seen = Protein::first(PREYS).zip(&preys).map(|(prey, &(level, spread))| {
                let is_partner = bait.is_some_and(|bait| self.is_partner(bait, prey));
                let mean = if is_partner { 10.0 * level + 15.0 } else { level };
                let mean = mean * depth * log_normal(spread, rng);
                let amount = match self.quantity {
                    Quantity::Counts => Poisson::new(mean).unwrap().sample(rng),
                    _ if mean * log_normal(0.7, rng) < 0.5 => 0.0,
                    _ => mean * 1e6,
                };
                Observation { run, prey, amount: amount as f32 }
            });
            seen.filter(|seen| seen.amount > 0.0).collect::<Vec<_>>()
        };
        let baits: Vec<_> = (0..self.baits * self.replicates)
            .map(|run| Protein::new(PREYS + run / self.replicates))
            .collect();
        let observations: Vec<_> =
            (0..).zip(&baits).flat_map(|(run, &bait)| purify(run, Some(bait))).collect();
        let mut background: Vec<_> = (0..self.controls).flat_map(|run| purify(run, None)).collect();
        let mut is_named = [false; PREYS];
        observations.iter().for_each(|seen| is_named[seen.prey.index()] = true);
        background.retain(|seen| is_named[seen.prey.index()]);
        let controls = Controls { runs: self.controls, observations: background };
        Purifications { quantity: self.quantity, baits, observations, controls, ..Purifications::default() }
    }

    fn passing(self, seed: u64) -> Vec<Interaction> {
        score(&self.simulate(seed)).unwrap().into_iter().filter(Interaction::passes).collect()
    }
}

#[test]
fn screens_of_only_background_seldom_have_an_interaction() {
    let (mut screens, mut with_any) = (0, 0);
    for design in Design::all(0) {
        let found: Vec<usize> = (0..10).map(|seed| design.passing(seed).len()).collect();
        println!("{design:?}: {found:?}");
        screens += found.len();
        with_any += found.iter().filter(|&&count| count > 0).count();
    }
    assert!(with_any * 10 <= screens, "{with_any} of {screens}");
}

#[test]
fn partners_are_found_at_the_stated_error_rate() {
    let results = Design::all(20).map(|design| {
        let found: Vec<_> = (0..5).flat_map(|seed| design.passing(seed)).collect();
        let right = found.iter().filter(|one| design.is_partner(one.bait, one.prey)).count() as f64;
        let errors = 1.0 - right / found.len() as f64;
        let recall = right / (5 * design.baits * design.partners) as f64;
        println!("{design:?}: false {errors:.3}, recall {recall:.2}");
        (design, errors, recall)
    });
    for (design, errors, recall) in results.collect::<Vec<_>>() {
        assert!(errors.is_nan() || errors < 0.065, "{design:?}: {errors}");
        assert!(design.replicates < 3 || recall > 0.8, "{design:?}: {recall}");
    }
}

/// Bait 0 is run twice and bait 1 once.
fn small() -> Purifications {
    let rows = |rows: &[(u32, usize, f32)]| {
        rows.iter()
            .map(|&(run, prey, amount)| Observation { run, prey: Protein::new(prey), amount })
            .collect()
    };
    Purifications {
        quantity: Quantity::Counts,
        baits: [0, 0, 1].map(Protein::new).into(),
        observations: rows(&[(0, 0, 1.0), (0, 2, 60.0), (0, 3, 8.0), (1, 2, 50.0), (2, 3, 4.0)]),
        controls: Controls { runs: 3, observations: rows(&[(0, 3, 8.0), (1, 3, 8.0), (2, 3, 8.0)]) },
        ..Purifications::default()
    }
}

fn kept(screen: &Purifications) -> Vec<(u32, usize)> {
    screen.observations.iter().map(|seen| (seen.run, seen.prey.index())).collect()
}

#[test]
fn background_is_removed_and_a_bait_keeps_itself() {
    assert_eq!(kept(&above_controls(&small()).unwrap()), [(0, 0), (0, 2), (1, 2)]);
    assert!(above_controls(&Purifications { controls: Controls::default(), ..small() }).is_none());
}

#[test]
fn a_bait_run_once_has_no_reproducibility() {
    let found = score(&small()).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|one| one.reproducibility)), [Some(1.0), Some(0.5), None]);
    assert!((found[0].enrichment.unwrap() - (55.1f32 / 0.1).log2()).abs() < 1e-4);
}

#[test]
fn saints_bfdr_stands_in_for_the_test() {
    let scores = vec![0.9, 0.5, 0.01, 0.5, f32::NAN];
    let mut screen = Purifications { score_names: vec!["BFDR".into()], scores, ..small() };
    let above = above_controls(&screen).unwrap();
    assert_eq!((kept(&above), above.scores), (vec![(0, 0), (0, 3)], vec![0.9, 0.01]));
    assert!(score(&screen).unwrap()[2].q_value.is_some());
    screen.controls = Controls::default();
    let found = Vec::from_iter(score(&screen).unwrap().iter().map(|one| (one.enrichment, one.q_value)));
    assert_eq!(found, [(None, Some(0.5)), (None, Some(0.01)), (None, None)]);
}
