//! A pair's standing among each of its proteins' nearest neighbours in elution.
//!
//! A correlation of 0.95 is common in a crowded peak and rare in a sparse one. Measured against the protein's own
//! neighbours, it means much the same in any separation and organism.

use fearless_simd::dispatch;
use plexmap_trees::{Kernel, ones};
use rayon::prelude::*;

use super::closeness::{Closeness, MEASURES};
use super::direct::{Direct, Keep};
use super::lane::{Lane, WIDTH, larger, smaller};
use super::neighbourhood::{Overlap, walk};
use super::order::{Order, Rank};
use super::part::{Filler, Outputs, Part, Parts};
use super::per_protein::PerProtein;
use super::pooled::over_all;
use super::sink::Output;
use super::vectors::{Entry, Vectors};
use crate::data::evidence::Study;

/// The neighbours that a pair is held against, from the nearest.
const PLACES: [usize; 3] = [1, 5, 30];
const NEIGHBOURS: usize = 30;

struct Standing {
    closeness: Closeness,
    outputs: Outputs,
    measures: Vec<Measure>,
}

struct Measure {
    closeness: Output,
    /// For each of [`PLACES`]: each protein's closeness to that neighbour, and the pair's lesser and greater lead.
    places: [(Vec<f32>, [Output; 2]); PLACES.len()],
}

/// A protein's nearest neighbours by each measure, and last by their mean.
type Nearest = [Vec<Entry>; MEASURES.len() + 1];

pub fn parts(studies: &[Study], order: &Order) -> Parts {
    let tables: Vec<_> = studies.iter().flat_map(|study| &study.experiments).collect();
    if tables.is_empty() {
        return Vec::new();
    }
    let closeness = Closeness::new(&tables, order);
    let eluted: Vec<Rank> = (0..order.len() as Rank).filter(|&rank| closeness.detections(rank) > 0).collect();
    let found: Vec<Nearest> =
        eluted.par_chunks(WIDTH).flat_map_iter(|columns| nearest(&closeness, columns, &eluted)).collect();
    let level = |measure: usize, place: usize| {
        let mut levels = vec![f32::NAN; order.len()];
        for (&rank, nearest) in eluted.iter().zip(&found) {
            levels[rank as usize] =
                nearest[measure].get(place - 1).or(nearest[measure].last()).map_or(f32::NAN, |entry| entry.1);
        }
        levels
    };
    let (feature, mut outputs) = (|measure: &str| over_all(studies, measure), Outputs::default());
    let measure = |(at, name)| Measure {
        closeness: outputs.add(feature(&format!("{name}_closeness"))),
        places: PLACES.map(|place| {
            (
                level(at, place),
                ["lesser", "greater"]
                    .map(|which| outputs.add(feature(&format!("{name}_{which}_lead_{place}")))),
            )
        }),
    };
    let measures = MEASURES.into_iter().enumerate().map(measure).collect();
    let neighbours: Vec<(Rank, &[Entry])> =
        eluted.iter().zip(&found).map(|(&rank, found)| (rank, &found[MEASURES.len()][..])).collect();
    let mut parts = shared_neighbours(&neighbours, studies, order);
    parts.push(PerProtein::part("neighbour_closeness", feature, level(MEASURES.len(), NEIGHBOURS)));
    parts.push(Box::new(Standing { closeness, outputs, measures }));
    parts
}

/// Of each of `columns` among `rows`, nearest first.
fn nearest(closeness: &Closeness, columns: &[Rank], rows: &[Rank]) -> Vec<Nearest> {
    let (panel, mut found) = (closeness.panel(columns), vec![Nearest::default(); columns.len()]);
    let mut least = [Lane([f32::MIN; WIDTH]); MEASURES.len() + 1];
    dispatch!(Kernel::best().level(), simd => {
        for &rank in rows {
            let values = closeness.measure(simd, &panel, rank);
            let mut mean = Lane::ZERO;
            for values in &values {
                mean.update(|c, mean| mean + values[c] / MEASURES.len() as f32);
            }
            for (measure, (values, least)) in values.iter().chain([&mean]).zip(&mut least).enumerate() {
                let lead = Lane::each(|c| values[c] - least[c]);
                for column in ones(lead.within(simd, &(f32::MIN_POSITIVE..=f32::INFINITY))) {
                    let list = &mut found[column][measure];
                    list.insert(list.partition_point(|entry| entry.1 >= values[column]), (rank, values[column]));
                    list.truncate(NEIGHBOURS);
                    least.0[column] = list.get(NEIGHBOURS - 1).map_or(f32::MIN, |entry| entry.1);
                }
            }
        }
    });
    found
}

/// Each protein's place in the other's list, and how far their lists agree.
fn shared_neighbours(neighbours: &[(Rank, &[Entry])], studies: &[Study], order: &Order) -> Parts {
    let feature = |measure: &str| over_all(studies, measure);
    let weighted = neighbours.iter().flat_map(|&(a, list)| {
        (1..).zip(list).map(move |(place, &(b, _))| (a, b, 1.0 / (place as f32 + 2.0)))
    });
    let directed = Vectors::from_cells(order.len(), order.len(), weighted.clone());
    let weight =
        |a: Rank, b: Rank| directed.row(a).iter().find(|entry| entry.0 == b).map_or(0.0, |entry| entry.1);
    let pairs: Vec<(Rank, Rank)> = weighted.clone().map(|(a, b, _)| (a, b)).collect();
    let mut direct = Direct::builder(order.len(), &pairs);
    direct.add(feature("neighbour_weight_greater"), Keep::Highest, |at| weight(pairs[at].0, pairs[at].1));
    direct.add(feature("neighbour_weight_lesser"), Keep::Lowest, |at| weight(pairs[at].1, pairs[at].0));
    // Each protein is its own nearest neighbour, and a neighbour that returns the choice counts for more.
    let mutual = weighted.map(|(a, b, own)| (a, b, (own * (weight(b, a) + 0.01)).sqrt()));
    let closed = Vectors::from_cells(
        order.len(),
        order.len(),
        mutual.chain(neighbours.iter().map(|&(a, _)| (a, a, 0.4))),
    );
    vec![
        Box::new(direct.build()),
        Overlap::part(feature("neighbour_two_step_cosine"), None, walk(&closed, order.len())),
        Overlap::part(feature("neighbour_cosine"), None, closed),
    ]
}

impl Part for Standing {
    fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let panel = self.closeness.panel(columns);
        let gather =
            |measure: &Measure| measure.places.each_ref().map(|(levels, _)| Lane::gather(levels, columns));
        let others: Vec<[Lane; PLACES.len()]> = self.measures.iter().map(gather).collect();
        Box::new(move |rows, sink| {
            dispatch!(Kernel::best().level(), simd => {
                for (row, &rank) in rows.iter().enumerate().filter(|row| self.closeness.detections(*row.1) > 0) {
                    let values = self.closeness.measure(simd, &panel, rank);
                    for ((measure, values), others) in self.measures.iter().zip(&values).zip(&others) {
                        sink.put(simd, measure.closeness, row, values);
                        for ((levels, [lesser, greater]), others) in measure.places.iter().zip(others) {
                            let own = levels[rank as usize];
                            sink.put(simd, *lesser, row, &Lane::each(|c| values[c] - larger(own, others[c])));
                            sink.put(simd, *greater, row, &Lane::each(|c| values[c] - smaller(own, others[c])));
                        }
                    }
                }
            })
        })
    }
}
