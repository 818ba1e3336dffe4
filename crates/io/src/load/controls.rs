//! The controls of a screen: its control runs, and those that SAINT lists beside each prey.

use plexmap_core::data::evidence::{Controls, Observation};
use plexmap_core::data::protein::Protein;
use rustc_hash::FxHashMap;

use crate::identifiers::name;
use crate::read::apms::RawScreen;
use crate::read::keys::{Key, Keys};

pub fn build(files: &[RawScreen]) -> Controls {
    let rows = || {
        let of_file =
            |at: usize| files[at].rows.iter().filter(|row| row.is_control).map(move |row| (at, row));
        (0..files.len()).flat_map(of_file).map(|(at, row)| {
            let file = &files[at];
            ((at, file.baits.text(row.bait), file.runs.text(row.run), row.replicate), row)
        })
    };
    let mut runs: Vec<_> = rows().map(|(run, _)| run).collect();
    runs.sort_unstable();
    runs.dedup();
    let by_name = if runs.is_empty() { FxHashMap::default() } else { proteins_by_name(files) };
    let mut observations = Vec::new();
    for (run, row) in rows() {
        let preys = &files[run.0].preys;
        let elsewhere = || names(preys, row.prey).find_map(|name| *by_name.get(name)?);
        if let Some(prey) = preys.protein(row.prey).or_else(elsewhere) {
            let run = runs.partition_point(|other| *other < run) as u32;
            observations.push(Observation { run, prey, amount: row.amount });
        }
    }
    // Files that were cut from one output of SAINT repeat its controls.
    let mut listed = 0;
    for file in files {
        for (&key, amounts) in &file.listed_controls {
            listed = listed.max(amounts.len());
            let Some(prey) = file.preys.protein(key) else { continue };
            let seen = (runs.len() as u32..).zip(amounts).filter(|&(_, &amount)| amount > 0.0);
            observations.extend(seen.map(|(run, &amount)| Observation { run, prey, amount }));
        }
    }
    observations
        .sort_unstable_by(|a, b| (a.run, a.prey).cmp(&(b.run, b.prey)).then(b.amount.total_cmp(&a.amount)));
    observations.dedup_by_key(|seen| (seen.run, seen.prey));
    Controls { runs: (runs.len() + listed) as u32, observations }
}

/// Names that only controls have are not resolved, lest they add proteins to the map. So a control in a file of
/// its own, or one that groups proteins otherwise, finds its preys here. `None` is a name of several proteins.
fn proteins_by_name(files: &[RawScreen]) -> FxHashMap<&str, Option<Protein>> {
    let mut by_name = FxHashMap::default();
    for preys in files.iter().map(|file| &file.preys) {
        for key in 0..preys.len() as Key {
            let Some(protein) = preys.protein(key) else { continue };
            for name in names(preys, key) {
                let known = by_name.entry(name).or_insert(Some(protein));
                *known = known.filter(|&known| known == protein);
            }
        }
    }
    by_name
}

fn names(keys: &Keys, key: Key) -> impl Iterator<Item = &str> {
    keys.cells(key).flat_map(|cell| name::members(cell).unwrap_or_default())
}
