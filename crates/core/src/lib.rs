//! The science of plexmap, in memory: evidence, features, training, scoring, complexes and evaluation.

pub mod cluster;
pub mod contrast;
pub mod data;
pub mod detect;
pub mod draw;
pub mod enrich;
pub mod evaluate;
pub mod features;
pub mod hypergeometric;
pub mod interactions;
pub mod map;
pub mod method;
pub mod metrics;
pub mod model;
pub mod peaks;
pub mod pearson;
mod ragged;
pub mod score;
pub mod select;
pub mod sets;
pub mod simulate;
mod statistics;
pub mod train;
pub mod validate;
