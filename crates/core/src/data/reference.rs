//! Known complexes, which the pair model learns from.

use serde::{Deserialize, Serialize};

use crate::data::protein::{Members, Protein};

/// A curated complex of two or more proteins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownComplex {
    pub name: String,
    pub members: Members,
}

/// A pair labelled by the user, with `a < b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LabelledPair {
    pub a: Protein,
    pub b: Protein,
    pub positive: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    /// Sorted by members; no two have the same members.
    pub complexes: Vec<KnownComplex>,
    /// Sorted and distinct. When given, these are the only pair labels.
    pub pairs: Option<Vec<LabelledPair>>,
}
