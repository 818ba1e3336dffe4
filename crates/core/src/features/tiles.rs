//! Walks pairs tile by tile: all pairs of some proteins, or a list of pairs.

use plexmap_trees::{Blocks, Matrix, Scale};
use rayon::prelude::*;

use super::lane::{Lane, WIDTH};
use super::sink::{Sink, Target};
use super::{Features, Filler, Rank};
use crate::data::protein::Protein;

/// Rows of a tile: enough to pay for bringing the columns' vectors into the cache.
const HEIGHT: usize = 128;

/// The features' parts, made ready for one lane of columns.
struct Strip<'a> {
    fillers: Vec<(usize, Filler<'a>)>,
}

impl<'a> Strip<'a> {
    fn new(features: &'a Features, columns: &[Rank]) -> Self {
        Self { fillers: features.parts.iter().map(|(first, part)| (*first, part.filler(columns))).collect() }
    }

    fn fill(&mut self, rows: &[Rank], target: Target) {
        let mut sink = Sink { target, first: 0 };
        for (first, filler) in &mut self.fillers {
            sink.first = *first;
            filler(rows, &mut sink);
        }
    }

    fn bin(&mut self, rows: &[Rank], scales: &[Scale], blocks: &mut Blocks) {
        blocks.reset(rows.len() * WIDTH);
        self.fill(rows, Target::Bins { scales, blocks });
    }
}

/// All pairs of some proteins, in strips that can be worked on apart.
pub struct Triangle<'a> {
    features: &'a Features,
    proteins: Vec<Protein>,
    ranks: Vec<Rank>,
}

/// The binned features of some pairs. Not every position holds a pair.
pub struct Tile<'a> {
    pub blocks: &'a Blocks,
    proteins: &'a [Protein],
    first_row: usize,
    first_column: usize,
}

impl Tile<'_> {
    /// The pair at a row of the blocks, the lower index first.
    pub fn pair(&self, at: usize) -> Option<(Protein, Protein)> {
        let (row, column) = (self.first_row + at / WIDTH, self.first_column + at % WIDTH);
        let (&a, &b) = (self.proteins.get(row)?, self.proteins[..row].get(column)?);
        Some((a.min(b), a.max(b)))
    }
}

impl Triangle<'_> {
    pub fn strips(&self) -> usize {
        self.proteins.len().div_ceil(WIDTH)
    }

    pub fn pairs_in(&self, strip: usize) -> u64 {
        let after = |column: usize| (self.proteins.len() - 1 - column) as u64;
        (strip * WIDTH..self.proteins.len()).take(WIDTH).map(after).sum()
    }

    pub fn visit(&self, strip: usize, scales: &[Scale], mut visit: impl FnMut(&Tile)) {
        let first_column = strip * WIDTH;
        let later = &self.ranks[first_column..];
        let mut strip = Strip::new(self.features, &later[..WIDTH.min(later.len())]);
        let mut blocks = Blocks::new(scales.len(), 0);
        for (rows, first_row) in later.chunks(HEIGHT).zip((first_column..).step_by(HEIGHT)) {
            strip.bin(rows, scales, &mut blocks);
            visit(&Tile { blocks: &blocks, proteins: &self.proteins, first_row, first_column });
        }
    }
}

/// A listed pair's place in a tile, and in the output.
struct Wanted<'a, T> {
    row: Rank,
    column: Rank,
    out: &'a mut [T],
}

impl Features {
    pub fn triangle(&self, proteins: &[Protein]) -> Triangle<'_> {
        let mut proteins = proteins.to_vec();
        proteins.sort_by_key(|&protein| self.order.rank(protein));
        let ranks = proteins.iter().map(|&protein| self.order.rank(protein)).collect();
        Triangle { features: self, proteins, ranks }
    }

    /// A row of values for each pair; absent is NaN. A protein paired with itself has none.
    pub fn values(&self, pairs: &[(Protein, Protein)]) -> Vec<f32> {
        let features = self.list.len();
        self.listed(pairs, f32::NAN, Vec::new, |strip, lanes: &mut Vec<Lane>, rows, wanted| {
            lanes.clear();
            lanes.resize(rows.len() * features, Lane([f32::NAN; WIDTH]));
            strip.fill(rows, Target::Values { features, lanes });
            for Wanted { row, column, out } in wanted {
                let lanes = &lanes[*row as usize * features..];
                out.iter_mut().zip(lanes).for_each(|(out, lane)| *out = lane[*column as usize]);
            }
        })
    }

    /// A row of bins for each pair.
    pub fn bins(&self, pairs: &[(Protein, Protein)], scales: &[Scale]) -> Matrix {
        let scratch = || Blocks::new(scales.len(), 0);
        let bins = self.listed(pairs, plexmap_trees::ABSENT, scratch, |strip, blocks, rows, wanted| {
            strip.bin(rows, scales, blocks);
            for Wanted { row, column, out } in wanted {
                let bins = blocks.row(*row as usize * WIDTH + *column as usize);
                out.iter_mut().zip(bins).for_each(|(out, bin)| *out = bin);
            }
        });
        Matrix::new(scales.len(), bins)
    }

    /// Makes tiles of just the rows and columns that `pairs` need, and has `copy` pick the pairs out of each.
    fn listed<T: Copy + Send, S>(
        &self,
        pairs: &[(Protein, Protein)],
        absent: T,
        scratch: impl Fn() -> S + Sync + Send,
        copy: impl Fn(&mut Strip, &mut S, &[Rank], &mut [Wanted<T>]) + Sync + Send,
    ) -> Vec<T> {
        let mut table = vec![absent; pairs.len() * self.list.len()];
        let ranked = pairs.iter().map(|&(a, b)| (self.order.rank(a), self.order.rank(b)));
        let mut wanted: Vec<Wanted<T>> = (ranked.zip(table.chunks_exact_mut(self.list.len())))
            .filter(|((a, b), _)| a != b)
            .map(|((a, b), out)| Wanted { row: a.max(b), column: a.min(b), out })
            .collect();
        let mut places = vec![None; self.order.len()];
        wanted.iter().for_each(|pair| places[pair.column as usize] = Some(0));
        let columns: Vec<Rank> = (0..).zip(&places).filter_map(|(rank, used)| used.map(|_| rank)).collect();
        (0..).zip(&columns).for_each(|(place, &rank)| places[rank as usize] = Some(place));
        wanted.iter_mut().for_each(|pair| pair.column = places[pair.column as usize].unwrap_or(0));
        let strip_of = |pair: &Wanted<T>| pair.column as usize / WIDTH;
        wanted.par_sort_unstable_by_key(|pair| (strip_of(pair), pair.row));
        let strips: Vec<_> =
            wanted.chunk_by_mut(|a, b| strip_of(a) == strip_of(b)).zip(columns.chunks(WIDTH)).collect();
        strips.into_iter().par_bridge().for_each_init(scratch, |scratch, (mut wanted, columns)| {
            let mut strip = Strip::new(self, columns);
            let rows: Vec<Rank> = wanted.chunk_by(|a, b| a.row == b.row).map(|same| same[0].row).collect();
            for rows in rows.chunks(HEIGHT) {
                let (now, later) =
                    wanted.split_at_mut(wanted.partition_point(|pair| pair.row <= rows[rows.len() - 1]));
                for pair in now.iter_mut() {
                    pair.row = rows.partition_point(|&row| row < pair.row) as Rank;
                    pair.column %= WIDTH as Rank;
                }
                copy(&mut strip, scratch, rows, now);
                wanted = later;
            }
        });
        table
    }
}
