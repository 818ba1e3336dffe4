//! Summed scores from a group to the proteins around it, at the cost of only those that are touched.

use crate::data::protein::Protein;

/// How proteins are numbered: by name, or by their rank in tiles.
pub trait Key: Copy + Default {
    fn index(self) -> usize;
}

impl Key for Protein {
    #[inline(always)]
    fn index(self) -> usize {
        Protein::index(self)
    }
}

impl Key for u32 {
    #[inline(always)]
    fn index(self) -> usize {
        self as usize
    }
}

pub struct SparseSums<K = Protein> {
    sums: Vec<f32>,
    /// One longer than the proteins, since a place is written before it is known to be needed.
    touched: Vec<K>,
    count: usize,
}

impl<K: Key> SparseSums<K> {
    pub fn new(proteins: usize) -> Self {
        Self { sums: vec![0.0; proteins], touched: vec![K::default(); proteins + 1], count: 0 }
    }

    /// No score is negative.
    #[inline]
    pub fn add(&mut self, links: &[(K, f32)]) {
        self.add_scaled(links, 1.0);
    }

    /// Whether a protein is new cannot be predicted, so this does not branch on it.
    #[inline(always)]
    pub fn add_scaled(&mut self, links: &[(K, f32)], scale: f32) {
        let (sums, touched, mut count) = (&mut self.sums[..], &mut self.touched[..], self.count);
        for &(protein, score) in links {
            let (sum, score) = (&mut sums[protein.index()], scale * score);
            touched[count] = protein;
            count += usize::from(sum.to_bits() == 0 && score > 0.0);
            *sum += score;
        }
        self.count = count;
    }

    /// Makes a protein lose to any outsider, and keeps it out of [`Self::iter`] unless it is there already.
    pub fn bar(&mut self, member: K) {
        self.sums[member.index()] = f32::NEG_INFINITY;
    }

    #[inline]
    pub fn is_barred(&self, protein: K) -> bool {
        self.sums[protein.index()] < 0.0
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, f32)> {
        self.touched[..self.count].iter().map(|&protein| (protein, self.sums[protein.index()]))
    }

    /// `members` are those that were barred.
    pub fn clear(&mut self, members: &[K]) {
        let touched = &self.touched[..std::mem::take(&mut self.count)];
        touched.iter().chain(members).for_each(|&protein| self.sums[protein.index()] = 0.0);
    }
}
