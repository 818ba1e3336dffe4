//! 512 rows as planes: vectors with one bit for each row. Bit k of byte j stands for row 64k + j.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use crate::blocks::Block;

pub type Plane<S> = u16x32<S>;

/// Trades the bits of `low` that `mask` leaves out for the bits of `high` that it covers.
#[inline(always)]
fn exchange<S: Simd>(low: Plane<S>, high: Plane<S>, distance: u32, mask: u16) -> (Plane<S>, Plane<S>) {
    ((low & mask) | ((high << distance) & !mask), ((low >> distance) & mask) | (high & !mask))
}

/// Transposes the squares of `N` × `N` bits that the same bytes of `N` vectors make. `N` is 4 or 8.
#[inline(always)]
pub fn transpose<S: Simd, const N: usize>(mut vectors: [Plane<S>; N]) -> [Plane<S>; N] {
    #[inline(always)]
    fn stage<S: Simd, const N: usize>(vectors: &mut [Plane<S>; N], distance: usize, mask: u16) {
        for low in 0..N {
            if low & distance == 0 && low + distance < N {
                (vectors[low], vectors[low + distance]) =
                    exchange(vectors[low], vectors[low + distance], distance as u32, mask);
            }
        }
    }
    stage(&mut vectors, 1, 0x5555);
    stage(&mut vectors, 2, 0x3333);
    stage(&mut vectors, 4, 0x0f0f);
    vectors
}

/// For each value, the rows whose `bits` (lowest first) spell at least that.
#[inline(always)]
fn at_least<S: Simd>(simd: S, bits: &[Plane<S>], rows: &mut [Plane<S>; 16]) {
    rows[0] = Plane::splat(simd, !0);
    for (place, &bit) in bits.iter().enumerate() {
        for value in 0..1 << place {
            (rows[value], rows[value + (1 << place)]) = (rows[value] | bit, rows[value] & bit);
        }
    }
}

/// Compares one feature's bins with many thresholds, at one logical operation each.
pub struct Comparer<S: Simd> {
    high: [Plane<S>; 16],
    low: [Plane<S>; 16],
}

impl<S: Simd> Comparer<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { high: [Plane::splat(simd, 0); 16], low: [Plane::splat(simd, 0); 16] }
    }

    #[inline(always)]
    pub fn read(&mut self, simd: S, blocks: &[Block; 8]) {
        let mut vectors = [Plane::splat(simd, 0); 8];
        for (vector, block) in vectors.iter_mut().zip(blocks) {
            *vector = block.load(simd).bitcast();
        }
        let bits = transpose(vectors);
        at_least(simd, &bits[..4], &mut self.low);
        at_least(simd, &bits[4..7], &mut self.high);
    }

    #[inline(always)]
    pub fn above(&self, threshold: u8) -> Plane<S> {
        let least = usize::from(threshold & 127) + 1;
        self.high[least / 16 + 1] | (self.high[least / 16] & self.low[least % 16])
    }
}
