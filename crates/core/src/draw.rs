//! Random draws that depend on the seed and on the names of proteins, so that other proteins change nothing.

use crate::data::protein::{Protein, Proteins};

/// A number in [0, 1) that depends only on its arguments (SplitMix64's finaliser).
pub fn draw(seed: u64, a: u32, b: u32) -> f32 {
    let mut bits = (u64::from(a) << 32 | u64::from(b)).wrapping_add(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    for (shift, factor) in [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)] {
        bits = (bits ^ bits >> shift).wrapping_mul(factor);
    }
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// What is drawn for. Each has draws of its own.
#[derive(Clone, Copy)]
pub enum Purpose {
    FoldOrder,
    CommunityOrder,
    Pilot,
}

#[derive(Clone, Debug)]
pub struct Draws {
    pub seed: u64,
    /// A hash of each protein's name.
    pub keys: Vec<u32>,
}

impl Draws {
    pub fn new(proteins: &Proteins, seed: u64) -> Self {
        // FNV-1a, since stored folds need a hash that no release of a library changes.
        let key = |name: &String| {
            name.bytes()
                .fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
        };
        Self { seed, keys: proteins.names().iter().map(key).collect() }
    }

    /// A key that sorts proteins at random.
    pub fn order(&self, purpose: Purpose, protein: Protein) -> u32 {
        draw(self.seed, self.keys[protein.index()], purpose as u32).to_bits()
    }

    /// A number in [0, 1) that decides whether a pair is in a sample.
    pub fn sample(&self, a: Protein, b: Protein) -> f32 {
        draw(self.seed, self.keys[a.index()], self.keys[b.index()])
    }

    /// Which of `parts` a pair falls in.
    pub fn deal(&self, a: Protein, b: Protein, parts: usize) -> usize {
        (draw(!self.seed, self.keys[a.index()], self.keys[b.index()]) * parts as f32) as usize
    }
}
