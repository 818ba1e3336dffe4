//! Builds the reference: distinct complexes of two or more proteins, and labelled pairs.

use plexmap_core::data::protein::{Protein, distinct};
use plexmap_core::data::reference::{KnownComplex, LabelledPair, UNNAMED};
use rustc_hash::FxHashSet;

use super::annotations::best_edges;
use super::raw::Raw;
use super::repeats::Best;
use crate::SourceReport;
use crate::identifiers::name;
use crate::read::complexes::{Margins, RawComplexes, margins};
use crate::read::keys::{Key, Keys};
use crate::read::pairs::RawPairs;

/// Takes the ids and notes out of lists of complexes, by what the other inputs call their proteins.
pub fn trim_margins(raws: &mut [Raw], orthologs: &[Keys]) {
    let (mut lists, mut others) = (Vec::new(), Vec::from_iter(orthologs));
    for raw in raws {
        match raw {
            Raw::Complexes(files) => {
                lists.extend(files.iter_mut().filter(|file| file.margins != Margins::None))
            }
            other => others.extend(other.keys().into_iter().map(|keys| &*keys)),
        }
    }
    if lists.is_empty() {
        return;
    }
    let cells = others.iter().flat_map(|keys| (0..keys.len() as Key).flat_map(|key| keys.cells(key)));
    let cells: FxHashSet<&str> = cells.collect();
    let known: FxHashSet<_> =
        cells.into_iter().flat_map(|cell| name::members(cell).unwrap_or_default()).collect();
    lists.into_iter().for_each(|list| margins::trim(list, |name| known.contains(name)));
}

/// Every complex of the lists, in order. Those without a name are numbered.
pub fn listed(raws: &[Raw]) -> Vec<KnownComplex> {
    let files = raws.iter().flat_map(|raw| if let Raw::Complexes(files) = raw { &files[..] } else { &[] });
    let all =
        files.flat_map(|file| file.complexes.iter().map(move |(name, keys)| (name, members(file, keys))));
    let named = |(number, (name, members)): (usize, (&String, _))| KnownComplex {
        name: if name.is_empty() { format!("complex {number}") } else { name.clone() },
        members,
    };
    (1..).zip(all).map(named).collect()
}

fn members(file: &RawComplexes, keys: &[Key]) -> Vec<Protein> {
    let mut members: Vec<Protein> = keys.iter().filter_map(|&key| file.keys.protein(key)).collect();
    members.sort_unstable();
    members.dedup();
    members
}

pub fn complexes(
    files: &[RawComplexes],
    report: &mut SourceReport,
    known: &mut Vec<KnownComplex>,
) -> Vec<Protein> {
    for (file, (name, keys)) in
        files.iter().flat_map(|file| file.complexes.iter().map(move |one| (file, one)))
    {
        let members = members(file, keys);
        if members.len() < 2 {
            let example =
                if name.is_empty() { keys.first().map_or_default(|&key| file.keys.shown(key)) } else { name };
            report.drop("complex of fewer than two proteins", 1, example);
        } else {
            known.push(KnownComplex { name: name.clone(), members });
        }
    }
    report.matched = known.len() as u64;
    known.sort_unstable_by(|a, b| (&a.members, a.plainness()).cmp(&(&b.members, b.plainness())));
    known.dedup_by(|a, b| a.members == b.members);
    // Numbering after sorting keeps the order of a plain list's lines out of the results.
    for (number, complex) in (1..).zip(known.iter_mut()).filter(|(_, complex)| complex.name.is_empty()) {
        complex.name = format!("{UNNAMED}{number}");
    }
    report.merged = report.matched - known.len() as u64;
    report.columns = known.len();
    distinct(known.iter().flat_map(|complex| &complex.members).copied())
}

pub fn labels(files: &[RawPairs], report: &mut SourceReport, pairs: &mut Vec<LabelledPair>) -> Vec<Protein> {
    let mut conflicts = 0;
    let edges = best_edges(files, Best::Highest, report, |later, kept| {
        conflicts += u64::from(later.score != kept.score)
    });
    pairs.extend(edges.iter().map(|edge| LabelledPair { a: edge.a, b: edge.b, positive: edge.score > 0.0 }));
    let positives = pairs.iter().filter(|pair| pair.positive).count();
    report.note(format!("{positives} positive and {} negative pairs", pairs.len() - positives));
    if conflicts > 0 {
        report
            .warnings
            .push(format!("{conflicts} negative rows repeat a positive pair, which stays positive"));
    }
    distinct(pairs.iter().flat_map(|pair| [pair.a, pair.b]))
}
