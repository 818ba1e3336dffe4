//! hu.MAP's split of a reference into a training and a test side (Drew 2017). The sides share proteins, but no
//! pair.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashSet;

use crate::data::protein::{Members, Protein, Proteins, pairs_of};
use crate::data::reference::LabelledPair;
use crate::draw::Draws;
use crate::sets::overlap::{Index, union};

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Complexes whose Jaccard index is at least this are merged.
    pub merge: f64,
    /// Larger complexes are left out of the lists of complexes.
    pub max_size: Option<usize>,
    /// The share of those complexes' pairs that stay as positives.
    pub large_share: f64,
    pub seed: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Side {
    /// Sorted. None shares two proteins with a complex of the other side.
    pub complexes: Vec<Members>,
    /// Sorted.
    pub positives: Vec<(Protein, Protein)>,
    /// Those of the positives.
    pub proteins: Members,
}

#[derive(Clone, Debug)]
pub struct Partition {
    /// [`TRAIN`] and [`TEST`].
    pub sides: [Side; 2],
    /// The number of complexes after merging.
    pub merged: usize,
    joined: FxHashSet<(Protein, Protein)>,
    /// Decides the side of a pair that both could have.
    draws: Draws,
}

pub const TRAIN: usize = 0;
pub const TEST: usize = 1;

impl Partition {
    pub fn new(complexes: &[Members], proteins: &Proteins, settings: Settings) -> Self {
        let draws = Draws::new(proteins, settings.seed);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(settings.seed);
        let mut merged = merge(complexes, settings.merge);
        merged.shuffle(&mut rng);
        let side_of = |at: usize| if at < merged.len() / 2 { TEST } else { TRAIN };
        let is_large = |members: &Members| settings.max_size.is_some_and(|most| members.len() > most);

        let index = Index::new(&merged);
        let mut order: Vec<usize> = (0..merged.len()).collect();
        order.shuffle(&mut rng);
        let mut survives = vec![true; merged.len()];
        for at in order {
            let mut rivals = index.overlaps(&merged[at]).into_iter().filter(|o| o.shared > 1);
            survives[at] = !rivals.any(|o| survives[o.complex] && side_of(o.complex) != side_of(at));
        }

        let (mut sides, mut joined) = (<[Side; 2]>::default(), FxHashSet::default());
        let (mut own, mut listed) = (<[FxHashSet<_>; 2]>::default(), <[FxHashSet<_>; 2]>::default());
        for (at, members) in merged.iter().enumerate() {
            joined.extend(pairs_of(members));
            let share = if is_large(members) { settings.large_share } else { 1.0 };
            own[side_of(at)].extend(pairs_of(members).filter(|_| rng.random_bool(share)));
            if survives[at] && !is_large(members) {
                listed[side_of(at)].extend(pairs_of(members));
                sides[side_of(at)].complexes.push(members.clone());
            }
        }
        for (at, side) in sides.iter_mut().enumerate() {
            let lost =
                |&(a, b): &(Protein, Protein)| own[1 - at].contains(&(a, b)) && draws.deal(a, b, 2) != at;
            side.positives
                .extend(own[at].iter().filter(|pair| !lost(pair) && !listed[1 - at].contains(pair)));
            side.positives.sort_unstable();
            side.complexes.sort_unstable();
            side.proteins = side.positives.iter().flat_map(|&(a, b)| [a, b]).collect();
            side.proteins.sort_unstable();
            side.proteins.dedup();
        }
        Self { sides, merged: merged.len(), joined, draws }
    }

    /// The positives and negatives of one side, sorted. There may be millions, so they are not stored.
    pub fn pairs(&self, side: usize) -> impl Iterator<Item = LabelledPair> + '_ {
        let in_other = move |protein| self.sides[1 - side].proteins.binary_search(&protein).is_ok();
        pairs_of(&self.sides[side].proteins).filter_map(move |(a, b)| {
            let positive = self.joined.contains(&(a, b));
            let ours = match positive {
                true => self.sides[side].positives.binary_search(&(a, b)).is_ok(),
                false => !(in_other(a) && in_other(b)) || self.draws.deal(a, b, 2) == side,
            };
            ours.then_some(LabelledPair { a, b, positive })
        })
    }
}

/// Drops singletons, and replaces two similar complexes by their union until none are similar. Complexes are
/// taken in sorted order, and each joins the most similar of those before it.
pub fn merge(complexes: &[Members], jaccard: f64) -> Vec<Members> {
    let mut sorted: Vec<&Members> = complexes.iter().filter(|members| members.len() > 1).collect();
    sorted.sort_unstable();
    let (mut index, mut kept) = (Index::default(), Vec::<Option<Members>>::new());
    for members in sorted {
        let mut members = members.clone();
        loop {
            let living = index.overlaps(&members).into_iter().filter(|o| kept[o.complex].is_some());
            let similar = living
                .map(|o| {
                    (o.shared as f64 / (members.len() + index.size(o.complex) - o.shared) as f64, o.complex)
                })
                .filter(|&(similarity, _)| similarity >= jaccard)
                .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
            let Some(other) = similar.and_then(|(_, at)| kept[at].take()) else { break };
            members = union([&members, &other]);
        }
        index.push(&members);
        kept.push(Some(members));
    }
    kept.into_iter().flatten().collect()
}
