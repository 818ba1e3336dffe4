//! The records of a model. Models come from other people, so each is checked as it is opened.

use plexmap_core::data::evidence;
use plexmap_core::model::{self, calibration, classifier, ranker, schema};
use plexmap_core::{features, method};
use plexmap_trees as trees;
use serde::{Deserialize, Serialize};

use super::record::{Open, Packed, Save, convert, records};

#[derive(Serialize, Deserialize)]
pub struct Model {
    method: Method,
    schema: Schema,
    classifier: Classifier,
    calibration: Calibration,
    rankers: Option<Rankers>,
    inputs: Vec<String>,
}

convert!(Model, model::Model,
    save: |model| Self {
        method: Save::save(&model.method),
        schema: Save::save(&model.schema),
        classifier: Save::save(&model.classifier),
        calibration: Save::save(&model.calibration),
        rankers: Save::save(&model.rankers),
        inputs: model.inputs.clone(),
    },
    open: |stored| {
        let model = model::Model {
            method: stored.method.open()?,
            schema: stored.schema.open()?,
            classifier: stored.classifier.open()?,
            calibration: stored.calibration.open()?,
            rankers: stored.rankers.open()?,
            inputs: stored.inputs,
        };
        (model.classifier.gains().len() == model.schema.columns.len()).then_some(model)
    },
);

