//! Scores boosted trees: every row takes every step, with no branch. Limits: 32 leaves, bins under 128.
//!
//! Leaves are numbered from the left, and a row's state is the first leaf of the subtree that it is in.
//! Steps come in preorder. At each, the rows in state `from` whose bin is above the threshold move to
//! state `to`; going left changes nothing. After the last step the state is the row's leaf.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use serde::{Deserialize, Serialize};

use super::{Isa, Kernel};
use crate::matrix::{Blocks, Column, LANES};

pub const MAX_LEAVES: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tree {
    pub steps: Vec<Step>,
    pub values: [i16; MAX_LEAVES],
}

/// Bytes stand four times over, since a 32-bit broadcast from memory costs no arithmetic.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Step {
    feature: u32,
    threshold: i32,
    from: i32,
    to: i32,
}

impl Step {
    pub fn new(feature: u16, threshold: u8, from: u8) -> Self {
        let [threshold, from] = [threshold, from].map(|byte| i32::from_ne_bytes([byte; 4]));
        Self { feature: feature.into(), threshold, from, to: from }
    }

    pub fn lead_to(&mut self, to: u8) {
        self.to = i32::from_ne_bytes([to; 4]);
    }

    /// Feature, threshold, from and to.
    #[inline(always)]
    pub fn parts(&self) -> (usize, u8, usize, usize) {
        (
            self.feature as usize,
            self.threshold as u8,
            usize::from(self.from as u8),
            usize::from(self.to as u8),
        )
    }
}

/// Adds each tree's leaf value to each row's margin, saturating.
pub fn add(kernel: Kernel, trees: &[Tree], blocks: &Blocks, margins: &mut [i16]) {
    for (block, margins) in blocks.blocks().zip(margins.as_chunks_mut().0) {
        match kernel.0 {
            // SAFETY: a `Kernel` is only made for instructions that were detected.
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512 => unsafe { avx512(trees, block, margins) },
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2 => unsafe { avx2(trees, block, margins) },
            Isa::Portable => portable(trees, block, margins),
        }
    }
}

fn portable(trees: &[Tree], block: &[Column], margins: &mut [i16; LANES]) {
    for tree in trees {
        let mut states = [0u8; LANES];
        for (feature, threshold, from, to) in tree.steps.iter().map(Step::parts) {
            for (state, &bin) in states.iter_mut().zip(&block[feature].0) {
                let moves = (*state == from as u8) & (bin as i8 > threshold as i8);
                *state ^= u8::from(moves).wrapping_neg() & (from ^ to) as u8;
            }
        }
        let values = states.map(|state| tree.values[usize::from(state) % MAX_LEAVES]);
        margins.iter_mut().zip(values).for_each(|(margin, value)| *margin = margin.saturating_add(value));
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw")]
fn avx512(trees: &[Tree], block: &[Column], margins: &mut [i16; LANES]) {
    // A step waits several cycles for the one before it, so three trees take theirs in turn.
    let (together, rest) = trees.as_chunks::<3>();
    let mut sums = bytemuck::cast(*margins);
    together.iter().for_each(|trees| avx512_group(trees, block, &mut sums));
    rest.iter().for_each(|tree| avx512_group(std::array::from_ref(tree), block, &mut sums));
    *margins = bytemuck::cast(sums);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw")]
#[inline]
fn avx512_group<const N: usize>(trees: &[Tree; N], block: &[Column], sums: &mut [__m512i; LANES / 32]) {
    use bytemuck::cast;
    let mut states = [[_mm512_setzero_si512(); LANES / 64]; N];
    for at in 0..trees.iter().map(|tree| tree.steps.len()).max().unwrap_or(0) {
        for (tree, states) in trees.iter().zip(&mut states) {
            let Some(step) = tree.steps.get(at) else { continue };
            let bins: [__m512i; LANES / 64] = cast(block[step.feature as usize].0);
            let (threshold, from) = (_mm512_set1_epi32(step.threshold), _mm512_set1_epi32(step.from));
            let to = _mm512_set1_epi32(step.to);
            for (state, bins) in states.iter_mut().zip(bins) {
                let moves =
                    _mm512_mask_cmpeq_epi8_mask(_mm512_cmpgt_epi8_mask(bins, threshold), *state, from);
                *state = _mm512_mask_mov_epi8(*state, moves, to);
            }
        }
    }
    for (tree, states) in trees.iter().zip(states) {
        let (values, halves): (__m512i, [__m256i; LANES / 32]) = (cast(tree.values), cast(states));
        for (sum, leaves) in sums.iter_mut().zip(halves) {
            *sum = _mm512_adds_epi16(*sum, _mm512_permutexvar_epi16(_mm512_cvtepu8_epi16(leaves), values));
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn avx2(trees: &[Tree], block: &[Column], margins: &mut [i16; LANES]) {
    use bytemuck::cast;
    let mut sums: [[__m256i; 2]; LANES / 32] = cast(*margins);
    for tree in trees {
        let mut states = [_mm256_setzero_si256(); LANES / 32];
        for step in &tree.steps {
            let bins: [__m256i; LANES / 32] = cast(block[step.feature as usize].0);
            let (threshold, from) = (_mm256_set1_epi32(step.threshold), _mm256_set1_epi32(step.from));
            let change = _mm256_set1_epi32(step.from ^ step.to);
            for (state, bins) in states.iter_mut().zip(bins) {
                let moves =
                    _mm256_and_si256(_mm256_cmpgt_epi8(bins, threshold), _mm256_cmpeq_epi8(*state, from));
                *state = _mm256_xor_si256(*state, _mm256_and_si256(moves, change));
            }
        }
        // Byte shuffles reach 16 entries, so the low and high bytes of the values each take two.
        let low: [__m128i; 2] = cast(tree.values.map(|value| value as u8));
        let high: [__m128i; 2] = cast(tree.values.map(|value| (value >> 8) as u8));
        for (sums, state) in sums.iter_mut().zip(states) {
            // Unpacking works within 128-bit halves; this puts the rows back in order.
            let leaves = _mm256_permute4x64_epi64::<0b11_01_10_00>(state);
            let look_up = |[first, second]: [__m128i; 2]| {
                let first = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(first), leaves);
                let second = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(second), leaves);
                _mm256_blendv_epi8(first, second, _mm256_slli_epi16::<3>(leaves))
            };
            let (low, high) = (look_up(low), look_up(high));
            sums[0] = _mm256_adds_epi16(sums[0], _mm256_unpacklo_epi8(low, high));
            sums[1] = _mm256_adds_epi16(sums[1], _mm256_unpackhi_epi8(low, high));
        }
    }
    *margins = cast(sums);
}
