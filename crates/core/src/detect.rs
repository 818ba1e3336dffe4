//! Which of a list of complexes the fractionations show. No model takes part, so no label can leak into the test.

pub mod assemblies;
mod decoys;
mod likeness;

use std::collections::BTreeSet;

use rayon::prelude::*;

use self::assemblies::Assembly;
use self::decoys::Decoys;
use self::likeness::Likeness;
use crate::data::protein::{Members, Protein, distinct, pairs_of};
use crate::draw::Draws;
use crate::peaks::{ASSEMBLED, Experiment};
use crate::statistics::q_values;

pub const MAX_Q_VALUE: f32 = 0.05;
/// A member co-elutes if its mean surprise with the others is at least this: that of the nearest 11% of proteins.
const CO_ELUTES: f32 = 2.2;
/// An intact complex has this share of its measured members in one assembly.
const INTACT: f32 = 0.8;
/// A larger set is scored by this many of its members.
const MOST_SCORED: usize = 150;

/// A complex to test.
pub struct Candidate {
    /// Those that the run knows.
    pub members: Members,
    /// With those that it does not.
    pub size: usize,
    /// Of the members that have one, in kDa.
    pub masses: Vec<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    Intact,
    Partial,
    #[default]
    Absent,
}

#[derive(Clone, Debug, Default)]
pub struct Detection {
    pub measured: Members,
    pub state: State,
    /// Absent, as the q-value is, with under two measured members.
    pub score: Option<f32>,
    pub q_value: Option<f32>,
    /// The main one first. None for an absent complex.
    pub assemblies: Vec<Assembly>,
}

impl State {
    pub fn name(self) -> &'static str {
        ["intact", "partial", "absent"][self as usize]
    }
}

impl Candidate {
    /// Whether it must elute well above its largest subunit.
    fn is_heavy(&self) -> bool {
        let largest = self.masses.iter().copied().fold(f32::NAN, f32::max);
        self.masses.iter().sum::<f32>() >= ASSEMBLED * largest
    }
}

/// `monomer` gives a protein's mass in kDa.
pub fn detect(
    experiments: &[Experiment],
    candidates: &[Candidate],
    monomer: &(dyn Fn(Protein) -> Option<f32> + Sync),
    draws: &Draws,
) -> Vec<Detection> {
    let measured = distinct(experiments.iter().flat_map(|one| one.table.proteins.iter().copied()));
    let is_calibrated = experiments.iter().any(|one| one.calibration.is_some());
    let case = |candidate: &Candidate| {
        let own = candidate.members.iter().copied().filter(|member| measured.binary_search(member).is_ok());
        (is_calibrated && candidate.is_heavy(), Members::from_iter(own))
    };
    // Complexes with the same measured members count once.
    let cases =
        Vec::from_iter(candidates.iter().map(case).filter(|case| case.1.len() > 1).collect::<BTreeSet<_>>());
    let mut tests = Vec::new();
    for alike in cases.chunk_by(|a, b| a.0 == b.0) {
        let monomer = |protein| monomer(protein).filter(|_| alike[0].0);
        let listed = distinct(alike.iter().flat_map(|case| case.1.iter().copied()));
        let pool = decoys::pool(experiments, &measured, draws);
        let likeness = Likeness::new(experiments, &monomer, &pool.proteins, &listed);
        let decoys = Decoys::new(pool, &likeness);
        tests.par_extend(alike.par_iter().map(|(_, members)| {
            let scored: Members =
                members.iter().copied().step_by(members.len().div_ceil(MOST_SCORED)).collect();
            let score = decoys::score(pairs_of(&scored).map(|(a, b)| likeness.surprise(a, b)));
            let together = co_eluting(members, &likeness);
            (score, decoys.p_value(&scored, score, draws), assemblies::find(experiments, &together, &monomer))
        }));
    }
    let p_values: Vec<f64> = tests.iter().map(|test| test.1).collect();
    // Storey's (2002) estimate of the absent ones, with two standard errors added.
    let high = p_values.iter().filter(|&&p| p > 0.5).count() as f64 + 1.0;
    let q_values = q_values(&p_values, (2.0 * (high + 2.0 * high.sqrt())).min(p_values.len() as f64));
    let detection = |candidate: &Candidate| {
        let own = case(candidate);
        let Ok(at) = cases.binary_search(&own) else {
            return Detection { measured: own.1, ..Detection::default() };
        };
        let (measured, (score, _, assemblies)) = (own.1, &tests[at]);
        let fullest = assemblies.iter().map(|one| one.members.len()).max().unwrap_or(0);
        let state = match q_values[at] <= MAX_Q_VALUE {
            false => State::Absent,
            true if fullest as f32 >= INTACT * measured.len() as f32 && 2 * fullest >= candidate.size => {
                State::Intact
            }
            true => State::Partial,
        };
        let assemblies = if state == State::Absent { Vec::new() } else { assemblies.clone() };
        Detection { measured, state, score: Some(*score), q_value: Some(q_values[at]), assemblies }
    };
    candidates.iter().map(detection).collect()
}

/// What is left once the members that are least like the rest have gone, one by one.
fn co_eluting(members: &[Protein], likeness: &Likeness) -> Members {
    let surprises =
        |&a: &Protein| members.iter().map(|&b| if a == b { 0.0 } else { likeness.surprise(a, b) }).collect();
    let matrix: Vec<Vec<f32>> = members.iter().map(surprises).collect();
    let mut sums: Vec<(usize, f32)> = matrix.iter().map(|row| row.iter().sum()).enumerate().collect();
    while let Some(weakest) = (0..sums.len()).min_by(|&a, &b| sums[a].1.total_cmp(&sums[b].1))
        && sums[weakest].1 < CO_ELUTES * (sums.len() - 1) as f32
        && sums.len() > 2
    {
        let (gone, _) = sums.remove(weakest);
        sums.iter_mut().for_each(|(at, sum)| *sum -= matrix[gone][*at]);
    }
    sums.into_iter().map(|(at, _)| members[at]).collect()
}
