//! Evidence made ready for computing the features of any pair.

use rayon::prelude::*;

use super::feature::{Feature, FeatureSet, tell_apart};
use super::order::{Order, Rank};
use super::part::{Filler, Part, Parts};
use super::sink::{BinnedTile, Binning, Sink, Target};
use super::{
    apms, coelution, correlation, direct, location, neighbourhood, peak, per_protein, pooled, standing,
};
use crate::data::evidence::{Evidence, Kind, Purifications};
use crate::interactions::above_controls;

/// Rows of a tile: enough to pay for bringing the columns' vectors into the cache.
pub const HEIGHT: usize = 128;

/// A protein index past the end has no evidence.
pub struct Features {
    pub(super) order: Order,
    /// Each with the position of its first feature.
    parts: Vec<(usize, Box<dyn Part>)>,
    list: Vec<Feature>,
}

impl Features {
    pub fn new(evidence: &Evidence, set: FeatureSet) -> Self {
        let order = Order::new(evidence);
        let kinds: [fn(&Evidence, FeatureSet, &Order) -> Parts; 3] = [interactions, co_elution, context];
        let parts: Parts = kinds.par_iter().flat_map_iter(|parts| parts(evidence, set, &order)).collect();
        let mut list = Vec::new();
        let place = |part: Box<dyn Part>| {
            let first = list.len();
            list.extend_from_slice(part.outputs().features());
            (first, part)
        };
        let parts = parts.into_iter().map(place).collect();
        tell_apart(list.iter_mut().map(|feature| (&mut feature.id, &mut feature.name)));
        Self { order, parts, list }
    }

    /// No two have the same id or name.
    pub fn list(&self) -> &[Feature] {
        &self.list
    }

    pub(super) fn strip(&self, columns: &[Rank]) -> Strip<'_> {
        Strip { fillers: self.parts.iter().map(|(first, part)| (*first, part.filler(columns))).collect() }
    }
}

/// The parts, made ready for one lane of columns.
pub struct Strip<'a> {
    fillers: Vec<(usize, Filler<'a>)>,
}

impl Strip<'_> {
    pub fn fill(&mut self, rows: &[Rank], target: Target) {
        let mut sink = Sink { target, first: 0 };
        for (first, filler) in &mut self.fillers {
            sink.first = *first;
            filler(rows, &mut sink);
        }
    }

    pub fn bin(&mut self, rows: &[Rank], binning: &Binning, tile: &mut BinnedTile) {
        tile.reset(rows.len());
        self.fill(rows, Target::Bins { binning, tile });
    }
}

fn interactions(evidence: &Evidence, set: FeatureSet, order: &Order) -> Parts {
    let screens: Vec<apms::Screen> = evidence.apms.par_iter().map(|s| apms::Screen::new(s, order)).collect();
    let (mut parts, pooled): (Parts, _) = rayon::join(
        || screens.par_iter().flat_map_iter(|screen| screen.parts(order, set)).collect(),
        || {
            set.pooled.then(|| match set.standing {
                true => controlled_graph(evidence, order),
                false => neighbourhood::parts(&screens, &evidence.pairs, order, false),
            })
        },
    );
    parts.extend(evidence.pairs.iter().map(|scores| direct::ready_made(scores, order)));
    parts.extend(pooled.into_iter().flatten());
    parts
}

/// Where a screen has controls they say what is specific, and CompPASS, which takes shared preys for sticky, does not.
fn controlled_graph(evidence: &Evidence, order: &Order) -> Parts {
    // With one control or none that saw anything, too little passes to say what is specific.
    let has_preys = |screen: &Purifications| {
        screen.observations.iter().filter(|seen| seen.prey != screen.baits[seen.run as usize]).count()
            >= screen.baits.len()
    };
    let passed: Vec<_> =
        evidence.apms.par_iter().map(|screen| above_controls(screen).filter(has_preys)).collect();
    let screen = |(all, passed)| match Option::as_ref(passed) {
        Some(passed) => {
            let mut screen = apms::Screen::new(passed, order);
            screen.comppass = None;
            screen
        }
        None => apms::Screen::new(all, order),
    };
    let screens: Vec<_> = evidence.apms.iter().zip(&passed).map(screen).collect();
    neighbourhood::parts(&screens, &evidence.pairs, order, true)
}

fn co_elution(evidence: &Evidence, set: FeatureSet, order: &Order) -> Parts {
    if set.pooled {
        pooled::part(&evidence.cfms, order)
            .into_iter()
            .chain(per_protein::abundance(&evidence.cfms, order))
            .chain(
                [standing::parts, peak::parts]
                    .into_iter()
                    .filter(|_| set.standing)
                    .flat_map(|parts| parts(&evidence.cfms, order)),
            )
            .collect()
    } else {
        evidence.cfms.par_iter().flat_map(|study| coelution::parts(study, order)).collect()
    }
}

/// Expression and location.
fn context(evidence: &Evidence, set: FeatureSet, order: &Order) -> Parts {
    let mut parts = Parts::new();
    if set.context {
        for (studies, kind) in
            [(&evidence.expression, Kind::Expression), (&evidence.location_profiles, Kind::Location)]
        {
            parts.par_extend(studies.par_iter().map(|study| correlation::part(study, kind, set, order)));
        }
        parts.extend(evidence.locations.iter().map(|sets| location::part(sets, order)));
    }
    parts
}
