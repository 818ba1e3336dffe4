//! Sums over the samples that two profiles share, for tables with missing values.

use fearless_simd::Simd;

use crate::features::lane::{Lane, sums_of_products, when};
use crate::features::order::Rank;
use crate::features::vectors::Vectors;
use crate::ragged::Ragged;

/// A protein's value in one sample, and the tamed value that is whitened. Over the samples, each is centred and of
/// unit length. Missing is zero.
pub type Measured = [f32; 2];

pub const FEWEST_SHARED: usize = 5;
/// Profiles have unit length; less variation than this over the shared samples is rounding error.
const FLAT: f32 = 1e-5;
/// With less than this share of a table missing, it is cheaper to subtract the gaps than to add up the rest.
const FEW: f64 = 0.25;

/// Where a table has no values.
pub struct Gaps {
    few: bool,
    /// Each protein's samples without a value if there are `few`, and else those with one.
    listed: Ragged<u32>,
}

/// The gaps of a tile's columns.
pub struct ColumnGaps<'a> {
    gaps: &'a Gaps,
    /// For each sample: 1 where there is a value, the values, and their squares.
    lanes: Vec<[Lane; 3]>,
    /// Each column's number of values.
    counts: Lane,
    /// The samples in which some column has a gap, with −1 for each that does.
    holes: Vec<(usize, Lane)>,
}

impl Gaps {
    /// `None` if nothing is missing.
    pub fn new(known: &Vectors) -> Option<Self> {
        let (samples, profiles) = (known.dimensions(), || known.rows().filter(|(_, row)| !row.is_empty()));
        let missing: usize = profiles().map(|(_, row)| samples - row.len()).sum();
        let few = (missing as f64) < FEW * (profiles().count() * samples) as f64;
        let list = |rank| {
            let mut own = known.row(rank).iter().peekable();
            let samples = 0..if own.peek().is_some() { samples as u32 } else { 0 };
            samples.filter(move |&sample| own.next_if(|entry| entry.0 == sample).is_some() != few)
        };
        (missing > 0).then(|| Self { few, listed: known.rows().map(|(rank, _)| list(rank)).collect() })
    }

    /// `profile_ids` is NaN for a column without a profile. `values` has a lane for each sample.
    pub fn columns<'a>(
        &self,
        columns: &[Rank],
        profile_ids: &Lane,
        values: impl Iterator<Item = &'a Lane>,
    ) -> ColumnGaps<'_> {
        let present = Lane::each(|c| f32::from(!profile_ids[c].is_nan()));
        let unlisted = if self.few { present } else { Lane::ZERO };
        let mut lanes: Vec<_> =
            values.map(|values| [unlisted, *values, Lane::each(|c| values[c] * values[c])]).collect();
        for (column, &rank) in columns.iter().enumerate() {
            self.listed
                .row(rank)
                .iter()
                .for_each(|&at| lanes[at as usize][0].0[column] = f32::from(!self.few));
        }
        let (mut counts, mut holes) = (Lane::ZERO, Vec::new());
        for (sample, [known, ..]) in lanes.iter().enumerate() {
            counts.update(|c, count| count + known[c]);
            holes.extend(
                (self.few && known.0 != present.0).then(|| (sample, Lane::each(|c| known[c] - present[c]))),
            );
        }
        ColumnGaps { gaps: self, lanes, counts, holes }
    }
}

impl ColumnGaps<'_> {
    #[inline(always)]
    pub fn shared<S: Simd>(&self, simd: S, rank: Rank, own: &[Measured]) -> Shared {
        let listed = self.gaps.listed.row(rank).iter().map(|&sample| sample as usize);
        if !self.gaps.few {
            let [n, x, xx, y, yy] = sums_of_products(
                simd,
                listed,
                #[inline(always)]
                |sample| {
                    let ([known, values, squares], [value, _]) = (&self.lanes[sample], own[sample]);
                    [(known, 1.0), (known, value), (known, value * value), (values, 1.0), (squares, 1.0)]
                },
            );
            return Shared { n, x, xx, y, yy };
        }
        // A whole profile sums to 0, and its squares to 1.
        let [n, y, yy] = sums_of_products(
            simd,
            listed,
            #[inline(always)]
            |sample| {
                let [known, values, squares] = &self.lanes[sample];
                [(known, -1.0), (values, -1.0), (squares, -1.0)]
            },
        );
        let [x, xx] = sums_of_products(
            simd,
            self.holes.iter(),
            #[inline(always)]
            |(sample, holes)| {
                let [value, _] = own[*sample];
                [(holes, value), (holes, value * value)]
            },
        );
        let n = Lane::each(|c| self.counts[c] + n[c]);
        Shared { n, x, xx: Lane::each(|c| 1.0 + xx[c]), y, yy: Lane::each(|c| 1.0 + yy[c]) }
    }
}

/// Over the shared samples: their number, and the sums of the row's and the columns' values and squares.
pub struct Shared {
    n: Lane,
    x: Lane,
    xx: Lane,
    y: Lane,
    yy: Lane,
}

impl Shared {
    #[inline(always)]
    pub fn pearson(&self, xy: &Lane) -> Lane {
        let Self { n, x, xx, y, yy } = self;
        Lane::each(
            #[inline(always)]
            |c| {
                // Each is n times a sum of centred products, which saves a division.
                let (xx, yy) = (n[c] * xx[c] - x[c] * x[c], n[c] * yy[c] - y[c] * y[c]);
                let defined = (n[c] >= FEWEST_SHARED as f32) & (xx > FLAT * n[c]) & (yy > FLAT * n[c]);
                when(defined, (n[c] * xy[c] - x[c] * y[c]) / (xx * yy).sqrt())
            },
        )
    }
}
