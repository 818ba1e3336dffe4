//! Tells what kind of input a file is, for writing a first config.

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::apms::{labelled, saint};
use super::columns::{filled_columns, has_numbers, kind_of, names_proteins, sides, starts_with_pair_header};
use super::complexes::json;
use super::complexes::list::{is_named_gmt, split_names};
use super::locations::names_locations;
use super::pairs::Database;
use super::profiles::{self, fraction_number};
use crate::sources::ProfileSource;
use crate::table::{Table, key};
use crate::text::Lines;
use crate::{Error, Input, Result, SourceKind};

/// What a file is for. Each is named like its key in a config.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileKind {
    Identifiers,
    Reference,
    ReferencePairs,
    Apms,
    Cfms,
    Expression,
    Location,
    Pairs,
    Ontology,
    Annotations,
    String,
    StringNames,
}

/// The likeliest kind, from a file's header and values. Fractions and samples are the hardest to tell apart.
pub fn guess(input: impl Into<Input>) -> Result<FileKind> {
    let input = &Input::open(input)?;
    let path = input.name();
    // What is no table at all fails again below, unless it is of another kind.
    if Table::open(input).and_then(profiles::has_known_format).unwrap_or(false) {
        return of_profiles(input);
    }
    match Lines::open(input)?.next_line()? {
        Some((_, line)) if json::starts(line) => return Ok(FileKind::Reference),
        Some((_, line)) if line.starts_with("format-version:") => return Ok(FileKind::Ontology),
        Some((_, line)) if line.starts_with("!gaf-version") => return Ok(FileKind::Annotations),
        _ => {}
    }
    if labelled::Layout::of(&Table::open(input)?).is_some() {
        return Ok(FileKind::Apms);
    }
    if Database::format_of(&super::open_pairs(input, None)?).is_some() {
        return Ok(FileKind::Pairs);
    }
    if super::orthologs::has_known_format(&super::open_pairs(input, None)?) {
        return Err(Error::new(path, "this is a table of orthologs")
            .fix("Give it with --orthologs, or as `orthologs` at the top of the config"));
    }
    if is_list_of_complexes(input)? || is_named_gmt(path) {
        return Ok(FileKind::Reference);
    }
    let mut table = super::open_pairs(input, None)?;
    if saint::bait_columns(&table).is_some() || saint::is_prey_file(&table) {
        return Ok(FileKind::Apms);
    }
    let filled = filled_columns(&table);
    let has_header = starts_with_pair_header(&table)
        || table.preview().take(1).any(|row| row.texts().any(names_locations));
    if filled.len() <= 4 && !has_header {
        return Ok(by_values(&table, &filled));
    }
    table.read_header()?;
    by_header(&table).map_or_else(|| of_profiles(input), Ok)
}

/// Lines of several lengths, with no header and next to no measurements.
fn is_list_of_complexes(input: &Input) -> Result<bool> {
    let is_value =
        |text: &str| text.parse::<f64>().is_ok_and(|number| number == 0.0 || number.fract() != 0.0);
    let (mut lines, mut lengths) = (Lines::open(input)?, FxHashSet::default());
    let (mut names, mut values) = (0, 0);
    while let Some((number @ ..200, line)) = lines.next_line()? {
        if number == 1 && split_names(line).any(names_proteins) {
            return Ok(false);
        }
        let length = split_names(line).count();
        lengths.insert(length);
        names += length;
        values += split_names(line).filter(|name| is_value(name)).count();
    }
    Ok(lengths.len() > 3 && values * 50 < names)
}

