//! Features of the one graph that all screens and ready-made scores make together.

use fearless_simd::dispatch;
use plexmap_trees::Kernel;
use rayon::prelude::*;

use super::apms::Screen;
use super::direct::{Direct, Keep};
use super::feature::{Family, Feature, Scope};
use super::lane::{Lane, when};
use super::order::{Order, Rank};
use super::part::{Filler, Outputs, Part};
use super::per_protein::PerProtein;
use super::products::Products;
use super::sink::Output;
use super::vectors::{Entry, Vectors};
use crate::data::evidence::{Kind, PairScores};
use crate::sets::sums::SparseSums;

const POOLED: &str = "all screens";
/// Only a protein's strongest partners count, which bounds the cost of unfiltered screens.
const PARTNERS: usize = 200;
/// The ends of a walk that are kept for each protein.
const ENDS: usize = 120;

pub fn parts(
    screens: &[Screen],
    scores: &[PairScores],
    order: &Order,
    with_preys: bool,
) -> Vec<Box<dyn Part>> {
    if screens.is_empty() && scores.is_empty() {
        return Vec::new();
    }
    let kind = if screens.is_empty() { Kind::Pairs } else { Kind::Apms };
    let feature =
        |measure: &str| Feature::new(POOLED, measure, kind, Family::Neighbourhood).over(Scope::Screens);
    let graph = graph(screens, scores, order);
    let degrees = graph.summarise(|row| row.iter().map(|entry| entry.1).sum());
    let damping: Vec<f32> = degrees.iter().map(|degree| 1.0 / (degree + 2.0).sqrt()).collect();
    let (pairs, weights): (Vec<_>, Vec<f32>) =
        graph.rows().flat_map(|(a, row)| row.iter().map(move |&(b, weight)| ((a, b), weight))).unzip();
    let mut direct = Direct::builder(order.len(), &pairs);
    direct.add(feature("weight"), Keep::Highest, |at| weights[at]);
    direct.add(feature("specific_weight"), Keep::Highest, |at| {
        weights[at] * damping[pairs[at].0 as usize] * damping[pairs[at].1 as usize]
    });
    // Each protein is its own partner, so that a bait and its prey have partners in common.
    let closed = graph
        .rows()
        .filter(|(_, row)| !row.is_empty())
        .map(|(a, row)| (a, row.iter().copied().chain([(a, 2.0)])));
    let closed = Vectors::new(order.len(), order.len(), closed);
    let damped = closed.map(|_, (b, weight)| weight * damping[b as usize]);
    let steps = damped.clone().map(|a, (_, weight)| weight * damping[a as usize]);
    let mut parts = vec![
        Box::new(direct.build()),
        Overlap::part(feature("two_step_cosine"), None, walk(&steps, order.len())),
        Overlap::part(feature("partner_cosine"), Some(feature("shared_partners")), damped),
        PerProtein::part("degree", feature, degrees.iter().map(|d| libm::log1pf(*d)).collect()),
    ];
    if with_preys {
        parts.push(Overlap::part(
            feature("prey_cosine"),
            Some(feature("shared_baits")),
            preys(screens, order),
        ));
        parts.extend(amounts(screens, order, feature));
    }
    parts
}

/// Where no control has filtered a screen, how much of a prey came down is what tells it from a stray.
fn amounts(screens: &[Screen], order: &Order, feature: impl Fn(&str) -> Feature) -> [Box<dyn Part>; 2] {
    let (mut pairs, mut amounts, mut best) = (Vec::new(), Vec::new(), vec![f32::NAN; order.len()]);
    for screen in screens.iter().filter(|screen| screen.comppass.is_some() && !screen.sightings.is_empty()) {
        let mut means: Vec<f32> = screen.sightings.iter().map(|seen| seen.mean).collect();
        let median = *means.select_nth_unstable_by(screen.sightings.len() / 2, f32::total_cmp).1;
        for (at, seen) in screen.sightings.iter().enumerate().filter(|(_, seen)| seen.bait != seen.prey) {
            let amount = libm::log2f(seen.mean / median);
            pairs.push((seen.bait, seen.prey));
            amounts.push(amount);
            let specific = amount + libm::log2f(screen.weight(at).max(1e-3));
            [seen.bait, seen.prey]
                .into_iter()
                .for_each(|end| best[end as usize] = best[end as usize].max(specific));
        }
    }
    let mut direct = Direct::builder(order.len(), &pairs);
    direct.add(feature("amount"), Keep::Highest, |at| amounts[at]);
    [Box::new(direct.build()), PerProtein::part("best_amount", feature, best)]
}

