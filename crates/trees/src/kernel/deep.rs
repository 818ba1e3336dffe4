//! Scores a forest's deep trees, 32 nodes to a step. Limits: bins under 128, and about a million trees.
//!
//! A tree is cut into paths that follow the child with more leaves, so a row changes path only a few times however
//! deep it goes. A step shuffles a row's bins into the order of a path, compares them all at once, and takes the
//! first turn off it.

use std::collections::VecDeque;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i8x32, u8x32};

use super::Kernel;
use crate::blocks::Blocks;
use crate::forest::tree::{Node, Tree, VOTE};

/// More would overflow a sum of votes.
pub const MOST_TREES: usize = 1_000_000;
const STEP: usize = 32;
/// Shuffling costs more with each feature. Past this many, a step's bins are fetched one by one.
const MOST_SHUFFLED: usize = 512;
/// Rows that go through the trees together, which the second-level cache holds beside a tree.
const GROUP: usize = 2048;
/// Marks a threshold whose path goes right, so that the rows not above it turn off.
const GOES_RIGHT: u8 = 128;
/// Marks a vote, as opposed to a place on a path.
const LEAF: u32 = 1 << 31;

/// A tree's paths, one after another. Each is at most a step long, and ends in a turn that every row takes.
#[derive(Clone, Debug, Default)]
pub struct Paths {
    /// A feature is `32 × piece + place`.
    pieces: Vec<u8>,
    places: Vec<u8>,
    features: Vec<u16>,
    thresholds: Vec<u8>,
    /// Where the rows that turn off go on.
    turns: Vec<u32>,
}

impl Paths {
    pub fn new(Tree { nodes, shares }: &Tree) -> Self {
        let mut sizes = vec![1; nodes.len()];
        for (at, node) in nodes.iter().enumerate().rev().filter(|(_, node)| node.left != 0) {
            sizes[at] = sizes[node.left as usize] + sizes[node.left as usize + 1];
        }
        // Breadth first, which keeps the busiest paths together. Each start has the turn that leads to it.
        let (mut paths, mut starts) = (Self::default(), VecDeque::from([(0, None::<usize>)]));
        while let Some((mut at, turn)) = starts.pop_front() {
            turn.into_iter().for_each(|turn| paths.turns[turn] = paths.turns.len() as u32);
            let mut push = |feature, threshold, next: usize| {
                starts.extend((nodes[next].left != 0).then_some((next, Some(paths.turns.len()))));
                paths.push(feature, threshold, shares[next]);
            };
            for _ in 1..STEP {
                let (Node { feature, threshold, .. }, left @ 1..) = (nodes[at], nodes[at].left as usize)
                else {
                    break;
                };
                let goes_right = sizes[left + 1] > sizes[left];
                push(
                    feature,
                    threshold | if goes_right { GOES_RIGHT } else { 0 },
                    left + usize::from(!goes_right),
                );
                at = left + usize::from(goes_right);
            }
            push(0, GOES_RIGHT | 127, at);
        }
        (0..STEP).for_each(|_| paths.push(0, 0, 0));
        paths
    }

    fn push(&mut self, feature: u16, threshold: u8, vote: u16) {
        self.pieces.push((usize::from(feature) / STEP) as u8);
        self.places.push((usize::from(feature) % STEP) as u8);
        self.features.push(feature);
        self.thresholds.push(threshold);
        self.turns.push(LEAF | u32::from(vote));
    }

    /// Moves each of some rows one step on from its place. A row has `width` pieces.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, rows: &[[u8; STEP]], width: usize, under_way: &mut [(u32, u32)]) {
        // Equal lengths let one check of bounds serve for all.
        let turns = &self.turns[..];
        let (pieces, places) = (&self.pieces[..turns.len()], &self.places[..turns.len()]);
        let (features, thresholds) = (&self.features[..turns.len()], &self.thresholds[..turns.len()]);
        for (row, place) in under_way.iter_mut() {
            let (row, at) = (&rows[*row as usize * width..][..width], *place as usize);
            let ahead = |list: &[u8]| u8x32::from_slice(simd, &list[at..at + STEP]);
            let mut bins = u8x32::splat(simd, 0);
            if width <= MOST_SHUFFLED / STEP {
                let (mut pieces, places) = (ahead(pieces), ahead(places));
                for piece in row {
                    bins = pieces
                        .simd_eq(0)
                        .select(u8x32::load_array_ref(simd, piece).swizzle_dyn(places), bins);
                    pieces -= 1;
                }
            } else {
                bins = u8x32::from_fn(simd, |node| row.as_flattened()[usize::from(features[at + node])]);
            }
            let (bins, thresholds): (i8x32<S>, i8x32<S>) = (bins.bitcast(), ahead(thresholds).bitcast());
            let turning = (bins.simd_gt(thresholds & 127) ^ thresholds.simd_lt(0)).to_bitmask() as u32;
            *place += turning.trailing_zeros();
        }
        // Apart, so that these cache misses overlap.
        under_way.iter_mut().for_each(|(_, place)| *place = turns[*place as usize]);
    }
}

/// Each row's votes. Rows that can no longer reach `needed` are left behind.
pub fn votes(kernel: Kernel, trees: &[Paths], blocks: &Blocks, needed: u64) -> Vec<u32> {
    let (mut votes, mut rows) = (vec![0; blocks.rows()], Vec::new());
    for (first, votes) in (0..).step_by(GROUP).zip(votes.chunks_mut(GROUP)) {
        blocks.write_rows(first..first + votes.len(), &mut rows);
        dispatch!(kernel.level(), simd => add_votes(simd, trees, &rows, needed, votes));
    }
    votes
}

#[inline(always)]
fn add_votes<S: Simd>(simd: S, trees: &[Paths], rows: &[[u8; STEP]], needed: u64, votes: &mut [u32]) {
    let (width, mut hopeful) = (rows.len() / votes.len(), Vec::from_iter(0..votes.len() as u32));
    // A row, and its place. All rows take a step before any takes the next, so that none waits for memory alone.
    let mut under_way: Vec<(u32, u32)> = Vec::new();
    for (done, paths) in trees.iter().enumerate() {
        if let Some(least) = needed.checked_sub((trees.len() - done) as u64 * u64::from(VOTE)) {
            hopeful.retain(|&row| u64::from(votes[row as usize]) >= least);
        }
        under_way.extend(hopeful.iter().map(|&row| (row, 0)));
        while !under_way.is_empty() {
            // A constant width unrolls the shuffles.
            macro_rules! step {
                ($($usual:literal)*) => {
                    match width {
                        $($usual => paths.step(simd, rows, $usual, &mut under_way),)*
                        _ => paths.step(simd, rows, width, &mut under_way),
                    }
                };
            }
            step!(1 2 3 4 5 6 7 8 9 10);
            let mut going_on = 0;
            for place in 0..under_way.len() {
                let (row, at) = under_way[place];
                votes[row as usize] += at.saturating_sub(LEAF);
                under_way[going_on] = (row, at);
                going_on += usize::from(at < LEAF);
            }
            under_way.truncate(going_on);
        }
    }
}
