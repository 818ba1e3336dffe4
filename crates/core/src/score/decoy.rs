//! How many of the best pairs chance would give, from fractionations in which each profile is moved at random.
//!
//! A decoy profile keeps its peaks and its noise, and loses its place. In a table of noise that changes nothing, so
//! decoys score as well as the data do.

use super::binding::Binding;
use super::scan::{Scan, Shard};
use super::scorer::Scorer;
use crate::data::evidence::{Evidence, Profiles, Study};
use crate::data::protein::Protein;
use crate::draw::{Draws, Purpose, draw};
use crate::features::Features;
use crate::model::Model;
use crate::model::calibration::Curve;
use crate::train::labels::pair_count;

/// Both sides are scored among this many random proteins.
const PROTEINS: usize = 2000;
/// A smaller study gets more sets of decoys, up to this many.
const MOST_ROUNDS: u64 = 8;
/// Fewer of the best pairs than this cannot be told from chance.
const FEWEST: usize = 24;

/// For each score, the share of the pairs that reach it which is due to chance. `None` if the model's scores
/// do not rest on fractionations.
pub fn chance(model: &Model, evidence: &Evidence, proteins: &[Protein], draws: &Draws) -> Option<Curve> {
    if evidence.cfms.is_empty() || !(evidence.apms.is_empty() && evidence.pairs.is_empty()) {
        return None;
    }
    let mut sample = proteins.to_vec();
    sample.sort_by_key(|&protein| draws.order(Purpose::Pilot, protein));
    sample.truncate(PROTEINS);
    sample.sort_unstable();
    let scores = |round: Option<u64>, floor: f32| {
        let evidence = among(evidence, &sample, round, draws);
        let features = Features::new(&evidence, model.method.features);
        let scorer = Scorer::new(model, &features, &Binding::new(model, features.list(), &evidence).ok()?);
        let pairs = Scan::new(&scorer, &sample, Shard::WHOLE).keep(floor, &|_| ()).pairs;
        Some(pairs.into_iter().map(|(edge, _)| edge.score).collect::<Vec<f32>>())
    };
    let mut real = scores(None, 0.01)?;
    real.sort_unstable_by(|a, b| b.total_cmp(a));
    let rounds = (pair_count(PROTEINS) / pair_count(sample.len()).max(1)).clamp(1, MOST_ROUNDS);
    let decoys = (0..rounds).map(|round| scores(Some(round), 0.01)).collect::<Option<Vec<_>>>()?.concat();
    let cuts = std::iter::successors(Some(FEWEST), |count| Some(count * 3 / 2))
        .map_while(|count| real.get(count - 1));
    let share = |&score: &f32| {
        let found = real.partition_point(|&other| other >= score) as f32;
        let expected = (decoys.iter().filter(|&&decoy| decoy >= score).count() + 1) as f32 / rounds as f32;
        // Two standard errors off what was found, since the best of these cuts is taken.
        (score, (expected / (found - 2.0 * found.sqrt())).min(1.0))
    };
    let mut points: Vec<(f32, f32)> = cuts.map(share).collect();
    points.dedup_by_key(|point| point.0);
    let mut least = 1f32;
    for point in points.iter_mut().rev() {
        least = least.min(point.1);
        point.1 = least;
    }
    Some(Curve(if points.is_empty() { vec![(1.0, 1.0)] } else { points }))
}

/// Whether decoys reach even the best scores nearly as often as the data do.
pub fn explains_all(chance: &Curve) -> bool {
    chance.at(1.0) > 0.8
}

/// The highest confidence that a share of `chance` allows. It is squared because decoys overstate it: every protein
/// has a nearest neighbour, and moved profiles are less crowded than real ones.
pub fn most_trust(chance: f32) -> f32 {
    1.0 - chance * chance
}

/// The fractionations of the sorted `proteins`; in a `round` of decoys, with each profile rotated.
fn among(evidence: &Evidence, proteins: &[Protein], round: Option<u64>, draws: &Draws) -> Evidence {
    let mut number = 0;
    let mut table = |table: &Profiles| {
        number += 1;
        let mut kept = Profiles {
            name: table.name.clone(),
            columns: table.columns.clone(),
            counts: table.counts,
            ..Profiles::default()
        };
        for (protein, row) in table.rows().filter(|(protein, _)| proteins.binary_search(protein).is_ok()) {
            let shift = round.map_or(0.0, |round| {
                draw(draws.seed ^ (round + 1) << 32, draws.keys[protein.index()], number)
            });
            let (start, end) = row.split_at((shift * row.len() as f32) as usize);
            kept.proteins.push(protein);
            kept.values.extend(end.iter().chain(start));
        }
        kept
    };
    let study = |study: &Study| Study {
        name: study.name.clone(),
        experiments: study.experiments.iter().map(&mut table).collect(),
    };
    Evidence {
        cfms: evidence.cfms.iter().map(study).collect(),
        ..evidence.only(|name| evidence.cfms.iter().all(|study| study.name != name))
    }
}
