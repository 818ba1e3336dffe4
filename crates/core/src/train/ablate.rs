//! Cross-validates the pair model with parts of the evidence left out (the paper's Figures S2 to S4), or with
//! other numbers of trees.

use rayon::prelude::*;

use super::examples::Examples;
use super::folds::Folds;
use crate::evaluate::pairs::Ranking;
use crate::features::{Family, Feature, Features, Link};
use crate::model::Recipe;
use crate::model::classifier::Gate;
use crate::train::labels::Labels;

#[derive(Clone, Debug)]
pub struct Trial {
    pub average_precision: f64,
    pub prevalence: f64,
    pub positives: usize,
}

/// The paper's steps from a source's own scores to everything.
pub const FAMILIES: [(&str, &[Family]); 6] = {
    use Family::*;
    [
        ("own scores", &[OwnScores]),
        ("own scores + matrix model", &[OwnScores, MatrixModel]),
        ("all MS features", &[OwnScores, MatrixModel, Neighbourhood]),
        ("MS + co-expression", &[OwnScores, MatrixModel, Neighbourhood, CoExpression]),
        ("MS + co-localisation", &[OwnScores, MatrixModel, Neighbourhood, CoLocalisation]),
        ("all features", &[OwnScores, MatrixModel, Neighbourhood, CoExpression, CoLocalisation]),
    ]
};

/// Which pairs are trained and tested on.
pub const PAIR_MODELS: [(&str, Option<Link>); 3] =
    [("bait-prey", Some(Link::BaitPrey)), ("with prey-prey", Some(Link::Purification)), ("all pairs", None)];

/// The same folds and sampled pairs for any number of trials.
pub struct Bench<'a> {
    features: Vec<Feature>,
    labels: &'a Labels<'a>,
    folds: Folds,
    examples: Examples,
    recipe: Recipe,
}

impl<'a> Bench<'a> {
    /// `None` if there is no feature.
    pub fn new(features: &Features, labels: &'a Labels<'a>, recipe: Recipe) -> Option<Self> {
        features.list().first()?;
        let folds = Folds::new(labels, recipe.split, recipe.seed);
        let (examples, _) = Examples::sample(features, labels, &folds, &recipe);
        Some(Self { features: features.list().to_vec(), labels, folds, examples, recipe })
    }

    /// `None` if no feature or no tested positive is left.
    pub fn trial(&self, trees: usize, pairs: Option<Link>, families: &[Family]) -> Option<Trial> {
        let kept: Vec<usize> =
            (0..self.features.len()).filter(|&at| families.contains(&self.features[at].family)).collect();
        kept.first()?;
        let gate = Gate::new(&self.features, pairs.or(self.recipe.needs()));
        let mut examples = self.examples.select(|_, bins| gate.passes(|feature| bins[feature]));
        examples.bins = examples.bins.select_features(&kept);
        let learner = Recipe { trees, ..self.recipe }.learner();
        let weight = super::measure::negative_weight(&self.examples, &self.folds, self.labels);
        let test = |fold| {
            let classifier = learner.fit(&examples, Some((&self.folds, fold)), &Gate::default(), &|| ());
            let tested = examples.rows(|pair, _| self.folds.testing(pair.a, pair.b) == Some(fold));
            let (scores, pairs) = (classifier.score(&examples.bins, &tested), &examples.pairs);
            let item = move |(row, score): (u32, f32)| {
                super::measure::item(score, pairs[row as usize].positive, weight)
            };
            tested.into_iter().zip(scores).map(item)
        };
        let items: Vec<_> = (0..self.folds.count()).into_par_iter().flat_map_iter(test).collect();
        let ranking = Ranking::new(items.iter().copied());
        let positives = items.iter().filter(|item| item.positive).count();
        Some(Trial {
            average_precision: ranking.average_precision()?,
            prevalence: ranking.prevalence(),
            positives,
        })
    }
}
