//! The truth that every simulated experiment looks at.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::random::{Random, log_normal};
use crate::data::protein::{Members, Protein};

/// Sorted.
pub const COMPARTMENTS: [&str; 8] = [
    "Centrosome",
    "Cytosol",
    "Endoplasmic reticulum",
    "Golgi apparatus",
    "Mitochondria",
    "Nucleoli",
    "Nucleoplasm",
    "Plasma membrane",
];

const SHARE_IN_COMPLEXES: f32 = 0.5;
const CONTAMINANTS: usize = 25;

pub struct Planted {
    pub members: Members,
    pub compartment: usize,
}

pub struct Cell {
    pub complexes: Vec<Planted>,
    /// For each protein, its positions in `complexes`.
    pub memberships: Vec<Vec<usize>>,
    /// For each protein; 1 is typical.
    pub abundance: Vec<f32>,
    /// For each protein, a position in [`COMPARTMENTS`].
    pub compartment: Vec<usize>,
    /// Abundant proteins of no complex that stick to beads and smear over columns.
    pub contaminants: Vec<Protein>,
}

impl Cell {
    pub fn plant(proteins: usize, rng: &mut Random) -> Self {
        let mut free: Vec<Protein> = Protein::first(proteins).collect();
        free.shuffle(rng);
        let mut cell = Self {
            complexes: Vec::new(),
            memberships: vec![Vec::new(); proteins],
            abundance: (0..proteins).map(|_| log_normal(1.2, rng)).collect(),
            compartment: (0..proteins).map(|_| rng.random_range(0..COMPARTMENTS.len())).collect(),
            contaminants: free.split_off(proteins - CONTAMINANTS.min(proteins / 20)),
        };
        for &contaminant in &cell.contaminants {
            cell.abundance[contaminant.index()] = 20.0;
        }
        while free.len() as f32 > proteins as f32 * (1.0 - SHARE_IN_COMPLEXES) {
            // Most complexes have under five members, and a few have dozens.
            let size = ((1.6 + 2.0 * log_normal(1.0, rng)) as usize).clamp(2, (proteins / 20).min(40));
            cell.add_complex(free.split_off(free.len() - size), rng);
        }
        cell
    }

    fn add_complex(&mut self, mut members: Members, rng: &mut Random) {
        let level = log_normal(0.9, rng);
        let sibling = self.complexes.choose(rng).filter(|_| members.len() > 2 && rng.random_bool(0.25));
        let compartment =
            sibling.map_or_else(|| rng.random_range(0..COMPARTMENTS.len()), |sibling| sibling.compartment);
        for &member in &members {
            self.abundance[member.index()] = level * log_normal(0.7, rng);
            self.compartment[member.index()] = compartment;
        }
        if let Some(sibling) = sibling {
            let shared = rng.random_range(1..=2).min(sibling.members.len() - 1);
            members.extend(sibling.members.sample(rng, shared));
        }
        members.sort_unstable();
        for &member in &members {
            self.memberships[member.index()].push(self.complexes.len());
        }
        self.complexes.push(Planted { members, compartment });
    }

    pub fn proteins(&self) -> impl ExactSizeIterator<Item = Protein> + use<> {
        Protein::first(self.abundance.len())
    }

    pub fn random_protein(&self, rng: &mut Random) -> Protein {
        Protein::new(rng.random_range(0..self.abundance.len() as u32) as usize)
    }

    pub fn complexes_of(&self, protein: Protein) -> &[usize] {
        &self.memberships[protein.index()]
    }

    /// Whether an experiment sees the protein: even odds at an abundance of `limit`.
    pub fn detects(&self, protein: Protein, limit: f32, rng: &mut Random) -> bool {
        let abundance = self.abundance[protein.index()];
        rng.random::<f32>() < abundance / (abundance + limit)
    }
}
