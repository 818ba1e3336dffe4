//! Files that would pass for a list of complexes, since any line of words does.

use crate::Result;
use crate::read::columns::{filled_columns, has_numbers, names_proteins};
use crate::read::pairs::Database;
use crate::table::{Row, Table, key};

const MOST_COLUMNS: usize = 200;
pub const PROFILES: &str = "this is a table of profiles, not of complexes";
pub const PROFILES_FIX: &str = "Give it to --cfms or --expression";

/// Takes a table at its first row below any titles.
pub fn check(table: &Table) -> Result<()> {
    let is_annotation = |row: Row| {
        row.text(0).starts_with("!gaf-version")
            || row.len() >= 13 && row.text(4).starts_with("GO:") && row.text(8).len() == 1
    };
    let (cause, fix) = if table.preview().any(is_annotation) {
        ("this is a GAF file of GO annotations, not of complexes".into(), "`plexmap validate` reads these")
    } else if let Some(format) = Database::format_of(table) {
        (format!("this is a {format} table of interactions, not of complexes"), "Give it to --pairs")
    } else if holds_profiles(table) {
        (PROFILES.into(), PROFILES_FIX)
    } else {
        return Ok(());
    };
    Err(table.error(cause).fix(fix))
}

/// Mostly columns of numbers, which their values or a header show not to be Entrez identifiers.
fn holds_profiles(table: &Table) -> bool {
    let Some(first) = table.preview().next() else { return false };
    let heads_complexes = |text: &str| {
        text.len() < 30 && ["complex", "member", "subunit"].iter().any(|word| key(text).contains(word))
    };
    if first.texts().take(MOST_COLUMNS).any(heads_complexes) {
        return false;
    }
    let mut columns = filled_columns(table);
    columns.truncate(MOST_COLUMNS);
    let numeric: Vec<usize> = columns.iter().copied().filter(|&column| has_numbers(table, column)).collect();
    let is_amount = |number: f64| number <= 0.0 || number.fract() > 0.0;
    // A list of Entrez identifiers may have a stray 0 for a member that has none.
    let has_amounts = |column: &&usize| {
        let numbers = || table.preview().filter_map(|row| row.try_number(**column)).filter(|n| !n.is_nan());
        numbers().filter(|&number| is_amount(number)).count() * 5 > numbers().count()
    };
    let has_header = first.texts().take(MOST_COLUMNS).any(names_proteins);
    let is_full = table.preview().all(|row| row.len() >= first.len());
    numeric.len() * 2 > columns.len()
        && (numeric.iter().filter(has_amounts).count() >= 3.max(numeric.len() / 4)
            || has_header && is_full && numeric.len() >= 3)
}
