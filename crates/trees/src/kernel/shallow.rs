//! Scores boosted trees on planes of bits, 512 rows to an instruction and with no branch. Limits: 32 leaves,
//! bins under 128.
//!
//! 1. Each distinct comparison of the trees is made once.
//! 2. Leaves are numbered from the left. A node that divides leaves `from..end` at `to` finds the rows that end
//!    in leaf `to` or later: those from `end` on, and those from `from` on that go right.
//! 3. Fifteen such planes in a row are a leaf's number in unary. A few XORs make that a Gray code, which is
//!    transposed to four bits a row and looked up with a byte shuffle.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i16x32, u8x16, u8x64};

use super::planes::{Comparer, Plane, transpose};
use super::{Kernel, prefetch};
use crate::blocks::{Blocks, LANES};
use crate::boosting::tree::Tree;

/// Places among a batch's planes. Those of its nodes follow.
const NO_ROWS: u8 = 0;
const ALL_ROWS: u8 = 1;
const FIXED: usize = 2;
/// As many as a byte can name, and the first-level cache can hold.
const PLANES: usize = 256;

/// Trees, compiled.
#[derive(Clone, Debug)]
pub struct Program {
    /// Each feature in use, with its thresholds.
    comparisons: Vec<(usize, Vec<u8>)>,
    batches: Vec<Batch>,
}

/// Trees whose planes fit together, and whose values cannot overflow 16 bits.
#[derive(Clone, Debug, Default)]
struct Batch {
    nodes: Vec<Node>,
    lookups: Vec<Lookup>,
    /// What the lookups leave out of every row's sum, so that they hold no negative value.
    offset: i16,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    comparison: u32,
    from: u8,
    end: u8,
}

/// Sixteen neighbouring leaves. A tree with more, or with values more than 255 apart, is a sum of several.
#[derive(Clone, Debug)]
struct Lookup {
    unary: [u8; 15],
    by_gray_code: [u8; 16],
}

impl Program {
    pub fn new(trees: &[Tree]) -> Self {
        let mut distinct: Vec<(usize, u8)> =
            trees.iter().flat_map(Tree::splits).map(|split| (split.feature, split.threshold)).collect();
        distinct.sort_unstable();
        distinct.dedup();
        let (mut batches, mut rest) = (Vec::new(), trees);
        while !rest.is_empty() {
            let (mut planes, mut reach) = (FIXED, 0);
            let fits = |tree: &&Tree| {
                planes += tree.values.len() - 1;
                reach += tree.values.iter().map(|&value| i32::from(value).abs()).max().unwrap_or(0);
                planes <= PLANES && reach <= i16::MAX.into()
            };
            let (batch, later) = rest.split_at(rest.iter().take_while(fits).count().max(1));
            batches.push(Batch::new(batch, &distinct));
            rest = later;
        }
        let by_feature = distinct.chunk_by(|a, b| a.0 == b.0);
        let comparisons = by_feature.map(|same| (same[0].0, same.iter().map(|c| c.1).collect())).collect();
        Self { comparisons, batches }
    }

    /// Adds the trees' values to each row's margin, saturating.
    pub fn add(&self, kernel: Kernel, blocks: &Blocks, margins: &mut [i16]) {
        dispatch!(kernel.level(), simd => {
            let zero = Plane::splat(simd, 0);
            let mut above = vec![zero; self.comparisons.iter().map(|feature| feature.1.len()).sum()];
            let (mut comparer, mut planes) = (Comparer::new(simd), [zero; PLANES]);
            planes[usize::from(ALL_ROWS)] = !zero;
            for (at, margins) in margins.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                self.compare(simd, blocks, at, &mut comparer, &mut above);
                let mut sums = [[i16x32::splat(simd, 0); 2]; 8];
                for batch in &self.batches {
                    batch.descend(&above, &mut planes);
                    batch.add_values(simd, &planes, &mut sums);
                }
                for ([even, odd], margins) in sums.into_iter().zip(margins.as_chunks_mut::<64>().0) {
                    let (first, second) = even.interleave(odd);
                    for (sums, margins) in [first, second].into_iter().zip(margins.as_chunks_mut().0) {
                        sums.saturating_add(i16x32::load_array_ref(simd, margins)).store_array(margins);
                    }
                }
            }
        });
    }

    #[inline(always)]
    fn compare<S: Simd>(
        &self,
        simd: S,
        blocks: &Blocks,
        at: usize,
        comparer: &mut Comparer<S>,
        above: &mut [Plane<S>],
    ) {
        let mut done = 0;
        for (feature, thresholds) in &self.comparisons {
            let column = blocks.column(*feature).as_chunks().0;
            column.get(at + 1).into_iter().for_each(|next| prefetch(next));
            comparer.read(simd, &column[at]);
            for (above, &threshold) in above[done..].iter_mut().zip(thresholds) {
                *above = comparer.above(threshold);
            }
            done += thresholds.len();
        }
    }
}

