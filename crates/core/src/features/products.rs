//! Dot products of each protein's sparse vector with those of a tile's columns.
//!
//! Where many pairs share a dimension, a row's values are multiplied into lanes. Where few do, as in a filtered
//! screen, those pairs are found through the proteins of each dimension, and the others cost nothing.

use fearless_simd::Simd;

use super::lane::{Lane, WIDTH, bounded, sums_of_products};
use super::order::Rank;
use super::vectors::{Entry, Moments, Vectors};
use crate::ragged::Ragged;
use crate::sets::sums::SparseSums;

/// Finding one product through a dimension's proteins costs about this many times looking up a value's lane.
const SEARCH_COST: f64 = 4.0;

pub struct Products {
    pub vectors: Vectors,
    /// The proteins of each dimension and their values there, if pairs are to be found through them.
    by_dimension: Option<Ragged<(Rank, f32)>>,
}

pub enum Panel<'a> {
    /// For each row, the columns that it meets and the products.
    Found(Ragged<(u32, f32)>),
    Lanes(Lanes<'a>),
}

/// The vectors of a tile's columns, with a lane for each dimension that any of them uses.
pub struct Lanes<'a> {
    vectors: &'a Vectors,
    /// Each dimension's lane. Lane 0 stands for none.
    slots: Vec<u32>,
    lanes: Vec<Lane>,
    /// Room for a row's values that have a lane.
    met: Vec<Entry>,
}

impl Products {
    pub fn new(vectors: Vectors) -> Self {
        let cells =
            || vectors.rows().flat_map(|(rank, row)| row.iter().map(move |&(at, value)| (at, (rank, value))));
        let mut counts = vec![0.0; vectors.dimensions()];
        cells().for_each(|(dimension, _)| counts[dimension as usize] += 1.0);
        let searched: f64 = counts.iter().map(|count| count * count).sum();
        let looked_up = counts.iter().sum::<f64>() * (vectors.ranks() / WIDTH) as f64;
        let is_sparse = SEARCH_COST * searched < looked_up && cells().all(|(_, (_, value))| value >= 0.0);
        Self { by_dimension: is_sparse.then(|| Ragged::sorting(vectors.dimensions(), cells())), vectors }
    }

    /// Only rows later than a column are sure to get their product with it.
    pub fn panel(&self, columns: &[Rank]) -> Panel<'_> {
        let Some(by_dimension) = &self.by_dimension else {
            return Panel::Lanes(Lanes::new(&self.vectors, columns));
        };
        let (mut sums, mut cells) = (SparseSums::new(self.vectors.ranks()), Vec::new());
        for (column, &rank) in (0..).zip(columns) {
            for &(dimension, value) in self.vectors.row(rank) {
                let others = by_dimension.row(dimension);
                sums.add_scaled(&others[others.partition_point(|other| other.0 <= rank)..], value);
            }
            cells.extend(sums.iter().map(|(row, product)| (row, (column, product))));
            sums.clear(&[]);
        }
        Panel::Found(Ragged::sorting(self.vectors.ranks(), cells.iter().copied()))
    }
}

impl Panel<'_> {
    #[inline(always)]
    pub fn dot<S: Simd>(&mut self, simd: S, rank: Rank) -> Lane {
        self.overlap(simd, rank).unwrap_or(Lane::ZERO)
    }

    /// The dot products, unless the row has no dimension in common with any column.
    #[inline(always)]
    pub fn overlap<S: Simd>(&mut self, simd: S, rank: Rank) -> Option<Lane> {
        match self {
            Self::Found(cells) => {
                let (cells, mut lane) = (cells.row(rank), Lane::ZERO);
                cells.first()?;
                cells.iter().for_each(|&(column, product)| lane.0[column as usize % WIDTH] = product);
                Some(lane)
            }
            Self::Lanes(lanes) => lanes.overlap(simd, rank),
        }
    }
}

