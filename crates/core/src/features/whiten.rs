//! Evens out the directions in which profiles vary.
//!
//! Most proteins follow a few shared trends: a crowded peak, a tissue, a growth rate. After whitening, two
//! profiles are alike only if they also share what is rare.
//!
//! With mean μ and covariance C, the whitened product of x and y is (x − μ)·C⁻¹(y − μ). All of the whitening is
//! put on y's side, so that x stays sparse and costs only its non-zero values.

use fearless_simd::dispatch;
use plexmap_trees::Kernel;

use super::lane::Lane;
use super::order::Rank;
use super::vectors::{Entry, Vectors};

/// Wider tables are folded to this many sums of neighbouring columns, which bounds the cubic cost.
const MOST_DIMENSIONS: usize = 512;
/// A unit vector whose squared distance from the mean is less than this has no direction of its own.
const CENTRAL: f32 = 1e-10;

/// The whitened cosine of x and y is (x · y's dual − y's offset) × x's scale.
pub struct Whitened {
    fold: usize,
    /// Empty for a protein without a vector.
    duals: Vec<Box<[f32]>>,
    offsets: Vec<f32>,
    pub scales: Vec<f32>,
}

impl Whitened {
    /// `vectors` have unit length. `ridge` times the mean variance is added in every direction, so that noise
    /// is not blown up.
    pub fn new(vectors: &Vectors, ridge: f32) -> Self {
        dispatch!(Kernel::best().level(), _ => Self::fit(vectors, ridge))
    }

    #[inline(always)]
    fn fit(vectors: &Vectors, ridge: f32) -> Self {
        let fold = vectors.dimensions().div_ceil(MOST_DIMENSIONS).max(1);
        let width = vectors.dimensions().div_ceil(fold).max(1);
        let (mean, inverse) = mean_and_inverse_covariance(vectors, fold, width, ridge);
        let mut of_mean = vec![0.0; width];
        for (line, &mean) in inverse.chunks(width).zip(&mean) {
            add_scaled(&mut of_mean, line, -mean);
        }
        let mut whitened = Self { fold, duals: Vec::new(), offsets: Vec::new(), scales: Vec::new() };
        let mut centred = vec![0.0; width];
        for (_, row) in vectors.rows() {
            let (mut dual, mut scale) = (Box::<[f32]>::default(), 0.0);
            if !row.is_empty() {
                dual = of_mean[..].into();
                centred.iter_mut().zip(&mean).for_each(|(centred, mean)| *centred = -mean);
                for (at, value) in folded(row, fold) {
                    add_scaled(&mut dual, &inverse[at * width..], value);
                    centred[at] += value;
                }
                let length = dot(&centred, &dual);
                if dot(&centred, &centred) > CENTRAL && length > 0.0 {
                    scale = 1.0 / length.sqrt();
                }
                dual.iter_mut().for_each(|value| *value *= scale);
            }
            whitened.offsets.push(dot(&mean, &dual));
            whitened.scales.push(scale);
            whitened.duals.push(dual);
        }
        whitened
    }

    /// Of two of the vectors that it was made of, for a few pairs at a time. `None` unless both have one.
    pub fn cosine(&self, vectors: &Vectors, x: Rank, y: Rank) -> Option<f32> {
        let (row, dual) = (vectors.row(x), &self.duals[y as usize]);
        let product = || row.iter().map(|&(at, value)| dual[at as usize / self.fold] * value).sum::<f32>();
        (!row.is_empty() && !dual.is_empty())
            .then(|| (product() - self.offsets[y as usize]) * self.scales[x as usize])
    }

    /// Writes the duals of `columns` to the lane of each dimension, and returns their offsets.
    pub fn spread<'a>(&self, columns: &[Rank], lanes: impl Iterator<Item = &'a mut Lane>) -> Lane {
        let duals: Vec<&[f32]> = columns.iter().map(|&rank| &*self.duals[rank as usize]).collect();
        for (dimension, lane) in lanes.enumerate() {
            let at = dimension / self.fold;
            lane.0
                .iter_mut()
                .zip(&duals)
                .for_each(|(slot, dual)| *slot = dual.get(at).copied().unwrap_or(0.0));
        }
        Lane::gather(&self.offsets, columns)
    }
}

#[inline(always)]
fn folded(row: &[Entry], fold: usize) -> impl Iterator<Item = (usize, f32)> {
    let place = move |entry: &Entry| if fold == 1 { entry.0 as usize } else { entry.0 as usize / fold };
    let neighbours = row.chunk_by(move |a, b| place(a) == place(b));
    neighbours.map(move |same| (place(&same[0]), same.iter().map(|entry| entry.1).sum()))
}

/// Sums are in double precision, since the mean is taken out only afterwards.
#[inline(always)]
fn mean_and_inverse_covariance(
    vectors: &Vectors,
    fold: usize,
    width: usize,
    ridge: f32,
) -> (Vec<f32>, Vec<f32>) {
    let (mut sums, mut products, mut count) = (vec![0f64; width], vec![0f64; width * width], 0f64);
    let mut dense = vec![0f64; width];
    for (_, row) in vectors.rows().filter(|(_, row)| !row.is_empty()) {
        dense.fill(0.0);
        folded(row, fold).for_each(|(at, value)| dense[at] = value.into());
        for (at, value) in folded(row, fold) {
            add_scaled(&mut products[at * width..], &dense, value.into());
        }
        add_scaled(&mut sums, &dense, 1.0);
        count += 1.0;
    }
    let mean: Vec<f64> = sums.iter().map(|sum| sum / count.max(1.0)).collect();
    products.chunks_mut(width).zip(&sums).for_each(|(line, sum)| add_scaled(line, &mean, -sum));
    let added = f64::from(ridge) * products.iter().step_by(width + 1).sum::<f64>() / width as f64 + 1e-6;
    products.iter_mut().step_by(width + 1).for_each(|variance| *variance += added);
    invert(&mut products, width);
    [mean, products].map(|values| values.into_iter().map(|value| value as f32).collect()).into()
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no pivoting.
#[inline(always)]
fn invert(matrix: &mut [f64], width: usize) {
    for at in 0..width {
        let pivot = std::mem::replace(&mut matrix[at * width + at], 1.0);
        let own: Vec<f64> = matrix[at * width..][..width].iter().map(|value| value / pivot).collect();
        for line in matrix.chunks_mut(width) {
            let factor = std::mem::take(&mut line[at]);
            add_scaled(line, &own, -factor);
        }
        matrix[at * width..][..width].copy_from_slice(&own);
    }
}

#[inline(always)]
fn add_scaled<T: Copy + std::ops::AddAssign + std::ops::Mul<Output = T>>(
    sums: &mut [T],
    values: &[T],
    scale: T,
) {
    sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += scale * value);
}

/// In sixteen partial sums, which vectorises.
#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a[..b.len()].as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        (0..16).for_each(|at| sums[at] += a[at] * b[at]);
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).chain(sums).sum()
}
