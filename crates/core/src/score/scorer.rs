//! A model bound to evidence. This alone decides which classifier scores a pair.

use plexmap_trees::ones;

use super::binding::Binding;
use crate::data::protein::{Edge, Protein};
use crate::features::{Binning, Feature, Features, Support, Tile, Triangle};
use crate::method::Split;
use crate::model::Model;
use crate::model::classifier::Classifier;
use crate::model::schema::Gate;
use crate::sets::graph::Graph;
use crate::train::cross_validation::CrossValidation;
use crate::train::folds::Fold;
use crate::train::labels::Labels;

pub struct Scorer<'a> {
    pub model: &'a Model,
    features: &'a Features,
    places: Vec<Option<usize>>,
    binning: Binning,
    gate: Gate,
    /// If labelled pairs are scored out of fold.
    training: Option<(&'a Labels<'a>, &'a CrossValidation)>,
}

/// A fold's classifier, or with `None` the final one.
type Choice = Option<Fold>;

/// What made a pair's score.
pub struct Explanation<'a> {
    pub score: f32,
    /// The score of an average pair. This and the terms are in log odds for boosting.
    pub start: f32,
    /// One for each of the model's columns.
    pub terms: Vec<Term<'a>>,
}

pub struct Term<'a> {
    /// What the feature is credited to.
    pub source: &'a str,
    pub added: f32,
    /// The feature and its value, if the pair has one.
    pub value: Option<(&'a Feature, f32)>,
}

impl<'a> Scorer<'a> {
    /// The model's final classifier scores every pair.
    pub fn new(model: &'a Model, features: &'a Features, binding: &Binding) -> Self {
        let (places, gate) = (binding.places.clone(), model.schema.gate(model.method.needs));
        let binning = model.schema.binning(features.list(), places.iter().copied());
        Self { model, features, places, binning, gate, training: None }
    }

    /// A labelled pair gets the mean of the folds that never saw it, so that it looks no better than a new pair.
    pub fn out_of_fold(self, labels: &'a Labels<'a>, validation: &'a CrossValidation) -> Self {
        Self { training: Some((labels, validation)), ..self }
    }

    /// The two classifiers whose mean is the score. They may be the same. `a < b`.
    fn choose(&self, a: Protein, b: Protein) -> [Choice; 2] {
        match self.training {
            Some((labels, validation)) if labels.of(a, b).is_some() => {
                validation.folds.hiding(a, b).map(Some)
            }
            _ => [None; 2],
        }
    }

    /// All that [`Self::choose`] may give for the pairs of a tile.
    fn choices(&self, tile: &Tile) -> Vec<Choice> {
        let (Some((labels, validation)), Some(groups)) = (self.training, tile.groups) else {
            return vec![None];
        };
        let mut folds = match validation.folds.split {
            Split::Proteins => groups.map(|group| Fold(group as u8)).to_vec(),
            Split::Pairs => validation.folds.all(),
        };
        folds.dedup();
        folds.into_iter().map(Some).chain((!labels.are_complete()).then_some(None)).collect()
    }

