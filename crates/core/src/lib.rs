//! The science of plexmap, in memory: evidence, features, learning, clustering and evaluation.

pub mod evidence;
pub mod hypergeometric;
pub mod map;
pub mod metrics;
pub mod protein;
pub mod reference;
pub mod simulate;