fn by_header(table: &Table) -> Option<FileKind> {
    let has = |names: &[&str]| table.column(names).is_some();
    let mentions = |words: &[&str]| {
        table.header().iter().take(30).any(|name| words.iter().any(|word| key(name).contains(word)))
    };
    let is_pairs = table.header().len() < 100 && sides(table.header()).is_some();
    let has_decimals =
        |column| table.preview().any(|row| row.try_number(column).is_some_and(|number| number.fract() > 0.0));
    let numeric = filled_columns(table)
        .into_iter()
        .filter(|&column| has_numbers(table, column) || has_decimals(column))
        .count();
    Some(if has(&["hgnc_id", "Approved symbol"]) || has(&["From"]) && has(&["To", "Entry"]) {
        FileKind::Identifiers
    } else if has(&["string_protein_id", "protein_external_id"]) {
        FileKind::StringNames
    } else if mentions(&["complexid", "complexname", "complexac", "subunits", "humap"])
        || has(&["complex", "members"])
    {
        FileKind::Reference
    } else if table.header().iter().any(|name| names_locations(name)) && numeric < 3 || has(&["Reliability"])
    {
        FileKind::Location
    } else if mentions(&["bait", "prey", "interactorgene", "pinteraction"])
        || is_pairs && (has(&["pInt"]) || mentions(&["count"]))
    {
        FileKind::Apms
    } else if is_pairs {
        match (has(&["combined_score"]), has(&["label", "class"])) {
            (true, _) => FileKind::String,
            (_, true) => FileKind::ReferencePairs,
            _ => FileKind::Pairs,
        }
    } else if numeric < 2 && !profiles::is_long(table) || has(&["Entry"]) && has(&["Gene Names"]) {
        FileKind::Identifiers
    } else {
        return None;
    })
}

/// A table of up to four columns with no header.
fn by_values(table: &Table, filled: &[usize]) -> FileKind {
    let is_label = |column| table.preview().all(|row| matches!(row.text(column), "0" | "1"));
    match *filled {
        [a, b] if kind_of(table, a) != kind_of(table, b) && !holds_places(table, b) => FileKind::Identifiers,
        [_, b] if holds_places(table, b) => FileKind::Location,
        [_, _] => FileKind::Pairs,
        [_, _, c] if is_label(c) && table.preview().any(|row| row.text(c) == "0") => FileKind::ReferencePairs,
        [_, _, c] if has_numbers(table, c) => FileKind::Pairs,
        [_, _, _, d] if has_numbers(table, d) => FileKind::Apms,
        _ => FileKind::Reference,
    }
}

/// Whether a column holds words, as opposed to identifiers.
fn holds_places(table: &Table, column: usize) -> bool {
    let is_word = |text: &str| text.contains(char::is_lowercase) && !text.contains(char::is_numeric);
    table.preview().filter(|row| is_word(row.text(column))).count() * 2 > table.preview().len()
}

/// Fractions are numbered, and a protein's neighbouring fractions are alike.
fn of_profiles(input: &Input) -> Result<FileKind> {
    let read = |kind| profiles::read(input, &ProfileSource::default(), kind);
    let raw = match read(SourceKind::Cfms) {
        Ok(raw) => raw,
        Err(error) => {
            let is_fraction = |name: &String| fraction_number(name).is_some();
            let samples = read(SourceKind::Expression)?.experiments;
            return if samples.iter().flat_map(|table| &table.columns).any(is_fraction) {
                Err(error)
            } else {
                Ok(FileKind::Expression)
            };
        }
    };
    let Some(table) = raw.experiments.first() else { return Ok(FileKind::Cfms) };
    let (mut neighbours, mut profiles) = (0.0, 0.0);
    for row in table.values.chunks_exact(table.columns.len().max(1)) {
        let row: Vec<f64> =
            row.iter().map(|&value| if value.is_nan() { 0.0 } else { value.into() }).collect();
        let mean = row.iter().sum::<f64>() / row.len() as f64;
        let variance: f64 = row.iter().map(|value| (value - mean).powi(2)).sum();
        if variance > 0.0 {
            neighbours += row.array_windows().map(|[a, b]| (a - mean) * (b - mean)).sum::<f64>() / variance;
            profiles += 1.0;
        }
    }
    let is_marked = table.columns.iter().all(|name| fraction_number(name).is_some());
    let is_numbered = table.columns.iter().all(|name| name.contains(char::is_numeric));
    let is_signed = table.values.iter().any(|&value| value < 0.0);
    let elutes =
        is_marked || is_numbered && !is_signed && (raw.holds_counts() || neighbours > 0.3 * profiles);
    Ok(if elutes { FileKind::Cfms } else { FileKind::Expression })
}

/// Checks that a file for validation starts like its kind and can be read to its end, and says how long it is.
/// Their full readers need a finished map.
pub fn skim(input: impl Into<Input>, kind: FileKind) -> Result<String> {
    let input = &Input::open(input)?;
    let path = input.name();
    if guess(input).ok() != Some(kind) {
        return Err(Error::new(path, "the file does not start like those of GO or STRING"));
    }
    let (mut lines, mut count) = (Lines::open(input)?, 0);
    while let Some((number, _)) = lines.next_line()? {
        count = number;
    }
    Ok(format!("{count} lines"))
}