    fn classifier(&self, choice: Choice) -> &'a Classifier {
        choice
            .zip(self.training)
            .map_or(&self.model.classifier, |(fold, (_, validation))| &validation.classifiers[fold.index()])
    }

    /// All pairs of `proteins`, tiled so that few classifiers score each tile.
    pub fn triangle(&self, proteins: &[Protein]) -> Triangle<'a> {
        Triangle::new(self.features, proteins, |protein| Some(self.training?.1.folds.of(protein)?.index()))
    }

    /// Hands over each pair of a strip that reaches `floor`.
    pub fn strip(&self, triangle: &Triangle, strip: usize, floor: f32, mut found: impl FnMut(Edge, Support)) {
        triangle.visit(strip, &self.binning, |tile| {
            let (choices, blocks) = (self.choices(tile), &tile.binned.blocks);
            // For a mean to reach the floor, one score must, and the other must be at least this.
            let lowest = if choices.len() > 1 { (2.0 * floor - 1.0).max(0.0) } else { floor };
            let raw: Vec<Vec<f32>> =
                choices.iter().map(|&choice| self.classifier(choice).raw(blocks, lowest)).collect();
            let mut near = vec![0; blocks.rows() / 64];
            for (&choice, raw) in choices.iter().zip(&raw) {
                mark(raw, self.classifier(choice).raw_floor(floor), &mut near);
            }
            for at in
                (0..).step_by(64).zip(near).flat_map(|(first, mask)| ones(mask).map(move |bit| first + bit))
            {
                let Some((a, b)) = tile.pair(at) else { continue };
                let chosen = if let [only] = choices[..] { [only; 2] } else { self.choose(a, b) };
                let score = self.score(
                    chosen,
                    |column| blocks.bin(at, column),
                    |choice| {
                        let place = choices.iter().position(|&other| other == choice);
                        self.classifier(choice)
                            .finish(raw[place.expect("a tile's choices cover its pairs")][at])
                    },
                );
                if score >= floor {
                    found(Edge { a, b, score }, tile.binned.support(at));
                }
            }
        });
    }

    fn score(
        &self,
        [one, other]: [Choice; 2],
        bin: impl Fn(usize) -> u8,
        score: impl Fn(Choice) -> f32,
    ) -> f32 {
        match self.gate.passes(bin) {
            false => 0.0,
            true if one == other => score(one),
            true => score(one) / 2.0 + score(other) / 2.0,
        }
    }

    /// The pairs of `graph` as the model scored them before trees were added to it. `None` if none were.
    pub fn before_refining(&self, graph: &Graph) -> Option<Graph> {
        let (booster, added) = (self.model.classifier.booster()?, self.model.method.learner.trees());
        let start =
            Some(booster.trees().len().saturating_sub(added)).filter(|&trees| trees > 0 && added > 0)?;
        let pairs: Vec<_> = graph.edges().map(|edge| (edge.a, edge.b)).collect();
        let (bins, _) = self.features.bins(&pairs, &self.binning);
        let scores = Classifier::Boosted(booster.first(start)).score(&bins, &bins.all_rows());
        Some(Graph::new(pairs.into_iter().zip(scores).map(|((a, b), score)| Edge { a, b, score })))
    }

    /// `a < b`.
    pub fn explain(&self, a: Protein, b: Protein) -> Explanation<'a> {
        let (values, (bins, _)) =
            (self.features.values(&[(a, b)]), self.features.bins(&[(a, b)], &self.binning));
        let (chosen, features) = (self.choose(a, b), self.features.list());
        let [one, other] = chosen.map(|choice| self.classifier(choice).contributions(bins.row(0)));
        let term = |(column, &place): (usize, &Option<usize>)| Term {
            source: place.map_or(&self.model.schema.columns[column].source, |at| &features[at].source),
            added: (one.1[column] + other.1[column]) / 2.0,
            value: place.map(|at| (&features[at], values[at])).filter(|(_, value)| !value.is_nan()),
        };
        Explanation {
            score: self.score(
                chosen,
                |column| bins.row(0)[column],
                |choice| self.classifier(choice).score(&bins, &[0])[0],
            ),
            start: (one.0 + other.0) / 2.0,
            terms: self.places.iter().enumerate().map(term).collect(),
        }
    }
}

/// Sets the bit of each value that is at least `least`. Few are, so most are ruled out many at a time.
fn mark(values: &[f32], least: f32, bits: &mut [u64]) {
    for (some, bits) in values.as_chunks::<64>().0.iter().zip(bits) {
        if some.iter().fold(false, |any, &value| any | (value >= least)) {
            *bits |= some.iter().rfold(0, |mask, &value| mask << 1 | u64::from(value >= least));
        }
    }
}
