//! Which known complexes a prediction matches, and a one-to-one matching made best prediction first.

use super::overlap::{Index, MATCH, Overlap};
use crate::data::protein::Protein;

/// The gold complexes that a prediction matches, or `None` if it is not judged.
pub fn judge(members: &[Protein], gold: &Index, train: &Index) -> Option<Vec<Overlap>> {
    gold.known(members).nth(1)?;
    let matches: Vec<Overlap> =
        gold.overlaps(members).iter().copied().filter(|o| o.shared > 1 && o.score > MATCH).collect();
    let best = matches.iter().map(|found| found.score).fold(MATCH, f64::max);
    (train.best_score(members) <= best).then_some(matches)
}

/// Whether each judged prediction matches a complex that no earlier one has taken.
pub fn hits<M: AsRef<[Protein]>>(
    predicted: impl IntoIterator<Item = M>,
    gold: &Index,
    train: &Index,
) -> Vec<Option<bool>> {
    let mut taken = vec![false; gold.len()];
    let hit = |members: M| {
        let open = judge(members.as_ref(), gold, train)?.into_iter().filter(|found| !taken[found.complex]);
        let best = open.max_by(|a, b| a.score.total_cmp(&b.score));
        Some(best.inspect(|best| taken[best.complex] = true).is_some())
    };
    predicted.into_iter().map(hit).collect()
}
