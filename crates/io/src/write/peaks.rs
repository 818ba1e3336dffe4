//! `peaks.tsv.gz`: every peak of every profile.

use std::io::{self, Write};

use plexmap_core::data::protein::Protein;
use plexmap_core::peaks::Experiment;
use rayon::prelude::*;

use super::pairs::gzip_member;
use crate::{Loaded, escape};

const HEADER: [&str; 10] = [
    "protein",
    "experiment",
    "apex",
    "share",
    "apparent_kda",
    "width",
    "monomer_kda",
    "state",
    "extrapolated",
    "gene",
];

/// To `decimals` places at most, and empty if it is absent.
pub fn number(value: impl Into<Option<f32>>, decimals: i32) -> String {
    let scale = 10f64.powi(decimals);
    value
        .into()
        .filter(|value| value.is_finite())
        .map_or_default(|value| ((f64::from(value) * scale).round() / scale + 0.0).to_string())
}

pub fn write(out: &mut dyn Write, experiments: &[Experiment], loaded: &Loaded) -> io::Result<()> {
    let columns = HEADER.len() - usize::from(loaded.genes.is_empty());
    let table = || csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    let mut header = table();
    header.write_record(&HEADER[..columns])?;
    out.write_all(&gzip_member(header)?)?;
    let text = |experiment: &Experiment| {
        let mut table = table();
        let name = escape::text(&experiment.name);
        for (&protein, peaks) in experiment.table.proteins.iter().zip(&experiment.peaks) {
            let (protein, monomer, gene) = describe(protein, loaded);
            for peak in peaks {
                let cells: [&str; HEADER.len()] = [
                    &protein,
                    &name,
                    &number(experiment.fraction(peak.apex), 2),
                    &number(peak.share, 3),
                    &number(experiment.apparent_mass(peak.apex), 1),
                    &number(peak.width, 1),
                    &number(monomer, 1),
                    experiment
                        .is_assembled(peak, monomer)
                        .map_or("", |is| if is { "assembled" } else { "monomeric" }),
                    experiment
                        .calibration
                        .as_ref()
                        .map_or("", |_| if experiment.is_extrapolated(peak.apex) { "yes" } else { "no" }),
                    &gene,
                ];
                table.write_record(&cells[..columns])?;
            }
        }
        gzip_member(table)
    };
    for some in experiments.chunks(8) {
        some.par_iter()
            .map(text)
            .collect::<Vec<io::Result<_>>>()
            .into_iter()
            .try_for_each(|text| out.write_all(&text?))?;
    }
    Ok(())
}

fn describe(protein: Protein, loaded: &Loaded) -> (String, Option<f32>, String) {
    (
        escape::name(loaded.evidence.proteins.name(protein)).into(),
        loaded.monomer(protein),
        loaded.genes.escaped(protein),
    )
}
