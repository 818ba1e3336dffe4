//! What a run holds before it scores.

use crate::data::protein::Protein;
use crate::model::Model;
use crate::model::calibration::Curve;
use crate::train::cross_validation::CrossValidation;

/// A model, and the pairs that it is to score and keep.
pub struct Trained {
    pub model: Model,
    /// Absent if the model was trained elsewhere.
    pub validation: Option<CrossValidation>,
    /// Of binding such a model to this run's evidence.
    pub warnings: Vec<String>,
    pub proteins: Vec<Protein>,
    pub floor: f32,
    /// See [`super::decoy::chance`].
    pub chance: Option<Curve>,
    /// Which model this is, and why, in a sentence or two.
    pub origin: String,
}
