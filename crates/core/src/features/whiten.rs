//! Evens out the directions in which profiles vary.
//!
//! Most proteins follow a few shared trends: a crowded peak, a tissue, a growth rate. After whitening, two
//! profiles are alike only if they also share what is rare.

use super::Rank;
use super::vectors::Vectors;

/// Wider tables are folded to this many sums of neighbouring columns, which bounds the cubic cost.
const MOST_DIMENSIONS: usize = 512;

/// Unit vectors whose dot product is the cosine of the centred, whitened `vectors`. `ridge` times the mean
/// variance is added in every direction, so that noise is not blown up.
pub fn whiten(vectors: &Vectors, ranks: usize, dimensions: usize, ridge: f32) -> Vectors {
    let fold = dimensions.div_ceil(MOST_DIMENSIONS).max(1);
    let width = dimensions.div_ceil(fold).max(1);
    let (mut present, mut table): (Vec<Rank>, Vec<f32>) = (Vec::new(), Vec::new());
    for (rank, row) in vectors.rows().filter(|(_, row)| !row.is_empty()) {
        let start = table.len();
        table.resize(start + width, 0.0);
        row.iter().for_each(|&(dimension, value)| table[start + dimension as usize / fold] += value);
        present.push(rank);
    }
    let mut mean = vec![0.0; width];
    table.chunks(width).for_each(|row| add_scaled(&mut mean, row, 1.0 / present.len() as f32));
    let mut covariance = vec![0.0; width * width];
    for row in table.chunks_mut(width) {
        add_scaled(row, &mean, -1.0);
        for (at, line) in covariance.chunks_mut(width).enumerate() {
            add_scaled(&mut line[at..], &row[at..], row[at]);
        }
    }
    let added = ridge * covariance.iter().step_by(width + 1).sum::<f32>() / width as f32 + 1e-6;
    covariance.iter_mut().step_by(width + 1).for_each(|variance| *variance += added);
    let factor = cholesky(covariance, width);
    for row in table.chunks_mut(width) {
        for (at, line) in factor.chunks(width).enumerate() {
            row[at] /= line[at];
            let solved = row[at];
            add_scaled(&mut row[at + 1..], &line[at + 1..], -solved);
        }
    }
    let rows = present.into_iter().zip(table.chunks(width).map(|row| (0..).zip(row.iter().copied())));
    Vectors::new(ranks, width, rows).unit_length()
}

fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

/// The upper factor of a positive definite matrix, of which only the upper triangle is read.
fn cholesky(mut matrix: Vec<f32>, width: usize) -> Vec<f32> {
    for at in 0..width {
        let (line, below) = matrix[at * width..].split_at_mut(width);
        let pivot = line[at].max(1e-12).sqrt();
        line[at..].iter_mut().for_each(|value| *value /= pivot);
        for (later, other) in (at + 1..).zip(below.chunks_mut(width)) {
            add_scaled(&mut other[later..], &line[later..], -line[later]);
        }
    }
    matrix
}
