//! The features of a list of pairs.

use plexmap_trees::{ABSENT, Matrix};
use rayon::prelude::*;

use super::lane::{Lane, WIDTH};
use super::order::Rank;
use super::prepared::{Features, HEIGHT, Strip};
use super::sink::{BinnedTile, Binning, Target};
use super::support::Support;
use crate::data::protein::Protein;

/// A listed pair's place in a tile, and where its features go.
struct Wanted<T> {
    row: Rank,
    column: Rank,
    out: T,
}

impl Features {
    /// A row of values for each pair; absent is NaN. A protein paired with itself has none.
    pub fn values(&self, pairs: &[(Protein, Protein)]) -> Vec<f32> {
        let features = self.list().len();
        let mut values = vec![f32::NAN; pairs.len() * features];
        self.listed(
            pairs,
            values.chunks_mut(features.max(1)),
            Vec::new,
            |strip, lanes: &mut Vec<Lane>, rows, wanted| {
                lanes.clear();
                lanes.resize(rows.len() * features, Lane([f32::NAN; WIDTH]));
                strip.fill(rows, Target::Values { features, lanes });
                for Wanted { row, column, out } in wanted {
                    let lanes = &lanes[*row as usize * features..];
                    out.iter_mut().zip(lanes).for_each(|(out, lane)| *out = lane[*column as usize]);
                }
            },
        );
        values
    }

    /// A row of bins for each pair, and its support.
    pub fn bins(&self, pairs: &[(Protein, Protein)], binning: &Binning) -> (Matrix, Vec<Support>) {
        let (mut bins, mut supports) =
            (vec![ABSENT; pairs.len() * binning.columns()], vec![Support::default(); pairs.len()]);
        let outs = bins.chunks_mut(binning.columns()).zip(&mut supports);
        self.listed(
            pairs,
            outs,
            || BinnedTile::new(binning),
            |strip, tile, rows, wanted| {
                strip.bin(rows, binning, tile);
                for Wanted { row, column, out: (bins, support) } in wanted {
                    let at = *row as usize * WIDTH + *column as usize;
                    bins.iter_mut().zip(tile.blocks.row(at)).for_each(|(out, bin)| *out = bin);
                    **support = tile.support(at);
                }
            },
        );
        (Matrix::new(binning.columns(), bins), supports)
    }

    /// Makes tiles of just the rows and columns that `pairs` need, and has `copy` pick the pairs out of each.
    fn listed<T: Send, S>(
        &self,
        pairs: &[(Protein, Protein)],
        outs: impl Iterator<Item = T>,
        scratch: impl Fn() -> S + Sync + Send,
        copy: impl Fn(&mut Strip, &mut S, &[Rank], &mut [Wanted<T>]) + Sync + Send,
    ) {
        let mut wanted: Vec<Wanted<T>> = (pairs.iter().zip(outs))
            .filter(|((a, b), _)| a != b)
            .map(|(&(a, b), out)| {
                let (a, b) = (self.order.rank(a), self.order.rank(b));
                Wanted { row: a.max(b), column: a.min(b), out }
            })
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
            let mut strip = self.strip(columns);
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
    }
}
