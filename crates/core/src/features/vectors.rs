//! A sparse vector for each protein, and dot products of one with a lane of others. Nearly every feature is
//! such a product and a little arithmetic.

use super::Rank;
use super::lane::Lane;

/// A position in a vector, and the value there.
pub type Entry = (u32, f32);

pub struct Vectors {
    dimensions: usize,
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Vectors {
    /// `rows` come by ascending rank. Zeros are left out.
    pub fn new<R: IntoIterator<Item = Entry>>(
        ranks: usize,
        dimensions: usize,
        rows: impl IntoIterator<Item = (Rank, R)>,
    ) -> Self {
        let (mut starts, mut entries) = (Vec::with_capacity(ranks + 1), Vec::new());
        for (rank, row) in rows {
            starts.resize(rank as usize + 1, entries.len() as u32);
            entries.extend(row.into_iter().filter(|&(_, value)| value != 0.0));
        }
        starts.resize(ranks + 1, entries.len() as u32);
        entries.shrink_to_fit();
        Self { dimensions, starts, entries }
    }

    /// From cells of (rank, dimension, value) in any order. The values of one cell are added.
    pub fn from_cells(ranks: usize, dimensions: usize, mut cells: Vec<(Rank, u32, f32)>) -> Self {
        cells.sort_by_key(|&(rank, dimension, _)| (rank, dimension));
        let rows = cells.chunk_by(|a, b| a.0 == b.0).map(|row| {
            (
                row[0].0,
                row.chunk_by(|a, b| a.1 == b.1).map(|cell| (cell[0].1, cell.iter().map(|c| c.2).sum())),
            )
        });
        Self::new(ranks, dimensions, rows)
    }

    #[inline(always)]
    pub fn row(&self, rank: Rank) -> &[Entry] {
        &self.entries[self.starts[rank as usize] as usize..self.starts[rank as usize + 1] as usize]
    }

    pub fn rows(&self) -> impl Iterator<Item = (Rank, &[Entry])> {
        (0..self.starts.len() as Rank - 1).map(|rank| (rank, self.row(rank)))
    }

    /// One number for each protein, from its vector.
    pub fn summarise(&self, summary: impl Fn(&[Entry]) -> f32) -> Vec<f32> {
        self.rows().map(|(_, row)| summary(row)).collect()
    }

    /// The same vectors with each value replaced.
    pub fn map(&self, value: impl Fn(Rank, Entry) -> f32) -> Self {
        let value = &value;
        let rows = self.rows().map(|(rank, row)| (rank, row.iter().map(move |&e| (e.0, value(rank, e)))));
        Self::new(self.starts.len() - 1, self.dimensions, rows)
    }

    pub fn unit_length(&self) -> Self {
        let lengths = self.summarise(|row| squares(row).sqrt() as f32);
        self.map(|rank, (_, value)| value / lengths[rank as usize])
    }

    pub fn panel(&self, columns: &[Rank]) -> Panel {
        let mut panel = Panel { slots: vec![0; self.dimensions], lanes: vec![Lane::ZERO] };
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
}

impl Panel {
    pub fn is_empty(&self) -> bool {
        self.lanes.len() == 1
    }

    /// Terms are added in the row's order, so a pair's result does not depend on its place in a tile.
    #[inline(always)]
    pub fn dot(&self, row: &[Entry], fused: bool) -> Lane {
        let mut sum = Lane::ZERO;
        for &(dimension, value) in row {
            let lane = &self.lanes[self.slots[dimension as usize] as usize];
            sum.update(
                |column, sum| {
                    if fused { value.mul_add(lane[column], sum) } else { value * lane[column] + sum }
                },
            );
        }
        sum
    }

    /// Whether `row` has any dimension in common with any column.
    #[inline(always)]
    pub fn meets(&self, row: &[Entry]) -> bool {
        row.iter().any(|&(dimension, _)| self.slots[dimension as usize] != 0)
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
    pub panel: Panel,
    means: Lane,
}

impl Correlator<'_> {
    /// Absent where either vector has no variance.
    #[inline(always)]
    pub fn pearson(&self, rank: Rank, fused: bool) -> Lane {
        let (dot, mean) = (self.panel.dot(self.of.vectors.row(rank), fused), self.of.means[rank as usize]);
        Lane::each(|column| super::lane::bounded(dot[column] - mean * self.means[column]))
    }
}
