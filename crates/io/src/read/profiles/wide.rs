//! Matrices: a row for each protein, or a column for each.

use std::collections::BTreeMap;

use super::raw::{RawExperiment, RawProfiles};
use super::stacks::{check_stacks, stack_columns, stack_label};
use super::values::Values;
use super::{order, samples};
use crate::identifiers::name::{self, Kind, Reject};
use crate::read::columns::{
    Flags, filled_columns, is_numeric_but_for, kind_of, name_columns, names_proteins,
};
use crate::read::keys::{Keys, Role};
use crate::read::report_on;
use crate::sources::{Column, ProfileSource, Samples};
use crate::table::{Row, Table, key};
use crate::{Result, SourceKind};

const SAMPLE_HEADERS: [&str; 8] =
    ["sample", "samples", "sampleid", "samplename", "fraction", "fractions", "tissue", "cellline"];

/// Whether the first row is a name and its values. Fraction numbers rise, or stand beside a known header.
pub fn lacks_header(table: &Table) -> bool {
    let Some(first) = table.preview().next() else { return false };
    let start = first.texts().position(|text| !text.is_empty()).unwrap_or(0);
    let numbers: Option<Vec<f64>> = (start + 1..first.len()).map(|column| first.try_number(column)).collect();
    let corner = first.text(start);
    let is_aligned = table.preview().all(|row| (0..start).all(|column| row.text(column).is_empty()));
    let is_name = !names_proteins(corner) && !SAMPLE_HEADERS.contains(&&*key(corner));
    is_aligned
        && is_name
        && numbers.is_some_and(|numbers| !numbers.is_sorted_by(|a, b| a < b) && !is_numbering(numbers))
}

/// Whether these are consecutive whole numbers in some order.
fn is_numbering(mut numbers: Vec<f64>) -> bool {
    numbers.sort_by(f64::total_cmp);
    numbers.len() > 4 && numbers.array_windows().all(|[a, b]| b - a == 1.0)
}

/// Whether the proteins are the columns.
pub fn looks_transposed(table: &Table) -> bool {
    let (header, Some(&first)) = (table.header(), filled_columns(table).first()) else { return false };
    let is_accession = |kind| matches!(kind, Some(Kind::UniProt | Kind::Ensembl));
    if header.len() <= first
        || header.iter().any(|name| names_proteins(name) && key(name).len() > 3 && key(name) != "name")
        || is_accession(kind_of(table, first))
    {
        return false;
    }
    let most = |count: usize, of: usize| count * 5 > of * 4;
    let rows_are_fractions =
        table.preview().filter(|row| order::fraction_number(row.text(first)).is_some()).count();
    SAMPLE_HEADERS.contains(&&*key(&header[first]))
        || most(header.iter().filter(|name| is_accession(Kind::of_cell(name))).count(), header.len())
        || most(rows_are_fractions, table.preview().len())
        || header.len() > 1000
}

pub fn read(
    table: &mut Table,
    source: &ProfileSource,
    kind: SourceKind,
    values: &mut Values,
) -> Result<RawProfiles> {
    let stacks = if kind == SourceKind::Apms { Vec::new() } else { stack_columns(table) };
    let names = match Column::find_set(&source.id, table)? {
        Some(column) => vec![column],
        None => name_columns(table, &stacks),
    };
    let taken = [&names[..], &stacks].concat();
    let chosen = samples::choose(table, source, kind, &taken, &values.missing_words)?;
    let mut report = report_on(table, &chosen.layout);
    chosen.notes.iter().for_each(|note| report.note(note));
    let (mut keys, flags) = (Keys::of_columns(Role::Protein, table, names.clone()), Flags::of(table));
    let mut experiments = BTreeMap::<String, RawExperiment>::new();
    let mut profile = Vec::new();
    while let Some(row) = table.next_row()? {
        report.rows += 1;
        profile.clear();
        for &column in &chosen.columns {
            profile.push(values.get(row, column)?);
        }
        if let Some(reason) = flags.reason(row).or_else(|| unusable(row, &names, &profile)) {
            report.drop(reason, 1, names.first().map_or_default(|&column| row.text(column)));
            continue;
        }
        values.hold(profile.len(), row.path())?;
        let label = stack_label(row, &stacks);
        if !experiments.contains_key(&label) {
            check_stacks(experiments.len(), row, &stacks)?;
        }
        let experiment = experiments.entry(label).or_default();
        experiment.rows.push(keys.add_row(row)?);
        experiment.values.extend(&profile);
    }
    keys.one_row_each = experiments.len() == 1 && kind != SourceKind::Apms;
    let complete = |(label, experiment)| RawExperiment { label, columns: chosen.names.clone(), ..experiment };
    let experiments = experiments.into_iter().map(complete).collect();
    Ok(RawProfiles { keys, experiments, stated_counts: chosen.counts.then_some(true), report })
}

