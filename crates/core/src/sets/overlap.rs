//! Finding the complexes that share members with a set of proteins.

use std::cell::RefCell;

use crate::data::protein::{Members, Protein};

/// Two complexes match when their overlap score is above this (Nepusz 2012).
pub const MATCH: f64 = 0.25;

/// How a set of proteins meets one complex of an [`Index`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    /// A position in the indexed list.
    pub complex: usize,
    pub shared: usize,
    /// ω = shared² / (the product of the two sizes).
    pub score: f64,
}

/// The complexes of each protein.
#[derive(Clone, Debug, Default)]
pub struct Index {
    by_member: Vec<Vec<u32>>,
    sizes: Vec<u32>,
}

thread_local! {
    /// A counter for each complex, all zero between queries, so that a query costs only what it touches.
    static COUNTS: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

impl Index {
    pub fn new<M: AsRef<[Protein]>>(complexes: impl IntoIterator<Item = M>) -> Self {
        let mut index = Self::default();
        complexes.into_iter().for_each(|members| index.push(members.as_ref()));
        index
    }

    /// Adds a complex at the next position.
    pub fn push(&mut self, members: &[Protein]) {
        for &member in members {
            if self.by_member.len() <= member.index() {
                self.by_member.resize(member.index() + 1, Vec::new());
            }
            self.by_member[member.index()].push(self.sizes.len() as u32);
        }
        self.sizes.push(members.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.sizes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.sizes.is_empty()
    }

    pub fn size(&self, complex: usize) -> usize {
        self.sizes[complex] as usize
    }

    /// Sorted positions of the complexes that hold `protein`.
    pub fn complexes_of(&self, protein: Protein) -> &[u32] {
        self.by_member.get(protein.index()).map_or(&[], Vec::as_slice)
    }

    /// Whether some complex holds both.
    pub fn joins(&self, a: Protein, b: Protein) -> bool {
        self.complexes_of(a).iter().any(|complex| self.complexes_of(b).binary_search(complex).is_ok())
    }

    /// Those of `members` that are in some complex.
    pub fn known(&self, members: &[Protein]) -> impl Iterator<Item = Protein> {
        members.iter().copied().filter(|&member| !self.complexes_of(member).is_empty())
    }

    /// Every complex that shares a protein with `members`, in an order that depends only on the arguments.
    pub fn overlaps(&self, members: &[Protein]) -> Vec<Overlap> {
        COUNTS.with_borrow_mut(|counts| {
            counts.resize(counts.len().max(self.len()), 0);
            let mut found = Vec::new();
            for &complex in members.iter().flat_map(|&member| self.complexes_of(member)) {
                let complex = complex as usize;
                if counts[complex] == 0 {
                    found.push(Overlap { complex, shared: 0, score: 0.0 });
                }
                counts[complex] += 1;
            }
            for overlap in &mut found {
                overlap.shared = std::mem::take(&mut counts[overlap.complex]) as usize;
                overlap.score =
                    overlap.shared.pow(2) as f64 / (members.len() * self.size(overlap.complex)) as f64;
            }
            found
        })
    }

    /// The complex with the highest overlap score; of equals, the first.
    pub fn best(&self, members: &[Protein]) -> Option<Overlap> {
        let by_score = |a: &Overlap, b: &Overlap| a.score.total_cmp(&b.score).then(b.complex.cmp(&a.complex));
        self.overlaps(members).into_iter().max_by(by_score)
    }

    /// The highest overlap score, or 0.
    pub fn best_score(&self, members: &[Protein]) -> f64 {
        self.best(members).map_or(0.0, |overlap| overlap.score)
    }
}

/// The proteins of any of `complexes`.
pub fn union<'a>(complexes: impl IntoIterator<Item = &'a Members>) -> Members {
    let mut members: Members = complexes.into_iter().flatten().copied().collect();
    members.sort_unstable();
    members.dedup();
    members
}
