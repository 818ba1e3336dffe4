//! How far two complexes of one map may overlap.

use crate::data::protein::Protein;
use crate::map::Assembly;
use crate::sets::overlap::{Index, MATCH, Overlap};

/// Siblings, which share a module, each have at least this many members of their own.
const FEWEST_OWN: usize = 3;
/// At most one complex in this many may share half of its members with a larger sibling.
const ONE_IN: usize = 20;

/// Whether `members` are another complex than each of `taken`.
pub fn is_apart(members: &[Protein], taken: &Index) -> bool {
    taken.overlaps(members).iter().all(|&Overlap { complex, shared, score }| {
        let sizes = [members.len(), taken.size(complex)];
        let (smaller, larger) = (sizes[0].min(sizes[1]), sizes[0].max(sizes[1]));
        // A pair that hangs on a large complex is a doubtful member of it, and no complex of its own.
        let are_small = shared == 1 && larger <= 3;
        score <= MATCH && (2 * shared < smaller || smaller - shared >= FEWEST_OWN || are_small)
    })
}

/// Leaves out the last siblings, if they are too many.
pub fn keep_few(mut all: Vec<Assembly>) -> Vec<Assembly> {
    let index = Index::new(all.iter().map(|one| &one.whole.members));
    let is_sibling = |&at: &usize| {
        let members = &all[at].whole.members;
        let shares_half = |other: &Overlap| other.shared > 1 && 2 * other.shared >= members.len();
        index.overlaps(members).iter().any(|other| {
            other.complex != at && shares_half(other) && index.size(other.complex) >= members.len()
        })
    };
    let siblings: Vec<usize> = (0..all.len()).filter(is_sibling).collect();
    for &at in siblings.iter().skip((all.len() - siblings.len()) / (ONE_IN - 1)).rev() {
        all.remove(at);
    }
    all
}
