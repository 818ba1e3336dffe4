//! Long tables: a row for each protein and sample.

use std::collections::BTreeMap;

use super::order;
use super::raw::{RawExperiment, RawProfiles};
use super::stacks::{check_stacks, stack_columns, stack_label};
use super::values::Values;
use super::wide::lacks_signal;
use crate::Result;
use crate::read::columns::{Flags, filled_columns, has_numbers, name_columns, names_proteins};
use crate::read::keys::{Key, Keys, Role};
use crate::read::report_on;
use crate::sources::{Column, ProfileSource};
use crate::table::Table;

const SAMPLES: [&str; 18] = [
    "fraction",
    "fraction number",
    "fraction id",
    "frac",
    "slice",
    "tissue",
    "cell line",
    "cell type",
    "brain region",
    "sample",
    "sample name",
    "sample id",
    "Run",
    "R.FileName",
    "file name",
    "raw file",
    "variable",
    "condition",
];
const QUANTITIES: [&str; 18] = [
    "PG.MaxLFQ",
    "PG.Quantity",
    "intensity",
    "LFQ intensity",
    "iBAQ",
    "abundance",
    "quantity",
    "nTPM",
    "NX",
    "TPM",
    "FPKM",
    "expression",
    "value",
    "ratio",
    "spectral count",
    "count",
    "counts",
    "PSMs",
];

/// The columns of sample names and of values.
fn columns(table: &Table) -> Option<(usize, usize)> {
    let sample = table.column(&SAMPLES).filter(|_| table.header().len() > 2)?;
    let stacks = stack_columns(table);
    let is_free = |&column: &usize| {
        column != sample
            && !stacks.contains(&column)
            && table.header().get(column).is_some_and(|name| !name.is_empty() && !names_proteins(name))
    };
    let numeric: Vec<usize> =
        filled_columns(table).into_iter().filter(is_free).filter(|&c| has_numbers(table, c)).collect();
    let is_report = table.column(&QUANTITIES[..2]).is_some();
    let numbered =
        numeric.iter().filter(|&&column| table.header()[column].contains(char::is_numeric)).count();
    let value = table.column(&QUANTITIES).filter(|_| is_report || numbered < 3 && numeric.len() < 8);
    Some((sample, value.or(numeric.first().copied().filter(|_| numeric.len() == 1))?))
}

pub fn is_long(table: &Table) -> bool {
    columns(table).is_some()
}

pub fn read(table: &mut Table, source: &ProfileSource, values: &mut Values) -> Result<RawProfiles> {
    let (sample, usual) = columns(table).ok_or_else(|| table.lacks("column of samples"))?;
    let value = source.quantity.as_ref().and_then(|name| table.column(&[name])).unwrap_or(usual);
    // Only fractions are stacked: the replicates of a tissue or a run are further samples.
    let is_fraction = table.column(&SAMPLES[..5]) == Some(sample);
    let others: Vec<usize> = stack_columns(table).into_iter().filter(|&column| column != sample).collect();
    let (stacks, sample_columns) =
        if is_fraction { (others, vec![sample]) } else { (vec![], [vec![sample], others].concat()) };
    let names = match Column::find_set(&source.id, table)? {
        Some(column) => vec![column],
        None => name_columns(table, &[&stacks[..], &sample_columns, &[value]].concat()),
    };
    let mut report =
        report_on(table, &format!("long table of {} by {}", table.label(value), table.label(sample)));
    let (mut keys, flags) = (Keys::of_columns(Role::Protein, table, names.clone()), Flags::of(table));
    let mut samples = Keys::of_columns(Role::Protein, table, sample_columns);
    let mut stacked = BTreeMap::<String, Vec<(Key, Key, f32)>>::new();
    while let Some(row) = table.next_row()? {
        if let Some(reason) = flags.reason(row).or(row.text(sample).is_empty().then_some("no sample")) {
            report.rows += 1;
            report.drop(reason, 1, names.first().map_or_default(|&column| row.text(column)));
            continue;
        }
        let cell = (keys.add_row(row)?, samples.add_row(row)?, values.get(row, value)?);
        stacked.entry(stack_label(row, &stacks)).or_default().push(cell);
        check_stacks(stacked.len() - 1, row, &stacks)?;
    }
    keys.uses.fill(0);
    let (mut experiments, mut repeats) = (Vec::new(), 0);
    for (label, mut cells) in stacked {
        let mut present: Vec<Key> = cells.iter().map(|cell| cell.1).collect();
        present.sort_unstable();
        present.dedup();
        present.sort_by(|&a, &b| order::natural(samples.text(a), samples.text(b)));
        let mut position = vec![0; samples.len()];
        present.iter().enumerate().for_each(|(at, &sample)| position[sample as usize] = at);
        cells.sort_unstable_by_key(|cell| (cell.0, cell.1));
        values.hold(cells.chunk_by(|a, b| a.0 == b.0).count().saturating_mul(present.len()), table.path())?;
        repeats += cells.array_windows().filter(|[a, b]| (a.0, a.1) == (b.0, b.1)).count();
        let columns =
            present.iter().map(|&sample| samples.cells(sample).collect::<Vec<_>>().join("_")).collect();
        let mut experiment = RawExperiment { label, columns, ..RawExperiment::default() };
        for cells in cells.chunk_by(|a, b| a.0 == b.0) {
            report.rows += 1;
            let (key, mut profile) = (cells[0].0, vec![f32::NAN; present.len()]);
            for &(_, sample, value) in cells {
                let kept = &mut profile[position[sample as usize]];
                *kept = kept.max(value);
            }
            match lacks_signal(&profile) {
                Some(reason) => report.drop(reason, 1, keys.shown(key)),
                None => {
                    keys.uses[key as usize] += 1;
                    experiment.rows.push(key);
                    experiment.values.extend(profile);
                }
            }
        }
        experiments.push(experiment);
    }
    if repeats > 0 {
        report.note(format!("{repeats} values repeat a protein and sample; the largest was kept"));
    }
    Ok(RawProfiles { keys, experiments, stated_counts: None, report })
}