fn unusable(row: Row, names: &[usize], profile: &[f32]) -> Option<&'static str> {
    // Decoys seldom have values, but are better reported as what they are.
    let mut rejects = names.iter().filter_map(|&column| name::members(row.text(column)).err());
    lacks_signal(profile)
        .map(|reason| rejects.find(|&reject| reject <= Reject::Contaminant).map_or(reason, Reject::reason))
}

pub fn lacks_signal(profile: &[f32]) -> Option<&'static str> {
    profile.iter().all(|value| value.is_nan() || *value == 0.0).then_some("all values missing or zero")
}

pub fn read_transposed(
    table: &mut Table,
    source: &ProfileSource,
    values: &mut Values,
) -> Result<RawProfiles> {
    let filled = filled_columns(table);
    let label = Column::find_set(&source.id, table)?.or(filled.first().copied()).unwrap_or(0);
    let stacks: Vec<usize> = stack_columns(table).into_iter().filter(|&column| column != label).collect();
    let header = table.header().to_vec();
    let is_protein = |&column: &usize| {
        column != label
            && !stacks.contains(&column)
            && header.get(column).is_some_and(|name| !name::is_total(name))
    };
    let (proteins, texts): (Vec<usize>, Vec<_>) = filled
        .into_iter()
        .filter(is_protein)
        .partition(|&column| is_numeric_but_for(table, column, &values.missing_words));
    let wanted = match &source.samples {
        Some(Samples::Pattern(pattern)) => Some(samples::matcher(table, pattern)?),
        Some(Samples::List(_)) => {
            return Err(table.error("in a transposed table, `samples` must be a pattern"));
        }
        None => None,
    };
    let mut stacked = BTreeMap::<String, Vec<(String, Vec<f32>)>>::new();
    while let Some(row) = table.next_row()? {
        if !name::is_total(row.text(label))
            && wanted.as_ref().is_none_or(|pattern| pattern.matches(row.text(label)))
        {
            values.hold(proteins.len(), row.path())?;
            let sample = proteins.iter().map(|&column| values.get(row, column)).collect::<Result<_>>()?;
            stacked.entry(stack_label(row, &stacks)).or_default().push((row.text(label).to_owned(), sample));
            check_stacks(stacked.len() - 1, row, &stacks)?;
        }
    }
    let mut report = report_on(table, "matrix with a column for each protein");
    texts.iter().for_each(|&column| report.drop("column of text", 1, &header[column]));
    let (mut keys, mut experiments) = (Keys::new(Role::Protein, vec!["header".into()]), Vec::new());
    for (label, mut samples) in stacked {
        let bits = |sample: &[f32]| sample.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
        samples.sort_by(|a, b| order::natural(&a.0, &b.0).then_with(|| bits(&a.1).cmp(&bits(&b.1))));
        let columns = samples.iter().map(|(name, _)| name.clone()).collect();
        let mut experiment = RawExperiment { label, columns, ..RawExperiment::default() };
        for (at, &column) in proteins.iter().enumerate() {
            report.rows += 1;
            let profile: Vec<f32> = samples.iter().map(|(_, sample)| sample[at]).collect();
            match lacks_signal(&profile) {
                Some(reason) => report.drop(reason, 1, &header[column]),
                None => {
                    experiment.rows.push(keys.add(&header[column], table.path())?);
                    experiment.values.extend(profile);
                }
            }
        }
        experiments.push(experiment);
    }
    Ok(RawProfiles { keys, experiments, stated_counts: None, report })
}
