//! A run's model in format 1. It bound features by position, and held no calibration or rankers.

use plexmap_core::data::evidence::{self, Evidence};
use plexmap_core::draw::Draws;
use plexmap_core::features::{FeatureId, Scope, tell_apart};
use plexmap_core::method::{self, Method};
use plexmap_core::model::classifier;
use plexmap_core::model::schema::{Column, Schema};
use plexmap_core::score::trained;
use plexmap_core::train::cross_validation::CrossValidation;
use plexmap_core::train::{calibrate, folds, held_out};
use plexmap_trees as trees;
use serde::Deserialize;

use super::data::Edge;
use crate::archive::model::{Kind, Link, Scale, Split};
use crate::archive::record::{Open, Save, records};
use crate::archive::results::SingleSource;

#[derive(Deserialize)]
pub struct Trained {
    recipe: Recipe,
    features: Vec<Feature>,
    scales: Vec<Scale>,
    folds: Folds,
    whole: Classifier,
    by_fold: Vec<Classifier>,
    _gate: Option<Vec<usize>>,
    held_out: HeldOut,
    single_sources: Vec<SingleSource>,
    proteins: Vec<u32>,
    floor: f32,
}

impl Trained {
    pub fn migrate(self, evidence: &Evidence, inputs: Vec<String>) -> Option<trained::Trained> {
        let (method, held_out) = (self.recipe.method()?, self.held_out.open()?);
        let column =
            |(feature, scale): (Feature, Scale)| feature.column(scale.open()?, method.features.pooled);
        let mut columns: Vec<Column> =
            self.features.into_iter().zip(self.scales).map(column).collect::<Option<_>>()?;
        tell_apart(columns.iter_mut().map(|column| (&mut column.id, &mut column.name)));
        let schema = Schema { columns, fractionations: evidence.fractionations().count() };
        let (classifier, calibration) = (self.whole.open()?, calibrate::fit(&held_out));
        let Folds { split, seed, of_protein } = self.folds;
        // These folds were drawn from the proteins' indices.
        let draws = Draws { seed, keys: (0..of_protein.len() as u32).collect() };
        let folds = folds::Folds { split: split.open()?, draws, of_protein: of_protein.open()? };
        let (classifiers, single_sources) = (self.by_fold.open()?, self.single_sources.open()?);
        Some(trained::Trained {
            model: plexmap_core::model::Model {
                method,
                schema,
                classifier,
                calibration,
                rankers: None,
                inputs,
            },
            validation: Some(CrossValidation { folds, classifiers, held_out, single_sources }),
            warnings: Vec::new(),
            proteins: self.proteins.open()?,
            floor: self.floor,
            chance: None,
            origin: String::new(),
        })
    }
}

#[derive(Deserialize)]
struct Recipe {
    preset: Preset,
    trees: usize,
    fold_trees: usize,
    split: Split,
    max_complex_size: Option<usize>,
    seed: u64,
}

impl Recipe {
    /// The presets have not changed since. Once one does, spell its old method out here.
    fn method(self) -> Option<Method> {
        let Self { preset, trees, fold_trees, split, max_complex_size, seed } = self;
        Some(Method {
            fold_trees,
            split: split.open()?,
            max_complex_size,
            ..preset.open()?.method(Some(trees), seed)
        })
    }
}

records! {
    enum Preset for method::Preset { Default, Paper, Humap };
    old HeldOut for held_out::HeldOut { pairs: Vec<Tested>, negative_weight: f64 };
    old Tested for held_out::Tested { edge: Edge, positive: bool, ms_evidence: bool };
}

#[derive(Deserialize)]
struct Folds {
    split: Split,
    seed: u64,
    of_protein: Vec<Option<u8>>,
}

#[derive(Deserialize)]
struct Feature {
    name: String,
    source: String,
    kind: Kind,
    family: Family,
    link: Option<Link>,
    _supports_from: Option<f32>,
}

#[derive(Deserialize, PartialEq)]
enum Family {
    OwnScores,
    MatrixModel,
    Neighbourhood,
    CoExpression,
    CoLocalisation,
}

impl Feature {
    fn column(self, scale: trees::Scale, pooled: bool) -> Option<Column> {
        let (Self { name, source, .. }, kind) = (&self, self.kind.open()?);
        let measure = name.strip_prefix(source)?.strip_prefix(':')?;
        let (scope, measure) = match (kind, measure) {
            (evidence::Kind::Cfms, _) if !pooled => {
                let (experiment, measure) = measure.rsplit_once(':')?;
                (Scope::Experiment { study: source.clone(), name: experiment.into() }, measure)
            }
            (evidence::Kind::Cfms, "pearson" | "root_cosine" | "whitened")
            | (_, "prey_pearson" | "bait_pearson") => (Scope::Source { kind, name: source.clone() }, measure),
            (evidence::Kind::Cfms, _) => (Scope::Fractionations, measure),
            _ if self.family == Family::Neighbourhood => (Scope::Screens, measure),
            _ => (Scope::Source { kind, name: source.clone() }, measure),
        };
        let id = FeatureId { scope, measure: measure.into() };
        Some(Column { id, name: self.name, source: self.source, link: self.link.open()?, scale })
    }
}

#[derive(Deserialize)]
enum Classifier {
    Forest { trees: Vec<ForestTree>, gains: Vec<f64>, negative_weight: f32 },
    Boosted { base: i16, trees: Vec<BoostedTree>, covers: Vec<[f32; 32]>, gains: Vec<f64> },
}

#[derive(Deserialize)]
struct ForestTree {
    /// Left child, feature, threshold and a spare byte.
    nodes: Vec<(u32, u16, u8, u8)>,
    shares: Vec<u16>,
}

#[derive(Deserialize)]
struct BoostedTree {
    /// Feature, threshold, from and to. The last three are a byte four times over.
    steps: Vec<(u32, i32, i32, i32)>,
    values: [i16; 32],
}

impl Open<classifier::Classifier> for Classifier {
    fn open(self) -> Option<classifier::Classifier> {
        Some(match self {
            Self::Forest { trees, gains, negative_weight } => {
                let node = |(left, feature, threshold, _)| trees::Node { left, feature, threshold };
                let tree = |ForestTree { nodes, shares }| trees::ForestTree {
                    nodes: nodes.into_iter().map(node).collect(),
                    shares,
                };
                classifier::Classifier::Forest {
                    forest: trees::Forest::new(trees.into_iter().map(tree).collect(), gains)?,
                    negative_weight,
                }
            }
            Self::Boosted { base, trees, covers, gains } => {
                let step = |(feature, threshold, from, to)| trees::Step {
                    feature: feature as u16,
                    threshold: threshold as u8,
                    from: from as u8,
                    to: to as u8,
                };
                let tree = |(BoostedTree { steps, values }, covers): (BoostedTree, [f32; 32])| {
                    let (values, covers) =
                        (values.get(..=steps.len())?.to_vec(), covers[..=steps.len()].to_vec());
                    Some(trees::BoostedTree { steps: steps.into_iter().map(step).collect(), values, covers })
                };
                let trees = trees.into_iter().zip(covers).map(tree).collect::<Option<_>>()?;
                classifier::Classifier::Boosted(trees::Booster::new(base, trees, gains)?)
            }
        })
    }
}
