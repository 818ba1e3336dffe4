//! Complexes that exist in one condition only. Among all experiments their pairs score too low to be picked.

use super::siblings::is_apart;
use super::{Candidates, choose};
use crate::data::protein::Protein;
use crate::map::Assembly;
use crate::model::ranker::{Rankers, UnknownMeasure};
use crate::sets::graph::Graph;
use crate::sets::overlap::Index;

/// Its pairs score this many times as high in its condition as in all.
const SPECIFIC: f32 = 2.0;
/// Fewer experiments speak for it, and it was the best of several tries.
const TRUST: f32 = 0.7;

/// No surer complex of three or more gives way to it from this confidence.
const TRUSTED: f32 = 0.6;

/// Those of three or more in the `own` network of a condition, which the network of `all` does not show.
pub fn find(
    own: &Graph,
    all: &Graph,
    screened: &[Protein],
    rankers: &Rankers,
) -> Result<Vec<Assembly>, UnknownMeasure> {
    let mut found = choose(&Candidates::new(own, screened), rankers, None)?;
    found.retain(|Assembly { whole, .. }| {
        whole.members.len() > 2
            && own.mean_within(&whole.members) > SPECIFIC * all.mean_within(&whole.members)
    });
    Ok(super::finish(found, |group| TRUST * group.score))
}

/// Adds each of `found` to the `map`, unless it repeats a complex that is surer, and as large or trusted. It replaces any other
/// that it repeats.
pub fn add(mut map: Vec<Assembly>, found: Vec<Assembly>) -> Vec<Assembly> {
    for new in found {
        let own = Index::new([&new.whole.members]);
        let repeats = |old: &Assembly| !is_apart(&old.whole.members, &own);
        let is_better = |old: &Assembly| {
            old.whole.score >= new.whole.score
                && (old.whole.members.len() >= new.whole.members.len()
                    || old.whole.score >= TRUSTED && old.whole.members.len() > 2)
        };
        if !map.iter().any(|old| is_better(old) && repeats(old)) {
            map.retain(|old| !repeats(old));
            map.push(new);
        }
    }
    super::finish(map, |group| group.score)
}