/// Each prey's share of its own signal with each bait of each screen, weighed as the graph's edges are.
fn preys(screens: &[Screen], order: &Order) -> Vectors {
    let (mut cells, mut baits) = (Vec::new(), 0);
    for screen in screens {
        let mut at = 0;
        for seen in screen.sightings.chunk_by(|a, b| a.prey == b.prey) {
            let most = seen.iter().map(|seen| seen.mean).fold(0.0, f32::max);
            for seen in seen {
                let bait = baits + screen.baits.partition_point(|&other| other < seen.bait);
                cells.push((seen.prey, bait as u32, (screen.weight(at) * seen.mean / most).sqrt()));
                at += 1;
            }
        }
        baits += screen.baits.len();
    }
    Vectors::from_cells(order.len(), baits, cells.iter().copied().filter(|cell| cell.2 > 0.0))
}

/// An edge weighs 1 for each screen and direction that supports it; less, in a screen with amounts, if CompPASS
/// finds it unspecific.
fn graph(screens: &[Screen], scores: &[PairScores], order: &Order) -> Vectors {
    let sighted = screens.iter().flat_map(|screen| {
        screen.sightings.iter().enumerate().map(move |(at, seen)| (seen.bait, seen.prey, screen.weight(at)))
    });
    let listed = scores
        .iter()
        .flat_map(|s| s.edges.iter().filter(|edge| s.supporting().contains(&edge.score)))
        .map(|edge| (order.rank(edge.a), order.rank(edge.b), 1.0));
    let edges = sighted.chain(listed).filter(|&(a, b, weight)| a != b && weight > 0.05);
    let all =
        Vectors::from_cells(order.len(), order.len(), edges.flat_map(|(a, b, w)| [(a, b, w), (b, a, w)]));
    Vectors::new(order.len(), order.len(), all.rows().map(|(a, row)| (a, strongest(row.to_vec(), PARTNERS))))
}

/// Values are positive, so their bits are in their order.
fn strongest(mut entries: Vec<Entry>, count: usize) -> Vec<Entry> {
    if entries.len() > count {
        entries.select_nth_unstable_by_key(count, |entry| {
            u64::from(!entry.1.to_bits()) << 32 | u64::from(entry.0)
        });
        entries.truncate(count);
    }
    entries.sort_unstable_by_key(|entry| entry.0);
    entries.shrink_to_fit();
    entries
}

/// Where two steps from each protein most likely end.
pub fn walk(steps: &Vectors, ranks: usize) -> Vectors {
    let ends = |sums: &mut SparseSums<Rank>, start: Rank| {
        steps.row(start).iter().for_each(|&(via, first)| sums.add_scaled(steps.row(via), first));
        let entries = sums.iter().map(|(end, sum)| (end, sum.sqrt())).collect();
        sums.clear(&[]);
        (start, strongest(entries, ENDS))
    };
    let rows: Vec<_> = (0..ranks as Rank).into_par_iter().map_init(|| SparseSums::new(ranks), ends).collect();
    Vectors::new(ranks, ranks, rows)
}

/// The cosine of two sparse vectors and, if asked for, their dot product; absent if they share nothing.
pub struct Overlap {
    outputs: Outputs,
    cosine: Output,
    dot: Option<Output>,
    units: Products,
    lengths: Vec<f32>,
}

impl Overlap {
    pub fn part(cosine: Feature, dot: Option<Feature>, vectors: Vectors) -> Box<dyn Part> {
        let mut outputs = Outputs::default();
        let (cosine, dot) = (outputs.add(cosine), dot.map(|dot| outputs.add(dot)));
        Box::new(Self {
            outputs,
            cosine,
            dot,
            lengths: vectors.lengths(),
            units: Products::new(vectors.unit_length()),
        })
    }
}

impl Part for Overlap {
    fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let (mut panel, lengths) = (self.units.panel(columns), Lane::gather(&self.lengths, columns));
        Box::new(move |rows, sink| {
            dispatch!(Kernel::best().level(), simd => {
                for (row, &rank) in rows.iter().enumerate() {
                    let Some(mut cosine) = panel.overlap(simd, rank) else { continue };
                    cosine.update(|_, cosine| when(cosine > 0.0, cosine));
                    sink.put(simd, self.cosine, row, &cosine);
                    if let Some(dot) = self.dot {
                        let own = self.lengths[rank as usize];
                        sink.put(simd, dot, row, &Lane::each(|c| cosine[c] * own * lengths[c]));
                    }
                }
            })
        })
    }
}
