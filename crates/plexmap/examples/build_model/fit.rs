//! One model from many samples. Its calibration and rankers learn from scores that each study gets from a
//! classifier that did not see it.

use anyhow::{Context, Result};
use plexmap_core::data::evidence::Evidence;
use plexmap_core::data::protein::{Edge, Members, Protein};
use plexmap_core::data::reference::Reference;
use plexmap_core::draw::Draws;
use plexmap_core::evaluate::pairs::{Item, Ranking};
use plexmap_core::features::{Feature, FeatureSet, Features, Scope};
use plexmap_core::method::{Kept, Learner, Method, Preset, Split};
use plexmap_core::model::Model;
use plexmap_core::model::calibration::{Calibration, Curve};
use plexmap_core::model::classifier::Classifier;
use plexmap_core::model::schema::Schema;
use plexmap_core::score::binding::Binding;
use plexmap_core::score::scan::{self, Scan, Shard};
use plexmap_core::score::scorer::Scorer;
use plexmap_core::select::Candidates;
use plexmap_core::sets::graph::Graph;
use plexmap_core::sets::overlap::Index;
use plexmap_core::train::folds::{Fold, Folds};
use plexmap_core::train::{calibrate, rankers};
use plexmap_trees::{Boosting, Matrix, Scale};
use rayon::prelude::*;

use crate::labels;
use crate::rows::Row;
use crate::samples::Sample;

const BOOSTING: Boosting = Boosting {
    trees: 300,
    leaves: 24,
    learning_rate: 0.04,
    l2: 30.0,
    min_hessian: 3.0,
    feature_share: 0.15,
    rows_per_tree: 40_000,
    seed: 1,
};
/// Groups of studies.
const FOLDS: usize = 3;

pub struct Prepared<'a> {
    pub sample: &'a Sample,
    pub evidence: Evidence,
    pub reference: Reference,
    pub features: Features,
    pub rows: Vec<Row>,
}

pub fn method() -> Method {
    let default = Preset::Default.method(None, 1);
    Method {
        features: FeatureSet { standing: true, ..default.features },
        learner: Learner::Boosting(BOOSTING),
        kept: Kept { per_protein: 20, share: 0.0 },
        ..default
    }
}

/// A pooled feature, without the name of the study that it was computed from.
pub fn unnamed(feature: &Feature) -> Feature {
    let source = if feature.id.scope == Scope::Screens { "all screens" } else { "all fractionations" };
    Feature { name: format!("{source}:{}", feature.id.measure), source: source.into(), ..feature.clone() }
}

/// The rows of some samples, one after another.
struct Table<'a> {
    rows: Vec<(usize, &'a Row)>,
    scales: Vec<Scale>,
    bins: Matrix,
}

