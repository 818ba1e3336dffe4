//! STRING's experimental channel: its detailed and full link files, its web export, or any table of two
//! identifiers and a column of that name.

use std::path::Path;

use plexmap_core::data::protein::{Edge, Protein};
use plexmap_core::validate::string::Links;
use rustc_hash::FxHashMap;

use crate::table::Table;
use crate::text::Lines;
use crate::{Error, Input, Result};

const CHANNEL: [&str; 3] = ["experimental", "experiments", "experimentally_determined_interaction"];

/// `names` translates STRING's own identifiers, and `proteins` is the number that `find` can give.
pub fn read(
    input: impl Into<Input>,
    names: Option<&Path>,
    proteins: usize,
    find: impl Fn(&str) -> Option<Protein>,
) -> Result<Links> {
    let mut table = Table::open(input)?;
    table.read_header()?;
    let channel = table.column(&CHANNEL).ok_or_else(|| {
        let fix = "Use STRING's protein.links.detailed file: the combined score includes text mining";
        table.error("there is no column \"experimental\"").fix(fix)
    })?;
    let ends = [
        table.column(&["protein1", "node1"]).unwrap_or(0),
        table.column(&["protein2", "node2"]).unwrap_or(1),
    ];
    let mut found = names.map_or_else(|| Ok(FxHashMap::default()), |names| read_names(names, &find))?;
    let (mut edges, mut known, mut highest) = (Vec::new(), vec![false; proteins], 0.0f64);
    while let Some(row) = table.next_row()? {
        let score = row.number(channel)?;
        if !score.is_nan() && !(0.0..=1000.0).contains(&score) {
            return Err(row.cell_error(channel, "expected a score from 0 to 1, or from 0 to 1000"));
        }
        highest = highest.max(score);
        let pair = ends.map(|column| row.text(column)).map(|id| {
            found.get(id).copied().unwrap_or_else(|| {
                // Outside a few model organisms, STRING's identifier is the taxon and a usual accession.
                let protein = find(id).or_else(|| find(without_taxon(id)?));
                found.insert(id.into(), protein);
                protein
            })
        });
        pair.iter().flatten().for_each(|&protein| known[protein.index()] = true);
        if let ([Some(a), Some(b)], true) = (pair, score > 0.0) {
            edges.push(Edge::new(a, b, score as f32));
        }
    }
    if highest > 1.0 {
        edges.iter_mut().for_each(|edge| edge.score /= 1000.0);
    }
    Ok(Links::new(edges, known))
}

fn without_taxon(id: &str) -> Option<&str> {
    id.split_once('.')
        .filter(|(taxon, _)| taxon.parse::<u32>().is_ok() && !id.contains('|'))
        .map(|parts| parts.1)
}

/// STRING's `protein.info` or `protein.aliases` file, which start with its identifier and a name, or its
/// UniProt table, which starts with the taxon, `accession|name` and its identifier.
fn read_names(
    path: &Path,
    find: impl Fn(&str) -> Option<Protein>,
) -> Result<FxHashMap<String, Option<Protein>>> {
    let (mut lines, mut votes) = (Lines::open(path)?, FxHashMap::<(String, Protein), usize>::default());
    while let Some((_, line)) = lines.next_line()? {
        let mut cells = line.split('\t');
        let (id, names) = match std::array::from_fn(|_| cells.next().unwrap_or("")) {
            [taxon, names, id] if taxon.parse::<u32>().is_ok() => (id, names),
            [id, name, _] => (id, name),
        };
        if let Some(protein) = without_taxon(id).and_then(|_| names.split('|').find_map(&find)) {
            *votes.entry((id.into(), protein)).or_default() += 1;
        }
    }
    if votes.is_empty() {
        let fix = "Give STRING's protein.info or protein.aliases file for the map's organism";
        return Err(Error::new(path, "it names no protein of the map").fix(fix));
    }
    // Aliases can name several proteins. The one named most often is collected last, and stays.
    let mut votes: Vec<_> = votes.into_iter().collect();
    votes.sort_unstable_by_key(|((_, protein), count)| (*count, *protein));
    Ok(votes.into_iter().map(|((id, protein), _)| (id, Some(protein))).collect())
}
