//! Training.

pub mod ablate;
pub mod examples;
pub mod folds;
pub mod labels;
pub mod measure;
