//! Which known complexes a prediction matches, and a one-to-one matching made best prediction first.

use super::overlap::{Index, MATCH, Overlap};
use crate::data::protein::Protein;

/// The gold complexes that a prediction matches, or `None` if it is not judged.
pub fn judge(members: &[Protein], gold: &Index, train: &Index) -> Option<Vec<Overlap>> {
    gold.known(members).nth(1)?;
    let matches: Vec<Overlap> = gold.overlaps(members).iter().copied().filter(|o| o.score > MATCH).collect();
    let best = matches.iter().map(|found| found.score).fold(MATCH, f64::max);
    (train.best_score(members) <= best).then_some(matches)
}

/// Whether a prediction may take a complex from an earlier one that overlaps it less.
#[derive(Clone, Copy, PartialEq)]
pub enum Replace {
    Never,
    IfCloser,
}

/// What each prediction in turn adds to the weight of a one-to-one matching: `None` if it is not judged, and 0 if
/// it finds no complex to take.
pub fn greedy_gains<M: AsRef<[Protein]>>(
    predicted: impl IntoIterator<Item = M>,
    gold: &Index,
    train: &Index,
    replace: Replace,
) -> Vec<Option<f64>> {
    let mut held = vec![0.0; gold.len()];
    let gain = |members: M| {
        let open = judge(members.as_ref(), gold, train)?
            .into_iter()
            .filter(|found| replace == Replace::IfCloser || held[found.complex] == 0.0);
        let gains = open.map(|found| (found.score - held[found.complex], found.complex));
        let best = gains.filter(|gain| gain.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));
        best.into_iter().for_each(|(gain, complex)| held[complex] += gain);
        Some(best.map_or(0.0, |best| best.0))
    };
    predicted.into_iter().map(gain).collect()
}

/// Whether each judged prediction matches a complex that no earlier one has taken.
pub fn hits<M: AsRef<[Protein]>>(
    predicted: impl IntoIterator<Item = M>,
    gold: &Index,
    train: &Index,
) -> Vec<Option<bool>> {
    greedy_gains(predicted, gold, train, Replace::Never).into_iter().map(|gain| Some(gain? > 0.0)).collect()
}
