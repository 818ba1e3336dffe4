use std::collections::BTreeSet;

use pathfinding::prelude::{Matrix, kuhn_munkres};
use plexmap_core::data::protein::{Edge, Members, Protein, pairs_of};
use plexmap_core::evaluate::held_out::score_pairs;
use plexmap_core::evaluate::kclique::KClique;
use plexmap_core::evaluate::matching::{BestMatches, Matching};
use plexmap_core::evaluate::novelty::{Novelty, OverlapClass, classify};
use plexmap_core::evaluate::pairs::{Item, Ranking};
use plexmap_core::sets::overlap::{Index, union};
use proptest::prelude::*;

use crate::letters::{any_sets, seeded, sets};

/// Gold, predicted and excluded complexes.
const CASES: [(&str, &str, &str); 5] = [
    ("abcd efg hi", "abc efgh dix", ""),
    ("abcd cde fg", "abcde abc fgy", ""),
    ("abc def", "abcdef", ""),
    ("abcde fg", "ab cd fg", ""),
    ("abc de", "abcd de", "cd"),
];

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{found:?} against {expected:?}");
}

#[test]
fn k_clique_scores_have_their_golden_values() {
    let golden = [
        [0.433333, 0.433333, 0.433333, 0.0],
        [0.609091, 1.0, 0.757062, 0.0],
        [0.25, 1.0, 0.4, 0.0],
        [1.0, 0.272727, 0.428571, 0.428571],
        [0.527778, 1.0, 0.690909, 0.0],
    ];
    for ((gold, predicted, excluded), expected) in CASES.into_iter().zip(golden) {
        let k = KClique::new(&sets(predicted), &sets(gold), &sets(excluded));
        assert_close(&[k.precision_weighted, k.recall_weighted, k.f_weighted, k.f_grand], &expected);
    }
    let f = |predicted| KClique::new(&sets(predicted), &sets("abcd ef gh"), &[]).f_weighted;
    assert_close(&[f("abcd eg"), f("abcd abcd abcd abcd abcd eg"), f("xy")], &[0.900990, 0.925904, 0.0]);
}

#[test]
fn sampled_k_clique_recall_is_near_its_closed_form() {
    let k = KClique::new(&[Protein::first(190).collect::<Members>()], &[Protein::first(200).collect()], &[]);
    for at in &k.by_k {
        let expected: f64 = (0..at.k).map(|i| (190 - i) as f64 / (200 - i) as f64).product();
        assert!((at.recall - expected).abs() < 0.02 && at.precision == 1.0, "{at:?}");
    }
    assert_eq!(k.by_k.len(), 189);
}

#[test]
fn matching_scores_have_their_golden_values() {
    let golden = [
        [0.777778, 0.777778, 0.777778, 0.5, 0.5, 0.555556, 0.555556, 0.575, 0.620370],
        [1.0, 0.692308, 0.832050, 0.672222, 0.672222, 0.688889, 0.738889, 0.75, 0.703704],
        [1.0, 0.5, 0.5f64.sqrt(), 0.25, 0.333333, 0.5, 0.5, 0.5, 0.5],
        [0.571429, 1.0, 0.755929, 0.7, 0.56, 0.7, 0.6, 0.6, 0.571429],
        [1.0, 0.833333, 0.912871, 0.875, 0.875, 0.875, 0.875, 0.833333, 0.85],
    ];
    for ((gold, predicted, _), expected) in CASES.into_iter().zip(golden) {
        let (gold, predicted) = (Index::new(sets(gold)), sets(predicted));
        let (m, b) =
            (Matching::new(&predicted, &gold, &Index::default()), BestMatches::new(&predicted, &gold));
        assert_close(&[b.sn, b.ppv, b.accuracy, m.mmr, m.matching_f], &expected[..5]);
        assert_close(&[b.best_match_recall, b.best_match_precision], &expected[5..7]);
        assert_close(&[b.size_weighted_precision, b.size_weighted_recall], &expected[7..]);
    }
}

#[test]
fn predictions_are_classed_by_the_reference_complex_that_holds_most_of_them() {
    let reference = Index::new(sets("abc defg"));
    let classes: Vec<_> = sets("abc de abxy abxyz ax").iter().map(|set| classify(set, &reference)).collect();
    let (novelty, overlap): (Vec<_>, Vec<_>) = classes.into_iter().unzip();
    assert_eq!(novelty[..3], [Novelty::Identical, Novelty::Subset, Novelty::Novel]);
    assert_eq!(
        overlap[1..],
        [OverlapClass::Full, OverlapClass::Half, OverlapClass::Less, OverlapClass::Less]
    );
}

