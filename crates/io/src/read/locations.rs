//! Annotated compartments: the Human Protein Atlas, UniProt, and lists of a protein and its places.

use super::columns::{filled_columns, has_numbers, name_columns, names_proteins};
use super::keys::{Key, Keys, Role};
use super::report_on;
use crate::sources::{Column, LocationSource};
use crate::table::{Table, is_missing, key};
use crate::{Input, Result, SourceReport};

const UNIPROT_MARK: &str = "SUBCELLULAR LOCATION:";

pub struct RawLocations {
    pub keys: Keys,
    /// A protein and the names of its compartments, of which there is at least one.
    pub rows: Vec<(Key, Vec<String>)>,
    pub report: SourceReport,
}

pub fn names_locations(header: &str) -> bool {
    ["location", "localisation", "localization", "compartment", "organelle"]
        .iter()
        .any(|word| key(header).contains(word))
}

/// Whether a file holds profiles over fractions, and not annotations.
pub fn holds_profiles(input: impl Into<Input>, source: &LocationSource) -> Result<bool> {
    let mut table = super::open(input, source.sheet.as_deref())?;
    table.read_header()?;
    let filled = filled_columns(&table);
    let numeric = filled.iter().filter(|&&column| has_numbers(&table, column)).count();
    let is_annotated = table.header().iter().any(|header| names_locations(header));
    let is_long = super::profiles::is_long(&table) && !is_annotated;
    Ok(source.location.is_none()
        && (is_long || numeric >= 3 && (!is_annotated || numeric * 2 > filled.len())))
}

pub fn read(input: impl Into<Input>, source: &LocationSource) -> Result<RawLocations> {
    let mut table = super::open(input, source.sheet.as_deref())?;
    let is_named = [&source.id, &source.location].iter().any(|set| matches!(set, Some(Column::Name(_))));
    let is_header =
        |text: &str| names_proteins(text) || names_locations(text) && !text.contains(UNIPROT_MARK);
    if is_named || table.preview().next().is_none_or(|first| first.texts().any(is_header)) {
        table.read_header()?;
    }
    let (layout, places) = place_columns(&table, source)?;
    let names = match Column::find_set(&source.id, &table)? {
        Some(column) => vec![column],
        None => name_columns(&table, &places),
    };
    let reliability = table.column(&["Reliability"]);
    let uncertain = table.column(&["Uncertain"]);
    let mut report = report_on(&table, layout);
    let (mut keys, mut rows) = (Keys::of_columns(Role::Protein, &table, names.clone()), Vec::new());
    if layout == "UniProt" {
        keys.first_word_only();
    }
    while let Some(row) = table.next_row()? {
        report.rows += 1;
        let mut found: Vec<String> =
            places.iter().flat_map(|&column| compartments(row.text(column))).collect();
        let is_uncertain =
            reliability.is_some_and(|column| row.text(column).eq_ignore_ascii_case("uncertain"));
        if is_uncertain && uncertain.is_none() {
            found.clear();
        }
        if found.is_empty() {
            let reason = if is_uncertain { "only uncertain locations" } else { "no location" };
            report.drop(reason, 1, names.first().map_or_default(|&column| row.text(column)));
        } else {
            rows.push((keys.add_row(row)?, found));
        }
    }
    Ok(RawLocations { keys, rows, report })
}

fn place_columns(table: &Table, source: &LocationSource) -> Result<(&'static str, Vec<usize>)> {
    let all = |names: &[&str]| names.iter().filter_map(|name| table.column(&[name])).collect::<Vec<_>>();
    let graded = all(&["Enhanced", "Validated", "Supported", "Approved"]);
    let ranked = all(&["Main location", "Additional location", "Other location"]);
    let filled = filled_columns(table);
    let named = table.header().iter().position(|header| names_locations(header));
    if let Some(column) = Column::find_set(&source.location, table)? {
        Ok(("list of locations", vec![column]))
    } else if graded.len() > 1 || !ranked.is_empty() {
        Ok(("Human Protein Atlas", if graded.len() > 1 { graded } else { ranked }))
    } else if let Some(column) = table.column(&["Subcellular location [CC]"]) {
        Ok(("UniProt", vec![column]))
    } else if let Some(column) = named {
        Ok(("list of locations", vec![column]))
    } else if filled.len() == 2 && !has_numbers(table, filled[1])
        || filled.len() > 2 && table.header().is_empty()
    {
        Ok(("list of locations", filled[1..].to_vec()))
    } else {
        Err(table.lacks("column of locations; name it with `location`"))
    }
}

/// The compartments that a cell names, in lower case.
fn compartments(cell: &str) -> Vec<String> {
    let text = if cell.contains(UNIPROT_MARK) { uniprot_places(cell) } else { cell.to_owned() };
    let places = text.split([';', ',', '|']).map(str::trim).filter(|place| !is_missing(place));
    places
        .map(|place| place.to_lowercase().replace(char::is_whitespace, " "))
        .filter(|place| place != "unknown")
        .collect()
}

/// Cuts UniProt's comments down to their places, each level of `Nucleus, nucleolus` being one.
/// Evidence in braces, notes, the names of isoforms, and topologies after a semicolon are left out.
fn uniprot_places(cell: &str) -> String {
    let bare: String =
        cell.split('{').map(|part| part.split_once('}').map_or(part, |(_, after)| after)).collect();
    let mut places = Vec::new();
    for comment in bare.split(UNIPROT_MARK) {
        let comment = comment.split("Note=").next().unwrap_or_default();
        let comment = comment.rsplit_once(": ").map_or(comment, |(_, after)| after);
        places.extend(comment.split('.').filter_map(|sentence| sentence.split(';').next()));
    }
    places.join(";")
}
