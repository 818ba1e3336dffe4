//! The figures that are made of out-of-fold scores.

use plexmap_trees::BINS;

use super::calibrate;
use super::examples::Examples;
use super::folds::Folds;
use super::held_out::{HeldOut, Tested, negative_weight};
use super::labels::Labels;
use crate::data::protein::Protein;
use crate::evaluate::held_out::HUB_PARTNERS;
use crate::evaluate::pairs::{Item, Ranking};
use crate::method::Split;
use crate::metrics::{Importance, PairMetrics, SingleSource};
use crate::model::Model;
use crate::model::schema::{Column, Schema};

pub fn pairs(held_out: &HeldOut, folds: &Folds, labels: &Labels) -> PairMetrics {
    let trained = training_partners(folds, labels);
    let unseen = |pair: &Tested| trained(pair.edge.a, pair.edge.b) == [0, 0];
    let small = |pair: &Tested| is_of_small_complex(pair, labels);
    let all = Ranking::new(held_out.items(|_| true));
    let ap = all.average_precision().unwrap_or(0.0);
    PairMetrics {
        average_precision: ap,
        prevalence: all.prevalence(),
        positives: held_out.pairs.iter().filter(|pair| pair.positive).count(),
        ap,
        ap_unseen_proteins: (folds.split == Split::Pairs)
            .then(|| Ranking::new(held_out.items(unseen)).average_precision())
            .flatten(),
        ap_small_complexes: Ranking::new(held_out.items(small)).average_precision(),
        curve: all.curve(),
        calibration: calibrate::check(held_out, |pair| {
            folds.hiding(pair.edge.a, pair.edge.b)[0].index().is_multiple_of(2)
        }),
    }
}

/// True of every negative.
pub fn is_of_small_complex(pair: &Tested, labels: &Labels) -> bool {
    !pair.positive || labels.fewer_partners(pair.edge.a, pair.edge.b) < HUB_PARTNERS as u32
}

/// What knowing only how many partners each protein had in training achieves.
pub fn degree_baseline(held_out: &HeldOut, folds: &Folds, labels: &Labels) -> SingleSource {
    let trained = training_partners(folds, labels);
    let scored = held_out.items(|_| true).zip(&held_out.pairs).map(|(item, pair)| {
        let [a, b] = trained(pair.edge.a, pair.edge.b);
        Item { score: a as f32 * b as f32, ..item }
    });
    single("degree only", "product of training partners", &Ranking::new(scored))
}

/// How many positive partners a tested pair's proteins have in the training set of its fold.
fn training_partners(folds: &Folds, labels: &Labels) -> impl Fn(Protein, Protein) -> [u32; 2] {
    let mut partners = vec![vec![0; labels.partners.len()]; folds.count()];
    for fold in folds.all() {
        for &(a, b) in labels.positives.iter().filter(|&&(a, b)| !folds.hiding(a, b).contains(&fold)) {
            [a, b].into_iter().for_each(|protein| partners[fold.index()][protein.index()] += 1);
        }
    }
    move |a, b| [a, b].map(|protein| partners[folds.hiding(a, b)[0].index()][protein.index()])
}

fn single(source: &str, feature: &str, ranking: &Ranking) -> SingleSource {
    let average_precision = ranking.average_precision().unwrap_or(0.0);
    SingleSource { source: source.into(), feature: feature.into(), average_precision, curve: ranking.curve() }
}

/// Each source's best feature used as a score, on the tested pairs. Best first.
pub fn single_sources(
    Schema { columns, .. }: &Schema,
    examples: &Examples,
    labels: &Labels,
) -> Vec<SingleSource> {
    let tested = examples.pairs.iter().enumerate().filter(|(_, pair)| pair.tested.is_some());
    let mut counts = vec![[[0u32; 2]; BINS]; columns.len()];
    for (row, pair) in tested {
        for (counts, &bin) in counts.iter_mut().zip(examples.bins.row(row)) {
            counts[usize::from(bin)][usize::from(pair.positive)] += 1;
        }
    }
    let weights = [negative_weight(examples, labels), 1.0];
    let rank = |(feature, counts): (&Column, &[[u32; 2]; BINS])| {
        let cells =
            (0..BINS).flat_map(|bin| [(bin, 0), (bin, 1)]).filter(|&(bin, label)| counts[bin][label] > 0);
        let items = cells.map(|(bin, label)| Item {
            score: bin as f32,
            positive: label == 1,
            weight: f64::from(counts[bin][label]) * weights[label],
        });
        single(&feature.source, &feature.name, &Ranking::new(items))
    };
    let mut ranked: Vec<SingleSource> = columns.iter().zip(&counts).map(rank).collect();
    ranked.sort_by(|a, b| b.average_precision.total_cmp(&a.average_precision));
    let mut seen = std::collections::HashSet::new();
    ranked.retain(|best| seen.insert(best.source.clone()));
    ranked
}

/// Adds up the values of each source. Largest first.
pub fn by_source<'a>(values: impl IntoIterator<Item = (&'a str, f64)>) -> Vec<(&'a str, f64)> {
    let mut sums = std::collections::BTreeMap::new();
    values.into_iter().for_each(|(source, value)| *sums.entry(source).or_insert(0.0) += value);
    let mut sums: Vec<(&str, f64)> = sums.into_iter().collect();
    sums.sort_by(|a, b| b.1.total_cmp(&a.1));
    sums
}

pub fn importance(model: &Model) -> Vec<Importance> {
    let shares =
        by_source(model.schema.columns.iter().map(|column| &*column.source).zip(model.gain_shares()));
    shares.into_iter().map(|(source, share)| Importance { source: source.into(), share }).collect()
}