impl<'a> Lanes<'a> {
    fn new(vectors: &'a Vectors, columns: &[Rank]) -> Self {
        let (mut slots, mut lanes) = (vec![0; vectors.dimensions()], vec![Lane::ZERO]);
        for (column, &rank) in columns.iter().enumerate() {
            for &(dimension, value) in vectors.row(rank) {
                let slot = &mut slots[dimension as usize];
                if *slot == 0 {
                    *slot = lanes.len() as u32;
                    lanes.push(Lane::ZERO);
                }
                lanes[*slot as usize].0[column] = value;
            }
        }
        Self { vectors, slots, lanes, met: Vec::new() }
    }

    #[inline(always)]
    fn overlap<S: Simd>(&mut self, simd: S, rank: Rank) -> Option<Lane> {
        let row = self.vectors.walk(rank);
        if self.met.len() < row.len() {
            self.met.resize(row.len(), (0, 0.0));
        }
        let (slots, lanes, met, mut count) = (&self.slots[..], &self.lanes[..], &mut self.met[..], 0);
        for &(dimension, value) in row {
            let slot = slots[dimension as usize];
            met[count] = (slot, value);
            count += usize::from(slot != 0);
        }
        met[..count].first()?;
        let [dot] =
            sums_of_products(simd, met[..count].iter(), |&(slot, value)| [(&lanes[slot as usize], value)]);
        Some(dot)
    }
}

/// Vectors scaled by their [`Moments`], ready to be correlated.
pub struct Correlations {
    products: Products,
    means: Vec<f32>,
}

pub struct Correlator<'a> {
    panel: Panel<'a>,
    all_means: &'a [f32],
    means: Lane,
}

impl Correlations {
    /// See [`Moments::new`].
    pub fn new(raw: Vectors, dimensions: usize, noise: impl Fn(&[Entry]) -> f64) -> Self {
        let Moments { spreads, means } = Moments::new(&raw, dimensions, noise);
        let scaled = raw.map(|rank, (_, value)| {
            Some(value / spreads[rank as usize]).filter(|v| v.is_finite()).unwrap_or(0.0)
        });
        Self { products: Products::new(scaled), means }
    }

    pub fn panel(&self, columns: &[Rank]) -> Correlator<'_> {
        let (panel, means) = (self.products.panel(columns), Lane::gather(&self.means, columns));
        Correlator { panel, all_means: &self.means, means }
    }
}

impl Correlator<'_> {
    #[inline(always)]
    pub fn varies(&self, rank: Rank) -> bool {
        !self.all_means[rank as usize].is_nan()
    }

    /// Absent where either vector has no variance.
    #[inline(always)]
    pub fn pearson<S: Simd>(&mut self, simd: S, rank: Rank) -> Lane {
        let (dot, mean) = (self.panel.dot(simd, rank), self.all_means[rank as usize]);
        Lane::each(|column| bounded(dot[column] - mean * self.means[column]))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use plexmap_trees::Kernel;
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn both_ways_give_the_plain_dot_products() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (dimensions, is_sparse) in [(20_000, true), (40, false)] {
            let cell =
                |at: Rank| (at / 12, rng.random_range(0..dimensions), f32::from(rng.random_range(1..9u8)));
            let cells: Vec<_> = (0..12 * 900).map(cell).collect();
            let products =
                Products::new(Vectors::from_cells(900, dimensions as usize, cells.iter().copied()));
            assert_eq!(products.by_dimension.is_some(), is_sparse);
            let columns: Vec<Rank> = (0..150).step_by(3).collect();
            let (mut panel, of) = (products.panel(&columns), |rank: Rank| &cells[12 * rank as usize..][..12]);
            for rank in 0..900 {
                let dot = dispatch!(Kernel::best().level(), simd => panel.dot(simd, rank));
                for (column, &other) in columns.iter().enumerate().filter(|&(_, &other)| other < rank) {
                    let terms = of(rank)
                        .iter()
                        .flat_map(|a| of(other).iter().filter(|b| a.1 == b.1).map(|b| a.2 * b.2));
                    assert_eq!(dot[column], terms.sum::<f32>());
                }
            }
        }
    }
}
