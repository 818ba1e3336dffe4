//! Builds a study: one row for each protein in each experiment.

use std::cmp::Ordering;
use std::path::{Component, Path, PathBuf};

use plexmap_core::data::evidence::{Profiles, Study};
use plexmap_core::data::protein::{Protein, distinct};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::read::profiles::{Columns, RawProfiles};
use crate::sources::{Names, stem};
use crate::summary::{FileOverlap, some_of};
use crate::{ExperimentReport, SourceKind, SourceReport};

pub fn build(
    files: &[RawProfiles],
    paths: &[PathBuf],
    report: &mut SourceReport,
    studies: &mut Vec<Study>,
) -> Vec<Protein> {
    let (mut experiments, mut taken) = (Vec::new(), Names::default());
    let mut of_files = Vec::new();
    for ((file, path), file_name) in files.iter().zip(paths).zip(telling_names(paths)) {
        let (before, counts) = (experiments.len(), file.holds_counts());
        for raw in &file.experiments {
            let rows = raw.rows.iter().zip(raw.values.chunks_exact(raw.columns.len().max(1)));
            let mut rows: Vec<(Protein, &[f32])> =
                rows.filter_map(|(&key, row)| Some((file.keys.protein(key)?, row))).collect();
            let matched = rows.len();
            rows.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| fullness(b.1, a.1)));
            rows.dedup_by_key(|row| row.0);
            report.matched += matched as u64;
            report.merged += (matched - rows.len()) as u64;
            if rows.is_empty() {
                continue;
            }
            let name =
                if file.experiments.len() > 1 { &format!("{file_name}_{}", raw.label) } else { &file_name };
            let name = taken.unused(&name.replace(char::is_control, " "));
            report
                .column_names
                .push(if raw.headers.is_empty() { &raw.columns } else { &raw.headers }.clone());
            report.experiment_reports.push(ExperimentReport {
                name: name.clone(),
                file: path.display().to_string(),
                condition: raw.condition.clone(),
                batch: raw.batch.clone(),
                scale: if raw.logarithms {
                    "log"
                } else if counts {
                    "counts"
                } else {
                    "linear"
                }
                .into(),
                proteins: rows.len(),
            });
            experiments.push(Profiles {
                name,
                columns: raw.columns.clone(),
                proteins: rows.iter().map(|row| row.0).collect(),
                values: rows.iter().flat_map(|row| row.1).copied().collect(),
                counts,
                condition: raw.condition.clone(),
                batch: raw.batch.clone(),
            });
        }
        of_files
            .push(distinct(experiments[before..].iter().flat_map(|one: &Profiles| &one.proteins).copied()));
        if experiments.len() == before {
            report.warnings.push(format!("nothing is left of {}", path.display()));
        }
    }
    describe(&experiments, report);
    if paths.len() > 1 {
        report.file_overlaps = overlaps(paths, &of_files);
    }
    let proteins = distinct(experiments.iter().flat_map(|experiment| &experiment.proteins).copied());
    studies.push(Study { name: report.name.clone(), experiments });
    proteins
}

/// Each file's name; or, if some have the same, the parts in which the paths differ.
fn telling_names(paths: &[PathBuf]) -> Vec<String> {
    let stems: Vec<String> = paths.iter().map(|path| stem(path)).collect();
    if stems.iter().collect::<FxHashSet<_>>().len() == stems.len() {
        return stems;
    }
    let parts = |(path, stem): (&PathBuf, &String)| {
        let folders = path.parent().into_iter().flat_map(Path::components);
        let folders = folders.filter(|part| matches!(part, Component::Normal(_)));
        folders.map(|part| part.as_os_str().to_string_lossy().into_owned()).chain([stem.clone()]).collect()
    };
    let parts: Vec<Vec<String>> = paths.iter().zip(&stems).map(parts).collect();
    let name = |(own, stem): (&Vec<String>, &String)| {
        let telling = own.iter().filter(|part| !parts.iter().all(|other| other.contains(part)));
        Some(telling.cloned().collect::<Vec<_>>().join("_"))
            .filter(|name| !name.is_empty())
            .unwrap_or(stem.clone())
    };
    parts.iter().zip(&stems).map(name).collect()
}

fn overlaps(paths: &[PathBuf], of_files: &[Vec<Protein>]) -> Vec<FileOverlap> {
    let mut files_with = FxHashMap::<Protein, usize>::default();
    of_files.iter().flatten().for_each(|&protein| *files_with.entry(protein).or_default() += 1);
    let overlap = |(path, own): (&PathBuf, &Vec<Protein>)| FileOverlap {
        file: path.display().to_string(),
        proteins: own.len(),
        shared: own.iter().filter(|protein| files_with[protein] > 1).count(),
    };
    paths.iter().zip(of_files).map(overlap).collect()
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
        report.warnings.push("some values are negative; set `scale` if they are logarithms".into());
    }
    report.warnings.extend(experiments.iter().filter_map(doubt_order));
}

/// A wrong order shows as neighbours that are unlike each other, while one of them is like a distant fraction.
fn doubt_order(experiment: &Profiles) -> Option<String> {
    let Profiles { name, columns, .. } = experiment;
    if experiment.proteins.len() < 20 || columns.len() < 6 {
        return None;
    }
    let all: Vec<usize> = (0..columns.len()).collect();
    let shapes = Columns::of_matrix(&experiment.values, columns.len()).shapes(&all);
    let neighbours: Vec<f32> = all.array_windows().map(|&[a, b]| shapes.correlation(a, b)).collect();
    let is_break = |&at: &usize| {
        let belongs_elsewhere = |own: usize| {
            let mut distant = all.iter().filter(|other| other.abs_diff(own) > 2);
            distant.any(|&other| shapes.correlation(own, other) > neighbours[at].max(0.2) + 0.55)
        };
        // A failed run is unlike both of its neighbours, and says nothing of the order.
        let is_smooth = |at: usize| neighbours.get(at).is_none_or(|&correlation| correlation > 0.6);
        is_smooth(at.wrapping_sub(1))
            && is_smooth(at + 1)
            && (belongs_elsewhere(at) || belongs_elsewhere(at + 1))
    };
    let weak = (0..neighbours.len()).filter(|&at| neighbours[at] < 0.3).take(200);
    let breaks: Vec<String> =
        weak.filter(is_break).map(|at| format!("{} | {}", columns[at], columns[at + 1])).collect();
    let mean = neighbours.iter().sum::<f32>() / neighbours.len() as f32;
    let place = if breaks.is_empty() { String::new() } else { format!(" at {}", some_of(&breaks, 3)) };
    (mean < 0.1 || !breaks.is_empty()).then(|| {
        format!("in {name}, neighbouring fractions do not resemble each other{place}: check their order")
    })
}
