//! The features that a classifier reads, and how each is binned.

use plexmap_trees::{ABSENT, Scale};

use crate::features::{Binning, Feature, FeatureId, Link, Scope};

#[derive(Clone, Debug)]
pub struct Column {
    pub id: FeatureId,
    /// As in [`Feature`], where the model was trained.
    pub name: String,
    pub source: String,
    pub link: Option<Link>,
    pub scale: Scale,
}

#[derive(Clone, Debug)]
pub struct Schema {
    pub columns: Vec<Column>,
    /// How many it was trained on; 0 if on many studies.
    pub fractionations: usize,
}

impl Schema {
    pub fn new(features: &[Feature], scales: Vec<Scale>, fractionations: usize) -> Self {
        let column = |(Feature { id, name, source, link, .. }, scale): (&Feature, Scale)| Column {
            id: id.clone(),
            name: name.clone(),
            source: source.clone(),
            link: *link,
            scale,
        };
        Self { columns: features.iter().zip(scales).map(column).collect(), fractionations }
    }

    /// The columns of `start`, which lie at `places` among these, and then the rest of these; and the place of each.
    pub fn after(self, start: &Self, places: &[Option<usize>]) -> (Self, Vec<Option<usize>>) {
        let rest = (0..self.columns.len()).filter(|&at| !places.contains(&Some(at)));
        let bound = |(column, place): (&Column, &Option<usize>)| Column {
            scale: column.scale,
            ..place.map_or(column, |at| &self.columns[at]).clone()
        };
        let columns = start
            .columns
            .iter()
            .zip(places)
            .map(bound)
            .chain(rest.clone().map(|at| self.columns[at].clone()));
        (Self { columns: columns.collect(), ..self }, places.iter().copied().chain(rest.map(Some)).collect())
    }

    /// Whether it is meant for any study, with fractionations, screens or both.
    pub fn is_general(&self) -> bool {
        self.fractionations == 0 && self.columns.iter().any(|column| column.id.scope == Scope::Fractionations)
    }

    /// `places` has each column's position in `features`.
    pub fn binning(
        &self,
        features: &[Feature],
        places: impl ExactSizeIterator<Item = Option<usize>>,
    ) -> Binning {
        Binning::new(features, places.zip(self.columns.iter().map(|column| column.scale)))
    }

    /// Lets through the pairs that have the link `loosest` or a closer one; with `None`, all.
    pub fn gate(&self, loosest: Option<Link>) -> Gate {
        let linking = |loosest| {
            (0..self.columns.len())
                .filter(|&at| self.columns[at].link.is_some_and(|link| link <= loosest))
                .collect()
        };
        Gate(loosest.map(linking))
    }
}

/// The columns of which a pair must have one to be scored; any other pair scores 0.
#[derive(Clone, Debug, Default)]
pub struct Gate(Option<Vec<usize>>);

impl Gate {
    pub fn passes(&self, bin: impl Fn(usize) -> u8) -> bool {
        self.0.as_ref().is_none_or(|columns| columns.iter().any(|&column| bin(column) != ABSENT))
    }
}
