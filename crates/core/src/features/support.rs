//! Which kinds of evidence speak for a pair, whatever the model makes of them.

use plexmap_trees::Scale;

use crate::features::{Feature, Kind};
use crate::map::Support;

/// Each telling feature, its kind, and the bin from which it counts.
pub struct Supports(Vec<(usize, Kind, u8)>);

impl Supports {
    pub fn new(features: &[Feature], scales: &[Scale]) -> Self {
        let telling = |at: usize| Some((at, features[at].kind, scales[at].bin(features[at].supports_from?)));
        Self((0..features.len()).filter_map(telling).collect())
    }

    pub fn of(&self, bins: &[u8]) -> Support {
        let mut support = Support::default();
        for &(feature, kind, least) in &self.0 {
            *match kind {
                Kind::Apms => &mut support.apms,
                Kind::Cfms => &mut support.cfms,
                Kind::Pairs => &mut support.pairs,
                Kind::Expression => &mut support.expression,
                Kind::Location => &mut support.location,
            } |= bins[feature] >= least;
        }
        support
    }
}
