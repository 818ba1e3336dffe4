//! Gives each fractionation its condition and batch, from its source's keys and from a design.

use std::collections::HashMap;
use std::path::Path;

use plexmap_core::contrast::share_an_axis;
use plexmap_core::data::evidence::{Profiles, Study};

use crate::read::design::Entry;
use crate::read::fraction_numbers;
use crate::sources::{ProfileSource, identity};
use crate::summary::{ExperimentReport, some_of};
use crate::{Error, Result, SourceKind, SourceReport};

/// `studies` are those of `sources`. `design` is a file and its entries. Gives the conditions, the baseline first.
pub fn label(
    sources: &[ProfileSource],
    design: Option<(&Path, &[Entry])>,
    studies: &mut [Study],
    reports: &mut [SourceReport],
) -> Result<Vec<String>> {
    let reports = reports.iter_mut().filter(|report| report.kind == SourceKind::Cfms);
    let mut experiments = Vec::new();
    for ((source, study), report) in sources.iter().zip(studies).zip(reports) {
        for mut experiment in study.experiments.iter_mut().zip(&mut report.experiment_reports) {
            set(&mut experiment, source.condition.as_ref(), source.batch.as_ref());
            experiments.push(experiment);
        }
    }
    let (path, entries) = design.unzip();
    let files: Vec<_> = experiments.iter().map(|(_, report)| identity(Path::new(&report.file))).collect();
    let mut lines = HashMap::new();
    for Entry { line, file, condition, batch, experiment } in entries.unwrap_or_default() {
        let (error, file) =
            (|cause: String| Error::new(path.unwrap_or(file), cause).line(*line), identity(file));
        let mut chosen: Vec<usize> = (0..files.len()).filter(|&at| files[at] == file).collect();
        let names: Vec<String> = chosen.iter().map(|&at| experiments[at].0.name.clone()).collect();
        if let Some(wanted) = experiment {
            chosen.retain(|&at| experiments[at].0.name == *wanted);
            if chosen.is_empty() {
                let fix = format!("Its experiments are {}", some_of(&names, 12));
                return Err(error("the file has no such experiment".into()).value(wanted).fix(fix));
            }
        }
        if chosen.is_empty() {
            return Err(error("nothing is left of this row's file".into()).fix("See `plexmap check`"));
        }
        for at in chosen {
            if let Some(earlier) = lines.insert(at, line) {
                let cause = format!("the experiment {:?} is in line {earlier} too", experiments[at].0.name);
                let fix = format!(
                    "Give each a row of its own; the column `experiment` picks one of {}",
                    some_of(&names, 12)
                );
                return Err(error(cause).fix(fix));
            }
            set(&mut experiments[at], Some(condition), batch.as_ref());
        }
    }
    let tables: Vec<&Profiles> = experiments.iter().map(|one| &*one.0).collect();
    let mut conditions = Vec::<String>::new();
    for condition in entries
        .unwrap_or_default()
        .iter()
        .map(|entry| &entry.condition)
        .chain(tables.iter().flat_map(|table| &table.condition))
    {
        conditions.extend((!conditions.contains(condition)).then(|| condition.clone()));
    }
    let describe = |at: usize| {
        lines
            .get(&at)
            .map_or_else(|| tables[at].name.clone(), |line| format!("{} (line {line})", tables[at].name))
    };
    check(&tables, &conditions, describe).map_err(|(cause, fix)| {
        path.map_or_else(|| Error::plain(&cause), |path| Error::new(path, &cause)).fix(fix)
    })?;
    Ok(conditions)
}

/// Whether the conditions can be compared; if not, why, and what to do.
fn check(
    tables: &[&Profiles],
    conditions: &[String],
    describe: impl Fn(usize) -> String,
) -> std::result::Result<(), (String, &'static str)> {
    let [baseline, others @ ..] = conditions else { return Ok(()) };
    let is_of = |at: usize, condition: &String| tables[at].condition.as_ref() == Some(condition);
    let axes: Vec<Vec<f32>> = tables.iter().map(|table| fraction_numbers(&table.columns)).collect();
    for condition in others {
        let mut is_compared = false;
        for at in (0..tables.len()).filter(|&at| is_of(at, condition) || is_of(at, baseline)) {
            let Some(first) = (0..tables.len())
                .find(|&other| is_of(other, baseline) && tables[other].batch == tables[at].batch)
            else {
                continue;
            };
            is_compared |= is_of(at, condition);
            if !share_an_axis(&axes[first], &axes[at]) {
                let [one, other] = [first, at].map(|at| {
                    format!(
                        "{} has fractions {} to {}",
                        describe(at),
                        axes[at][0],
                        axes[at][axes[at].len() - 1]
                    )
                });
                return Err((
                    format!(
                        "experiments of one batch must share two thirds of their fractions, but {one} and {other}"
                    ),
                    "Give experiments of different separations different batches, or number their fractions alike",
                ));
            }
        }
        if !is_compared {
            return Err((
                format!("no batch has both {baseline:?} and {condition:?}, so they cannot be compared"),
                "Give experiments that were made together the same batch, or leave the batches out",
            ));
        }
    }
    Ok(())
}

fn set(
    (table, report): &mut (&mut Profiles, &mut ExperimentReport),
    condition: Option<&String>,
    batch: Option<&String>,
) {
    table.condition = condition.cloned().or(table.condition.take());
    table.batch = batch.cloned().or(table.batch.take());
    (report.condition, report.batch) = (table.condition.clone(), table.batch.clone());
}
