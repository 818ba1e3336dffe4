//! Small statistics that several stages need.

use rayon::prelude::*;

/// Of the values that are numbers. NaN if there is none.
pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.into_iter().filter(|value| !value.is_nan()).collect();
    values.sort_unstable_by(f32::total_cmp);
    values.get(values.len() / 2).map_or(f32::NAN, |upper| upper.midpoint(values[(values.len() - 1) / 2]))
}

/// Benjamini and Hochberg's (1995), where `nulls` tests are taken to have nothing to find. Any that are not listed
/// have a p-value of 1.
pub fn q_values(p_values: &[f64], nulls: f64) -> Vec<f32> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.par_sort_unstable_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut q_values, mut lowest) = (vec![1.0; p_values.len()], 1.0f64);
    for (rank, &at) in order.iter().enumerate().rev() {
        lowest = lowest.min(p_values[at] * nulls / (rank + 1) as f64);
        q_values[at] = lowest as f32;
    }
    q_values
}
