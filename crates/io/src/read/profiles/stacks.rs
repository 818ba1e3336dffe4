//! Several experiments in one table, one below the other.

use crate::table::{Row, Table};
use crate::{Result, limits};

/// Columns whose values tell stacked experiments apart.
const STACKS: [&str; 11] = [
    "condition",
    "treatment",
    "experiment",
    "channel",
    "replicate",
    "replicates",
    "rep",
    "replicate number",
    "replicate id",
    "biological replicate",
    "R.Replicate",
];

pub fn stack_columns(table: &Table) -> Vec<usize> {
    STACKS.iter().filter_map(|name| table.column(&[name])).collect()
}

pub fn stack_label(row: Row, columns: &[usize]) -> String {
    columns.iter().map(|&column| row.text(column)).collect::<Vec<_>>().join("_")
}

/// Refuses a further experiment in a file that has `known` already, if that is too many to be replicates.
pub fn check_stacks(known: usize, row: Row, columns: &[usize]) -> Result<()> {
    match columns.first().filter(|_| known >= limits::STACKED) {
        Some(&column) => {
            let cause = format!("the file stacks more than the limit of {} experiments", limits::STACKED);
            Err(row.cell_error(column, cause).fix("Rename the column if it does not tell experiments apart"))
        }
        None => Ok(()),
    }
}
