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
    // The visits of one level hold different rows, and one more slot takes a write that is then dropped.
    let (mut level, mut next) =
        (vec![Visit::default(); votes.len() + 1], vec![Visit::default(); votes.len() + 1]);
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
        let mut count = roots.len();
        level[..count].copy_from_slice(&roots);
        while count > 0 {
            let mut filled = 0;
            for &Visit { node, group, mut rows } in &level[..count] {
                let (node, at) = (&tree[node as usize], usize::from(group));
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
                next[filled] = Visit { node: node.left, group, rows: left };
                filled += usize::from(u8::from(left != 0) & node.voting_children);
                next[filled] = Visit { node: node.left + 1, group, rows: right };
                filled += usize::from(u8::from(right != 0) & node.voting_children >> 1);
            }
            std::mem::swap(&mut level, &mut next);
            count = filled;
        }
    }
    votes
}
