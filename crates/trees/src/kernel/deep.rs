//! Scores a forest's deep trees: groups of 64 rows go down together as bit masks, level by level, so that
//! no visit waits for the one before it. Limits: bins under 128, and about a million trees.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use bytemuck::cast;
use serde::{Deserialize, Serialize};

use super::{Isa, Kernel};
use crate::matrix::{Blocks, LANES};

/// The vote of a leaf that holds only positives.
pub const VOTE: u16 = 4096;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Node {
    /// The right child follows the left. 0 in a leaf.
    pub left: u32,
    pub feature: u16,
    pub threshold: u8,
    /// A bit for each child that can give a vote; the rows of any other need not go on.
    pub voting_children: u8,
    /// The positives' share of [`VOTE`].
    pub share: u16,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    node: u32,
    /// Which 64 rows.
    group: u16,
    rows: u64,
}

/// The visits at one depth. Both children of a visit are written, and a bit says whether each goes on, so that
/// no address waits for a comparison and the cache misses of many visits overlap.
struct Level {
    visits: Vec<Visit>,
    live: Vec<u64>,
}

impl Level {
    /// Live visits hold different rows, so there are no more of them than rows.
    fn new(rows: usize) -> Self {
        Self { visits: vec![Visit::default(); 2 * rows], live: vec![0; rows.div_ceil(32)] }
    }
}

/// Each row's votes. Rows that can no longer reach `needed` are left behind.
pub fn votes(kernel: Kernel, trees: &[Vec<Node>], blocks: &Blocks, needed: u64) -> Vec<u32> {
    match kernel.0 {
        // SAFETY: a `Kernel` is only made for instructions that were detected.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512 => unsafe { avx512(trees, blocks, needed) },
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2 => unsafe { avx2(trees, blocks, needed) },
        Isa::Portable => descend(trees, blocks, needed, portable_above),
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw")]
fn avx512(trees: &[Vec<Node>], blocks: &Blocks, needed: u64) -> Vec<u32> {
    descend(trees, blocks, needed, |bins, cut| {
        _mm512_cmpgt_epi8_mask(cast(*bins), _mm512_set1_epi8(cut as i8))
    })
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn avx2(trees: &[Vec<Node>], blocks: &Blocks, needed: u64) -> Vec<u32> {
    descend(trees, blocks, needed, |bins, cut| {
        let [low, high]: [__m256i; 2] = cast(*bins);
        let above = |bins| _mm256_movemask_epi8(_mm256_cmpgt_epi8(bins, _mm256_set1_epi8(cut as i8))) as u32;
        u64::from(above(low)) | u64::from(above(high)) << 32
    })
}

/// Adding 127 − cut carries a bin above the cut into its top bit; a multiplication gathers eight of those.
#[inline(always)]
fn portable_above(bins: &[u8; 64], cut: u8) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    let words: [[u8; 8]; 8] = cast(*bins);
    words.iter().rfold(0, |mask, &word| {
        let tops = (u64::from_le_bytes(word).wrapping_add(ONES * u64::from(127 - cut)) >> 7) & ONES;
        mask << 8 | tops.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

#[inline(always)]
fn descend(
    trees: &[Vec<Node>],
    blocks: &Blocks,
    needed: u64,
    above: impl Fn(&[u8; 64], u8) -> u64,
) -> Vec<u32> {
    const GROUPS: usize = LANES / 64;
    let mut votes = vec![0u32; blocks.rows()];
    let mut roots: Vec<Visit> =
        (0..(blocks.rows() / 64) as u16).map(|group| Visit { node: 0, group, rows: u64::MAX }).collect();
    let (mut level, mut next) = (Level::new(votes.len()), Level::new(votes.len()));
    for (done, tree) in trees.iter().enumerate() {
        let to_come = (trees.len() - done) as u64 * u64::from(VOTE);
        if needed > to_come {
            let least = (needed - to_come) as u32;
            roots.retain_mut(|root| {
                let votes = &votes[usize::from(root.group) * 64..][..64];
                root.rows &= votes.iter().rfold(0, |mask, &votes| mask << 1 | u64::from(votes >= least));
                root.rows != 0
            });
        }
        let mut open = roots.len();
        level.visits[..open].copy_from_slice(&roots);
        level.live.fill(0);
        (0..open).for_each(|at| level.live[at / 64] |= 1 << (at % 64));
        while open > 0 {
            let (mut filled, mut word) = (0, 0u64);
            for (&live, visits) in level.live.iter().zip(level.visits[..open].chunks(64)) {
                let mut live = live;
                while live != 0 {
                    let Visit { node, group, mut rows } = visits[live.trailing_zeros() as usize];
                    live &= live - 1;
                    let (node, at) = (tree[node as usize], usize::from(group));
                    if node.left == 0 {
                        while rows != 0 {
                            votes[at * 64 + rows.trailing_zeros() as usize] += u32::from(node.share);
                            rows &= rows - 1;
                        }
                        continue;
                    }
                    let column = &blocks.columns[at / GROUPS * blocks.features + usize::from(node.feature)];
                    let right = rows & above(&column.0.as_chunks().0[at % GROUPS], node.threshold);
                    let left = rows ^ right;
                    next.visits[filled] = Visit { node: node.left, group, rows: left };
                    next.visits[filled + 1] = Visit { node: node.left + 1, group, rows: right };
                    let going_on = (u8::from(left != 0) | u8::from(right != 0) << 1) & node.voting_children;
                    word = if filled % 64 == 0 { 0 } else { word } | u64::from(going_on) << (filled % 64);
                    next.live[filled / 64] = word;
                    filled += 2;
                }
            }
            std::mem::swap(&mut level, &mut next);
            open = filled;
        }
    }
    votes
}
