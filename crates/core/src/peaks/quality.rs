//! Whether a fractionation worked, and how well it agrees with the others of its study.

use serde::Serialize;

use super::Experiment;
use super::calibration::Calibration;
use crate::data::evidence::Profiles;
use crate::pearson::Standardised;
use crate::statistics::median;

/// A fraction has failed if it has under this share of the proteins on either side of it.
const FAILED: f32 = 0.35;
/// Past this many experiments in a study, each is compared with the first alone.
const MOST_CROSSED: usize = 8;
/// About this many proteins are compared.
const COMPARED: usize = 1000;
const FEWEST_SHARED: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Quality {
    pub name: String,
    pub study: String,
    pub proteins: usize,
    pub fractions: Vec<f32>,
    pub proteins_by_fraction: Vec<usize>,
    /// As shares of all.
    pub signal_by_fraction: Vec<f32>,
    pub failed_fractions: Vec<f32>,
    pub peak_width: f32,
    pub calibration: Option<Calibration>,
    /// Of the known complexes with two members here, the share that is detected and has an assembly here.
    pub known_detected: Option<f32>,
    pub agreement: Vec<Agreement>,
}

/// With an earlier experiment.
#[derive(Clone, Debug, Serialize)]
pub struct Agreement {
    pub with: String,
    /// Whether a design gives both the same condition.
    pub replicates: bool,
    /// The median correlation of a protein's two profiles, over the fractions that both have.
    pub pearson: f32,
    /// The median number of fractions by which main peaks lie later here.
    pub shift: f32,
}

impl Quality {
    /// `earlier` are the experiments before it.
    pub fn new(own: &Experiment, earlier: &[Experiment], known_detected: Option<f32>) -> Self {
        let table = own.table;
        let column = |at: usize| table.rows().map(move |row| row.1[at]).filter(|&value| value > 0.0);
        let columns = || 0..own.fractions.len();
        let proteins: Vec<usize> = columns().map(|at| column(at).count()).collect();
        let signal: Vec<f64> = columns().map(|at| column(at).map(f64::from).sum()).collect();
        let total = signal.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let has_failed = |&at: &usize| {
            let sides = [&proteins[at.saturating_sub(3)..at], &proteins[at + 1..proteins.len().min(at + 4)]];
            sides.iter().all(|side| {
                side.iter().any(|&other| other >= 20 && (proteins[at] as f32) < FAILED * other as f32)
            })
        };
        let others: Vec<_> = earlier.iter().filter(|other| other.study == own.study).collect();
        let compared = if others.len() < MOST_CROSSED { others.len() } else { 1 };
        Self {
            name: own.name.clone(),
            study: own.study.into(),
            proteins: table.proteins.len(),
            fractions: own.fractions.clone(),
            signal_by_fraction: signal.iter().map(|signal| (signal / total) as f32).collect(),
            failed_fractions: columns().filter(has_failed).map(|at| own.fractions[at]).collect(),
            proteins_by_fraction: proteins,
            peak_width: own.width,
            calibration: own.calibration.clone(),
            known_detected,
            agreement: others[..compared].iter().filter_map(|other| agreement(own, other)).collect(),
        }
    }
}

fn agreement(own: &Experiment, other: &Experiment) -> Option<Agreement> {
    let fractions: Vec<f32> =
        own.fractions.iter().copied().filter(|one| other.fractions.contains(one)).collect();
    let shared: Vec<_> =
        own.table.proteins.iter().copied().filter(|&protein| other.table.row(protein).is_some()).collect();
    if fractions.len().min(shared.len()) < FEWEST_SHARED {
        return None;
    }
    let proteins: Vec<_> = shared.iter().copied().step_by(shared.len().div_ceil(COMPARED)).collect();
    let [ours, theirs] = [own, other].map(|one| {
        let columns: Vec<usize> =
            (0..one.fractions.len()).filter(|&at| fractions.contains(&one.fractions[at])).collect();
        let rows = proteins.iter().filter_map(|&protein| one.table.row(protein));
        let values = rows.flat_map(|row| columns.iter().map(|&at| row[at])).collect();
        Standardised::new(
            &Profiles {
                columns: vec![String::new(); columns.len()],
                proteins: proteins.clone(),
                values,
                ..Profiles::default()
            },
            2,
        )
    });

    Some(Agreement {
        with: other.name.clone(),
        replicates: own.table.condition.is_some() && own.table.condition == other.table.condition,
        pearson: median(proteins.iter().filter_map(|&protein| ours.pearson_with(protein, &theirs, protein))),
        shift: median(
            proteins.iter().filter_map(|&protein| Some(own.main_apex(protein)? - other.main_apex(protein)?)),
        ),
    })
}
