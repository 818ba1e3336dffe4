//! The structure inside a complex: variants that replace each other, and sub-complexes that stand on their own.

use super::describe::{Candidates, Described};
use crate::data::protein::{Members, Protein};
use crate::model::classifier::log_odds;
use crate::sets::graph::Graph;
use crate::sets::overlap::{Index, MATCH, Overlap, union};

/// The score from which a candidate may be a part.
const LEAST_SCORE: f32 = 0.4;
/// Variants are looked for among this many of the best candidates that match a complex.
const MOST_TRIED: usize = 40;
/// The own members of a variant score at least this with the shared ones,
const BOUND: f32 = 0.6;
/// and under this share of that with the own members of another.
const EXCLUSIVE: f32 = 0.15;
/// A sub-complex overlaps no larger part, nor the whole, by more than this.
const NEAR_COPY: f64 = 0.6;
/// The log odds by which the pairs of a sub-complex must exceed its best outsider.
const SET_OFF: f32 = 0.7;

/// A group is loose if its pairs score this much less than those of a part with this share of its members.
const LOOSER: f32 = 0.25;
const LARGE_PART: f64 = 0.4;

pub struct Scored<'a> {
    pub candidates: &'a Candidates<'a>,
    /// Each candidate's expected overlap with a true complex.
    pub scores: Vec<f32>,
    /// What each would add to the map.
    pub worths: Vec<f32>,
}

impl Scored<'_> {
    /// Those that are worth anything.
    pub fn best_first(&self, among: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut order: Vec<usize> = among.filter(|&at| self.worths[at] > 0.0).collect();
        order.sort_unstable_by(|&a, &b| self.worths[b].total_cmp(&self.worths[a]).then(a.cmp(&b)));
        order
    }

    fn possible_parts(&self, members: &[Protein], keep: impl Fn(&Overlap) -> bool) -> Vec<usize> {
        let overlaps = self.candidates.index.overlaps(members).into_iter();
        self.best_first(
            overlaps.filter(keep).map(|one| one.complex).filter(|&at| self.scores[at] >= LEAST_SCORE),
        )
    }
}

/// Whether a group is only a tight complex with others that hang on it.
pub fn is_loose(scored: &Scored, group: &Described) -> bool {
    let Candidates { all, index, .. } = scored.candidates;
    let is_large_part = |other: &Overlap| {
        other.shared == index.size(other.complex) && other.shared > 3 && other.score >= LARGE_PART
    };
    scored
        .possible_parts(&group.members, is_large_part)
        .iter()
        .any(|&at| all[at].inner - group.inner > LOOSER)
}

/// A complex, grown to the union of its variants as far as that `fits`, and those variants. `None` if it is only the
/// union of two siblings, which share a module and do not match.
pub fn with_variants(
    scored: &Scored,
    members: Members,
    fits: impl Fn(&Members) -> bool,
) -> Option<(Members, Vec<Members>)> {
    let Candidates { graph, all, .. } = scored.candidates;
    let mut matching = scored.possible_parts(&members, |other| other.score > MATCH);
    matching.sort_by(|&a, &b| scored.scores[b].total_cmp(&scored.scores[a]));
    let others: Vec<&Members> = matching.iter().take(MOST_TRIED).map(|&at| &all[at].members).collect();
    let family = |first: &Members| {
        let mut found = vec![first.clone()];
        for &other in &others {
            if found.iter().all(|one| are_variants(graph, one, other))
                && fits(&union(found.iter().chain([&members, other])))
            {
                found.push(other.clone());
            }
        }
        (found.len() > 1).then_some(found)
    };
    // The complex is either one of its variants, or their union already.
    let inside =
        others.iter().copied().filter(|other| other.iter().all(|one| members.binary_search(one).is_ok()));
    let variants = [&members].into_iter().chain(inside).find_map(family).unwrap_or_default();
    let are_siblings = matches!(&variants[..], [one, other, ..] if !do_match(graph, one, other));
    match are_siblings {
        true => (variants[0] == members).then_some((members, Vec::new())),
        false => Some((union(variants.iter().chain([&members])), variants)),
    }
}

/// Only the shared members that go with the own members of both count.
fn do_match(graph: &Graph, one: &Members, other: &Members) -> bool {
    let [(shared, own), (_, others)] = [divided(one, other), divided(other, one)];
    let is_bound = |member: &&Protein| {
        [&own, &others].iter().all(|side| graph.mean_between(&[**member], side) >= BOUND / 2.0)
    };
    shared.iter().filter(is_bound).count().pow(2) as f64 > MATCH * (one.len() * other.len()) as f64
}

/// The members that `other` has too, and the rest.
fn divided(members: &Members, other: &Members) -> (Members, Members) {
    members.iter().partition(|member| other.binary_search(member).is_ok())
}

/// Whether each has members of its own, which go with the shared ones and not with the other's.
fn are_variants(graph: &Graph, one: &Members, other: &Members) -> bool {
    let [(shared, own), (_, others)] = [divided(one, other), divided(other, one)];
    if shared.len() < 2 || own.is_empty() || others.is_empty() {
        return false;
    }
    let weaker = graph.mean_between(&own, &shared).min(graph.mean_between(&others, &shared));
    weaker >= BOUND && graph.mean_between(&own, &others) < EXCLUSIVE * weaker
}

/// The candidates inside `whole` that are set off from the rest of it. Any two are nested or apart.
pub fn subcomplexes(scored: &Scored, whole: &Members, variants: &[Members]) -> Vec<usize> {
    let Candidates { all, index, .. } = scored.candidates;
    let (mut taken, mut found) = (Index::default(), Vec::new());
    let larger = Index::new(variants.iter().chain([whole]));
    for at in scored.possible_parts(whole, |other| other.shared == index.size(other.complex)) {
        let (group, size) = (&all[at], all[at].members.len());
        let is_nested =
            |other: &Overlap| other.shared == size.min(taken.size(other.complex)) && other.score <= NEAR_COPY;
        if log_odds(group.inner) - log_odds(group.outsider) >= SET_OFF
            && larger.best_score(&group.members) <= NEAR_COPY
            && taken.overlaps(&group.members).iter().all(is_nested)
        {
            taken.push(&group.members);
            found.push(at);
        }
    }
    found
}
