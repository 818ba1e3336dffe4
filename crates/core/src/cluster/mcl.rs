//! Markov clustering (van Dongen 2000), with the loops and pruning of the `mcl` program's defaults.

use rayon::prelude::*;

use super::{Cluster, scored};
use crate::graph::{Graph, components};
use crate::protein::{Members, Protein};

/// The default inflation.
pub const INFLATION: f32 = 2.0;

/// After expansion, flow under this is pruned,
const PRUNE: f32 = 1e-4;
/// and a column keeps at most this many entries,
const SELECT: usize = 1100;
/// or up to this many, if less than [`MASS`] of its flow would be left.
const RECOVER: usize = 1400;
const MASS: f32 = 0.9;
/// Two-step paths that carry less than this are not followed: a thousand of them reach [`PRUNE`].
const FAINT: f32 = 1e-7;
/// A column whose entries all move by less than this has settled.
const SETTLED: f32 = 1e-6;
const MAX_ROUNDS: usize = 10_000;

/// The flow out of one node, strongest first.
type Column = Vec<(Protein, f32)>;

/// Weights must not be negative, and `inflation` is above 1.
pub fn mcl(graph: &Graph, inflation: f32) -> Vec<Cluster> {
    scored(graph, basins(&limit(graph, inflation)))
}

/// Expands and inflates until the flow is stable. A column is computed again only when one that it reads has
/// moved, so that the few slow parts of a network do not hold up the rest.
fn limit(graph: &Graph, inflation: f32) -> Vec<Column> {
    let mut columns: Vec<Column> = graph.nodes().map(|node| first_column(graph, node)).collect();
    let mut sums = vec![vec![0.0; graph.len()]; rayon::current_num_threads().min(graph.len() / 64 + 1)];
    let mut sleeping_readers: Vec<Vec<Protein>> = vec![Vec::new(); graph.len()];
    let mut awake: Vec<Protein> = graph.nodes().collect();
    for _ in 0..MAX_ROUNDS {
        if awake.is_empty() {
            break;
        }
        let share = awake.len().div_ceil(sums.len()).max(64);
        let next: Vec<(Protein, Option<Column>)> = (sums.par_iter_mut().zip(awake.par_chunks(share)))
            .flat_map_iter(|(sums, nodes)| {
                nodes.iter().map(|&node| {
                    let old = &columns[node as usize];
                    let new = inflate(prune(expand(old, &columns, sums)), inflation);
                    (node, moved(old, &new, sums).then_some(new))
                })
            })
            .collect();
        for &(node, _) in next.iter().filter(|(_, new)| new.is_none()) {
            columns[node as usize].iter().for_each(|entry| sleeping_readers[entry.0 as usize].push(node));
        }
        awake.clear();
        for (node, column) in next.into_iter().filter_map(|(node, new)| Some((node, new?))) {
            columns[node as usize] = column;
            awake.push(node);
            awake.append(&mut sleeping_readers[node as usize]);
        }
        awake.sort_unstable();
        awake.dedup();
    }
    columns
}

fn first_column(graph: &Graph, node: Protein) -> Column {
    let mut column: Column = graph.links(node).filter(|link| link.1 > 0.0).collect();
    column.push((node, column.iter().map(|link| link.1).reduce(f32::max).unwrap_or(1.0)));
    sort(&mut column);
    inflate(column, 1.0)
}

/// One column of the matrix's square. `sums` is all zero before and after.
fn expand(column: &Column, columns: &[Column], sums: &mut [f32]) -> Column {
    let mut reached = Vec::new();
    // Relative to the strongest path, so that a hub's thinly spread flow is still followed.
    let faint = FAINT.min(PRUNE * column[0].1 * columns[column[0].0 as usize][0].1);
    for &(via, first) in column {
        for &(to, second) in &columns[via as usize] {
            let flow = first * second;
            if flow < faint {
                break;
            }
            if sums[to as usize] == 0.0 {
                reached.push(to);
            }
            sums[to as usize] += flow;
        }
    }
    reached.into_iter().map(|to| (to, std::mem::take(&mut sums[to as usize]))).collect()
}

fn prune(mut column: Column) -> Column {
    let mass = |entries: &[(Protein, f32)]| entries.iter().map(|entry| entry.1).sum::<f32>();
    let mut strong: Column = column.iter().copied().filter(|entry| entry.1 >= PRUNE).collect();
    keep_strongest(&mut strong, SELECT);
    if mass(&strong) >= MASS {
        return strong;
    }
    keep_strongest(&mut column, RECOVER);
    column
}

fn strongest_first(a: &(Protein, f32), b: &(Protein, f32)) -> std::cmp::Ordering {
    b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))
}

fn sort(column: &mut Column) {
    column.sort_unstable_by(strongest_first);
}

fn keep_strongest(column: &mut Column, count: usize) {
    if column.len() > count {
        column.select_nth_unstable_by(count, strongest_first);
        column.truncate(count);
    }
    sort(column);
}

/// Raises a sorted column to a power and scales it to sum to 1.
fn inflate(mut column: Column, power: f32) -> Column {
    let strongest = column[0].1;
    for (_, flow) in &mut column {
        let ratio = *flow / strongest;
        *flow = if power == 2.0 { ratio * ratio } else { libm::powf(ratio, power) };
    }
    let sum = column.iter().map(|entry| f64::from(entry.1)).sum::<f64>() as f32;
    column.iter_mut().for_each(|entry| entry.1 /= sum);
    column.retain(|entry| entry.1 >= FAINT.min(1.0 / sum));
    column
}

/// `sums` is all zero before and after.
fn moved(old: &Column, new: &Column, sums: &mut [f32]) -> bool {
    if old.len() != new.len() || (old[0].1 - new[0].1).abs() > SETTLED {
        return true;
    }
    old.iter().for_each(|&(to, flow)| sums[to as usize] = flow);
    let moved = new.iter().any(|&(to, flow)| (sums[to as usize] - flow).abs() > SETTLED);
    old.iter().for_each(|&(to, _)| sums[to as usize] = 0.0);
    moved
}

/// Attractors that feed each other form a cluster, and every other node joins its strongest attractor.
fn basins(limit: &[Column]) -> Vec<Members> {
    let links = (0..).zip(limit).flat_map(|(node, column)| {
        let attractor = column.iter().any(|entry| entry.0 == node);
        column.iter().take(if attractor { column.len() } else { 1 }).map(move |entry| (node, entry.0))
    });
    components(limit.len(), links)
}
