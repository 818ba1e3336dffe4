//! Features of protein pairs (Lugo-Martinez et al. 2019, section 2.2), and the pooled ones of the default
//! method.
//!
//! Every feature is computed for a tile of pairs at a time, by the same code whether a model is being
//! trained or applied. A source's features are a [`Part`].

mod apms;
mod coelution;
mod comppass;
mod correlation;
mod direct;
mod elution;
mod lane;
mod location;
mod neighbourhood;
mod per_protein;
mod pooled;
mod products;
mod sink;
pub mod support;
mod tiles;
mod vectors;
mod whiten;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use elution::Copies;
use sink::Sink;
pub use tiles::{Tile, Triangle};

use crate::data::evidence::Evidence;
use crate::data::protein::Protein;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Apms,
    Cfms,
    Pairs,
    Expression,
    Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Family {
    /// What a screen or fractionation says of the pair itself.
    OwnScores,
    MatrixModel,
    /// Likeness of two proteins' partners or purifications.
    Neighbourhood,
    CoExpression,
    CoLocalisation,
}

/// What a pair is known to share when a feature has a value for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Link {
    BaitPrey,
    Purification,
    Fractionation,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Feature {
    /// `source:measure`.
    pub name: String,
    pub source: String,
    pub kind: Kind,
    pub family: Family,
    pub link: Option<Link>,
    /// From this value up, the feature's kind of evidence is said to support a pair.
    pub supports_from: Option<f32>,
}

impl Feature {
    fn new(source: &str, measure: &str, kind: Kind, family: Family) -> Self {
        let name = format!("{source}:{measure}");
        Self { name, source: source.into(), kind, family, link: None, supports_from: None }
    }

    fn linking(self, link: Link) -> Self {
        Self { link: Some(link), ..self }
    }

    fn supporting(self, from: f32) -> Self {
        Self { supports_from: Some(from), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FeatureSet {
    /// hu.MAP's: each screen's scores and matrix model, and four measures of each fractionation.
    Humap,
    /// The paper's: those, prey and bait correlations, co-expression and co-localisation.
    Paper,
    /// The paper's with the fractionations pooled, and more.
    Pooled,
}

/// A protein's place in [`Order`].
type Rank = u32;

/// Proteins from the most often fractionated to the least. Of a pair, the later one is the tile's row, and
/// the work follows the row's non-zero values, so most pairs cost little.
struct Order {
    /// One longer than the proteins: the last stands for any protein that no input names.
    ranks: Vec<Rank>,
}

impl Order {
    fn new(evidence: &Evidence) -> Self {
        let mut seen = vec![0u32; evidence.proteins.len() + 1];
        for profiles in evidence.cfms.iter().flat_map(|study| &study.experiments) {
            profiles.proteins.iter().for_each(|&protein| seen[protein as usize] += 1);
        }
        let mut proteins: Vec<usize> = (0..seen.len()).collect();
        proteins.sort_by_key(|&protein| std::cmp::Reverse(seen[protein]));
        let mut ranks = vec![0; seen.len()];
        (0..).zip(proteins).for_each(|(rank, protein)| ranks[protein] = rank);
        Self { ranks }
    }

    fn len(&self) -> usize {
        self.ranks.len()
    }

    fn rank(&self, protein: Protein) -> Rank {
        self.ranks[(protein as usize).min(self.len() - 1)]
    }
}

/// Writes a part's features of some rows against the columns that it was made for.
type Filler<'a> = Box<dyn FnMut(&[Rank], &mut Sink) + 'a>;

trait Part: Send + Sync {
    fn features(&self) -> Vec<Feature>;

    /// `columns` ascend, and are at most a lane's width.
    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a>;
}

/// Evidence, prepared for computing features. A protein index past the end has no evidence.
pub struct Features {
    order: Order,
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
            list.extend(part.features());
            (first, part)
        };
        Self { order, parts: parts.into_iter().map(place).collect(), list }
    }

    pub fn list(&self) -> &[Feature] {
        &self.list
    }
}

type Parts = Vec<Box<dyn Part>>;

fn interactions(evidence: &Evidence, set: FeatureSet, order: &Order) -> Parts {
    let screens: Vec<apms::Screen> = evidence.apms.par_iter().map(|s| apms::Screen::new(s, order)).collect();
    let (mut parts, pooled): (Parts, _) = rayon::join(
        || screens.par_iter().flat_map_iter(|screen| screen.parts(order, set)).collect(),
        || (set == FeatureSet::Pooled).then(|| neighbourhood::parts(&screens, &evidence.pairs, order)),
    );
    parts.extend(evidence.pairs.iter().map(|scores| direct::ready_made(scores, order)));
    parts.extend(pooled.into_iter().flatten());
    parts
}

fn co_elution(evidence: &Evidence, set: FeatureSet, order: &Order) -> Parts {
    if set == FeatureSet::Pooled {
        pooled::part(&evidence.cfms, order)
            .into_iter()
            .chain(per_protein::part(&evidence.cfms, order))
            .collect()
    } else {
        evidence.cfms.par_iter().flat_map(|study| coelution::parts(study, order)).collect()
    }
}

/// Expression and location.
fn context(evidence: &Evidence, set: FeatureSet, order: &Order) -> Parts {
    let mut parts = Parts::new();
    if set != FeatureSet::Humap {
        for (studies, kind) in
            [(&evidence.expression, Kind::Expression), (&evidence.location_profiles, Kind::Location)]
        {
            parts.par_extend(studies.par_iter().map(|study| correlation::part(study, kind, set, order)));
        }
        parts.extend(evidence.locations.iter().map(|sets| location::part(sets, order)));
    }
    parts
}
