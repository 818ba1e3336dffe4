//! Matrices: a row for each protein, or a column for each.

use rustc_hash::FxHashSet;

use super::formats::{Filter, Format};
use super::numbering::{fraction_number, natural};
use super::preamble::Preamble;
use super::raw::{RawProfiles, lacks_signal};
use super::samples::{Chooser, matcher};
use super::stacks::{Stacks, stack_columns};
use super::values::Values;
use crate::identifiers::name::{self, Kind, Reject};
use crate::read::columns::{filled_columns, is_numeric_but_for, kind_of, name_columns, names_proteins};
use crate::read::keys::{Keys, Role};
use crate::read::masses::MassColumn;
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
    let rows_are_fractions = table.preview().filter(|row| fraction_number(row.text(first)).is_some()).count();
    let genes: FxHashSet<&str> =
        header.iter().filter(|name| gene_of(name) != *name).map(|name| gene_of(name)).collect();
    SAMPLE_HEADERS.contains(&&*key(&header[first]))
        || most(header.iter().filter(|name| is_accession(Kind::of_cell(name))).count(), header.len())
        || most(rows_are_fractions, table.preview().len())
        || most(genes.len(), header.len())
        || header.len() > 1000
}

/// The symbol of a header such as DepMap's `A1BG (1)`, or else the header.
fn gene_of(header: &str) -> &str {
    let parts = header.strip_suffix(')').and_then(|rest| rest.split_once(" ("));
    let is_symbol = |symbol: &str| !symbol.contains(' ') && symbol.contains(char::is_uppercase);
    parts.filter(|(symbol, id)| is_symbol(symbol) && name::is_digits(id)).map_or(header, |(symbol, _)| symbol)
}

pub fn read(
    table: &mut Table,
    source: &ProfileSource,
    kind: SourceKind,
    preamble: &Preamble,
    values: &mut Values,
) -> Result<RawProfiles> {
    let stacked = if kind == SourceKind::Apms { Vec::new() } else { stack_columns(table) };
    let names = match Column::find_set(&source.id, table)? {
        Some(column) => vec![column],
        None => name_columns(table, &stacked),
    };
    let mut report = report_on(table, "");
    let chooser = Chooser { table, source, kind, preamble, missing: &values.missing_words };
    let chosen = chooser.choose(&[&names[..], &stacked].concat(), &mut report)?;
    let mut stacks = Stacks::of(stacked);
    if kind != SourceKind::Apms {
        stacks = stacks.or_any_but(table, &[&names[..], &chosen.columns].concat());
    }
    let (mut keys, filter) =
        (Keys::of_columns(Role::Protein, table, names.clone()), Filter::new(table, Format::of(table)));
    let (mut rows, mut matrix, mut profile, mut short) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mass = MassColumn::of_search_engine(table);
    let last = chosen.columns.iter().copied().max().unwrap_or(0);
    while let Some(row) = table.next_row()? {
        report.rows += 1;
        short.extend((!row.reaches(last)).then(|| row.line()));
        profile.clear();
        for &column in &chosen.columns {
            profile.push(values.get(row, column)?);
        }
        if let Some(reason) = filter.reason(row).or_else(|| unusable(row, &names, &profile)) {
            report.drop(reason, 1, names.first().map_or_default(|&column| row.text(column)));
            continue;
        }
        values.hold(profile.len(), row.path())?;
        let key = keys.add_row(row)?;
        keys.masses.extend(mass.as_ref().and_then(|mass| Some((key, mass.kda(row)?))));
        rows.push((stacks.add(row), key));
        matrix.extend(&profile);
    }
    if let Some(line) = short.first() {
        let (file, count) = (table.path().display(), short.len());
        report.warnings.push(format!(
            "{file}, line {line}: the row ends early, as {count} do in all; the rest was read as missing"
        ));
    }
    let (mut stacked, of_level) =
        stacks.settle(table, rows.iter().map(|&(level, key)| (level, key.into())))?;
    for (&(level, key), profile) in rows.iter().zip(matrix.chunks_exact(chosen.columns.len())) {
        let experiment = &mut stacked[of_level[level as usize]];
        experiment.rows.push(key);
        experiment.values.extend_from_slice(profile);
    }
    drop(matrix);
    for column in stacks.chosen() {
        report.take_back(&table.header().get(column).cloned().unwrap_or_default());
    }
    keys.one_row_each = stacked.len() == 1 && kind != SourceKind::Apms;
    let mut experiments = Vec::new();
    for mut stack in stacked {
        (stack.columns, stack.headers) = (chosen.names.clone(), chosen.headers.clone());
        experiments.extend(chosen.experiments.iter().map(|(label, columns)| stack.part(label, columns)));
    }
    Ok(RawProfiles { keys, experiments, stated_counts: chosen.counts.then_some(true), report })
}

