//! Values that a source states for single pairs.

use rayon::prelude::*;

use super::feature::{Family, Feature, Link};
use super::order::{Order, Rank};
use super::part::{Filler, Outputs, Part};
use super::sink::Output;
use crate::data::evidence::{Kind, PairScores};
use crate::ragged::Ragged;

pub struct Direct {
    outputs: Outputs,
    /// For each protein, its later partners and the number of each pair.
    partners: Ragged<(Rank, u32)>,
    /// Each feature, with its value for each pair.
    values: Vec<(Output, Vec<f32>)>,
}

/// Which value a pair keeps when it is given twice, in either direction.
#[derive(Clone, Copy)]
pub enum Keep {
    Highest,
    Lowest,
}

pub struct Builder {
    direct: Direct,
    /// Each given pair of two proteins, and its position, sorted.
    given: Vec<(Rank, Rank, u32)>,
}

fn same_pair(a: &(Rank, Rank, u32), b: &(Rank, Rank, u32)) -> bool {
    (a.0, a.1) == (b.0, b.1)
}

impl Direct {
    pub fn builder(ranks: usize, pairs: &[(Rank, Rank)]) -> Builder {
        let mut given: Vec<(Rank, Rank, u32)> = (0..)
            .zip(pairs)
            .filter(|(_, (a, b))| a != b)
            .map(|(at, &(a, b))| (a.min(b), a.max(b), at))
            .collect();
        given.par_sort_unstable();
        let distinct = given.chunk_by(same_pair).zip(0..).map(|(same, at)| (same[0].0, (same[0].1, at)));
        let direct = Self {
            outputs: Outputs::default(),
            partners: Ragged::sorting(ranks, distinct),
            values: Vec::new(),
        };
        Builder { direct, given }
    }
}

impl Builder {
    /// `value` takes a position in the given pairs.
    pub fn add(&mut self, feature: Feature, keep: Keep, value: impl Fn(usize) -> f32) {
        let better = match keep {
            Keep::Highest => f32::max,
            Keep::Lowest => f32::min,
        };
        let best = |same: &[(Rank, Rank, u32)]| {
            same.iter().map(|pair| value(pair.2 as usize)).fold(f32::NAN, better)
        };
        let values = self.given.chunk_by(same_pair).map(best).collect();
        self.direct.values.push((self.direct.outputs.add(feature), values));
    }

    pub fn build(self) -> Direct {
        self.direct
    }
}

impl Part for Direct {
    fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let of_column =
            |(column, &rank)| self.partners.row(rank).iter().map(move |&(row, at)| (row, (column, at)));
        let cells: Ragged<(u32, u32)> =
            Ragged::sorting(self.partners.len(), (0..).zip(columns).flat_map(of_column));
        Box::new(move |rows, sink| {
            for (row, &rank) in rows.iter().enumerate() {
                for &(column, at) in cells.row(rank) {
                    for (output, values) in &self.values {
                        sink.put_one(*output, row, column as usize, values[at as usize]);
                    }
                }
            }
        })
    }
}

pub fn ready_made(scores: &PairScores, order: &Order) -> Box<dyn Part> {
    let feature = Feature::new(&scores.name, "score", Kind::Pairs, Family::OwnScores);
    let pairs: Vec<_> = scores.edges.iter().map(|edge| (order.rank(edge.a), order.rank(edge.b))).collect();
    let mut direct = Direct::builder(order.len(), &pairs);
    let feature = Feature { supports: Some(scores.supporting()), ..feature.linking(Link::BaitPrey) };
    direct.add(feature, Keep::Highest, |at| scores.edges[at].score);
    Box::new(direct.build())
}
