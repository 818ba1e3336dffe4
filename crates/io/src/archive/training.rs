//! The records of what training leaves in a run.

use plexmap_core::draw;
use plexmap_core::score::trained;
use plexmap_core::train::{cross_validation, folds, held_out};
use serde::{Deserialize, Serialize};

use super::inputs::Edges;
use super::model::{Classifier, Curve, Model, Split};
use super::record::{Open, Packed, Save, convert, records};
use super::results::SingleSource;

records! {
    struct Trained for trained::Trained {
        model: Model,
        validation: Option<CrossValidation>,
        warnings: Vec<String>,
        proteins: Packed<u32>,
        floor: f32,
        #[serde(default)]
        chance: Option<Curve>,
        #[serde(default)]
        origin: String,
    };
    struct CrossValidation for cross_validation::CrossValidation {
        folds: Folds,
        classifiers: Vec<Classifier>,
        held_out: HeldOut,
        single_sources: Vec<SingleSource>,
    };
    struct Folds for folds::Folds { split: Split, draws: Draws, of_protein: Vec<Option<u8>> };
    struct Draws for draw::Draws { seed: u64, keys: Packed<u32> };
    struct HeldOut for held_out::HeldOut { pairs: Tested, negative_weight: f64 };
}

convert!(u8, folds::Fold, save: |fold| fold.0, open: |fold| Some(folds::Fold(fold)));

#[derive(Serialize, Deserialize)]
pub struct Tested {
    edges: Edges,
    positive: Packed<u8>,
    ms_evidence: Packed<u8>,
}

convert!(Tested, Vec<held_out::Tested>,
    save: |all| Self {
        edges: Edges::of(all, |pair| pair.edge),
        positive: Packed::column(all, |pair| pair.positive.into()),
        ms_evidence: Packed::column(all, |pair| pair.ms_evidence.into()),
    },
    open: |Self { edges, positive, ms_evidence }| edges.rows(|edge, at| {
        Some(held_out::Tested { edge, positive: positive.get(at)? == 1, ms_evidence: ms_evidence.get(at)? == 1 })
    }),
);
