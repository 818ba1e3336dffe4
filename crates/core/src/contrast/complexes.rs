//! How each complex changes, from the changes of its members.

use rayon::prelude::*;

use super::exchange::{Scores, q_values};
use super::proteins::ProteinChange;
use super::{Contrast, MAX_Q_VALUE};
use crate::data::protein::{Members, Protein};
use crate::statistics::median;

/// A member's score counts from the first, and up to the second, so that one member cannot outweigh all.
const COUNTED: [f32; 2] = [1.0, 9.0];
/// Amounts stray further by chance than profiles do, so they count for this much.
const AMOUNT: f32 = 0.6;
/// From this score a member is said to change, and the change of a complex is named.
const CHANGED: f32 = 3.0;
/// A complex assembles or falls apart if the overlap of its members' profiles changes by this much.
const COHESION: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Assembles,
    FallsApart,
    Shifts,
    GainsMembers,
    LosesMembers,
    Amount,
    None,
}

#[derive(Clone, Debug)]
pub struct ComplexChange {
    pub score: f32,
    pub q_value: Option<f32>,
    pub change: Change,
    /// The members whose profile changes, or that one condition lacks.
    pub changed: Members,
    /// The median over its members.
    pub log2_amount: f32,
    /// In each condition: where its members have most signal in common, as a position among the anchor's columns.
    pub apexes: [Option<f32>; 2],
}

impl Change {
    pub fn name(self) -> &'static str {
        ["assembles", "falls_apart", "shifts", "gains_members", "loses_members", "amount", "none"]
            [self as usize]
    }
}

impl Contrast<'_> {
    /// `proteins` are those of [`Self::proteins`]. `None` for a complex with under two members that can be compared.
    pub fn complexes(
        &self,
        complexes: &[&Members],
        proteins: &[ProteinChange],
    ) -> Vec<Option<ComplexChange>> {
        let exchanges = proteins.iter().map(|one| one.amount.len()).max().unwrap_or(0);
        let compared = |members: &Members| -> Vec<&ProteinChange> {
            let all = members
                .iter()
                .filter_map(|member| proteins.binary_search_by_key(member, |one| one.protein).ok());
            all.map(|at| &proteins[at]).filter(|one| one.amount.len() == exchanges && exchanges > 0).collect()
        };
        let mut sets: Vec<Members> = complexes
            .iter()
            .map(|members| compared(members).iter().map(|one| one.protein).collect())
            .collect();
        let own_sets = sets.clone();
        // Complexes with the same compared members count once.
        sets.retain(|members| members.len() > 1);
        sets.sort_unstable();
        sets.dedup();
        let evidence = |one: &ProteinChange, at: usize| {
            one.profile
                .get(at)
                .map_or(AMOUNT * one.amount[at], |score| score.max(AMOUNT * one.amount[at]))
                .clamp(COUNTED[0], COUNTED[1])
                - COUNTED[0]
        };
        let all = || proteins.iter().filter(|one| one.amount.len() == exchanges && exchanges > 0);
        let usual = all().map(|one| evidence(one, exchanges - 1)).sum::<f32>() / all().count() as f32;
        let score = |members: &Members| -> Scores {
            let own = compared(members);
            (0..exchanges)
                .map(|at| {
                    own.iter().map(|one| evidence(one, at) - usual).sum::<f32>() / (own.len() as f32).sqrt()
                })
                .collect()
        };
        let scores: Vec<Scores> = sets.par_iter().map(score).collect();
        let q_values = q_values(scores.iter());
        let change = |members: &Members| {
            let at = sets.binary_search(members).ok()?;
            let (score, q_value) = (scores[at][0], q_values[at]);
            let is_sure = score >= CHANGED || q_value.is_some_and(|q_value| q_value <= MAX_Q_VALUE);
            Some(ComplexChange { score, q_value, ..self.describe(&compared(members), is_sure) })
        };
        own_sets.par_iter().map(change).collect()
    }

    /// Without its score and q-value.
    fn describe(&self, members: &[&ProteinChange], is_sure: bool) -> ComplexChange {
        let means: Vec<[Vec<f32>; 2]> = members.iter().map(|one| self.means(one.protein)).collect();
        let profile_score = |one: &ProteinChange| one.score.unwrap_or(f32::INFINITY);
        let strongest = members.iter().map(|one| profile_score(one).min(COUNTED[1])).fold(0.0, f32::max);
        let (moving, staying): (Vec<usize>, Vec<usize>) =
            (0..members.len()).partition(|&at| profile_score(members[at]) >= CHANGED.min(0.7 * strongest));
        let all: Vec<usize> = (0..members.len()).collect();
        // The mean share of signal that two proteins, one of each group, have in the same fractions.
        let overlap = |some: &[usize], others: &[usize], side: usize| {
            let pairs =
                || some.iter().flat_map(|&a| others.iter().filter(move |&&b| a != b).map(move |&b| (a, b)));
            let common = |(a, b): (usize, usize)| {
                means[a][side].iter().zip(&means[b][side]).map(|(a, b)| a.min(*b)).sum::<f32>()
            };
            pairs().map(common).sum::<f32>() / pairs().count() as f32
        };
        let closer = |some: &[usize], others: &[usize]| overlap(some, others, 1) - overlap(some, others, 0);
        let total = |score: fn(&ProteinChange) -> f32| {
            members.iter().map(|one| score(one).clamp(COUNTED[0], COUNTED[1]) - COUNTED[0]).sum::<f32>()
        };
        let change = if !is_sure {
            Change::None
        } else if 2.0 * total(profile_score) < total(|one| one.amount[0]).min(members.len() as f32) {
            Change::Amount
        } else if staying.len() > moving.len() {
            if closer(&moving, &staying) > 0.0 { Change::GainsMembers } else { Change::LosesMembers }
        } else {
            match closer(&all, &all) {
                gain if gain >= COHESION => Change::Assembles,
                gain if gain <= -COHESION => Change::FallsApart,
                _ => Change::Shifts,
            }
        };
        let apex = |side: usize| {
            let seen = || means.iter().map(|own| &own[side]).filter(|own| !own.is_empty());
            let common = |at: usize| seen().map(|own| own[at].sqrt()).sum::<f32>();
            (0..seen().next()?.len()).max_by(|&a, &b| common(a).total_cmp(&common(b))).map(|at| at as f32)
        };
        let changed = moving
            .iter()
            .map(|&at| members[at].protein)
            .filter(|_| !matches!(change, Change::None | Change::Amount));
        let log2_amount = median(members.iter().filter_map(|one| one.log2_amount));
        ComplexChange {
            score: 0.0,
            q_value: None,
            change,
            changed: changed.collect::<Vec<Protein>>(),
            log2_amount,
            apexes: [0, 1].map(apex),
        }
    }
}
