//! Builds a study: one row for each protein in each experiment.

use std::cmp::Ordering;
use std::path::PathBuf;

use plexmap_core::data::evidence::{Profiles, Study};
use plexmap_core::data::protein::{Protein, distinct};

use crate::read::profiles::RawProfiles;
use crate::sources::{Names, stem};
use crate::{SourceKind, SourceReport};

pub fn build(
    files: &[RawProfiles],
    paths: &[PathBuf],
    report: &mut SourceReport,
    studies: &mut Vec<Study>,
) -> Vec<Protein> {
    let (mut experiments, mut taken) = (Vec::new(), Names::default());
    for (file, path) in files.iter().zip(paths) {
        let before = experiments.len();
        for raw in &file.experiments {
            let rows = raw.rows.iter().zip(raw.values.chunks_exact(raw.columns.len().max(1)));
            let mut rows: Vec<(Protein, &[f32])> =
                rows.filter_map(|(&key, row)| Some((file.keys.protein(key)?, row))).collect();
            let matched = rows.len();
            rows.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| fullness(b.1, a.1)));
            rows.dedup_by_key(|row| row.0);
            report.matched += matched as u64;
            report.merged += (matched - rows.len()) as u64;
            let name =
                if file.experiments.len() > 1 { format!("{}_{}", stem(path), raw.label) } else { stem(path) };
            experiments.extend((!rows.is_empty()).then(|| Profiles {
                name: taken.unused(&name.replace(char::is_control, " ")),
                columns: raw.columns.clone(),
                proteins: rows.iter().map(|row| row.0).collect(),
                values: rows.iter().flat_map(|row| row.1).copied().collect(),
                counts: file.holds_counts(),
                ..Profiles::default()
            }));
        }
        if experiments.len() == before {
            report.warnings.push(format!("nothing is left of {}", path.display()));
        }
    }
    describe(&experiments, report);
    let proteins = distinct(experiments.iter().flat_map(|experiment| &experiment.proteins).copied());
    studies.push(Study { name: report.name.clone(), experiments });
    proteins
}

fn signal(row: &[f32]) -> impl Iterator<Item = f64> {
    row.iter().filter(|value| value.abs() > 0.0).map(|&value| f64::from(value))
}

/// Orders a protein's rows by their number of values, then their total, then their bits.
fn fullness(a: &[f32], b: &[f32]) -> Ordering {
    (signal(a).count().cmp(&signal(b).count()))
        .then_with(|| signal(a).sum::<f64>().total_cmp(&signal(b).sum()))
        .then_with(|| a.iter().map(|value| value.to_bits()).cmp(b.iter().map(|value| value.to_bits())))
}

fn describe(experiments: &[Profiles], report: &mut SourceReport) {
    report.experiments = experiments.len();
    report.columns = experiments.iter().map(|experiment| experiment.columns.len()).sum();
    let count = |is: fn(&[f32]) -> bool| {
        experiments.iter().flat_map(Profiles::rows).filter(|(_, row)| is(row)).count()
    };
    let constant = count(|row| row.iter().all(|value| *value == row[0]));
    if constant > 0 {
        report.note(format!("{constant} profiles are constant, and correlate with nothing"));
    }
    if report.kind != SourceKind::Cfms {
        if experiments.iter().any(zeros_stand_apart) {
            report.warnings.push(
                "zeros lie far below all other values; if they mean \"not measured\", set missing = [\"0\"]"
                    .into(),
            );
        }
        return;
    }
    let single = count(|row| signal(row).count() < 2);
    if single > 0 {
        report.note(format!("{single} profiles have signal in only one fraction, and give no features"));
    }
    if experiments.iter().any(|experiment| experiment.counts) {
        report.note("values were taken for spectral counts; set `counts = false` if they are not");
    }
    if count(|row| row.iter().any(|value| *value < 0.0)) > 0 {
        report.warnings.push("some values are negative: fractions should not be on a log scale".into());
    }
}

/// Whether a table looks like logarithms whose gaps were filled with zeros.
fn zeros_stand_apart(experiment: &Profiles) -> bool {
    let (least, most) = signal(&experiment.values)
        .fold((f64::MAX, 0.0_f64), |(least, most), value| (least.min(value), most.max(value)));
    !experiment.counts && least > 1.0 && most < 50.0 && experiment.values.contains(&0.0)
}
