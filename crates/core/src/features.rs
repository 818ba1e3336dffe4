//! Features of protein pairs (Lugo-Martinez et al. 2019, section 2.2), and the pooled ones of the default
//! method.
//!
//! Every feature is computed for a tile of pairs at a time, by the same code whether a model is being
//! trained or applied.

mod apms;
mod closeness;
mod coelution;
mod comppass;
mod correlation;
mod direct;
mod elution;
mod feature;
mod lane;
mod listed;
mod location;
mod neighbourhood;
mod order;
mod part;
mod peak;
mod per_protein;
mod pooled;
mod prepared;
mod products;
mod sink;
mod standing;
mod support;
mod triangle;
mod vectors;
mod whiten;

pub(crate) use closeness::{bridged, smoothed};
pub use elution::Copies;
pub(crate) use elution::DISTINCTIVE_COUNTS;
pub use feature::{Family, Feature, FeatureId, FeatureSet, Link, Scope, tell_apart};
pub(crate) use per_protein::abundances;
pub use prepared::Features;
pub use sink::Binning;
pub use support::Support;
pub use triangle::{Tile, Triangle};
pub(crate) use vectors::Vectors;
pub(crate) use whiten::Whitened;
