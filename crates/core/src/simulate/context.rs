//! Simulated expression and location: weak evidence, shared by whole compartments as well as by complexes.

use rand::RngExt;

use super::cell::{COMPARTMENTS, Cell};
use super::random::{Random, normal};
use crate::data::evidence::{Locations, Profiles, Study};
use crate::data::protein::Protein;

const SAMPLES: usize = 30;

/// Log ratios across tissues.
pub fn expression(cell: &Cell, rng: &mut Random) -> Study {
    let mut programmes = |count: usize| -> Vec<[f32; SAMPLES]> {
        (0..count).map(|_| std::array::from_fn(|_| normal(rng))).collect()
    };
    let (of_complex, of_compartment) = (programmes(cell.complexes.len()), programmes(COMPARTMENTS.len()));
    let columns = (1..=SAMPLES).map(|sample| format!("tissue{sample:02}")).collect();
    let mut table = Profiles { name: "tissues".into(), columns, ..Profiles::default() };
    for protein in cell.proteins() {
        if !cell.detects(protein, 0.15, rng) {
            continue;
        }
        let coupling = rng.random_range(0.1..1.0);
        table.proteins.push(protein);
        table.values.extend((0..SAMPLES).map(|sample| {
            let shared: f32 = cell.complexes_of(protein).iter().map(|&at| of_complex[at][sample]).sum();
            let local = of_compartment[cell.compartment[protein.index()]][sample];
            let value = coupling * shared + 0.5 * local + normal(rng);
            if rng.random_bool(0.1) { f32::NAN } else { (value * 1e3).round() / 1e3 }
        }));
    }
    Study { name: table.name.clone(), experiments: vec![table] }
}

pub fn locations(cell: &Cell, rng: &mut Random) -> Locations {
    let annotate = |protein: Protein| {
        let home = rng.random_bool(0.7).then_some(cell.compartment[protein.index()]);
        let stray = rng.random_bool(0.3).then(|| rng.random_range(0..COMPARTMENTS.len()));
        let mut set: Vec<u32> = home.into_iter().chain(stray).map(|at| at as u32).collect();
        set.sort_unstable();
        set.dedup();
        (!set.is_empty()).then_some((protein, set))
    };
    Locations {
        name: "imaging".into(),
        compartments: COMPARTMENTS.map(String::from).into(),
        sets: cell.proteins().filter_map(annotate).collect(),
    }
}
