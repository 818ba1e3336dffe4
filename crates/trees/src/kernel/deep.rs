//! Scores a forest's deep trees: groups of 64 rows go down together as bit masks, level by level, so that
//! no visit waits for the one before it. Limits: bins under 128, and about a million trees.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};

use super::Kernel;
use crate::blocks::Blocks;

/// The vote of a leaf that holds only positives.
pub const VOTE: u16 = 4096;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// The positives' share of [`VOTE`] in each node, apart so that more nodes fit in the cache.
    pub shares: Vec<u16>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Node {
    /// The right child follows the left. 0 in a leaf.
    pub left: u32,
    pub feature: u16,
    pub threshold: u8,
    /// A bit for each child that can give a vote; the rows of any other need not go on.
    pub voting_children: u8,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The node in the low half. The block of 64 rows in the high half.
    place: u64,
    rows: u64,
}

/// The children of 32 visits, and a bit for each that goes on. Both children are always written, so that no
/// address waits for a comparison and the cache misses of many visits overlap.
#[derive(Clone)]
struct Batch {
    visits: [Visit; 64],
    live: u64,
}

/// Each row's votes. Rows that can no longer reach `needed` are left behind.
pub fn votes(kernel: Kernel, trees: &[Tree], blocks: &Blocks, needed: u64) -> Vec<u32> {
    dispatch!(kernel.level(), simd => descend(simd, trees, blocks, needed))
}

#[inline(always)]
fn descend<S: Simd>(simd: S, trees: &[Tree], blocks: &Blocks, needed: u64) -> Vec<u32> {
    let (bins, stride) = (&blocks.blocks[..], blocks.stride);
    let first_row = |place: u64| (place >> 32) as usize * 64;
    let root = |block| Visit { place: (block as u64) << 32, rows: u64::MAX };
    let (mut votes, mut roots): (_, Vec<Visit>) =
        (vec![0u32; blocks.rows()], (0..blocks.rows() / 64).map(root).collect());
    // Live visits hold different rows, so there are no more of them than rows.
    let mut level = vec![Batch { visits: [Visit::default(); 64], live: 0 }; votes.len() / 32 + 1];
    let mut next = level.clone();
    for (done, Tree { nodes, shares }) in trees.iter().enumerate() {
        let to_come = (trees.len() - done) as u64 * u64::from(VOTE);
        if needed > to_come {
            let least = (needed - to_come) as u32;
            roots.retain_mut(|root| {
                let votes = &votes[first_row(root.place)..][..64];
                root.rows &= votes.iter().rfold(0, |mask, &votes| mask << 1 | u64::from(votes >= least));
                root.rows != 0
            });
        }
        for (batch, roots) in level.iter_mut().zip(roots.chunks(64)) {
            batch.visits[..roots.len()].copy_from_slice(roots);
            batch.live = u64::MAX >> (64 - roots.len());
        }
        let mut open = roots.len().div_ceil(64);
        while open > 0 {
            let (mut full, mut slot, mut going_on) = (0, 0, 0);
            let mut filling = &mut next[0];
            for &Batch { ref visits, mut live } in &level[..open] {
                while live != 0 {
                    let Visit { place, mut rows } = visits[live.trailing_zeros() as usize];
                    live &= live - 1;
                    let node = &nodes[place as u32 as usize];
                    if node.left == 0 {
                        let (votes, share) = (&mut votes[first_row(place)..], shares[place as u32 as usize]);
                        while rows != 0 {
                            votes[rows.trailing_zeros() as usize] += u32::from(share);
                            rows &= rows - 1;
                        }
                        continue;
                    }
                    let bins = &bins[(place >> 32) as usize + usize::from(node.feature) * stride];
                    let right = rows & bins.above(simd, node.threshold);
                    let place = place >> 32 << 32 | u64::from(node.left);
                    filling.visits[slot & 62] = Visit { place, rows: rows ^ right };
                    filling.visits[slot & 62 | 1] = Visit { place: place + 1, rows: right };
                    going_on |= u64::from(
                        (u8::from(rows != right) | u8::from(right != 0) << 1) & node.voting_children,
                    ) << slot;
                    slot += 2;
                    if slot == 64 {
                        (filling.live, full, slot, going_on) = (going_on, full + 1, 0, 0);
                        filling = &mut next[full];
                    }
                }
            }
            filling.live = going_on;
            open = full + usize::from(slot > 0);
            std::mem::swap(&mut level, &mut next);
        }
    }
    votes
}
