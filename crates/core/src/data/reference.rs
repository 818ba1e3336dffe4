//! Known complexes, which the pair model learns from.

use crate::data::protein::{Members, Protein};

/// A curated complex of two or more proteins.
#[derive(Clone, Debug, PartialEq)]
pub struct KnownComplex {
    pub name: String,
    pub members: Members,
}

/// How the complexes of a list without names are called, before their numbers.
pub const UNNAMED: &str = "reference complex ";

impl KnownComplex {
    /// Lower for a plainer name: one without a remark in brackets, and then a shorter one.
    pub fn plainness(&self) -> impl Ord {
        let name = &self.name;
        (name.is_empty() || name.starts_with(UNNAMED), name.contains(['(', '[']), name.len(), name)
    }
}

/// A pair labelled by the user, with `a < b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LabelledPair {
    pub a: Protein,
    pub b: Protein,
    pub positive: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reference {
    /// Sorted by members; no two have the same members.
    pub complexes: Vec<KnownComplex>,
    /// Sorted and distinct. When given, these are the only pair labels.
    pub pairs: Option<Vec<LabelledPair>>,
}

impl Reference {
    /// The complexes that have one of the `measured` proteins, which are sorted. The others say nothing of a map.
    pub fn with_any_of(&self, measured: &[Protein]) -> impl Iterator<Item = &Members> {
        let all = self.complexes.iter().map(|complex| &complex.members);
        all.filter(|members| members.iter().any(|member| measured.binary_search(member).is_ok()))
    }
}
