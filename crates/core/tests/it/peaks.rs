//! Peaks, masses and the detection of complexes, on planted truth.

use plexmap_core::data::evidence::Profiles;
use plexmap_core::data::protein::{Members, Protein};
use plexmap_core::detect::{Candidate, Detection, State, detect};
use plexmap_core::draw::Draws;
use plexmap_core::peaks::Experiment;
use plexmap_core::peaks::calibration::{Calibration, Fault, Standard};
use plexmap_core::peaks::quality::Quality;
use plexmap_core::simulate::Simulation;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, LogNormal, Poisson};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::run::simulated;

const FRACTIONS: usize = 70;
const DEVIATION: f32 = 1.5;

pub fn experiment(table: &Profiles) -> Experiment<'_> {
    Experiment::new(
        table.name.clone(),
        "study",
        table,
        (1..=table.columns.len()).map(|number| number as f32).collect(),
    )
}

/// Each protein's apexes and their heights; `measure` adds the noise.
fn table(planted: &[Vec<(f32, f32)>], counts: bool, mut measure: impl FnMut(f32) -> f32) -> Profiles {
    let signal = |peaks: &[(f32, f32)], at: usize| {
        peaks
            .iter()
            .map(|(apex, height)| height * (-0.5 * ((at as f32 - apex) / DEVIATION).powi(2)).exp())
            .sum()
    };
    let values = planted
        .iter()
        .flat_map(|peaks| (0..FRACTIONS).map(|at| signal(peaks, at)))
        .map(&mut measure)
        .collect();
    Profiles {
        columns: vec![String::new(); FRACTIONS],
        proteins: Protein::first(planted.len()).collect(),
        values,
        counts,
        ..Profiles::default()
    }
}

#[test]
fn planted_peaks_two_widths_apart_are_found_within_one_fraction() {
    let rng = &mut Random::seed_from_u64(1);
    let width = 2.355 * DEVIATION;
    let plant = |protein: usize| {
        let mut apex: f32 = rng.random_range(3.0..15.0);
        let next = |_| {
            let own = (apex, rng.random_range(0.25..1.0));
            apex += rng.random_range(2.0..4.5) * width;
            own
        };
        (0..1 + protein % 4).map(next).collect()
    };
    let planted: Vec<Vec<(f32, f32)>> = (0..600).map(plant).collect();
    let noise = LogNormal::new(0.0, 0.2).unwrap();
    let gap = |rng: &mut Random| if rng.random_bool(0.05) { f32::NAN } else { 1.0 };
    let tables = [
        (
            "intensities",
            table(&planted, false, |value| {
                if value < 0.01 { 0.0 } else { 1e9 * value * noise.sample(rng) * gap(rng) }
            }),
        ),
        ("ratios", table(&planted, false, |value| (0.1 + 3.0 * value) * noise.sample(rng) * gap(rng))),
        (
            "counts",
            table(&planted, true, |value| {
                Poisson::new(12.0 * value).map_or(0.0, |counts| counts.sample(rng))
            }),
        ),
    ];
    for (kind, table) in &tables {
        let found = experiment(table);
        let hits = planted.iter().zip(&found.peaks).flat_map(|(planted, found)| {
            planted.iter().filter(|(apex, _)| found.iter().any(|peak| (peak.apex - apex).abs() <= 1.0))
        });
        let (hits, all, called) = (hits.count(), planted.concat().len(), found.peaks.concat().len());
        println!("{kind}: {hits} of {all} planted peaks, among {called} called");
        assert!(10 * hits >= 9 * all && 4 * called < 5 * all, "{kind}");
        assert!((found.width - width).abs() < 1.0, "{kind}: {}", found.width);
        assert!(found.peaks.iter().all(|peaks| peaks.iter().map(|peak| peak.share).sum::<f32>() < 1.001));
    }
}

fn fit(points: &[(f32, f32)]) -> Result<Calibration, Fault> {
    let standard = |(line, point): (u64, &(f32, f32))| Standard {
        line,
        kda: point.1,
        fraction: Some(point.0),
        members: Vec::new(),
        experiment: None,
    };
    let standards: Vec<Standard> = (2..).zip(points).map(standard).collect();
    Calibration::fit(points.iter().map(|point| point.0).zip(&standards).collect())
}

#[test]
fn mass_may_fall_or_rise_and_a_standard_out_of_order_is_named() {
    for points in
        [[(10.0, 1000.0), (20.0, 100.0), (30.0, 10.0)], [(10.0, 10.0), (20.0, 100.0), (30.0, 1000.0)]]
    {
        let fit = fit(&points).unwrap();
        assert!(points.iter().all(|&(fraction, kda)| (fit.mass(fraction) / kda - 1.0).abs() < 1e-4));
        assert!(fit.r_squared > 0.999 && fit.covers(30.0) && !fit.covers(31.0));
    }
    assert_eq!(fit(&[(1.0, 9.0), (2.0, 5.0)]).unwrap_err(), Fault::TooFew(3, 2));
    let mistyped = [(10.0, 900.0), (20.0, 4.0), (30.0, 100.0), (40.0, 50.0), (50.0, 10.0)];
    assert_eq!(fit(&mistyped).unwrap_err().line(), 3);
}

