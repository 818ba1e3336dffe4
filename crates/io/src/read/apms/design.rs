//! Which runs are controls, and which bait the others have: by the source's keys, or else by their labels.

use std::collections::hash_map::Entry;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::baits::{name_parts, names_control};
use super::raw::RawScreen;
use crate::read::keys::{Key, Keys};
use crate::sources::ApmsSource;
use crate::summary::some_of;
use crate::{Error, Result};

/// Whether an entry of `baits` or `controls`, which may be a pattern, stands for a bait, run or column.
pub fn matcher(entry: &str) -> impl Fn(&str) -> bool {
    let pattern = glob::Pattern::new(entry).ok().filter(|_| entry.contains(['*', '?']));
    move |name| !name.is_empty() && (name == entry || pattern.as_ref().is_some_and(|p| p.matches(name)))
}

/// Marks the controls and renames the baits. `by_labels` is false where the format has said which is which.
pub fn apply(screen: &mut RawScreen, source: &ApmsSource, by_labels: bool, path: &Path) -> Result<()> {
    let mut entries = Vec::new();
    for (entry, bait) in source.entries() {
        let (baits, runs) = (matching(&screen.baits, entry), matching(&screen.runs, entry));
        if baits.is_empty() && runs.is_empty() {
            screen.unmatched.push(entry.clone());
        }
        entries.push((baits, runs, bait));
    }
    let RawScreen { baits, runs, rows, .. } = screen;
    // For each bait and run as written: the bait and run that it is, and whether it is a control.
    let mut settled = FxHashMap::<(Key, Key), (Key, Key, bool)>::default();
    let mut labelled_controls = FxHashSet::default();
    for row in rows {
        let (bait, run) = (row.bait, row.run);
        if let Entry::Vacant(unsettled) = settled.entry((bait, run)) {
            let label = format!("{} {}", baits.shown(bait), runs.text(run));
            let mut set = entries.iter().filter(|e| e.0.contains(&bait) || e.1.contains(&run)).map(|e| e.2);
            let first = set.next();
            if set.any(|other| Some(other) != first) {
                let error = Error::new(path, "a run is given to two baits, or to a bait and the controls");
                return Err(error
                    .value(label.trim())
                    .fix("Make the entries of `baits` and `controls` narrower"));
            }
            let verdict = match first {
                Some(Some(name)) => (
                    baits.add_cells(&vec![name.as_str(); baits.labels.len()], path)?,
                    runs.add(&label, path)?,
                    false,
                ),
                Some(None) => (bait, run, true),
                None => {
                    let is_control = by_labels && !row.is_control && is_labelled_control(baits, bait);
                    labelled_controls.extend(is_control.then_some(bait));
                    (bait, run, is_control)
                }
            };
            unsettled.insert(verdict);
        }
        let (own_bait, own_run, is_control) = settled[&(bait, run)];
        row.is_control = is_control || row.is_control && own_run == run;
        (row.bait, row.run) = (own_bait, own_run);
    }
    screen.count_uses();
    warn_of_proteins(screen, &labelled_controls);
    Ok(())
}

fn matching(keys: &Keys, entry: &str) -> FxHashSet<Key> {
    let matches = matcher(entry);
    (0..keys.len() as Key).filter(|&key| keys.cells(key).any(&matches)).collect()
}

fn is_labelled_control(baits: &Keys, bait: Key) -> bool {
    // CTRL is also a gene, as an identifier beside it shows.
    baits.cells(bait).any(|cell| names_control(cell) && (cell != "CTRL" || baits.labels.len() == 1))
}

/// `LATS1_control` is most likely the control for LATS1, but may be LATS1 in untreated cells.
fn warn_of_proteins(screen: &mut RawScreen, controls: &FxHashSet<Key>) {
    if controls.is_empty() {
        return;
    }
    let used = [&screen.preys, &screen.baits].into_iter().flat_map(|keys| {
        (0..keys.len() as Key).filter(|&key| keys.uses[key as usize] > 0).flat_map(|key| keys.cells(key))
    });
    let proteins: FxHashSet<&str> = used.flat_map(|cell| cell.split(';')).collect();
    let mut doubtful: Vec<&str> = controls.iter().map(|&bait| screen.baits.shown(bait)).collect();
    doubtful.retain(|label| name_parts(label).iter().any(|part| proteins.contains(part)));
    doubtful.sort_unstable();
    if !doubtful.is_empty() {
        screen.report.warnings.push(format!(
            "labels that name both a protein and a control were read as controls: {}. \
             Say which they are with --control LABEL or --bait PROTEIN=LABEL",
            some_of(&doubtful, 30)
        ));
    }
}
