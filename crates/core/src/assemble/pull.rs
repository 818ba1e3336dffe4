//! Summed scores from a group to the proteins around it, at the cost of only those that are touched.

use crate::protein::Protein;

pub struct Pull {
    sums: Vec<f32>,
    touched: Vec<Protein>,
}

impl Pull {
    pub fn new(proteins: usize) -> Self {
        Self { sums: vec![0.0; proteins], touched: Vec::new() }
    }

    /// Scores are above zero.
    #[inline]
    pub fn add(&mut self, protein: Protein, score: f32) {
        let sum = &mut self.sums[protein as usize];
        if *sum == 0.0 {
            self.touched.push(protein);
        }
        *sum += score;
    }

    /// Makes a protein lose to any outsider.
    pub fn bar(&mut self, member: Protein) {
        self.add(member, f32::NEG_INFINITY);
    }

    pub fn sums(&self) -> impl Iterator<Item = (Protein, f32)> {
        self.touched.iter().map(|&protein| (protein, self.sums[protein as usize]))
    }

    pub fn clear(&mut self) {
        self.touched.drain(..).for_each(|protein| self.sums[protein as usize] = 0.0);
    }
}
