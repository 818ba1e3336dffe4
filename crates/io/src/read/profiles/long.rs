//! Long tables: a row for each protein and sample.

use rustc_hash::FxHashMap;

use super::blocks;
use super::formats::{Filter, Format, Report, Shape};
use super::numbering::natural;
use super::preamble::run_name;
use super::raw::{RawProfiles, lacks_signal};
use super::samples::matcher;
use super::stacks::{Stacks, stack_columns};
use super::values::Values;
use crate::read::columns::{filled_columns, has_numbers, name_columns, names_proteins};
use crate::read::keys::{Key, Keys, Role};
use crate::read::report_on;
use crate::sources::{Column, ProfileSource, Samples};
use crate::table::{Table, key};
use crate::{Result, SourceKind, SourceReport};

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
    matches!(Format::of(table).shape, Shape::Long(_)) || columns(table).is_some()
}

/// What the columns of a long table hold.
struct Layout {
    names: Vec<usize>,
    samples: Vec<usize>,
    value: usize,
    is_summed: bool,
    stacks: Stacks,
    /// Whether stacks are experiments. The replicates of a tissue are further samples.
    stacks_apart: bool,
    condition: Option<usize>,
}

impl Layout {
    fn of_report(
        table: &Table,
        rules: &Report,
        source: &ProfileSource,
        kind: SourceKind,
        report: &mut SourceReport,
    ) -> Result<Self> {
        let each =
            |lists: &[&[&str]]| lists.iter().filter_map(|names| table.column(names)).collect::<Vec<_>>();
        let mut quantities = [rules.quantities, rules.summed].concat();
        quantities.retain(|name| table.column(&[name]).is_some());
        quantities.sort_by_key(|name| kind == SourceKind::Cfms || !name.contains("MaxLFQ"));
        let quantity = quantities[blocks::pick(table, &quantities, source.quantity.as_deref(), report)?];
        Ok(Self {
            names: Column::find_set(&source.id, table)?.map_or_else(|| each(rules.proteins), |id| vec![id]),
            samples: each(rules.run),
            value: table.require(&[quantity])?,
            is_summed: rules.summed.contains(&quantity),
            stacks: Stacks::of(each(&[rules.channel])),
            stacks_apart: kind == SourceKind::Cfms,
            condition: table.column(rules.condition),
        })
    }

    fn of_table(table: &Table, source: &ProfileSource, report: &mut SourceReport) -> Result<Self> {
        let (sample, usual) = columns(table).ok_or_else(|| table.lacks("column of samples"))?;
        let stacked: Vec<usize> =
            stack_columns(table).into_iter().filter(|&column| column != sample).collect();
        let named = source.quantity.as_ref().and_then(|name| table.column(&[name]));
        let value = named.unwrap_or(usual);
        let is_asked =
            source.quantity.as_ref().is_none_or(|name| key(&table.header()[value]).contains(&key(name)));
        report.quantity = is_asked.then(|| table.header()[value].clone());
        let names = match Column::find_set(&source.id, table)? {
            Some(column) => vec![column],
            None => name_columns(table, &[&stacked[..], &[sample, value]].concat()),
        };
        Ok(Self {
            stacks: Stacks::of(stacked).or_any_but(table, &[&names[..], &[sample, value]].concat()),
            stacks_apart: table.column(&SAMPLES[..5]) == Some(sample),
            names,
            samples: vec![sample],
            value,
            is_summed: false,
            condition: None,
        })
    }
}

