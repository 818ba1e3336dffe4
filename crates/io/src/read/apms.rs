//! AP-MS and proximity labelling: lists of baits and preys, and matrices of the two.

pub mod baits;
mod layout;
mod matrix;
mod raw;
pub mod saint;

use std::path::PathBuf;

use baits::Controls;
use layout::Layout;
pub use raw::{RawObservation, RawScreen};

use super::columns::{Flags, starts_with_pair_header};
use super::keys::{Keys, Role};
use super::report_on;
use crate::sources::{ApmsSource, Column};
use crate::table::{Row, Table};
use crate::{Input, Result, limits};

/// Reads one table. `bait_files` are SAINT's lists of which runs are controls.
pub fn read(input: impl Into<Input>, source: &ApmsSource, bait_files: &[PathBuf]) -> Result<RawScreen> {
    let mut table = super::open_pairs(input, source.sheet.as_deref())?;
    let is_named = [&source.bait, &source.prey].iter().any(|set| matches!(set, Some(Column::Name(_))));
    if source.header.unwrap_or_else(|| is_named || table.width() > 4 || starts_with_pair_header(&table)) {
        table.read_header()?;
    }
    if table.preview().len() == 0 {
        return Err(table.error("the file has no rows of data"));
    }
    let mut controls = Controls::new(&source.controls);
    let Some(layout) = Layout::of(&table, source)? else { return matrix::read(table, source, &controls) };
    let mut report = report_on(&table, layout.name);
    layout.describe(&table, &mut report);
    if layout.name == layout::SAINT_INPUT {
        saint::mark_controls(&table, bait_files, &layout.preys, &mut controls, &mut report)?;
    }
    let mut screen = RawScreen {
        baits: Keys::of_columns(Role::Bait, &table, layout.baits.clone()),
        preys: Keys::of_columns(Role::Protein, &table, layout.preys.clone()),
        runs: Keys::of_columns(Role::Protein, &table, layout.runs.clone()),
        rows: Vec::new(),
        stated: layout.quantity,
        score_names: layout.scores.iter().map(|&column| table.label(column).replace('"', "")).collect(),
        scores: Vec::new(),
        report,
    };
    read_rows(&mut table, &layout, &controls, &mut screen)?;
    Ok(screen)
}

fn read_rows(table: &mut Table, layout: &Layout, controls: &Controls, screen: &mut RawScreen) -> Result<()> {
    let flags = Flags::of(table);
    let (mut control_baits, mut control_runs, mut amounts) = (Vec::new(), Vec::new(), Vec::new());
    let mut infinite = 0;
    while let Some(row) = table.next_row()? {
        screen.report.rows += 1;
        let (bait, run) = (screen.baits.add_row(row)?, screen.runs.add_row(row)?);
        if bait as usize == control_baits.len() {
            control_baits.push(controls.has_bait(&screen.baits.cells(bait).collect::<Vec<_>>()));
        }
        if run as usize == control_runs.len() {
            control_runs.push(screen.runs.cells(run).any(|name| controls.has_run(name)));
        }
        let is_control = control_baits[bait as usize]
            || control_runs[run as usize]
            || layout.control.is_some_and(|column| baits::marks_control(row.text(column)));
        read_amounts(row, layout.amount, &mut amounts)?;
        let fault = if is_control {
            Some(("control", screen.baits.shown(bait)))
        } else {
            let unusable = amounts
                .iter()
                .all(|amount| amount.is_nan())
                .then_some("amount missing, negative or infinite")
                .or_else(|| (!amounts.iter().any(|&amount| amount > 0.0)).then_some("amount of zero"));
            flags.reason(row).or(unusable).map(|reason| (reason, row.text(layout.preys[0])))
        };
        if let Some((reason, name)) = fault {
            screen.report.drop(reason, 1, name);
            screen.baits.uses[bait as usize] -= 1;
            continue;
        }
        let prey = screen.preys.add_row(row)?;
        let seen = (0..).zip(&amounts).filter(|&(_, &amount)| amount > 0.0);
        for (at, (replicate, &amount)) in seen.enumerate() {
            screen.rows.push(RawObservation { bait, run, replicate, opens_row: at == 0, prey, amount });
            for &column in &layout.scores {
                let score = row.number(column)? as f32;
                infinite += u64::from(score.is_infinite());
                screen.scores.push(if score.is_finite() { score } else { f32::NAN });
            }
        }
    }
    if infinite > 0 {
        screen.report.note(format!("{infinite} infinite scores were read as missing"));
    }
    Ok(())
}

/// The amount of each replicate in a row; NaN for one that cannot be used.
fn read_amounts(row: Row, column: Option<usize>, amounts: &mut Vec<f32>) -> Result<()> {
    amounts.clear();
    match column {
        None => amounts.push(1.0),
        Some(column) if row.text(column).contains('|') => {
            for text in row.text(column).split('|') {
                let amount =
                    row.parse(text.trim()).ok_or_else(|| row.cell_error(column, "expected numbers"))?;
                amounts.push(amount as f32);
                if amounts.len() > limits::STACKED {
                    return Err(row.cell_error(
                        column,
                        format!("more than the limit of {} replicates", limits::STACKED),
                    ));
                }
            }
        }
        Some(column) => amounts.push(row.number(column)? as f32),
    }
    amounts
        .iter_mut()
        .filter(|amount| amount.is_infinite() || **amount < 0.0)
        .for_each(|amount| *amount = f32::NAN);
    Ok(())
}
