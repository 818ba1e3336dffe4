//! Out-of-fold scores, and the figures made of them.

use plexmap_trees::BINS;
use serde::{Deserialize, Serialize};

use super::examples::{Example, Examples};
use super::folds::Folds;
use crate::data::protein::{Edge, Protein};
use crate::evaluate::pairs::{Item, Ranking};
use crate::features::Feature;
use crate::metrics::{Importance, PairMetrics, SingleSource};
use crate::model::calibration::Calibration;
use crate::model::classifier::{Classifier, Classifiers};
use crate::train::labels::Labels;

/// Proteins with this many positive partners are in the large complexes that one view leaves out.
const HUB_PARTNERS: u32 = 30;

/// Labelled pairs, each scored by a model that did not train on it.
#[derive(Serialize, Deserialize)]
pub struct HeldOut {
    pub pairs: Vec<Tested>,
    /// Brings the tested pairs to the prevalence of all labelled ones.
    pub negative_weight: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Tested {
    pub edge: Edge,
    pub positive: bool,
    pub ms_evidence: bool,
}

pub fn item(score: f32, positive: bool, negative_weight: f64) -> Item {
    Item { score, positive, weight: if positive { 1.0 } else { negative_weight } }
}

/// See [`HeldOut::negative_weight`].
pub fn negative_weight(examples: &Examples, folds: &Folds, labels: &Labels) -> f64 {
    let tested = examples.pairs.iter().filter(|pair| folds.testing(pair.a, pair.b).is_some());
    let (all, positive) =
        tested.fold((0u32, 0u32), |(all, hits), pair| (all + 1, hits + u32::from(pair.positive)));
    let ratio = labels.negatives as f64 / labels.positives.len() as f64;
    ratio * f64::from(positive.max(1)) / f64::from((all - positive).max(1))
}

impl HeldOut {
    pub fn score(
        classifiers: &Classifiers,
        examples: &Examples,
        folds: &Folds,
        labels: &Labels,
        ms_evidence: impl Fn(&[u8]) -> bool,
    ) -> Self {
        let Examples { pairs, bins } = examples;
        let rows = examples.rows(|pair, _| folds.testing(pair.a, pair.b).is_some());
        let scores = classifiers.score(bins, &rows, |row| Some(folds.hiding(pairs[row].a, pairs[row].b)));
        let tested = |(row, score): (u32, f32)| {
            let Example { a, b, positive, .. } = pairs[row as usize];
            Tested { edge: Edge { a, b, score }, positive, ms_evidence: ms_evidence(bins.row(row as usize)) }
        };
        let negative_weight = negative_weight(examples, folds, labels);
        Self { pairs: rows.into_iter().zip(scores).map(tested).collect(), negative_weight }
    }

    pub fn items(&self, keep: impl Fn(&Tested) -> bool + Clone) -> impl Iterator<Item = Item> + Clone {
        self.pairs
            .iter()
            .filter(move |pair| keep(pair))
            .map(|pair| item(pair.edge.score, pair.positive, self.negative_weight))
    }

    pub fn metrics(&self, folds: &Folds, labels: &Labels) -> PairMetrics {
        let trained = training_partners(folds, labels);
        let unseen = |pair: &Tested| trained(pair.edge.a, pair.edge.b) == [0, 0];
        let small =
            |pair: &Tested| !pair.positive || labels.fewer_partners(pair.edge.a, pair.edge.b) < HUB_PARTNERS;
        let all = Ranking::new(self.items(|_| true));
        let ap = all.average_precision().unwrap_or(0.0);
        PairMetrics {
            average_precision: ap,
            prevalence: all.prevalence(),
            positives: self.pairs.iter().filter(|pair| pair.positive).count(),
            ap,
            ap_unseen_proteins: Ranking::new(self.items(unseen)).average_precision(),
            ap_small_complexes: Ranking::new(self.items(small)).average_precision(),
            curve: all.curve(),
            calibration: Calibration::check(self, |pair| {
                folds.hiding(pair.edge.a, pair.edge.b)[0].is_multiple_of(2)
            }),
        }
    }