records! {
    struct Method for method::Method {
        features: FeatureSet,
        max_complex_size: Option<usize>,
        balanced: bool,
        learner: Learner,
        split: Split,
        fold_trees: usize,
        needs: Option<Link>,
        out_of_fold: bool,
        kept: Kept,
        cut: Option<Cut>,
        clustering: Clustering,
        seed: u64,
    };
    struct FeatureSet for features::FeatureSet { pooled: bool, screen_correlations: bool, context: bool, #[serde(default)] standing: bool };
    struct Boosting for trees::Boosting {
        trees: usize,
        leaves: usize,
        learning_rate: f32,
        l2: f32,
        min_hessian: f32,
        feature_share: f32,
        rows_per_tree: usize,
        seed: u64,
    };
    enum Split for method::Split { Proteins, Pairs };
    enum Link for features::Link { BaitPrey, Purification, Fractionation };
    struct Kept for method::Kept { per_protein: u64, share: f64 };
    enum Clustering for method::Clustering { Ranked, Cliques, TwoStage };
    struct Schema for schema::Schema { columns: Vec<Column>, fractionations: usize };
    struct Column for schema::Column { id: FeatureId, name: String, source: String, link: Option<Link>, scale: Scale };
    struct FeatureId for features::FeatureId { scope: Scope, measure: String };
    enum Kind for evidence::Kind { Apms, Cfms, Pairs, Expression, Location };
    struct Scale for trees::Scale { centre: f32, stretch: f32, offset: f32, step: f32 };
    struct Calibration for calibration::Calibration { with_ms: Curve, without_ms: Curve, precision: Curve };
    struct Rankers for ranker::Rankers { overlap: Ranker, purity: Ranker, least_overlap: f32 };
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Learner {
    Forest { trees: usize, seed: u64 },
    Boosting(Boosting),
}

convert!(Learner, method::Learner,
    save: |learner| match *learner {
        method::Learner::Forest { trees, seed } => Self::Forest { trees, seed },
        method::Learner::Boosting(boosting) => Self::Boosting(Save::save(&boosting)),
    },
    open: |learner| Some(match learner {
        Self::Forest { trees, seed } => method::Learner::Forest { trees, seed },
        Self::Boosting(boosting) => method::Learner::Boosting(boosting.open()?),
    }),
);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cut {
    TopPercent(f64),
    PairsPerProtein(usize),
}

convert!(Cut, method::Cut,
    save: |cut| match *cut {
        method::Cut::TopPercent(percent) => Self::TopPercent(percent),
        method::Cut::PairsPerProtein(pairs) => Self::PairsPerProtein(pairs),
    },
    open: |cut| Some(match cut {
        Self::TopPercent(percent) => method::Cut::TopPercent(percent),
        Self::PairsPerProtein(pairs) => method::Cut::PairsPerProtein(pairs),
    }),
);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Fractionations,
    Screens,
    Source { kind: Kind, name: String },
    Experiment { study: String, name: String },
}

convert!(Scope, features::Scope,
    save: |scope| match scope.clone() {
        features::Scope::Fractionations => Self::Fractionations,
        features::Scope::Screens => Self::Screens,
        features::Scope::Source { kind, name } => Self::Source { kind: Save::save(&kind), name },
        features::Scope::Experiment { study, name } => Self::Experiment { study, name },
    },
    open: |scope| Some(match scope {
        Self::Fractionations => features::Scope::Fractionations,
        Self::Screens => features::Scope::Screens,
        Self::Source { kind, name } => features::Scope::Source { kind: kind.open()?, name },
        Self::Experiment { study, name } => features::Scope::Experiment { study, name },
    }),
);

#[derive(Serialize, Deserialize)]
pub struct Curve {
    scores: Vec<f32>,
    values: Vec<f32>,
}

convert!(Curve, calibration::Curve,
    save: |curve| {
        let (scores, values) = curve.0.iter().copied().unzip();
        Self { scores, values }
    },
    open: |Self { scores, values }| Some(calibration::Curve(scores.into_iter().zip(values).collect())),
);

#[derive(Serialize, Deserialize)]
pub struct Ranker {
    measures: Vec<String>,
    scales: Vec<Scale>,
    boosters: Vec<Booster>,
}

convert!(Ranker, ranker::Ranker,
    save: |ranker| Self {
        measures: ranker.measures.iter().map(|(name, _)| name.clone()).collect(),
        scales: ranker.measures.iter().map(|(_, scale)| Save::save(scale)).collect(),
        boosters: Save::save(&ranker.boosters),
    },
    open: |Self { measures, scales, boosters }| {
        let measures: Vec<_> = measures.into_iter().zip(scales.open()?).collect();
        let boosters: Vec<trees::Booster> = boosters.open()?;
        let fit = boosters.iter().all(|booster| booster.gains().len() == measures.len());
        (fit && !boosters.is_empty() && !measures.is_empty()).then_some(ranker::Ranker { measures, boosters })
    },
);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Classifier {
    Forest { trees: Vec<ForestTree>, gains: Vec<f64>, negative_weight: f32 },
    Boosted(Booster),
}

convert!(Classifier, classifier::Classifier,
    save: |classifier| match classifier {
        classifier::Classifier::Forest { forest, negative_weight } => Self::Forest {
            trees: forest.trees().iter().map(Save::save).collect(),
            gains: forest.gains().to_vec(),
            negative_weight: *negative_weight,
        },
        classifier::Classifier::Boosted(booster) => Self::Boosted(Save::save(booster)),
    },
    open: |classifier| Some(match classifier {
        Self::Forest { trees, gains, negative_weight } => {
            classifier::Classifier::Forest { forest: trees::Forest::new(trees.open()?, gains)?, negative_weight }
        }
        Self::Boosted(booster) => classifier::Classifier::Boosted(booster.open()?),
    }),
);

#[derive(Serialize, Deserialize)]
pub struct Booster {
    base: i16,
    trees: Vec<BoostedTree>,
    gains: Vec<f64>,
}

convert!(Booster, trees::Booster,
    save: |booster| Self {
        base: booster.base(),
        trees: booster.trees().iter().map(Save::save).collect(),
        gains: booster.gains().to_vec(),
    },
    open: |Self { base, trees, gains }| trees::Booster::new(base, trees.open()?, gains),
);

#[derive(Serialize, Deserialize)]
pub struct BoostedTree {
    feature: Packed<u16>,
    threshold: Packed<u8>,
    from: Packed<u8>,
    to: Packed<u8>,
    values: Packed<i16>,
    covers: Packed<f32>,
}

convert!(BoostedTree, trees::BoostedTree,
    save: |trees::BoostedTree { steps, values, covers }| Self {
        feature: Packed::column(steps, |step| step.feature),
        threshold: Packed::column(steps, |step| step.threshold),
        from: Packed::column(steps, |step| step.from),
        to: Packed::column(steps, |step| step.to),
        values: Save::save(values),
        covers: Save::save(covers),
    },
    open: |Self { feature, threshold, from, to, values, covers }| {
        let step = |at| {
            let (from, to) = (from.get(at)?, to.get(at)?);
            Some(trees::Step { feature: feature.get(at)?, threshold: threshold.get(at)?, from, to })
        };
        let steps = (0..feature.0.len()).map(step).collect::<Option<_>>()?;
        Some(trees::BoostedTree { steps, values: values.0, covers: covers.0 })
    },
);

#[derive(Serialize, Deserialize)]
pub struct ForestTree {
    left: Packed<u32>,
    feature: Packed<u16>,
    threshold: Packed<u8>,
    shares: Packed<u16>,
}

convert!(ForestTree, trees::ForestTree,
    save: |trees::ForestTree { nodes, shares }| Self {
        left: Packed::column(nodes, |node| node.left),
        feature: Packed::column(nodes, |node| node.feature),
        threshold: Packed::column(nodes, |node| node.threshold),
        shares: Save::save(shares),
    },
    open: |Self { left, feature, threshold, shares }| {
        let node = |at| Some(trees::Node { left: left.get(at)?, feature: feature.get(at)?, threshold: threshold.get(at)? });
        Some(trees::ForestTree { nodes: (0..left.0.len()).map(node).collect::<Option<_>>()?, shares: shares.0 })
    },
);
