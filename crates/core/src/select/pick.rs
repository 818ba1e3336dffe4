//! Chooses whole complexes from the scored candidates, each once.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::describe::{Candidates, Described};
use super::parts::{self, Scored};
use super::siblings::is_apart;
use crate::data::protein::Members;
use crate::map::PartKind;
use crate::sets::overlap::Index;

/// A tight pair inside a complex is a safer bet than the whole, and would otherwise take its place.
const SIZE_PREFERENCE: f32 = 0.35;
/// Candidates above this overlap score with a pick vote on its members.
const NEAR_COPY: f64 = 0.4;
/// A vote's weight falls by e with each such share of the pick's worth that the voter lacks.
const VOTE_SCALE: f32 = 0.1;
/// Candidates that are checked against the same picks at once.
const BATCH: usize = 1024;

pub struct Pick {
    pub whole: Described,
    pub parts: Vec<(PartKind, Described)>,
}

/// Takes the candidates that score over `least`, in order of worth, unless one repeats an earlier pick.
pub fn pick(candidates: &Candidates, scores: &[f32], least: f32) -> Vec<Pick> {
    let all = &candidates.all;

    // A reference has few weak groups to learn from, so none is worth more than its own pairs score.
    let scores: Vec<f32> = all.iter().zip(scores).map(|(group, score)| score.min(group.inner)).collect();
    let worth = |(group, score): (&Described, &f32)| {
        (score - least) * libm::powf(group.members.len() as f32, SIZE_PREFERENCE)
    };
    let scored = Scored { candidates, worths: all.iter().zip(&scores).map(worth).collect(), scores };
    let (mut taken, mut wholes, mut variants) = (Index::default(), Vec::new(), Vec::new());
    for batch in scored.best_first(0..all.len()).chunks(BATCH) {
        // What the picks so far rule out stays ruled out, and that is most candidates.
        let open = batch.par_iter().filter(|&&at| is_apart(&all[at].members, &taken));
        for &at in open.collect::<Vec<_>>() {
            if is_apart(&all[at].members, &taken) && !parts::is_loose(&scored, &all[at]) {
                let fits = |members: &Members| members.len() > 1 && is_apart(members, &taken);
                let choices = [vote(&scored, at, &taken), all[at].members.clone()].into_iter().filter(fits);
                let Some((members, own)) =
                    choices.into_iter().find_map(|members| parts::with_variants(&scored, members, fits))
                else {
                    continue;
                };
                taken.push(&members);
                wholes.push(all[at].with_members(members));
                variants.push((at, own));
            }
        }
    }
    let complete = |(whole, (at, variants)): (Described, (usize, Vec<Members>))| {
        let modules = parts::subcomplexes(&scored, &whole.members, &variants);
        let variants =
            candidates.describe(variants.into_iter().map(|members| all[at].with_members(members)).collect());
        let variants = variants.into_iter().map(|variant| (PartKind::Variant, variant));
        let modules = modules.into_iter().map(|at| (PartKind::Subcomplex, all[at].clone()));
        Pick { whole, parts: variants.chain(modules).collect() }
    };
    candidates.describe(wholes).into_par_iter().zip(variants).map(complete).collect()
}

/// The proteins that most near copies of a candidate hold. Which copy scores best is largely luck, and this is not.
fn vote(Scored { candidates, worths, .. }: &Scored, best: usize, taken: &Index) -> Members {
    let (mut votes, mut total) = (BTreeMap::new(), 0.0);
    let near = candidates
        .index
        .overlaps(&candidates.all[best].members)
        .into_iter()
        .filter(|other| other.score > NEAR_COPY);
    for at in near.map(|other| other.complex) {
        let (members, share) = (&candidates.all[at].members, worths[at] / worths[best]);
        if (0.5..=1.0).contains(&share) && is_apart(members, taken) {
            let weight = libm::expf((share - 1.0) / VOTE_SCALE);
            total += weight;
            members.iter().for_each(|&member| *votes.entry(member).or_insert(0.0) += weight);
        }
    }
    votes.into_iter().filter(|vote| 2.0 * vote.1 > total).map(|vote| vote.0).collect()
}
