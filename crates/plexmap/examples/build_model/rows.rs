//! The labelled pairs of one sample, with their features.

use plexmap_core::data::protein::{Protein, pairs_of};
use plexmap_core::draw::Draws;
use plexmap_core::evaluate::held_out::HUB_PARTNERS;
use plexmap_core::features::{Feature, Features};
use plexmap_core::train::examples::positive_weight;
use plexmap_core::train::labels::Labels;

/// Negatives with a value for one of these are the hard ones, so this share of them is kept.
const RATES: [(&str, f32); 4] = [
    ("neighbour_weight_greater", 1.0),
    ("weight", 1.0),
    ("neighbour_cosine", 0.08),
    ("partner_cosine", 0.08),
];
const OTHER_RATE: f32 = 0.01;
/// The positives of a sample weigh at most this much together, so that no study sets the rules.
const MOST_WEIGHT: f32 = 2500.0;

pub struct Row {
    /// One for each of the model's columns.
    pub values: Box<[f32]>,
    pub positive: bool,
    /// It is a positive of a huge complex.
    pub is_large: bool,
    pub weight: f32,
    /// The pairs that it stands for.
    pub pairs: f32,
}

pub fn rows(features: &Features, labels: &Labels, columns: &[Feature], draws: &Draws) -> Vec<Row> {
    let (list, mut rows) = (features.list(), Vec::new());
    let places: Vec<_> =
        columns.iter().map(|column| list.iter().position(|own| own.id == column.id)).collect();
    let rates: Vec<(usize, f32)> = RATES
        .iter()
        .filter_map(|&(name, rate)| {
            Some((
                list.iter().position(|own| own.id.measure == name && own.id.scope.source().is_none())?,
                rate,
            ))
        })
        .collect();
    let total: f32 = labels.positives.iter().map(|&(a, b)| positive_weight(labels, a, b)).sum();
    let (scale, all): (_, Vec<(Protein, Protein)>) =
        ((MOST_WEIGHT / total).min(1.0), pairs_of(&labels.proteins).collect());
    for pairs in all.chunks(1 << 18) {
        for (&(a, b), values) in pairs.iter().zip(features.values(pairs).chunks(list.len())) {
            let rate = rates
                .iter()
                .filter(|(at, _)| !values[*at].is_nan())
                .map(|rate| rate.1)
                .fold(OTHER_RATE, f32::max);
            let positive = labels.positives.binary_search(&(a, b)).is_ok();
            if positive || draws.sample(a, b) < rate {
                rows.push(Row {
                    values: places.iter().map(|place| place.map_or(f32::NAN, |at| values[at])).collect(),
                    positive,
                    is_large: positive && labels.fewer_partners(a, b) >= HUB_PARTNERS as u32,
                    weight: scale * if positive { positive_weight(labels, a, b) } else { 1.0 / rate },
                    pairs: if positive { 1.0 } else { 1.0 / rate },
                });
            }
        }
    }
    rows
}
