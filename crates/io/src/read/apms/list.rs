//! Lists with a row for each bait and prey.

use std::path::PathBuf;

use super::baits::marks_control;
use super::layout::{self, Layout};
use super::raw::{RawObservation, RawScreen};
use super::{mist, saint};
use crate::identifiers::name::is_digits;
use crate::read::columns::Flags;
use crate::read::keys::{Keys, Role};
use crate::read::report_on;
use crate::sources::{ApmsSource, stem};
use crate::table::{Row, Table};
use crate::{Error, Result, limits};

/// Also tells whether a bait file has said which runs are controls.
pub fn read(
    mut table: Table,
    layout: &Layout,
    source: &ApmsSource,
    bait_files: &[PathBuf],
) -> Result<(RawScreen, bool)> {
    let mut report = report_on(&table, layout.name);
    layout.describe(&table, &mut report);
    let controls = (layout.name == layout::SAINT_INPUT)
        .then(|| saint::Controls::read(&table, bait_files, &layout.preys, &mut report))
        .transpose()?;
    let keys = (layout.name == layout::MIST_INPUT && layout.baits.is_empty())
        .then(|| mist::baits_of_runs(&table, bait_files, &mut report))
        .transpose()?;
    let mut screen = RawScreen {
        baits: Keys::of_columns(Role::Bait, &table, layout.baits.clone()),
        preys: Keys::of_columns(Role::Protein, &table, layout.preys.clone()),
        runs: Keys::of_columns(Role::Protein, &table, layout.runs.clone()),
        stated: layout.quantity,
        score_names: layout.scores.iter().map(|&column| table.label(column).replace('"', "")).collect(),
        report,
        ..RawScreen::default()
    };
    if layout.baits.is_empty() {
        screen.baits.labels = vec![if keys.is_some() { "2 of the keys" } else { "file name" }.into()];
    }
    let (flags, file_name) = (Flags::of(&table), stem(table.path()));
    let (mut amounts, mut points, mut infinite) = (Vec::new(), Points::default(), 0);
    while let Some(row) = table.next_row()? {
        screen.report.rows += 1;
        let run = screen.runs.add_row(row)?;
        let bait = match keys.as_ref().map(|keys| keys.get(screen.runs.cell(run, 0))) {
            None if layout.baits.is_empty() => screen.baits.add(&file_name, row.path())?,
            None => screen.baits.add_row(row)?,
            Some(Some(bait)) => screen.baits.add(bait, row.path())?,
            // MiST leaves these out too.
            Some(None) => {
                screen.report.drop("run that the keys lack", 1, screen.runs.cell(run, 0));
                continue;
            }
        };
        read_amounts(row, layout.amount, &mut amounts)?;
        points.see(row, layout, &amounts);
        let unusable = (amounts.iter().all(|amount| amount.is_nan()))
            .then_some("amount missing, negative or infinite")
            .or_else(|| (!amounts.iter().any(|&amount| amount > 0.0)).then_some("amount of zero"));
        if let Some(reason) = flags.reason(row).or(unusable) {
            screen.report.drop(reason, 1, row.text(layout.preys[0]));
            continue;
        }
        let is_control = layout.control.is_some_and(|column| marks_control(row.text(column)))
            || controls
                .as_ref()
                .is_some_and(|marks| marks.has(screen.runs.cell(run, 0), screen.baits.shown(bait)));
        let prey = screen.preys.add_row(row)?;
        let seen = (0..).zip(&amounts).filter(|&(_, &amount)| amount > 0.0);
        for (at, (replicate, &amount)) in seen.enumerate() {
            screen.rows.push(RawObservation {
                bait,
                run,
                replicate,
                continues_row: at > 0,
                is_control,
                prey,
                amount,
            });
            for &column in &layout.scores {
                let score = row.number(column)? as f32;
                infinite += u64::from(score.is_infinite());
                screen.scores.push(if score.is_finite() { score } else { f32::NAN });
            }
        }
        if layout.control_amounts.is_some() {
            read_amounts(row, layout.control_amounts, &mut amounts)?;
            // An empty cell is no control.
            if amounts.len() > 1 || !amounts[0].is_nan() {
                screen.list_controls(prey, &amounts);
            }
        }
    }
    if infinite > 0 {
        screen.report.note(format!("{infinite} infinite scores were read as missing"));
    }
    match points.doubtful {
        Some(error) if points.has_whole && !points.is_decimal && source.counts.is_none() => Err(error),
        _ => Ok((screen, matches!(controls, Some(saint::Controls::Runs(_))))),
    }
}

/// Finds amounts such as `1.204` among whole ones, where nothing shows that the point is a decimal mark.
#[derive(Default)]
struct Points {
    doubtful: Option<Error>,
    has_whole: bool,
    is_decimal: bool,
}

impl Points {
    fn see(&mut self, row: Row, layout: &Layout, amounts: &[f32]) {
        let (Some(column), [amount], false) = (layout.amount, amounts, self.is_decimal) else { return };
        let may_be_grouped = |text: &str| {
            text.split_once('.').is_some_and(|(whole, rest)| {
                is_digits(whole)
                    && whole.len() <= 3
                    && !whole.starts_with('0')
                    && is_digits(rest)
                    && rest.len() == 3
            })
        };
        let is_decimal =
            |&column: &usize| row.text(column).contains('.') && !may_be_grouped(row.text(column));
        // Thirds are the means of three replicates.
        let is_mean = [".333", ".667"].iter().any(|third| row.text(column).ends_with(third));
        self.is_decimal = layout.scores.iter().chain([&column]).any(is_decimal);
        self.has_whole |= *amount > 1.0 && is_digits(row.text(column));
        if self.doubtful.is_none() && may_be_grouped(row.text(column)) && *amount < 1000.0 && !is_mean {
            let error = row.cell_error(column, "the point could stand before decimals or between thousands");
            let fix = "Save the table without thousands separators, or set `counts` if these are decimals";
            self.doubtful = Some(error.fix(fix));
        }
    }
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
