//! The heaviest one-to-one matching in a sparse bipartite graph, by shortest augmenting paths.
//!
//! Overlapping complexes form components of thousands, which a dense solver would take minutes over.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Weights, which lie in (0, 1], are whole numbers of this unit during the search, so that ties are exact.
const UNIT: f64 = 1.0 / (1u64 << 40) as f64;

#[derive(Clone, Copy)]
struct Column {
    /// The row that it is matched to, and the weight of that match.
    owner: Option<(usize, f64)>,
    price: i64,
    /// In the current search, its distance, and the row and weight that it was reached by.
    reached: Option<(i64, usize, f64)>,
}

/// The weight of the best matching. Each row lists its `(column, weight)`, with columns under `columns`.
pub fn heaviest(rows: &[Vec<(usize, f64)>], columns: usize) -> f64 {
    let units = |weight: f64| (weight / UNIT) as i64;
    // Each row has a column of its own, of no weight, which stands for staying unmatched.
    let mut state = vec![Column { owner: None, price: 0, reached: None }; columns + rows.len()];
    let mut taken: Vec<Option<usize>> = vec![None; rows.len()];
    let (mut queue, mut touched) = (BinaryHeap::new(), Vec::new());
    for start in 0..rows.len() {
        let (mut row, mut base) = (start, 0);
        let (free, length) = loop {
            for (at, weight) in rows[row].iter().copied().chain([(columns + row, 0.0)]) {
                let column = &mut state[at];
                let distance = base + column.price - units(weight);
                if column.reached.is_none_or(|(known, ..)| distance < known) {
                    column.reached = Some((distance, row, weight));
                    touched.push(at);
                    // Free columns go first among equals, which ends the search.
                    queue.push(Reverse((distance, column.owner.is_some(), at)));
                }
            }
            let current = |&(distance, _, at): &(i64, bool, usize)| {
                state[at].reached.is_some_and(|(known, ..)| known == distance)
            };
            let nearest = std::iter::from_fn(|| queue.pop()).map(|entry| entry.0).find(current);
            let (distance, _, at) = nearest.expect("the starting row's own column is free");
            match state[at].owner {
                Some((owner, weight)) => (row, base) = (owner, distance - state[at].price + units(weight)),
                None => break (at, distance),
            }
        };
        let mut next = Some(free);
        while let Some((at, (_, row, weight))) = next.and_then(|at| Some((at, state[at].reached?))) {
            state[at].owner = Some((row, weight));
            next = taken[row].replace(at);
        }
        for at in touched.drain(..) {
            if let Some((distance, ..)) = state[at].reached.take() {
                state[at].price += (length - distance).max(0);
            }
        }
        queue.clear();
    }
    taken.iter().filter_map(|&at| Some(state[at?].owner?.1)).fold(0.0, |sum, weight| sum + weight)
}
