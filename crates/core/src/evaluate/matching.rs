//! Scores from the overlaps of whole complexes (Brohée 2006, Nepusz 2012, Song and Singh 2009).

use rayon::prelude::*;
use serde::Serialize;

use super::{ratio, total};
use crate::data::protein::Protein;
use crate::sets::assignment::heaviest;
use crate::sets::matching::judge;
use crate::sets::overlap::{Index, MATCH, Overlap};

/// Scores from the best one-to-one matching, which redundant predictions cannot raise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Matching {
    /// Predictions with two gold proteins, less those that match a training complex better than a gold one.
    pub judged: usize,
    /// The matching's weight over the number of gold complexes.
    pub mmr: f64,
    /// Twice the matching's weight over the number of gold and judged complexes.
    pub matching_f: f64,
    /// The same for members: twice those that the best matching shares, over those of both sides.
    pub member_f: f64,
}

impl Matching {
    /// `train` may be empty, as `Index::default()` is.
    pub fn new<M: AsRef<[Protein]> + Sync>(predicted: &[M], gold: &Index, train: &Index) -> Self {
        let judged = |members: &M| Some((members.as_ref().len(), judge(members.as_ref(), gold, train)?));
        let judged: Vec<(usize, Vec<Overlap>)> = predicted.par_iter().filter_map(judged).collect();
        let best = |weight: fn(&Overlap) -> f64| {
            let mut rows = vec![Vec::new(); gold.len()];
            for (column, (_, matches)) in judged.iter().enumerate() {
                matches.iter().for_each(|found| rows[found.complex].push((column, weight(found))));
            }
            heaviest(&rows, judged.len())
        };
        let (weight, shared) = (best(|found| found.score), best(|found| found.shared as f64));
        let members: usize =
            (0..gold.len()).map(|at| gold.size(at)).chain(judged.iter().map(|one| one.0)).sum();
        Self {
            judged: judged.len(),
            mmr: ratio(weight, gold.len() as f64),
            matching_f: ratio(2.0 * weight, (gold.len() + judged.len()) as f64),
            member_f: ratio(2.0 * shared, members as f64),
        }
    }
}

/// Scores in which each complex takes its best partner, however many others take it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct BestMatches {
    pub sn: f64,
    pub ppv: f64,
    pub accuracy: f64,
    /// The share of gold complexes that some prediction matches.
    pub fraction_matched: f64,
    /// The mean over gold complexes of the best overlap score, which hu.MAP and EPIC call MMR.
    pub best_match_recall: f64,
    /// The same over predictions: hu.MAP's PWMMR.
    pub best_match_precision: f64,
    pub size_weighted_precision: f64,
    pub size_weighted_recall: f64,
}

/// The most shared members and the highest overlap score that one complex has with any on the other side.
#[derive(Clone, Copy, Default)]
struct Best {
    size: usize,
    shared: usize,
    score: f64,
}

impl Best {
    fn offer(&mut self, overlap: &Overlap) {
        (self.shared, self.score) = (self.shared.max(overlap.shared), self.score.max(overlap.score));
    }
}

impl BestMatches {
    pub fn new<M: AsRef<[Protein]>>(predicted: &[M], gold: &Index) -> Self {
        let sized = |size| Best { size, ..Best::default() };
        let mut of_gold: Vec<Best> = (0..gold.len()).map(|at| sized(gold.size(at))).collect();
        let mut of_predicted: Vec<Best> = predicted.iter().map(|m| sized(m.as_ref().len())).collect();
        let mut all_shared = 0;
        for (members, best) in predicted.iter().zip(&mut of_predicted) {
            for overlap in gold.overlaps(members.as_ref()) {
                best.offer(&overlap);
                of_gold[overlap.complex].offer(&overlap);
                all_shared += overlap.shared;
            }
        }
        let sum = |side: &[Best], value: fn(&Best) -> f64| total(side.iter().map(value));
        let mean = |side: &[Best]| ratio(sum(side, |best| best.score), side.len() as f64);
        let per_member = |side: &[Best], value| ratio(sum(side, value), sum(side, |best| best.size as f64));
        let sn = per_member(&of_gold, |best| best.shared as f64);
        let ppv = ratio(sum(&of_predicted, |best| best.shared as f64), all_shared as f64);
        let matched = of_gold.iter().filter(|best| best.score > MATCH).count();
        Self {
            sn,
            ppv,
            accuracy: (sn * ppv).sqrt(),
            fraction_matched: ratio(matched as f64, gold.len() as f64),
            best_match_recall: mean(&of_gold),
            best_match_precision: mean(&of_predicted),
            size_weighted_precision: per_member(&of_predicted, |best| best.size as f64 * best.score),
            size_weighted_recall: per_member(&of_gold, |best| best.size as f64 * best.score),
        }
    }
}
