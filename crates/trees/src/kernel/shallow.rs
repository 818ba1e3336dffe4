//! Scores boosted trees: every row takes every split, from the leaves up, at one comparison and one blend for a
//! whole vector of rows. Limits: 32 leaves, bins under 128.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use bytemuck::{Pod, cast, cast_ref};
use serde::{Deserialize, Serialize};

use super::{Isa, Kernel};
use crate::matrix::{Blocks, Column, LANES};

pub const MAX_LEAVES: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tree {
    /// In postorder.
    pub steps: Vec<Step>,
    pub values: [i16; MAX_LEAVES],
}

/// Bytes stand four times over, since a 32-bit broadcast from memory costs no arithmetic.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Step {
    feature: u32,
    threshold: i32,
    /// The number of each child that is a leaf; negative for a subtree.
    left: i32,
    right: i32,
}

impl Step {
    pub fn new(feature: u16, threshold: u8, leaves: [Option<u8>; 2]) -> Self {
        let repeated = |byte| i32::from_ne_bytes([byte; 4]);
        let [left, right] = leaves.map(|leaf| leaf.map_or(-1, repeated));
        Self { feature: feature.into(), threshold: repeated(threshold), left, right }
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

/// The leaves that a block's rows reach, as `N` vectors. `choose` takes bins, a threshold, and what a row gets if
/// its bin is not above it and if it is. `waiting` holds left subtrees until their parents come.
#[inline(always)]
fn leaves<V: Pod, const N: usize>(
    tree: &Tree,
    block: &[Column],
    waiting: &mut [[V; N]; MAX_LEAVES / 2],
    splat: impl Fn(i32) -> V,
    choose: impl Fn(V, V, V, V) -> V,
) -> [V; N] {
    let (mut reached, mut depth) = ([splat(0); N], 0);
    for step in &tree.steps {
        let (bins, threshold): (&[V; N], _) =
            (cast_ref(&block[step.feature as usize]), splat(step.threshold));
        match (step.left >= 0, step.right >= 0) {
            (true, true) => {
                (waiting[depth], depth) = (reached, depth + 1);
                (0..N).for_each(|at| {
                    reached[at] = choose(bins[at], threshold, splat(step.left), splat(step.right))
                });
            }
            (true, false) => {
                (0..N).for_each(|at| reached[at] = choose(bins[at], threshold, splat(step.left), reached[at]))
            }
            (false, true) => (0..N)
                .for_each(|at| reached[at] = choose(bins[at], threshold, reached[at], splat(step.right))),
            (false, false) => {
                depth -= 1;
                (0..N).for_each(|at| {
                    reached[at] = choose(bins[at], threshold, waiting[depth][at], reached[at])
                });
            }
        }
    }
    reached
}

fn portable(trees: &[Tree], block: &[Column], margins: &mut [i16; LANES]) {
    type Vector = [i8; LANES];
    let choose = |bins: Vector, threshold: Vector, mut left: Vector, right: Vector| {
        (0..LANES).for_each(|at| left[at] = if bins[at] > threshold[at] { right[at] } else { left[at] });
        left
    };
    let mut waiting = [[[0; LANES]]; _];
    for tree in trees {
        let [leaves] = leaves(tree, block, &mut waiting, |repeated| [repeated as i8; LANES], choose);
        let values = cast::<_, [u8; LANES]>(leaves).map(|leaf| tree.values[usize::from(leaf) % MAX_LEAVES]);
        margins.iter_mut().zip(values).for_each(|(margin, value)| *margin = margin.saturating_add(value));
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw")]
fn avx512(trees: &[Tree], block: &[Column], margins: &mut [i16; LANES]) {
    let choose =
        |bins, cut, left, right| _mm512_mask_blend_epi8(_mm512_cmpgt_epi8_mask(bins, cut), left, right);
    let mut sums: [__m512i; LANES / 32] = cast(*margins);
    let mut waiting = [[_mm512_setzero_si512(); LANES / 64]; _];
    for tree in trees {
        let halves: [__m256i; LANES / 32] =
            cast(leaves(tree, block, &mut waiting, |word| _mm512_set1_epi32(word), choose));
        for (sum, leaves) in sums.iter_mut().zip(halves) {
            *sum = _mm512_adds_epi16(
                *sum,
                _mm512_permutexvar_epi16(_mm512_cvtepu8_epi16(leaves), cast(tree.values)),
            );
        }
    }
    *margins = cast(sums);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn avx2(trees: &[Tree], block: &[Column], margins: &mut [i16; LANES]) {
    let choose = |bins, cut, left, right| _mm256_blendv_epi8(left, right, _mm256_cmpgt_epi8(bins, cut));
    let mut sums: [[__m256i; 2]; LANES / 32] = cast(*margins);
    let mut waiting = [[_mm256_setzero_si256(); LANES / 32]; _];
    for tree in trees {
        let states = leaves(tree, block, &mut waiting, |word| _mm256_set1_epi32(word), choose);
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
