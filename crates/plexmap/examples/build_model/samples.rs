//! Single studies, cut from the public data as `models/training.toml` says.

use std::collections::BTreeSet;

use plexmap_core::data::evidence::{Evidence, Profiles, Purifications};
use plexmap_core::data::protein::Protein;
use plexmap_core::data::reference::Reference;
use plexmap_core::draw::{Draws, Purpose};
use plexmap_core::sets::overlap::union;
use plexmap_core::simulate::{Settings, Simulation, simulate};
use serde::Deserialize;

use crate::labels;

/// Far from the seeds that tests and users give.
const FIRST_SEED: u64 = 900_000;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sample {
    cfms: Option<String>,
    apms: Option<String>,
    experiments: Vec<String>,
    baits: Option<usize>,
    thinned: Option<usize>,
    shortened: bool,
    simulated: Option<String>,
    pub shuffled: bool,
    pub network: bool,
}

impl Sample {
    pub fn studies(&self) -> impl Iterator<Item = &String> {
        self.cfms.iter().chain(&self.apms).chain(&self.simulated)
    }

    /// If it is simulated: its evidence, and the whole truth, in which a protein of no complex stands alone.
    pub fn simulation(&self, seed: u64) -> Option<(Evidence, Reference)> {
        let sources: Vec<&str> = self.simulated.as_ref()?.split('+').collect();
        let settings = Settings {
            fractionations: 2 + seed as usize % 5,
            seed: FIRST_SEED + seed,
            ..Settings::default()
        };
        let Simulation { evidence, known, hidden, .. } = simulate(settings).ok()?;
        let planted = [known, hidden].concat();
        let bound = union(&planted);
        let free = evidence
            .proteins
            .all()
            .filter(|protein| bound.binary_search(protein).is_err())
            .map(|protein| vec![protein]);
        let truth = labels::reference_of(planted.into_iter().chain(free).collect());
        Some((evidence.only(|name| sources.contains(&name)), truth))
    }

    pub fn evidence(&self, all: &Evidence) -> Evidence {
        let mut evidence = all.only(|name| self.studies().any(|study| study == name));
        for study in &mut evidence.cfms {
            let is_picked = |name: &str| {
                self.experiments
                    .iter()
                    .any(|end| name.split('.').next().is_some_and(|name| name.ends_with(end)))
            };
            study.experiments.retain(|table| self.experiments.is_empty() || is_picked(&table.name));
            for (seed, table) in (1..).zip(&mut study.experiments) {
                self.reshape(table, &Draws::new(&all.proteins, seed));
            }
        }
        for (screen, count) in evidence.apms.iter_mut().zip(self.baits) {
            keep_related_baits(screen, count, &Draws::new(&all.proteins, count as u64));
        }
        evidence
    }

    fn reshape(&self, table: &mut Profiles, draws: &Draws) {
        let (width, step) = (table.columns.len(), self.thinned.unwrap_or(1));
        let kept = if self.shortened { width / 6..width - width / 6 } else { 0..width };
        let mut rows: Vec<(Protein, &[f32])> = table.rows().collect();
        if self.shuffled {
            rows.sort_by_key(|row| draws.order(Purpose::Pilot, row.0));
        }
        let added = |values: &[f32]| values.iter().filter(|value| !value.is_nan()).sum::<f32>();
        table.values = rows.iter().flat_map(|row| row.1[kept.clone()].chunks(step).map(added)).collect();
        table.columns = table.columns[kept].iter().step_by(step).cloned().collect();
    }
}

/// A lab tags a few proteins, and then some of their partners.
fn keep_related_baits(screen: &mut Purifications, count: usize, draws: &Draws) {
    let mut order = Vec::from_iter(screen.baits.iter().copied().collect::<BTreeSet<_>>());
    order.sort_by_key(|&bait| draws.order(Purpose::Pilot, bait));
    let mut kept = BTreeSet::new();
    for first in order {
        if kept.len() >= count {
            break;
        }
        let mut seen: Vec<_> =
            screen.observations.iter().filter(|seen| screen.baits[seen.run as usize] == first).collect();
        seen.sort_by(|a, b| b.amount.total_cmp(&a.amount));
        let partners =
            seen.iter().map(|seen| seen.prey).filter(|prey| screen.baits.binary_search(prey).is_ok());
        kept.extend(partners.take(4).chain([first]));
    }
    screen.observations.retain(|seen| kept.contains(&screen.baits[seen.run as usize]));
    (screen.score_names, screen.scores) = Default::default();
}