    /// What knowing only how many partners each protein had in training achieves.
    pub fn degree_baseline(&self, folds: &Folds, labels: &Labels) -> SingleSource {
        let trained = training_partners(folds, labels);
        let scored = self.items(|_| true).zip(&self.pairs).map(|(item, pair)| {
            let [a, b] = trained(pair.edge.a, pair.edge.b);
            Item { score: a as f32 * b as f32, ..item }
        });
        single("degree only", "product of training partners", &Ranking::new(scored))
    }
}

/// How many positive partners a tested pair's proteins have in the training set of its fold.
fn training_partners(folds: &Folds, labels: &Labels) -> impl Fn(Protein, Protein) -> [u32; 2] {
    let mut partners = vec![vec![0; labels.partners.len()]; folds.count()];
    for &(a, b) in &labels.positives {
        for fold in (0..folds.count()).filter(|fold| !folds.hiding(a, b).contains(fold)) {
            [a, b].into_iter().for_each(|protein| partners[fold][protein as usize] += 1);
        }
    }
    move |a, b| [a, b].map(|protein| partners[folds.hiding(a, b)[0]][protein as usize])
}

fn single(source: &str, feature: &str, ranking: &Ranking) -> SingleSource {
    let average_precision = ranking.average_precision().unwrap_or(0.0);
    SingleSource { source: source.into(), feature: feature.into(), average_precision, curve: ranking.curve() }
}

/// Each source's best feature used as a score, on the tested pairs. Best first.
pub fn single_sources(
    features: &[Feature],
    examples: &Examples,
    folds: &Folds,
    labels: &Labels,
) -> Vec<SingleSource> {
    let tested =
        examples.pairs.iter().enumerate().filter(|(_, pair)| folds.testing(pair.a, pair.b).is_some());
    let mut counts = vec![[[0u32; 2]; BINS]; features.len()];
    for (row, pair) in tested {
        for (counts, &bin) in counts.iter_mut().zip(examples.bins.row(row)) {
            counts[usize::from(bin)][usize::from(pair.positive)] += 1;
        }
    }
    let weights = [negative_weight(examples, folds, labels), 1.0];
    let rank = |(feature, counts): (&Feature, &[[u32; 2]; BINS])| {
        let cells =
            (0..BINS).flat_map(|bin| [(bin, 0), (bin, 1)]).filter(|&(bin, label)| counts[bin][label] > 0);
        let items = cells.map(|(bin, label)| Item {
            score: bin as f32,
            positive: label == 1,
            weight: f64::from(counts[bin][label]) * weights[label],
        });
        single(&feature.source, &feature.name, &Ranking::new(items))
    };
    let mut ranked: Vec<SingleSource> = features.iter().zip(&counts).map(rank).collect();
    ranked.sort_by(|a, b| b.average_precision.total_cmp(&a.average_precision));
    let mut seen = std::collections::HashSet::new();
    ranked.retain(|best| seen.insert(best.source.clone()));
    ranked
}

/// Adds up `values`, one for each feature, by source. Largest first.
pub fn by_source(features: &[Feature], values: impl IntoIterator<Item = f64>) -> Vec<(&str, f64)> {
    let mut sums = std::collections::BTreeMap::new();
    features
        .iter()
        .zip(values)
        .for_each(|(feature, value)| *sums.entry(feature.source.as_str()).or_insert(0.0) += value);
    let mut sums: Vec<(&str, f64)> = sums.into_iter().collect();
    sums.sort_by(|a, b| b.1.total_cmp(&a.1));
    sums
}

pub fn importance(features: &[Feature], classifier: &Classifier) -> Vec<Importance> {
    let total = classifier.gains().iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let shares = by_source(features, classifier.gains().iter().map(|gain| gain / total));
    shares.into_iter().map(|(source, share)| Importance { source: source.into(), share }).collect()
}