fn unusable(row: Row, names: &[usize], profile: &[f32]) -> Option<&'static str> {
    // Decoys seldom have values, but are better reported as what they are.
    let mut rejects = names.iter().filter_map(|&column| name::members(row.text(column)).err());
    lacks_signal(profile)
        .map(|reason| rejects.find(|&reject| reject <= Reject::Contaminant).map_or(reason, Reject::reason))
}

pub fn read_transposed(
    table: &mut Table,
    source: &ProfileSource,
    values: &mut Values,
) -> Result<RawProfiles> {
    let filled = filled_columns(table);
    let label = Column::find_set(&source.id, table)?.or(filled.first().copied()).unwrap_or(0);
    let stacked: Vec<usize> = stack_columns(table).into_iter().filter(|&column| column != label).collect();
    let header = table.header().to_vec();
    let is_protein = |&column: &usize| {
        column != label
            && !stacked.contains(&column)
            && header.get(column).is_some_and(|name| !name::is_total(name))
    };
    let (proteins, texts): (Vec<usize>, Vec<_>) = filled
        .into_iter()
        .filter(is_protein)
        .partition(|&column| is_numeric_but_for(table, column, &values.missing_words));
    let wanted = match &source.samples {
        Some(Samples::Pattern(pattern)) => Some(matcher(table, pattern)?),
        Some(Samples::List(_)) => {
            return Err(table.error("in a transposed table, `samples` must be a pattern"));
        }
        None => None,
    };
    let (mut stacks, mut rows) = (Stacks::of(stacked), Vec::<(u32, String, Vec<f32>)>::new());
    while let Some(row) = table.next_row()? {
        if !name::is_total(row.text(label))
            && wanted.as_ref().is_none_or(|pattern| pattern.matches(row.text(label)))
        {
            values.hold(proteins.len(), row.path())?;
            let sample = proteins.iter().map(|&column| values.get(row, column)).collect::<Result<_>>()?;
            rows.push((stacks.add(row), row.text(label).to_owned(), sample));
        }
    }
    if let (Some(pattern), []) = (&wanted, &rows[..]) {
        return Err(table.error("no row matches the pattern").value(pattern.as_str()));
    }
    let bits = |sample: &[f32]| sample.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    rows.sort_by(|a, b| natural(&a.1, &b.1).then_with(|| bits(&a.2).cmp(&bits(&b.2))));
    let (mut experiments, of_level) = stacks.settle(table, rows.iter().map(|row| (row.0, 0)))?;
    let mut report = report_on(table, "matrix with a column for each protein");
    texts.iter().for_each(|&column| report.drop("column of text", 1, &header[column]));
    let mut keys = Keys::new(Role::Protein, vec!["header".into()]);
    for (stack, experiment) in experiments.iter_mut().enumerate() {
        let own = rows.iter().filter(|row| of_level[row.0 as usize] == stack);
        let samples: Vec<(&String, &Vec<f32>)> = own.map(|(_, name, sample)| (name, sample)).collect();
        experiment.columns = samples.iter().map(|&(name, _)| name.clone()).collect();
        experiment.headers = experiment.columns.clone();
        for (at, &column) in proteins.iter().enumerate() {
            report.rows += 1;
            let profile: Vec<f32> = samples.iter().map(|(_, sample)| sample[at]).collect();
            match lacks_signal(&profile) {
                Some(reason) => report.drop(reason, 1, &header[column]),
                None => {
                    experiment.rows.push(keys.add(gene_of(&header[column]), table.path())?);
                    experiment.values.extend(profile);
                }
            }
        }
    }
    Ok(RawProfiles { keys, experiments, stated_counts: None, report })
}
