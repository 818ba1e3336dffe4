//! Markov clustering (van Dongen 2000), with the loops and pruning of the `mcl` program's defaults.

use rayon::prelude::*;

use super::{Cluster, scored};
use crate::data::protein::{Members, Protein};
use crate::sets::graph::{Graph, components};

/// The default inflation.
pub const INFLATION: f32 = 2.0;

/// After expansion, flow under this is pruned,
const PRUNE: f32 = 1e-4;
/// and a column keeps at most this many entries,
const SELECT: usize = 1100;
/// or up to this many, if less than [`MASS`] of its flow would be left.
const RECOVER: usize = 1400;
const MASS: f32 = 0.9;
/// A column whose entries all move by less than this has settled.
const SETTLED: f32 = 1e-6;
/// Paths and inflated entries under this share of their column's strongest are dropped. `mcl` follows them all,
/// at several times the cost, for the same clusters but a few in a thousand.
const FAINT: f32 = 1e-5;
/// On a regular network, such as a chain, flow can be stable and yet spread out. After this many rounds `mcl` ends
/// that by raising the inflation,
const PATIENCE: usize = 40;
/// by this factor in each round.
const RAISE: f32 = 1.001;
/// A column is decided when its entries are equal: its strongest is then within this of its sum of squares.
const DECIDED: f32 = 1e-4;
const MAX_ROUNDS: usize = 10_000;
/// Columns that a thread takes at a time.
const BATCH: usize = 64;

/// The flow out of one node, strongest first.
type Column = Vec<(Protein, f32)>;

/// Weights must not be negative, and `inflation` is above 1.
pub fn mcl(graph: &Graph, inflation: f32) -> Vec<Cluster> {
    scored(graph, basins(&limit(graph, inflation)))
}

/// Expands and inflates until the flow is stable. A column is computed again only when one that it reads has
/// moved, so that the few slow parts of a network do not hold up the rest.
fn limit(graph: &Graph, mut inflation: f32) -> Vec<Column> {
    let mut columns: Vec<Column> = graph.nodes().map(|node| first_column(graph, node)).collect();
    let mut workers =
        vec![Worker::new(graph.len()); rayon::current_num_threads().min(graph.len() / BATCH + 1)];
    let mut moved = vec![true; graph.len()];
    for round in 0..MAX_ROUNDS {
        if round >= PATIENCE {
            inflation *= RAISE;
            moved.iter_mut().zip(&columns).for_each(|(moved, column)| *moved |= !is_decided(column));
        }
        let stale = |&node: &usize| moved[node] || columns[node].iter().any(|entry| moved[entry.0.index()]);
        let stale: Vec<usize> = (0..graph.len()).filter(stale).collect();
        if stale.is_empty() && columns.iter().all(is_decided) {
            break;
        }
        let turns = workers.len().min(stale.len().div_ceil(BATCH));
        let next: Vec<Vec<(usize, Column)>> = (workers[..turns].par_iter_mut().enumerate())
            .map(|(turn, worker)| {
                let nodes = stale.chunks(BATCH).skip(turn).step_by(turns).flatten();
                nodes
                    .filter_map(|&node| Some((node, worker.step(&columns[node], &columns, inflation)?)))
                    .collect()
            })
            .collect();
        moved.fill(false);
        for (node, column) in next.into_iter().flatten() {
            (columns[node], moved[node]) = (column, true);
        }
    }
    columns
}

fn is_decided(column: &Column) -> bool {
    column[0].1 - column.iter().map(|entry| entry.1 * entry.1).sum::<f32>() < DECIDED
}

fn first_column(graph: &Graph, node: Protein) -> Column {
    let mut column: Column = graph.links(node).filter(|link| link.1 > 0.0).collect();
    column.push((node, column.iter().map(|link| link.1).reduce(f32::max).unwrap_or(1.0)));
    inflate(&mut column, 1.0);
    column
}

/// One thread's working space.
#[derive(Clone)]
struct Worker {
    /// A sum for each node, all zero between columns. In single precision their order would break a network's
    /// symmetry, and each round doubles such an error until all flow drifts one way.
    sums: Vec<f64>,
    reached: Vec<Protein>,
    column: Column,
}

