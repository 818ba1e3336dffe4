//! Which side of a table of orthologs is the reference's, and which columns to match.

use rustc_hash::FxHashSet;

use super::names::{Measured, columns};
use crate::identifiers::Standing;
use crate::identifiers::name::Kind;
use crate::load::overlap::is_shared;
use crate::read::keys::Keys;
use crate::read::orthologs::RawOrthologs;
use crate::summary::some_of;
use crate::{Error, Result};

/// A match in another letter case counts this many times less: `PSMA1` is human, though a mouse's map finds it.
const OTHER_CASE: usize = 4;

pub struct Direction {
    /// The table's side that has the reference's proteins.
    pub side: usize,
    /// The positions of three columns: the reference's, the table's that matches it, and the table's for the data.
    pub member: usize,
    pub from: usize,
    pub to: usize,
}

/// How well the best column of one side matches an input.
#[derive(Clone, Copy, Default)]
struct Match {
    weight: usize,
    is_enough: bool,
    /// The positions of the table's column and of the input's.
    column: usize,
    own: usize,
}

impl Direction {
    pub fn find(table: &RawOrthologs, reference: &Keys, measured: &Measured) -> Result<Self> {
        let (sides, members) = (table.sides.each_ref().map(columns), columns(reference));
        let known = sides.each_ref().map(|side| with_reference(side, &members, measured));
        let seen = sides.each_ref().map(|side| with_data(side, measured));
        let leans =
            |to: &[Match; 2], side: usize| to[side].is_enough && to[side].weight > 2 * to[1 - side].weight;
        if let Some(side) = (0..2).find(|&side| leans(&known, side) && leans(&seen, side)) {
            let names = described(&sides[side][known[side].column]);
            let cause = format!(
                "the reference and the data both match the same side of the table, which has {names}"
            );
            return Err(Error::new(&table.path, cause).fix(
                "If they are of one organism, leave out --orthologs; otherwise check --organism and --ids",
            ));
        }
        let merit = |side: usize| (known[side].weight + 1).saturating_mul(seen[1 - side].weight + 1);
        let side = usize::from(merit(1) > merit(0));
        let (known, seen) = (known[side], seen[1 - side]);
        let all = |columns: &[FxHashSet<&str>]| {
            let filled = columns.iter().filter(|names| !names.is_empty());
            let all: Vec<String> = filled.map(described).collect();
            if all.is_empty() { "no names".to_owned() } else { all.join(" and ") }
        };
        if !known.is_enough {
            let (own, other) = (all(&members), all(&sides[side]));
            let cause = format!(
                "almost no protein of the reference is in the table: the reference has {own}, and the table has {other}"
            );
            return Err(Error::new(&table.path, cause).fix(
                "Check that the table has the reference's organism. If so, give one with the reference's kind of identifier, or --ids with a map that covers both organisms",
            ));
        }
        if measured.is_given && !seen.is_enough {
            let (own, other) = (described(&measured.names), all(&sides[1 - side]));
            let cause = format!(
                "almost no ortholog is in the data: the table gives {other}, and the data have {own}"
            );
            return Err(Error::new(&table.path, cause).fix(if measured.identifiers.has_map() {
                "Check that the table and the map of --ids are of the data's organism, and that the map has the identifiers of both"
            } else {
                "An identifier map between them is missing: give one of the data's organism with --ids, such as a UniProt export with Entry and Gene Names. Check too that the table has that organism"
            }));
        }
        Ok(Self { side, member: known.own, from: known.column, to: seen.column })
    }
}

/// Of equal matches, the first.
fn best(matches: impl Iterator<Item = Match>) -> Match {
    matches.min_by_key(|one| std::cmp::Reverse(one.weight)).unwrap_or_default()
}

fn with_reference(side: &[FxHashSet<&str>], members: &[FxHashSet<&str>], measured: &Measured) -> Match {
    best(side.iter().enumerate().flat_map(|(column, names)| {
        members.iter().enumerate().map(move |(own, members)| {
            let is_listed = |member: &&&str| measured.spellings(member).any(|name| names.contains(name));
            let weight = members.iter().filter(is_listed).count();
            Match { weight, is_enough: is_shared(weight, names.len(), members.len()), column, own }
        })
    }))
}

fn with_data(side: &[FxHashSet<&str>], measured: &Measured) -> Match {
    best(side.iter().enumerate().map(|(column, names)| {
        let found = names.iter().filter_map(|name| measured.identifiers.find(name).ok());
        let found: Vec<_> = found.filter(|(protein, _)| measured.names.contains(protein)).collect();
        let weights = found.iter().map(|found| if found.1 == Standing::OtherCase { 1 } else { OTHER_CASE });
        let is_enough = is_shared(found.len(), names.len(), measured.names.len());
        Match { weight: weights.sum(), is_enough, column, own: 0 }
    }))
}

/// As in `names such as P60709, P02545 (UniProt)`.
fn described(names: &FxHashSet<&str>) -> String {
    let mut names: Vec<(Kind, &str)> = names.iter().map(|&name| (Kind::of(name), name)).collect();
    names.sort_unstable();
    let Some(commonest) = names.chunk_by(|a, b| a.0 == b.0).max_by_key(|same| same.len()) else {
        return "no name that is known".into();
    };
    let spread = commonest.iter().rev().step_by(commonest.len().div_ceil(2)).map(|&(_, name)| name);
    format!("names such as {} ({})", some_of(&spread.collect::<Vec<_>>(), 2), commonest[0].0.label())
}
