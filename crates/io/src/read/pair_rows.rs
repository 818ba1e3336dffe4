//! What lists of pairs and of baits and preys have in common: a header or none, and row numbers.

use super::columns::{
    filled_columns, has_numbers, is_measured, is_numeric, kind_of, starts_with_pair_header,
};
use crate::identifiers::name::Kind;
use crate::table::{Row, Table};

/// Whether the first row is a header.
pub fn has_header(table: &Table) -> bool {
    starts_with_pair_header(table) && !is_pair(table, 0)
}

/// Whether a row that reads like a header, as `ID1 ID2` does, is a pair of proteins after all.
pub fn is_pair(table: &Table, at: usize) -> bool {
    let Some(row) = table.preview().nth(at) else { return false };
    let [a, b, ref rest @ ..] = without_row_numbers(table)[..] else { return false };
    if row.text(0).starts_with('#') || rest.len() > 2 {
        return false;
    }
    // A score where its header would be settles it, but pandas heads an unnamed column with 0.
    if let Some(&score) = rest.iter().find(|&&column| has_numbers(table, column)) {
        let is_score = row.try_number(score).is_some_and(|number| !number.is_nan());
        if !is_score || row.text(score) != "0" {
            return is_score && kind_of(table, a) != Some(Kind::Number);
        }
    }
    let among_symbols = |column: usize| {
        let others = table.preview().skip(at + 1).filter_map(|other| Kind::of_cell(other.text(column)));
        others.map(|kind| if kind == Kind::Symbol { 1 } else { -1 }).sum::<i32>() >= 0
    };
    let is_gene = |column: usize| {
        let name = row.text(column);
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let recurs = |other: Row| (other.text(a) == name) != (other.text(b) == name);
        ["ID", "Id", "ACC"].contains(&stem) && stem != name && among_symbols(column)
            || table
                .preview()
                .filter(|other| other.text(a) != row.text(a) || other.text(b) != row.text(b))
                .any(recurs)
    };
    is_gene(a) && is_gene(b)
}

/// The filled columns, less a first one that numbers the rows, as R and pandas write it.
pub fn without_row_numbers(table: &Table) -> Vec<usize> {
    let mut filled = filled_columns(table);
    if let [first, second, third, ref rest @ ..] = filled[..] {
        let whole =
            |row: Row| row.try_number(first).filter(|n| *n >= 0.0 && n.fract() == 0.0).map(|n| n as u64);
        let numbers: Option<Vec<u64>> = table.preview().map(whole).collect();
        // Runs and Entrez identifiers are numbers too, but they repeat.
        let is_index = numbers.is_some_and(|mut numbers| {
            numbers.sort_unstable();
            let counts_up = numbers.len() > 4 && numbers.array_windows().all(|[a, b]| b - a == 1);
            let are_distinct = numbers.len() > 2 && numbers.array_windows().all(|[a, b]| a != b);
            are_distinct && !is_numeric(table, second) && !is_numeric(table, third)
                || counts_up && !rest.is_empty() && !is_measured(table, third)
        });
        // In a matrix, the names of the rows stand under an empty header too.
        let is_unlabelled = table.header().get(first).is_some_and(String::is_empty)
            && (is_numeric(table, first) || !is_numeric(table, second));
        if is_index || is_unlabelled {
            filled.remove(0);
        }
    }
    filled
}
