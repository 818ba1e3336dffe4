//! Gives each fractionation its condition and batch, from its source's keys and from a design.

use std::collections::HashMap;
use std::path::Path;

use plexmap_core::data::evidence::{Profiles, Study};

use crate::read::design::Entry;
use crate::sources::{ProfileSource, identity};
use crate::summary::{ExperimentReport, some_of};
use crate::{Error, Result, SourceKind, SourceReport};

/// `studies` are those of `sources`. `design` is a file and its entries.
pub fn label(
    sources: &[ProfileSource],
    design: Option<(&Path, &[Entry])>,
    studies: &mut [Study],
    reports: &mut [SourceReport],
) -> Result<()> {
    let reports = reports.iter_mut().filter(|report| report.kind == SourceKind::Cfms);
    let mut experiments = Vec::new();
    for ((source, study), report) in sources.iter().zip(studies).zip(reports) {
        for mut experiment in study.experiments.iter_mut().zip(&mut report.experiment_reports) {
            set(&mut experiment, source.condition.as_ref(), source.batch.as_ref());
            experiments.push(experiment);
        }
    }
    let Some((path, entries)) = design else { return Ok(()) };
    let files: Vec<_> = experiments.iter().map(|(_, report)| identity(Path::new(&report.file))).collect();
    let mut lines = HashMap::new();
    for Entry { line, file, condition, batch, experiment } in entries {
        let (error, file) = (|cause: String| Error::new(path, cause).line(*line), identity(file));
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
