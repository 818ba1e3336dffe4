//! What a feature is called, and what it is a measure of.

use std::ops::RangeInclusive;

use crate::data::evidence::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    BaitPrey,
    Purification,
    Fractionation,
}

/// The evidence that a feature is computed from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// All fractionations together.
    Fractionations,
    /// All screens and ready-made scores together.
    Screens,
    Source {
        kind: Kind,
        name: String,
    },
    /// One fractionation of a study.
    Experiment {
        study: String,
        name: String,
    },
}

impl Scope {
    /// The kind and name of the one source that it lies in, if there is one.
    pub fn source(&self) -> Option<(Kind, &str)> {
        match self {
            Self::Fractionations | Self::Screens => None,
            Self::Source { kind, name } => Some((*kind, name)),
            Self::Experiment { study, .. } => Some((Kind::Cfms, study)),
        }
    }
}

/// How a model knows a feature. A measure whose meaning changes must get a new name, since stored models rely
/// on the old one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FeatureId {
    pub scope: Scope,
    pub measure: String,
}

#[derive(Clone, Debug)]
pub struct Feature {
    pub id: FeatureId,
    /// `source:measure`, as users see it.
    pub name: String,
    /// What its share of a score is credited to.
    pub source: String,
    pub kind: Kind,
    pub family: Family,
    pub link: Option<Link>,
    /// With a value in this range, the feature's kind of evidence is said to support a pair.
    pub supports: Option<RangeInclusive<f32>>,
}

impl Feature {
    pub(super) fn new(source: &str, measure: &str, kind: Kind, family: Family) -> Self {
        let id = FeatureId { scope: Scope::Source { kind, name: source.into() }, measure: measure.into() };
        let name = format!("{source}:{measure}");
        Self { id, name, source: source.into(), kind, family, link: None, supports: None }
    }

    pub(super) fn over(mut self, scope: Scope) -> Self {
        if let Scope::Experiment { study, name } = &scope {
            self.name = format!("{study}:{name}:{}", self.id.measure);
        }
        self.id.scope = scope;
        self
    }

    pub(super) fn linking(self, link: Link) -> Self {
        Self { link: Some(link), ..self }
    }

    pub(super) fn supporting(self, from: f32) -> Self {
        Self { supports: Some(from..=f32::INFINITY), ..self }
    }
}

/// Numbers each id and name that an earlier feature has, as when a screen brings a `z` of its own.
pub fn tell_apart<'a>(features: impl IntoIterator<Item = (&'a mut FeatureId, &'a mut String)>) {
    let (mut ids, mut names) = (std::collections::HashSet::new(), std::collections::HashSet::new());
    let numbered = |name: String| [name.clone()].into_iter().chain((2..).map(move |n| format!("{name}_{n}")));
    for (id, name) in features {
        let is_new = |measure: &String| ids.insert((id.scope.clone(), measure.clone()));
        id.measure = numbered(id.measure.clone()).find(is_new).unwrap_or_default();
        *name = numbered(name.clone()).find(|name| names.insert(name.clone())).unwrap_or_default();
    }
}

/// Which features are computed, besides each screen's scores and matrix model, and some of co-elution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FeatureSet {
    /// Summaries over all fractionations in place of each one's measures, one graph of all screens, and whitening.
    pub pooled: bool,
    /// Of preys across baits, and of baits across preys.
    pub screen_correlations: bool,
    /// Co-expression and co-localisation.
    pub context: bool,
    /// With `pooled`, those that carry over between studies: a pair's standing among its proteins' neighbours,
    /// the shapes of peaks, and a graph of the preys that stand above their controls.
    pub standing: bool,
}
