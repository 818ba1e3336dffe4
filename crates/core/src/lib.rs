//! The science of plexmap, in memory: evidence, features, learning, clustering and evaluation.

pub mod assemble;
pub mod cluster;
pub mod enrich;
pub mod evaluate;
pub mod evidence;
pub mod features;
pub mod graph;
pub mod hypergeometric;
pub mod labels;
pub mod learn;
pub mod map;
pub mod metrics;
pub mod network;
pub mod overlap;
pub mod protein;
mod pull;
mod ragged;
pub mod reference;
pub mod simulate;
pub mod split;
pub mod validate;