impl Worker {
    fn new(nodes: usize) -> Self {
        Self { sums: vec![0.0; nodes], reached: vec![Protein::default(); nodes + 1], column: Vec::new() }
    }

    /// What `old` becomes in one round, unless it has settled.
    fn step(&mut self, old: &Column, columns: &[Column], inflation: f32) -> Option<Column> {
        self.expand(old, columns);
        prune(&mut self.column);
        inflate(&mut self.column, inflation);
        self.differs(old).then(|| self.column.clone())
    }

    /// One column of the matrix's square.
    fn expand(&mut self, old: &Column, columns: &[Column]) {
        let (sums, reached, mut count) = (&mut self.sums[..], &mut self.reached[..], 0);
        let faint = FAINT * old[0].1 * columns[old[0].0.index()][0].1;
        for &(via, first) in old {
            let least = faint / first;
            for &(to, second) in columns[via.index()].iter().take_while(|entry| entry.1 >= least) {
                // A branch here would be mispredicted half the time.
                let sum = &mut sums[to.index()];
                reached[count] = to;
                count += usize::from(sum.to_bits() == 0);
                *sum += f64::from(first) * f64::from(second);
            }
        }
        self.column.clear();
        self.column
            .extend(reached[..count].iter().map(|&to| (to, std::mem::take(&mut sums[to.index()]) as f32)));
    }

    fn differs(&mut self, old: &Column) -> bool {
        let (new, sums) = (&self.column, &mut self.sums);
        if old.len() != new.len() || (old[0].1 - new[0].1).abs() > SETTLED {
            return true;
        }
        old.iter().for_each(|&(to, flow)| sums[to.index()] = flow.into());
        let differs = new.iter().any(|&(to, flow)| (sums[to.index()] as f32 - flow).abs() > SETTLED);
        old.iter().for_each(|&(to, _)| sums[to.index()] = 0.0);
        differs
    }
}

fn prune(column: &mut Column) {
    let mut strong = 0;
    for at in 0..column.len() {
        let is_strong = column[at].1 >= PRUNE;
        column.swap(strong, at);
        strong += usize::from(is_strong);
    }
    let kept = strongest(&mut column[..strong], SELECT);
    let enough = column[..kept].iter().map(|entry| entry.1).sum::<f32>() >= MASS;
    let kept = if enough { kept } else { strongest(column, RECOVER) };
    column.truncate(kept);
}

/// Flow is positive, so its bits are in the order of its values.
fn strongest_first(&(node, flow): &(Protein, f32)) -> u64 {
    u64::from(!flow.to_bits()) << 32 | node.index() as u64
}

/// Moves up to `count` of the strongest entries to the front, and says how many.
fn strongest(entries: &mut [(Protein, f32)], count: usize) -> usize {
    if entries.len() > count {
        entries.select_nth_unstable_by_key(count, strongest_first);
    }
    entries.len().min(count)
}

/// Raises a column to a power, scales it to sum to 1, and sorts it.
fn inflate(column: &mut Column, power: f32) {
    let strongest = column.iter().fold(0.0, |most, entry| entry.1.max(most));
    let least = libm::powf(FAINT, 1.0 / power) * strongest;
    column.retain(|entry| entry.1 >= least);
    column.sort_unstable_by_key(strongest_first);
    for (_, flow) in column.iter_mut() {
        let ratio = *flow / strongest;
        *flow = if power == 2.0 { ratio * ratio } else { libm::powf(ratio, power) };
    }
    let sum: f32 = column.iter().map(|entry| entry.1).sum();
    column.iter_mut().for_each(|entry| entry.1 /= sum);
}

/// Attractors that feed each other form a cluster, and every other node joins its strongest attractor.
fn basins(limit: &[Column]) -> Vec<Members> {
    let links = limit.iter().enumerate().flat_map(|(node, column)| {
        let attractor = column.iter().any(|entry| entry.0.index() == node);
        column.iter().take(if attractor { column.len() } else { 1 }).map(move |entry| (node, entry.0.index()))
    });
    components(limit.len(), links)
        .into_iter()
        .map(|part| part.into_iter().map(Protein::new).collect())
        .collect()
}
