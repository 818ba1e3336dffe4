//! Matrices of baits by preys, either way round. A search engine's table of pull-downs is one.

use super::design::matcher;
use super::raw::{RawObservation, RawScreen, quantity_by_counts};
use crate::read::columns::{filled_columns, has_numbers, names_proteins};
use crate::read::keys::{Key, Keys, Role};
use crate::read::profiles::{self, RawProfiles};
use crate::sources::{ApmsSource, Column, ProfileSource};
use crate::table::{Table, key};
use crate::{Result, SourceKind};

pub fn read(table: Table, source: &ApmsSource) -> Result<RawScreen> {
    let filled = filled_columns(&table);
    if filled.iter().filter(|&&column| has_numbers(&table, column)).count() < 2 {
        return Err(table.lacks("pair of bait and prey columns; name them with `bait` and `prey`"));
    }
    let heads = |column: usize| table.header().get(column).map_or_default(|name| key(name));
    let named = filled.iter().copied().find(|&column| {
        ["bait", "prey"].iter().any(|word| heads(column).starts_with(word))
            && (column == filled[0] || !has_numbers(&table, column))
    });
    let (path, corner) = (table.path().to_owned(), heads(named.unwrap_or(filled[0])));
    let id = named.map(|column| Column::Position(column + 1));
    let as_profiles = ProfileSource {
        id,
        quantity: source.quantity.clone(),
        counts: source.counts,
        transposed: Some(false),
        ..ProfileSource::default()
    };
    let RawProfiles { keys: rows, mut experiments, stated_counts, mut report, .. } =
        profiles::read_table(table, &as_profiles, SourceKind::Apms)?;
    let matrix = experiments.pop().unwrap_or_default();
    let assigns_columns =
        source.entries().any(|(entry, _)| matrix.columns.iter().map(String::as_str).any(matcher(entry)));
    // Where the corner does not tell, a screen has fewer baits than preys.
    let rows_are_baits = corner.starts_with("bait")
        || !corner.starts_with("prey")
            && !assigns_columns
            && !names_proteins(&corner)
            && matrix.rows.len() < matrix.columns.len();
    report.layout += if rows_are_baits { ", a row for each bait" } else { ", a column for each bait" };
    let mut columns = Keys::new(Role::Protein, vec!["header".into()]);
    // Each column's key, and the number of earlier columns that have it.
    let add =
        |name: &String| columns.add(name, &path).map(|key| (key, columns.uses[key as usize] as u32 - 1));
    let column_keys: Vec<(Key, u32)> = matrix.columns.iter().map(add).collect::<Result<_>>()?;
    let (mut baits, preys) = if rows_are_baits { (rows, columns) } else { (columns, rows) };
    baits.role = Role::Bait;
    report.rows -= matrix.rows.len() as u64;
    let stated = stated_counts.map(quantity_by_counts);
    let mut screen = RawScreen { baits, preys, stated, report, ..RawScreen::default() };
    let run = screen.runs.add("", &path)?;
    for (&row, amounts) in matrix.rows.iter().zip(matrix.values.chunks_exact(column_keys.len().max(1))) {
        for (&(column, repeat), &amount) in column_keys.iter().zip(amounts) {
            // Columns under one bait's name are its replicates.
            let (bait, prey, replicate) =
                if rows_are_baits { (row, column, 0) } else { (column, row, repeat) };
            screen.add_cell(RawObservation {
                bait,
                run,
                replicate,
                prey,
                amount,
                ..RawObservation::default()
            });
        }
    }
    Ok(screen)
}
