//! How a predicted complex stands to a reference (Lugo-Martinez 2019, Figure 3 and section 3.2).

use std::collections::BTreeMap;

use serde::Serialize;

use crate::data::protein::Protein;
use crate::sets::overlap::{Index, Overlap};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Novelty {
    Identical,
    /// A strict subset of a reference complex.
    Subset,
    #[default]
    Novel,
}

/// The largest share of a prediction's members that one reference complex holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum OverlapClass {
    Full,
    /// At least half, and at least two members.
    Half,
    #[default]
    Less,
}

/// What a prediction is to a reference. The first that applies is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// One known complex holds every member, and they are over half of it.
    Known,
    /// One holds every member.
    Part,
    /// None holds three quarters of the members, and another holds two that the one with most lacks.
    Joined,
    /// One holds two members or more.
    Extended,
    New,
}

impl Class {
    pub fn of(members: &[Protein], reference: &Index) -> Self {
        let by_share = |a: &Overlap, b: &Overlap| a.shared.cmp(&b.shared).then(a.score.total_cmp(&b.score));
        let Some(most) =
            reference.overlaps(members).into_iter().max_by(by_share).filter(|most| most.shared > 1)
        else {
            return Self::New;
        };
        let is_outside = |&member: &Protein| !reference.complexes_of(member).contains(&(most.complex as u32));
        let rest: Vec<Protein> = members.iter().copied().filter(is_outside).collect();
        if rest.is_empty() {
            if most.score > 0.5 { Self::Known } else { Self::Part }
        } else if 4 * rest.len() > members.len()
            && reference.overlaps(&rest).iter().any(|other| other.shared > 1)
        {
            Self::Joined
        } else {
            Self::Extended
        }
    }

    pub fn name(self) -> &'static str {
        ["known", "part", "joined", "extended", "new"][self as usize]
    }
}

impl Novelty {
    pub fn name(self) -> &'static str {
        ["identical", "subset", "novel"][self as usize]
    }
}

impl OverlapClass {
    pub fn name(self) -> &'static str {
        ["full", "half", "less"][self as usize]
    }
}

pub fn classify(members: &[Protein], reference: &Index) -> (Novelty, OverlapClass) {
    let overlaps = reference.overlaps(members);
    let most = overlaps.iter().map(|overlap| overlap.shared).max().unwrap_or(0);
    if overlaps.iter().any(|overlap| overlap.score == 1.0) {
        (Novelty::Identical, OverlapClass::Full)
    } else if most == members.len() {
        (Novelty::Subset, OverlapClass::Full)
    } else if most >= 2 && 2 * most >= members.len() {
        (Novelty::Novel, OverlapClass::Half)
    } else {
        (Novelty::Novel, OverlapClass::Less)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SizeCounts {
    pub size: usize,
    pub identical: usize,
    pub subset: usize,
    pub novel: usize,
}

/// A row for each size that occurs, rising.
pub fn by_size<M: AsRef<[Protein]>>(predicted: &[M], reference: &Index) -> Vec<SizeCounts> {
    let mut rows = BTreeMap::new();
    for members in predicted.iter().map(AsRef::as_ref) {
        let size = members.len();
        let row = rows.entry(size).or_insert(SizeCounts { size, ..SizeCounts::default() });
        match classify(members, reference).0 {
            Novelty::Identical => row.identical += 1,
            Novelty::Subset => row.subset += 1,
            Novelty::Novel => row.novel += 1,
        }
    }
    rows.into_values().collect()
}
