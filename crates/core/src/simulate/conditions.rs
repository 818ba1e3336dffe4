//! One separation in two conditions, with planted changes, batch effects and shifts.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::cell::Cell;
use super::cfms::{FRACTIONS, Peak, measure, table};
use super::random::{Random, log_normal, normal};
use crate::contrast::complexes::Change;
use crate::data::evidence::Study;
use crate::data::protein::Members;

pub const CONDITIONS: [&str; 2] = ["control", "treated"];
/// Of the complexes.
const CHANGED: f64 = 0.25;
const KINDS: [Change; 6] = [
    Change::Assembles,
    Change::FallsApart,
    Change::Shifts,
    Change::GainsMembers,
    Change::LosesMembers,
    Change::Amount,
];

#[derive(Clone, Debug)]
pub struct PlantedChange {
    pub change: Change,
    pub members: Members,
    /// Those whose profile changes.
    pub moved: Members,
}

/// Each replicate is a batch of its own.
pub fn study(cell: &Cell, replicates: usize, counts: bool, rng: &mut Random) -> (Study, Vec<PlantedChange>) {
    let free =
        |protein| vec![(Peak::anywhere(rng), if cell.complexes_of(protein).is_empty() { 1.0 } else { 0.2 })];
    let own: Vec<Vec<(Peak, f32)>> = cell.proteins().map(free).collect();
    let (mut truth, mut changes) = ([own.clone(), own], Vec::new());
    for members in cell.complexes.iter().map(|complex| &complex.members) {
        let (peak, fits) = (Peak::anywhere(rng), |change: &&Change| {
            members.len() > 3 || !matches!(change, Change::GainsMembers | Change::LosesMembers)
        });
        let change = KINDS
            .choose(rng)
            .filter(fits)
            .filter(|_| rng.random_bool(CHANGED))
            .map_or(Change::None, |change| *change);
        let moved = match change {
            Change::None | Change::Amount => &[],
            Change::GainsMembers | Change::LosesMembers => &members[..1],
            _ => &members[..],
        };
        for member in members {
            let (height, at) = (log_normal(0.3, rng), member.index());
            let (alone, step) =
                (truth[0][at][0].0, if peak.apex < FRACTIONS as f32 / 2.0 { 7.0 } else { -7.0 });
            // A protein that moves keeps its amount.
            let alone = (alone, height * peak.width / alone.width);
            let peaks = match change {
                _ if !moved.contains(member) => [(peak, height); 2],
                Change::Assembles | Change::GainsMembers => [alone, (peak, height)],
                Change::Shifts => [(peak, height), (Peak { apex: peak.apex + step, ..peak }, height)],
                _ => [(peak, height), alone],
            };
            truth.iter_mut().zip(peaks).for_each(|(side, peak)| side[at].push(peak));
        }
        changes.extend((change != Change::None).then(|| PlantedChange {
            change,
            members: members.clone(),
            moved: moved.into(),
        }));
    }
    for member in changes.iter().filter(|one| one.change == Change::Amount).flat_map(|one| &one.members) {
        truth[1][member.index()].iter_mut().for_each(|peak| peak.1 *= 3.0);
    }
    let mut experiments = Vec::new();
    for batch in 1..=replicates {
        let (shift, stretch) = (1.5 * normal(rng), 0.03 * normal(rng));
        let of_batch: Vec<f32> = cell.proteins().map(|_| log_normal(0.3, rng)).collect();
        for (condition, truth) in CONDITIONS.into_iter().zip(&truth) {
            let (shift, stretch, loading) =
                (shift + 0.7 * normal(rng), stretch + 0.01 * normal(rng), log_normal(0.3, rng));
            let injected: [f32; FRACTIONS] = std::array::from_fn(|_| loading * log_normal(0.1, rng));
            let mut table = table(format!("sec_{condition}_{batch}"), counts);
            (table.condition, table.batch) = (Some(condition.into()), Some(batch.to_string()));
            for protein in cell.proteins().filter(|&protein| cell.abundance[protein.index()] > 0.1) {
                let mut profile = [0.004; FRACTIONS];
                for (peak, height) in &truth[protein.index()] {
                    let apex = peak.apex * (1.0 + stretch) + shift + 0.15 * normal(rng);
                    Peak { apex, ..*peak }
                        .add_to(&mut profile, height * of_batch[protein.index()] * log_normal(0.15, rng));
                }
                measure(&mut table, cell, protein, std::array::from_fn(|at| profile[at] * injected[at]), rng);
            }
            experiments.push(table);
        }
    }
    (Study { name: "sec".into(), experiments }, changes)
}
