//! Values that a source states for single pairs.

use rayon::prelude::*;

use super::{Family, Feature, Filler, Kind, Link, Order, Part, Rank};
use crate::data::evidence::PairScores;
use crate::ragged::Ragged;

pub struct Direct {
    features: Vec<Feature>,
    /// For each protein, its later partners and which row of `values` each has.
    partners: Ragged<(Rank, u32)>,
    values: Vec<f32>,
}

impl Direct {
    /// `values` has a row for each of `pairs`. A pair given twice, in either direction, keeps the larger of
    /// each value.
    pub fn new(features: Vec<Feature>, ranks: usize, pairs: &[(Rank, Rank)], values: &[f32]) -> Self {
        let width = features.len();
        let mut sorted: Vec<(Rank, Rank, u32)> = (0..)
            .zip(pairs)
            .filter(|(_, (a, b))| a != b)
            .map(|(at, &(a, b))| (a.min(b), a.max(b), at))
            .collect();
        sorted.par_sort_unstable();
        let (mut distinct, mut largest) =
            (sorted.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).peekable(), Vec::new());
        let partners = |rank| {
            let mut partners = Vec::new();
            while let Some(same) = distinct.next_if(|same| same[0].0 == rank) {
                partners.push((same[0].1, (largest.len() / width) as u32));
                let of =
                    |f| same.iter().map(|pair| values[pair.2 as usize * width + f]).fold(f32::NAN, f32::max);
                largest.extend((0..width).map(of));
            }
            partners
        };
        Self { features, partners: (0..ranks as Rank).map(partners).collect(), values: largest }
    }
}

impl Part for Direct {
    fn features(&self) -> Vec<Feature> {
        self.features.clone()
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let width = self.features.len();
        let of_column =
            |(column, &rank)| self.partners.row(rank).iter().map(move |&(row, at)| (row, (column, at)));
        let cells: Ragged<(u32, u32)> =
            Ragged::sorting(self.partners.len(), (0..).zip(columns).flat_map(of_column));
        Box::new(move |rows, sink| {
            for (row, &rank) in rows.iter().enumerate() {
                for &(column, at) in cells.row(rank) {
                    for (feature, &value) in self.values[at as usize * width..][..width].iter().enumerate() {
                        sink.put_one(feature, row, column as usize, value);
                    }
                }
            }
        })
    }
}

pub fn ready_made(scores: &PairScores, order: &Order) -> Box<dyn Part> {
    let feature = Feature::new(&scores.name, "score", Kind::Pairs, Family::OwnScores);
    let (pairs, values): (Vec<_>, Vec<_>) =
        scores.edges.iter().map(|edge| ((order.rank(edge.a), order.rank(edge.b)), edge.score)).unzip();
    Box::new(Direct::new(
        vec![feature.linking(Link::BaitPrey).supporting(f32::MIN)],
        order.len(),
        &pairs,
        &values,
    ))
}
