//! A sparse vector for each protein.

use super::order::Rank;
use crate::pearson;
use crate::ragged::Ragged;

/// A position in a vector, and the value there.
pub type Entry = (u32, f32);

#[derive(Clone)]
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
        self.rows.row(rank)
    }

    /// See [`Ragged::walk`].
    #[inline(always)]
    pub fn walk(&self, rank: Rank) -> &[Entry] {
        self.rows.walk(rank)
    }

    pub fn ranks(&self) -> usize {
        self.rows.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = (Rank, &[Entry])> + Clone {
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
    pub fn map(mut self, value: impl Fn(Rank, Entry) -> f32) -> Self {
        self.rows.update(|rank, entry| entry.1 = value(rank, *entry));
        self
    }

    pub fn lengths(&self) -> Vec<f32> {
        self.summarise(|row| squares(row).sqrt() as f32)
    }

    /// A vector of zeros stays as it is.
    pub fn unit_length(self) -> Self {
        let lengths = self.lengths();
        self.map(|rank, (_, value)| if value == 0.0 { 0.0 } else { value / lengths[rank as usize] })
    }
}

pub fn squares(row: &[Entry]) -> f64 {
    row.iter().map(|&(_, value)| f64::from(value) * f64::from(value)).sum()
}

/// Each vector's [`pearson::moments`].
pub struct Moments {
    pub spreads: Vec<f32>,
    pub means: Vec<f32>,
}

impl Moments {
    /// `noise` is the sum of squares that chance adds to a vector, which shrinks its correlations.
    pub fn new(raw: &Vectors, dimensions: usize, noise: impl Fn(&[Entry]) -> f64) -> Self {
        let of = |(_, row): (Rank, &[Entry])| {
            pearson::moments(row.iter().map(|entry| entry.1), dimensions, noise(row))
        };
        let (spreads, means) = raw.rows().map(of).unzip();
        Self { spreads, means }
    }
}
