//! Cross-validates the pair model with parts of the evidence left out (the paper's Figures S2 to S4), or with
//! other numbers of trees.

use rayon::prelude::*;

use super::examples::Examples;
use super::folds::Folds;
use super::held_out::{HeldOut, negative_weight};
use super::labels::Labels;
use crate::data::evidence::Evidence;
use crate::draw::Draws;
use crate::evaluate::pairs::Ranking;
use crate::features::{Family, Features, Link};
use crate::method::Method;
use crate::model::schema::{Gate, Schema};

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
    schema: Schema,
    /// Of each column.
    families: Vec<Family>,
    labels: &'a Labels<'a>,
    folds: Folds,
    examples: Examples,
    method: Method,
}

impl<'a> Bench<'a> {
    /// `None` if there is no feature.
    pub fn new(evidence: &Evidence, labels: &'a Labels<'a>, method: Method) -> Option<Self> {
        let features = Features::new(evidence, method.features);
        features.list().first()?;
        let folds = Folds::new(labels, method.split, Draws::new(&evidence.proteins, method.seed));
        let (examples, schema) = Examples::sample(evidence, &features, labels, &folds, &method);
        let families = features.list().iter().map(|feature| feature.family).collect();
        Some(Self { schema, families, labels, folds, examples, method })
    }

    /// `None` if no feature or no tested positive is left.
    pub fn trial(&self, trees: usize, pairs: Option<Link>, families: &[Family]) -> Option<Trial> {
        let kept: Vec<usize> =
            (0..self.families.len()).filter(|&at| families.contains(&self.families[at])).collect();
        kept.first()?;
        let examples = self.examples.select(&self.schema.gate(pairs.or(self.method.needs)), &kept);
        let (learner, open) = (self.method.learner.with_trees(trees), Gate::default());
        let fit = |fold| examples.fit(learner, Some((&self.folds, fold)), &open, &|| ());
        let classifiers: Vec<_> = self.folds.all().into_par_iter().map(fit).collect();
        let held_out = HeldOut {
            negative_weight: negative_weight(&self.examples, self.labels),
            ..HeldOut::score(&classifiers, &open, &examples, &self.folds, self.labels)
        };
        let ranking = Ranking::new(held_out.items(|_| true));
        let positives = held_out.pairs.iter().filter(|pair| pair.positive).count();
        Some(Trial {
            average_precision: ranking.average_precision()?,
            prevalence: ranking.prevalence(),
            positives,
        })
    }
}