/// Also gives the condition of each run, if a program's report names one. Only the cells of the matrix are
/// held, so that a report of precursors takes no more memory than one of proteins.
pub fn read(
    table: &mut Table,
    source: &ProfileSource,
    kind: SourceKind,
    values: &mut Values,
) -> Result<(RawProfiles, FxHashMap<String, String>)> {
    let (format, mut report) = (Format::of(table), report_on(table, ""));
    let (title, mut layout) = match &format.shape {
        Shape::Long(rules) => {
            table.lift_size_limits();
            (format.name, Layout::of_report(table, rules, source, kind, &mut report)?)
        }
        _ => ("long table", Layout::of_table(table, source, &mut report)?),
    };
    let Layout { ref names, value, is_summed, .. } = layout;
    let sample = layout.samples[0];
    report.layout = format!("{title} of {} by {}", table.label(value), table.label(sample));
    let wanted = match &source.samples {
        Some(Samples::Pattern(pattern)) => Some(matcher(table, pattern)?),
        Some(Samples::List(_)) => return Err(table.error("in a long table, `samples` must be a pattern")),
        None => None,
    };
    let (mut keys, filter) =
        (Keys::of_columns(Role::Protein, table, names.clone()), Filter::new(table, format));
    let mut samples = Keys::of_columns(Role::Protein, table, layout.samples.clone());
    let (mut cells, mut conditions) = (FxHashMap::<(u32, Key, Key), f32>::default(), Vec::new());
    let mut rows = 0;
    while let Some(row) = table.next_row()? {
        let is_unwanted = wanted.as_ref().is_some_and(|pattern| !pattern.matches(row.text(sample)));
        let reason = (filter.reason(row))
            .or((!row.reaches(value)).then_some("row that ends early"))
            .or(row.text(sample).is_empty().then_some("no sample"))
            .or(is_unwanted.then_some("sample that does not match the pattern"));
        if let Some(reason) = reason {
            report.rows += 1;
            report.drop(reason, 1, names.first().map_or_default(|&column| row.text(column)));
            continue;
        }
        let (run, amount) = (samples.add_row(row)?, values.get(row, value)?);
        if run as usize == conditions.len() {
            conditions.push(layout.condition.map(|column| row.text(column).to_owned()));
        }
        let kept = cells.entry((layout.stacks.add(row), keys.add_row(row)?, run)).or_insert(f32::NAN);
        let sum = (*kept + amount).clamp(f32::MIN, f32::MAX);
        *kept = if is_summed && !sum.is_nan() { sum } else { kept.max(amount) };
        rows += 1;
        Values::check_room(cells.len(), row.path())?;
    }
    let measured = cells.keys().map(|&(level, key, run)| (level, u64::from(key) << 32 | u64::from(run)));
    let (mut experiments, of_level) = layout.stacks.settle(table, measured)?;
    let run = |run: Key| run_name(&samples.cells(run).collect::<Vec<_>>().join("_"));
    let labels: Vec<String> = experiments.iter().map(|experiment| experiment.label.clone()).collect();
    let column = |(stack, sample): (u32, Key)| match labels[stack as usize].as_str() {
        label if label.is_empty() || layout.stacks_apart => run(sample),
        label => format!("{}_{label}", run(sample)),
    };
    if !layout.stacks_apart {
        experiments = vec![Default::default()];
    }
    let mut stacked = vec![Vec::new(); experiments.len()];
    for ((level, key, sample), amount) in cells {
        let stack = of_level[level as usize];
        stacked[if layout.stacks_apart { stack } else { 0 }].push((key, (stack as u32, sample), amount));
    }
    keys.uses.fill(0);
    for (experiment, mut cells) in experiments.iter_mut().zip(stacked) {
        let mut position: FxHashMap<(u32, Key), usize> = cells.iter().map(|cell| (cell.1, 0)).collect();
        let mut present: Vec<(String, (u32, Key))> = position.keys().map(|&one| (column(one), one)).collect();
        present
            .sort_by(|a, b| natural(&a.0, &b.0).then_with(|| samples.text(a.1.1).cmp(samples.text(b.1.1))));
        position.extend(present.iter().enumerate().map(|(at, one)| (one.1, at)));
        cells.sort_unstable_by_key(|cell| (cell.0, cell.1));
        values.hold(cells.chunk_by(|a, b| a.0 == b.0).count().saturating_mul(present.len()), table.path())?;
        rows -= cells.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).count();
        experiment.columns = present.into_iter().map(|(name, _)| name).collect();
        experiment.headers = experiment.columns.clone();
        for cells in cells.chunk_by(|a, b| a.0 == b.0) {
            report.rows += 1;
            let (key, mut profile) = (cells[0].0, vec![f32::NAN; position.len()]);
            for (_, sample, amount) in cells {
                let kept = &mut profile[position[sample]];
                *kept = kept.max(*amount);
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
    }
    if rows > 0 {
        let outcome = if is_summed { "they were added up" } else { "the largest value was kept" };
        report.note(format!("{rows} rows repeat a protein and sample; {outcome}"));
    }
    let mut used =
        [&layout.names[..], &layout.samples, &[value], &layout.stacks.chosen(), &filter.columns()].concat();
    used.extend(layout.condition);
    let unused =
        table.header().iter().enumerate().filter(|(column, name)| !used.contains(column) && !name.is_empty());
    unused.for_each(|(_, name)| report.leave_out("annotation or another quantity", name));
    let conditions =
        (0..).zip(conditions).filter_map(|(sample, condition)| Some((run(sample), condition?))).collect();
    Ok((RawProfiles { keys, experiments, stated_counts: None, report }, conditions))
}
