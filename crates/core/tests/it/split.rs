use std::collections::BTreeSet;

use plexmap_core::data::protein::{Members, Protein, Proteins, pairs_of};
use plexmap_core::evaluate::partition::{Partition, Settings, TEST, TRAIN, merge};
use proptest::prelude::*;

use crate::letters::{any_sets, seeded, sets};

const SETTINGS: Settings = Settings { merge: 0.6, max_size: None, large_share: 1.0, seed: 1 };

fn names() -> Proteins {
    (0..52).map(|at| format!("P{at:02}")).collect()
}

#[test]
fn merging_goes_on_until_nothing_is_similar() {
    assert_eq!(merge(&sets("abcd abce abdef x yz yz wz"), 0.6), sets("abcdef wz yz"));
}

#[test]
fn large_complexes_leave_the_lists_and_keep_a_share_of_their_pairs() {
    let complexes: Vec<Members> = vec![Protein::first(40).collect(), [50, 51].map(Protein::new).into()];
    let count = |large_share| {
        let sides =
            Partition::new(&complexes, &names(), Settings { max_size: Some(30), large_share, ..SETTINGS })
                .sides;
        assert_eq!(sides.iter().flat_map(|side| &side.complexes).collect::<Vec<_>>(), [&complexes[1]]);
        sides.iter().map(|side| side.positives.len()).sum::<usize>()
    };
    assert_eq!((count(0.0), count(1.0)), (1, 781));
    assert!((50..110).contains(&count(0.1)));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_sides_share_no_pair(mut complexes in any_sets(10)) {
        let split = Partition::new(&complexes, &names(), SETTINGS);
        let all_pairs = |sets: &[Members]| sets.iter().flat_map(|set| pairs_of(set)).collect::<BTreeSet<_>>();
        let [train, test] = [TRAIN, TEST].map(|side| {
            let mut pairs = all_pairs(&split.sides[side].complexes);
            pairs.extend(split.pairs(side).map(|pair| (pair.a, pair.b)));
            pairs
        });
        prop_assert!(train.is_disjoint(&test));
        let joined = all_pairs(&complexes);
        let mut negatives = split.pairs(TRAIN).chain(split.pairs(TEST)).filter(|pair| !pair.positive);
        prop_assert!(negatives.all(|pair| !joined.contains(&(pair.a, pair.b))));
        complexes.reverse();
        let reversed = Partition::new(&complexes, &names(), SETTINGS);
        prop_assert_eq!((&split.sides, split.merged), (&reversed.sides, reversed.merged));
        prop_assert!([TRAIN, TEST].into_iter().all(|side| split.pairs(side).eq(reversed.pairs(side))));
    }
}