impl<'a> Table<'a> {
    /// Columns that are not `kept` are absent.
    fn new(samples: &[&'a Prepared], kept: &[bool]) -> Self {
        let rows: Vec<(usize, &Row)> = samples
            .iter()
            .enumerate()
            .flat_map(|(at, one)| one.rows.iter().map(move |row| (at, row)))
            .collect();
        let scale = |column: usize| Scale::fit(rows.iter().step_by(37).map(|row| row.1.values[column]));
        let scales: Vec<Scale> = (0..kept.len()).into_par_iter().map(scale).collect();
        let bins =
            Matrix::of_values(
                &rows,
                &scales,
                |row, column| if kept[column] { row.1.values[column] } else { f32::NAN },
            );
        Self { rows, scales, bins }
    }

    fn of(&self, sample: impl Fn(usize) -> bool) -> Vec<u32> {
        (0..).zip(&self.rows).filter(|(_, row)| sample(row.0)).map(|(at, _)| at).collect()
    }

    fn fit(&self, sample: impl Fn(usize) -> bool) -> Classifier {
        let rows = self.of(sample);
        let (targets, weights): (Vec<f32>, Vec<f32>) = rows
            .iter()
            .map(|&at| self.rows[at as usize].1)
            .map(|row| (f32::from(row.positive), row.weight))
            .unzip();
        Classifier::Boosted(BOOSTING.fit(&self.bins, &rows, &targets, &weights, &|| ()))
    }

    /// Without the positives of huge complexes.
    fn scored(&self, classifier: &Classifier, sample: usize) -> Vec<Item> {
        let rows = self.of(|other| other == sample);
        let scored = rows.iter().map(|&at| self.rows[at as usize].1).zip(classifier.score(&self.bins, &rows));
        scored
            .filter(|(row, _)| !row.is_large)
            .map(|(row, score)| Item { score, positive: row.positive, weight: row.pairs.into() })
            .collect()
    }
}

/// The average precision of each sample of `test`, after their mean.
pub fn trial(train: &[&Prepared], test: &[&Prepared], columns: &[Feature], word: &str) -> String {
    let kept: Vec<bool> =
        columns.iter().map(|column| !word.split('+').any(|word| column.id.measure.contains(word))).collect();
    let table = Table::new(&[train, test].concat(), &kept);
    let classifier = table.fit(|sample| sample < train.len());
    let tested = (train.len()..)
        .zip(test)
        .filter(|(_, one)| !one.sample.shuffled && one.sample.studies().count() == 1);
    let found: Vec<f64> = tested
        .filter_map(|(at, _)| Ranking::new(table.scored(&classifier, at)).average_precision())
        .collect();
    format!("{:.4}\t{found:.3?}", found.iter().sum::<f64>() / found.len() as f64)
}

pub fn model(samples: &[&Prepared], columns: &[Feature], draws: &Draws) -> Result<Model> {
    let table = Table::new(samples, &vec![true; columns.len()]);
    let mut studies: Vec<&String> = samples.iter().flat_map(|one| one.sample.studies()).collect();
    studies.sort_unstable();
    studies.dedup();
    let numbers =
        |at: usize| samples[at].sample.studies().map(|study| studies.partition_point(|other| *other < study));
    let unranked = |classifier| {
        let none = || Curve(Vec::new());
        let calibration = Calibration { with_ms: none(), without_ms: none(), precision: none() };
        let schema = Schema::new(columns, table.scales.clone(), 0);
        Model { method: method(), schema, classifier, calibration, rankers: None, inputs: Vec::new() }
    };
    // The networks of all samples make one, in which each has proteins of its own.
    let (mut items, mut edges, mut known, mut folds) =
        (Vec::new(), Vec::new(), Vec::<Members>::new(), Vec::new());
    let mut screened = Vec::new();
    for fold in 0..FOLDS {
        let model = unranked(table.fit(|at| numbers(at).all(|study| study % FOLDS != fold)));
        for (at, one) in
            samples.iter().enumerate().filter(|&(at, _)| numbers(at).all(|study| study % FOLDS == fold))
        {
            items.extend(table.scored(&model.classifier, at));
            if one.sample.network {
                let (proteins, first) = (one.evidence.covered(false), folds.len());
                let own = |protein: Protein| {
                    Protein::new(first + proteins.partition_point(|&other| other < protein))
                };
                let scorer = Scorer::new(
                    &model,
                    &one.features,
                    &Binding::new(&model, one.features.list(), &one.evidence)?,
                );
                let floor = scan::floor(&scorer, &proteins, draws, None)?;
                let pairs = Scan::new(&scorer, &proteins, Shard::WHOLE).keep(floor, &|_| ()).pairs;
                edges.extend(
                    pairs.into_iter().map(|(edge, _)| Edge::new(own(edge.a), own(edge.b), edge.score)),
                );
                screened.extend(
                    one.evidence
                        .screened()
                        .into_iter()
                        .filter(|protein| proteins.binary_search(protein).is_ok())
                        .map(own),
                );
                let all = one.reference.complexes.iter().map(|complex| complex.members.clone());
                let measured = labels::among(all, |protein| proteins.binary_search(protein).is_ok());
                known.extend(measured.into_iter().map(|members| members.into_iter().map(own).collect()));
                let study = numbers(at).sum::<usize>() % Split::Proteins.folds();
                folds.resize(first + proteins.len(), Some(Fold(study as u8)));
            }
        }
    }
    let folds = Folds { split: Split::Proteins, draws: draws.clone(), of_protein: folds };
    let (rankers, _) =
        rankers::fit(&Candidates::new(&Graph::new(edges), &screened), &Index::new(&known), &folds)
            .context("too few complexes were found")?;
    let probability = calibrate::probability(items.iter().copied());
    let calibration = Calibration {
        with_ms: probability.clone(),
        without_ms: probability,
        precision: calibrate::precision(items.into_iter()),
    };
    Ok(Model { calibration, rankers: Some(rankers), ..unranked(table.fit(|_| true)) })
}
