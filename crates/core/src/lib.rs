//! The science of plexmap, in memory: evidence, features, learning, clustering and evaluation.

pub mod cluster;
pub mod enrich;
pub mod evaluate;
pub mod evidence;
pub mod graph;
pub mod hypergeometric;
pub mod map;
pub mod metrics;
pub mod overlap;
pub mod protein;
pub mod reference;
pub mod simulate;
pub mod split;
pub mod validate;
