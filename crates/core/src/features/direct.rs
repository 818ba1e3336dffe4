//! Values that a source states for single pairs.

use super::{Family, Feature, Filler, Kind, Link, Order, Part, Rank};
use crate::evidence::PairScores;

pub struct Direct {
    features: Vec<Feature>,
    /// Where each row's pairs begin in `columns`.
    starts: Vec<u32>,
    columns: Vec<Rank>,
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
            .map(|(at, &(a, b))| (a.max(b), a.min(b), at))
            .collect();
        sorted.sort_unstable();
        let mut direct = Self { features, starts: Vec::new(), columns: Vec::new(), values: Vec::new() };
        for same in sorted.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            direct.starts.resize(same[0].0 as usize + 1, direct.columns.len() as u32);
            direct.columns.push(same[0].1);
            let largest =
                |f| same.iter().map(|pair| values[pair.2 as usize * width + f]).fold(f32::NAN, f32::max);
            direct.values.extend((0..width).map(largest));
        }
        direct.starts.resize(ranks + 1, direct.columns.len() as u32);
        direct
    }
}

impl Part for Direct {
    fn features(&self) -> Vec<Feature> {
        self.features.clone()
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let (columns, width) = (columns.to_vec(), self.features.len());
        Box::new(move |rows, sink| {
            for (row, &rank) in rows.iter().enumerate() {
                let (start, end) =
                    (self.starts[rank as usize] as usize, self.starts[rank as usize + 1] as usize);
                let first = start + self.columns[start..end].partition_point(|&other| other < columns[0]);
                for at in (first..end).take_while(|&at| self.columns[at] <= columns[columns.len() - 1]) {
                    // Proteins that no input names share a rank, but have no values, so a match is unique.
                    let Ok(column) = columns.binary_search(&self.columns[at]) else { continue };
                    for (feature, &value) in self.values[at * width..][..width].iter().enumerate() {
                        sink.put_one(feature, row, column, value);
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