fn detected(
    experiments: &[Experiment],
    sets: &[Members],
    mass: Option<f32>,
    draws: &Draws,
) -> Vec<Detection> {
    let candidate = |members: &Members| Candidate {
        members: members.clone(),
        size: members.len(),
        masses: members.iter().filter_map(|_| mass).collect(),
    };
    detect(experiments, &Vec::from_iter(sets.iter().map(candidate)), &|_| mass, draws)
}

#[test]
fn planted_complexes_are_detected_and_random_sets_are_not() {
    let Simulation { evidence, known, hidden, .. } = simulated(2000);
    let (planted, rng) = ([known, hidden].concat(), &mut Random::seed_from_u64(1));
    let experiments: Vec<_> = evidence.fractionations().map(experiment).collect();
    let all: Members = evidence.proteins.all().collect();
    let mut padded = |kept: &[Protein], size: usize| {
        Vec::from_iter(
            kept.iter()
                .chain(all.sample(rng, size - kept.len()))
                .copied()
                .collect::<std::collections::BTreeSet<_>>(),
        )
    };
    let random: Vec<Members> = planted.iter().map(|members| padded(&[], members.len())).collect();
    let halves: Vec<Members> = planted.iter().map(|members| padded(members, 2 * members.len())).collect();
    let found = detected(
        &experiments,
        &[planted.clone(), random, halves].concat(),
        None,
        &Draws::new(&evidence.proteins, 1),
    );
    let count = |group: usize, state: fn(State) -> bool| {
        found.chunks(planted.len()).nth(group).unwrap().iter().filter(|one| state(one.state)).count()
    };
    let [real, random] = [0, 1].map(|group| count(group, |state| state != State::Absent));
    assert!(10 * real > 7 * planted.len() && 100 * random <= 7 * (real + random), "{real}, {random}");
    let [real, halves] = [0, 2].map(|group| count(group, |state| state == State::Intact));
    assert!(3 * real > planted.len() && 100 * halves <= 7 * planted.len(), "{real}, {halves}");
}

#[test]
fn co_elution_at_the_monomers_mass_is_no_support() {
    let rng = &mut Random::seed_from_u64(2);
    let mut planted: Vec<_> = (0..400).map(|_| vec![(rng.random_range(3.0..66.0), 1.0)]).collect();
    planted[..4].fill(vec![(15.0, 1.0)]);
    planted[4..8].fill(vec![(55.0, 1.0)]);
    let table = table(&planted, false, |value| value * rng.random_range(0.95..1.05));
    let sets: [Members; 3] = [0..4, 4..8, 8..9].map(|members| members.map(Protein::new).collect());
    let draws = Draws::new(&(0..400).map(|number| format!("P{number:03}")).collect(), 1);
    let mut one = [experiment(&table)];
    let states =
        |found: Vec<Detection>| Vec::from_iter(found.iter().map(|one| (one.state, one.q_value.is_some())));
    assert_eq!(
        states(detected(&one, &sets, Some(50.0), &draws)),
        [(State::Intact, true), (State::Intact, true), (State::Absent, false)]
    );
    one[0].calibration = fit(&[(16.0, 500.0), (36.0, 158.0), (56.0, 50.0)]).ok();
    assert_eq!(
        states(detected(&one, &sets, Some(50.0), &draws))[..2],
        [(State::Intact, true), (State::Absent, true)]
    );
}

#[test]
fn quality_finds_a_failed_fraction_and_a_shift() {
    let planted =
        |shift: f32| Vec::from_iter((0..900).map(|protein| vec![(4.0 + protein as f32 / 15.0 + shift, 1.0)]));
    let [first, mut second] =
        [0.0, 2.0].map(|shift| table(&planted(shift), false, |value| if value < 0.01 { 0.0 } else { value }));
    second.values.iter_mut().skip(29).step_by(FRACTIONS).for_each(|value| *value = 0.0);
    let earlier = [experiment(&first)];
    let quality = Quality::new(&experiment(&second), &earlier, None);
    assert_eq!(quality.failed_fractions, [30.0]);
    assert!((quality.agreement[0].shift - 2.0).abs() < 0.1 && !quality.agreement[0].replicates);
    assert!(Quality::new(&earlier[0], &[], None).failed_fractions.is_empty());
}