#[test]
fn a_curve_is_thinned_and_ends_at_full_recall() {
    let ranking =
        Ranking::new((0..9000).map(|i| Item { score: i as f32, positive: i % 3 == 0, weight: 1.0 }));
    let curve = ranking.curve();
    assert_eq!((curve.len(), curve[199]), (200, [1.0, 1.0 / 3.0]));
    assert_eq!(Ranking::new([]).average_precision(), None);
}

fn omega(a: &Members, b: &Members) -> f64 {
    let score =
        a.iter().filter(|member| b.contains(member)).count().pow(2) as f64 / (a.len() * b.len()) as f64;
    if score > 0.25 { score } else { 0.0 }
}

/// The weighted mean, over positives, of the precision among all that score at least as high.
fn slow_average_precision(items: &[Item]) -> Option<f64> {
    let weight =
        |keep: &dyn Fn(&Item) -> bool| items.iter().filter(|i| keep(i)).map(|i| i.weight).sum::<f64>();
    let precision = |cut: f32| weight(&|i| i.positive && i.score >= cut) / weight(&|i| i.score >= cut);
    let areas = items.iter().filter(|i| i.positive).map(|i| i.weight * precision(i.score));
    areas.reduce(|a, b| a + b).map(|area| area / weight(&|i| i.positive))
}

fn inside(subset: &[Protein], complexes: &[Members]) -> bool {
    complexes.iter().any(|members| subset.iter().all(|member| members.contains(member)))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn sparse_matching_equals_the_dense_solver(predicted in any_sets(25), gold in any_sets(25), train in any_sets(3)) {
        let best = |set: &Members, among: &[Members]| among.iter().map(|m| omega(set, m)).fold(0.0, f64::max);
        let known = union(&gold);
        let judged: Vec<&Members> = (predicted.iter())
            .filter(|set| set.iter().filter(|member| known.contains(member)).count() > 1)
            .filter(|set| best(set, &train) <= best(set, &gold))
            .collect();
        let cell = |(row, column): (usize, usize)| judged.get(column).map_or(0, |set| (omega(set, &gold[row]) * 1e12) as i64);
        let weight = kuhn_munkres(&Matrix::from_fn(gold.len(), 25, cell)).0 as f64 / 1e12;
        let found = Matching::new(&predicted, &Index::new(&gold), &Index::new(&train));
        prop_assert_eq!(found.judged, judged.len());
        assert_close(&[found.mmr], &[weight / gold.len() as f64]);
    }

    #[test]
    fn k_clique_recall_equals_counting_every_subset(predicted in any_sets(200), gold in any_sets(9)) {
        let subsets: BTreeSet<Members> = (gold.iter())
            .flat_map(|set| (0..1 << set.len()).map(|bits| (0..set.len()).filter(|i| bits >> i & 1 == 1).map(|i| set[i]).collect()))
            .collect();
        for at in KClique::new(&predicted, &gold, &[]).by_k {
            let sized = subsets.iter().filter(|subset| subset.len() == at.k);
            let found = sized.clone().filter(|subset| inside(subset, &predicted)).count();
            assert_close(&[at.recall], &[found as f64 / sized.count() as f64]);
        }
    }

    #[test]
    fn average_precision_equals_its_definition(rows in prop::collection::vec((-4..4, any::<bool>(), 0.1..9.0), 0..60)) {
        let items: Vec<Item> = rows.into_iter().map(|(score, positive, weight)| Item { score: score as f32, positive, weight }).collect();
        let found = Ranking::new(items.iter().copied()).average_precision();
        assert_close(&[found.unwrap_or(-1.0)], &[slow_average_precision(&items).unwrap_or(-1.0)]);
    }

    #[test]
    fn held_out_views_equal_listing_every_pair(
        scores in prop::collection::vec((0..14usize, 0..14usize, 0..5), 0..80), test in any_sets(4), train in any_sets(2),
    ) {
        let scores: Vec<Edge> = scores.into_iter().map(|(a, b, score)| Edge::new(Protein::new(a), Protein::new(b), score as f32)).collect();
        let view = |proteins: &[Protein]| {
            let counted = pairs_of(proteins).filter(|&(a, b)| inside(&[a, b], &test) || !inside(&[a, b], &train));
            let score = |a, b| scores.iter().filter(|e| (e.a, e.b) == (a, b)).map(|e| e.score).fold(-1.0, f32::max);
            let items: Vec<Item> = counted.map(|(a, b)| Item { score: score(a, b), positive: inside(&[a, b], &test), weight: 1.0 }).collect();
            slow_average_precision(&items).unwrap_or(-1.0)
        };
        let unseen: Members = union(&test).into_iter().filter(|&protein| !inside(&[protein], &train)).collect();
        let found = score_pairs(&scores, &test, &train);
        assert_close(&[found.ap.unwrap(), found.ap_unseen_proteins.unwrap_or(-1.0)], &[view(&union(&test)), view(&unseen)]);
    }
}
