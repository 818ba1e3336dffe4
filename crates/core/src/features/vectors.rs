//! A sparse vector for each protein, and dot products of one with a lane of others. Nearly every feature is
//! such a product and a little arithmetic.

use fearless_simd::Simd;

use super::Rank;
use super::lane::{Lane, sums_of_products};
use crate::ragged::Ragged;

/// A position in a vector, and the value there.
pub type Entry = (u32, f32);

pub struct Vectors {
    dimensions: usize,
    rows: Ragged<Entry>,
}

impl Vectors {
    /// `rows` come by ascending rank.
    pub fn new<R: IntoIterator<Item = Entry>>(
        ranks: usize,
        dimensions: usize,
        rows: impl IntoIterator<Item = (Rank, R)>,
    ) -> Self {
        let mut rows = rows.into_iter().peekable();
        let row = |rank| rows.next_if(|row| row.0 == rank).map(|row| row.1).into_iter().flatten();
        Self { dimensions, rows: (0..ranks as Rank).map(row).collect() }
    }

    /// From cells of (rank, dimension, value) in any order. The values of one cell are added.
    pub fn from_cells(
        ranks: usize,
        dimensions: usize,
        cells: impl Iterator<Item = (Rank, u32, f32)> + Clone,
    ) -> Self {
        let dealt = Ragged::sorting(ranks, cells.map(|(rank, dimension, value)| (rank, (dimension, value))));
        let added = |(_, row): (Rank, &[Entry])| {
            let mut row = row.to_vec();
            row.sort_by_key(|entry| entry.0);
            row.dedup_by(|later, kept| {
                let same = later.0 == kept.0;
                kept.1 += if same { later.1 } else { 0.0 };
                same
            });
            row
        };
        Self { dimensions, rows: dealt.rows().map(added).collect() }
    }

    #[inline(always)]
    pub fn row(&self, rank: Rank) -> &[Entry] {
        self.rows.walk(rank)
    }

    pub fn rows(&self) -> impl Iterator<Item = (Rank, &[Entry])> {
        self.rows.rows()
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// One number for each protein, from its vector.
    pub fn summarise(&self, summary: impl Fn(&[Entry]) -> f32) -> Vec<f32> {
        self.rows().map(|(_, row)| summary(row)).collect()
    }

    /// The same vectors with each value replaced.
    pub fn map(&self, value: impl Fn(Rank, Entry) -> f32) -> Self {
        Self {
            dimensions: self.dimensions,
            rows: self.rows.map(|rank, &entry| (entry.0, value(rank, entry))),
        }
    }

    /// Joins each dimension and value with the value that a [`Self::map`] of the same vectors has there.
    pub fn zip<T>(&self, other: &Self, join: impl Fn(u32, f32, f32) -> T + Copy) -> Ragged<T> {
        let rows = self.rows().zip(other.rows());
        rows.map(|((_, own), (_, other))| own.iter().zip(other).map(move |(a, b)| join(a.0, a.1, b.1)))
            .collect()
    }

    pub fn lengths(&self) -> Vec<f32> {
        self.summarise(|row| squares(row).sqrt() as f32)
    }

    /// A vector of zeros stays as it is.
    pub fn unit_length(&self) -> Self {
        let lengths = self.lengths();
        self.map(|rank, (_, value)| if value == 0.0 { 0.0 } else { value / lengths[rank as usize] })
    }

    pub fn panel(&self, columns: &[Rank]) -> Panel {
        let mut panel = Panel { slots: vec![0; self.dimensions], lanes: vec![Lane::ZERO], met: Vec::new() };
        for (column, &rank) in columns.iter().enumerate() {
            for &(dimension, value) in self.row(rank) {
                let slot = &mut panel.slots[dimension as usize];
                if *slot == 0 {
                    *slot = panel.lanes.len() as u32;
                    panel.lanes.push(Lane::ZERO);
                }
                panel.lanes[*slot as usize].0[column] = value;
            }
        }
        panel
    }
}

pub fn squares(row: &[Entry]) -> f64 {
    row.iter().map(|&(_, value)| f64::from(value) * f64::from(value)).sum()
}

/// The vectors of a tile's columns, with a lane for each dimension that any of them uses.
pub struct Panel {
    /// Each dimension's lane. Lane 0 is all zeros.
    slots: Vec<u32>,
    lanes: Vec<Lane>,
    /// Room for a row's values that have a lane.
    met: Vec<Entry>,
}

impl Panel {
    pub fn is_empty(&self) -> bool {
        self.lanes.len() == 1
    }

    #[inline(always)]
    pub fn dot<S: Simd>(&mut self, simd: S, row: &[Entry]) -> Lane {
        self.overlap(simd, row).unwrap_or(Lane::ZERO)
    }

    /// The dot products, unless `row` has no dimension in common with any column.
    #[inline(always)]
    pub fn overlap<S: Simd>(&mut self, simd: S, row: &[Entry]) -> Option<Lane> {
        if self.met.len() < row.len() {
            self.met.resize(row.len(), (0, 0.0));
        }
        let (slots, met, mut count) = (&self.slots[..], &mut self.met[..], 0);
        for &(dimension, value) in row {
            let slot = slots[dimension as usize];
            met[count] = (slot, value);
            count += usize::from(slot != 0);
        }
        if count == 0 {
            return None;
        }
        let [dot] = sums_of_products(simd, self.met[..count].iter(), |&(slot, value)| {
            [(&self.lanes[slot as usize], value)]
        });
        Some(dot)
    }
}

/// Vectors scaled so that the Pearson correlation of two is their dot product less the product of their
/// `means`. Zeros stay zeros, and cost nothing.
pub struct Standardised {
    pub vectors: Vectors,
    /// NaN for a vector without variance.
    pub means: Vec<f32>,
}

impl Standardised {
    /// `noise` is the sum of squares that chance adds to a vector, which shrinks its correlations.
    pub fn new(raw: &Vectors, dimensions: usize, noise: impl Fn(&[Entry]) -> f64) -> Self {
        let root = (dimensions as f64).sqrt();
        let mean = |row: &[Entry]| row.iter().map(|&(_, value)| f64::from(value)).sum::<f64>() / root;
        let spreads = raw.summarise(|row| {
            let variation = squares(row) - mean(row).powi(2);
            if variation > 1e-6 * squares(row) { (variation + noise(row)).sqrt() as f32 } else { f32::NAN }
        });
        let scaled = |rank: Rank, value: f32| value / spreads[rank as usize];
        let means = raw.rows().map(|(rank, row)| scaled(rank, mean(row) as f32)).collect();
        let vectors =
            raw.map(|rank, (_, value)| Some(scaled(rank, value)).filter(|v| v.is_finite()).unwrap_or(0.0));
        Self { vectors, means }
    }

    pub fn panel(&self, columns: &[Rank]) -> Correlator<'_> {
        Correlator { of: self, panel: self.vectors.panel(columns), means: Lane::gather(&self.means, columns) }
    }
}

pub struct Correlator<'a> {
    of: &'a Standardised,
    panel: Panel,
    means: Lane,
}

impl Correlator<'_> {
    /// Absent where either vector has no variance.
    #[inline(always)]
    pub fn pearson<S: Simd>(&mut self, simd: S, rank: Rank) -> Lane {
        let (dot, mean) = (self.panel.dot(simd, self.of.vectors.row(rank)), self.of.means[rank as usize]);
        Lane::each(|column| super::lane::bounded(dot[column] - mean * self.means[column]))
    }
}