impl Batch {
    fn new(trees: &[Tree], comparisons: &[(usize, u8)]) -> Self {
        let mut splits: Vec<_> =
            (0..).zip(trees).flat_map(|(at, tree)| tree.splits().map(move |split| (at, split))).collect();
        // Level by level across the trees, so that no node waits for the one just before it.
        splits.sort_by_key(|(_, split): &(usize, _)| split.depth);
        // For each tree and leaf, the plane of the rows that end there or later.
        let mut from_leaf: Vec<Vec<u8>> =
            trees.iter().map(|tree| [vec![ALL_ROWS], vec![NO_ROWS; tree.values.len()]].concat()).collect();
        let mut batch = Self::default();
        for (tree, split) in splits {
            let planes = &mut from_leaf[tree];
            let comparison = comparisons.partition_point(|&c| c < (split.feature, split.threshold)) as u32;
            planes[split.to] = (FIXED + batch.nodes.len()) as u8;
            batch.nodes.push(Node { comparison, from: planes[split.from], end: planes[split.end] });
        }
        trees.iter().zip(from_leaf).for_each(|(tree, planes)| batch.push_lookups(&tree.values, &planes));
        batch
    }

    fn push_lookups(&mut self, values: &[i16], from_leaf: &[u8]) {
        self.offset = self.offset.wrapping_add(values[0]);
        for first in (0..values.len() - 1).step_by(15) {
            // Rows before these leaves look up the first of them, and rows after them the last.
            let mut rest: [i32; 16] =
                std::array::from_fn(|at| values[(first + at).min(values.len() - 1)].into());
            let least = rest.into_iter().fold(i32::MAX, i32::min);
            self.offset = self.offset.wrapping_add((least - rest[0]) as i16);
            while rest.iter().any(|&value| value > least) {
                let mut by_gray_code = [0; 16];
                for (leaf, value) in rest.iter_mut().enumerate() {
                    let part = (*value - least).min(255);
                    (by_gray_code[leaf ^ leaf >> 1], *value) = (part as u8, *value - part);
                }
                let unary = std::array::from_fn(|at| from_leaf[(first + at + 1).min(values.len())]);
                self.lookups.push(Lookup { unary, by_gray_code });
            }
        }
    }

    #[inline(always)]
    fn descend<S: Simd>(&self, above: &[Plane<S>], planes: &mut [Plane<S>; PLANES]) {
        for (at, &Node { comparison, from, end }) in (FIXED..PLANES).zip(&self.nodes) {
            planes[at] = planes[usize::from(end)] | (planes[usize::from(from)] & above[comparison as usize]);
        }
    }

    /// `sums` holds the even and the odd rows of each 64.
    #[inline(always)]
    fn add_values<S: Simd>(&self, simd: S, planes: &[Plane<S>; PLANES], sums: &mut [[i16x32<S>; 2]; 8]) {
        // Two rows' bytes are added as one word, and the odd row's again alone, to be taken out at the end.
        let (mut both, mut odd) = ([Plane::splat(simd, 0); 8], [Plane::splat(simd, 0); 8]);
        for Lookup { unary, by_gray_code } in &self.lookups {
            let mut gray_code = [Plane::splat(simd, 0); 4];
            for (leaf, &plane) in (1usize..).zip(unary) {
                gray_code[leaf.trailing_zeros() as usize] ^= planes[usize::from(plane)];
            }
            let table = u8x64::block_splat(u8x16::load_array_ref(simd, by_gray_code));
            let codes = transpose(gray_code);
            for at in 0..8 {
                let codes: u8x64<S> = ((codes[at % 4] >> (at as u32 / 4 * 4)) & 0x0f0f).bitcast();
                let values: Plane<S> = table.swizzle_dyn_within_blocks(codes).bitcast();
                both[at] += values;
                odd[at] += values >> 8;
            }
        }
        for at in 0..8 {
            for (sum, values) in sums[at].iter_mut().zip([both[at] - (odd[at] << 8), odd[at]]) {
                *sum = sum.saturating_add(values.bitcast::<i16x32<S>>() + self.offset);
            }
        }
    }
}
