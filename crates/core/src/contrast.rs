//! Which proteins and complexes differ between two conditions.
//!
//! Within each batch, the experiments of the two are paired off into independent *replicates* of their difference. A
//! change is what those agree on, and its error rate comes from exchanging the conditions in half of them.

mod align;
pub mod complexes;
mod exchange;
pub mod proteins;

use self::align::Aligned;
pub use self::align::{Correction, share_an_axis};
use self::exchange::Exchanges;
use crate::data::protein::{Members, Protein, distinct};
use crate::peaks::Experiment;

pub const MAX_Q_VALUE: f32 = 0.05;

/// A protein's shares in one experiment, and its log2 amount.
type Seen<'a> = (&'a [f32], f32);

/// Two conditions, made comparable. Pairs of values have the baseline's first.
pub struct Contrast<'a> {
    /// The experiment on whose fractions all are laid.
    pub anchor: &'a Experiment<'a>,
    aligned: Vec<Aligned<'a>>,
    /// Positions in `aligned`.
    replicates: Vec<[Vec<usize>; 2]>,
    exchanges: Exchanges,
    proteins: Members,
}

impl<'a> Contrast<'a> {
    /// `None` if no batch has both conditions.
    pub fn new(experiments: &'a [Experiment<'a>], conditions: [&str; 2]) -> Option<Self> {
        let mut batches: Vec<_> = experiments.iter().map(|one| &one.table.batch).collect();
        batches.sort_unstable();
        batches.dedup();
        let sides = |batch: &Option<String>| {
            conditions.map(|condition| {
                Vec::from_iter(experiments.iter().filter(|one| {
                    one.table.batch == *batch && one.table.condition.as_deref() == Some(condition)
                }))
            })
        };
        let batches: Vec<[Vec<&Experiment>; 2]> = batches
            .into_iter()
            .map(sides)
            .filter(|sides: &[Vec<_>; 2]| sides.iter().all(|side| !side.is_empty()))
            .collect();
        let anchor = batches.first()?[0][0];
        let (mut aligned, mut replicates) = (Vec::new(), Vec::new());
        for sides in &batches {
            let (firsts, count) =
                ([aligned.len(), aligned.len() + sides[0].len()], sides[0].len().min(sides[1].len()));
            // The larger side's spare experiments are dealt out among the replicates.
            replicates.extend((0..count).map(|first| {
                [0, 1].map(|side| {
                    (first..sides[side].len()).step_by(count).map(|at| firsts[side] + at).collect()
                })
            }));
            aligned.extend(align::batch(anchor, &sides.concat()));
        }
        let proteins = distinct(aligned.iter().flat_map(Aligned::proteins));
        Some(Self { anchor, aligned, exchanges: Exchanges::new(replicates.len()), replicates, proteins })
    }

    /// With one, nothing has a q-value.
    pub fn replicates(&self) -> usize {
        self.replicates.len()
    }

    pub fn corrections(&self) -> Vec<Correction> {
        self.aligned.iter().map(|one| one.correction.clone()).collect()
    }

    /// In those of the `experiments` that have the protein.
    fn seen<'s>(
        &'s self,
        protein: Protein,
        experiments: impl IntoIterator<Item = &'s usize>,
    ) -> Vec<Seen<'s>> {
        experiments.into_iter().filter_map(|&at| self.aligned[at].of(protein)).collect()
    }

    /// A protein's mean shares in each condition; empty where it is not seen.
    fn means(&self, protein: Protein) -> [Vec<f32>; 2] {
        [0, 1].map(|side| {
            mean(&self.seen(protein, self.replicates.iter().flat_map(|one| &one[side])), <[f32]>::to_vec)
        })
    }
}

/// Of what `view` makes of each one's shares.
fn mean(seen: &[Seen], view: fn(&[f32]) -> Vec<f32>) -> Vec<f32> {
    let views: Vec<Vec<f32>> = seen.iter().map(|one| view(one.0)).collect();
    (0..views.first().map_or(0, Vec::len))
        .map(|at| views.iter().map(|one| one[at]).sum::<f32>() / seen.len() as f32)
        .collect()
}
