use plexmap_core::data::evidence::Profiles;
use plexmap_core::data::protein::{Members, Protein};
use plexmap_core::data::reference::KnownComplex;
use plexmap_core::enrich::{Background, Ontology, Term};
use plexmap_core::validate::coelution::{Coelution, same_experiment};
use plexmap_core::validate::releases::foreseen;
use plexmap_core::validate::string::Links;
use plexmap_core::validate::{Independent, annotate};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use statrs::distribution::{DiscreteCDF, Hypergeometric};

use crate::letters::{edges, sets};

const PROTEINS: usize = 300;

/// A binary tree of 127 terms, three annotations for each protein but the last 20, and random sets.
fn random_go(sets: usize) -> (Ontology, Vec<(Protein, u32)>, Vec<Members>) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(99_999);
    let term = |at: u32| Term {
        id: format!("GO:{at:03}"),
        parents: Vec::from_iter(at.checked_sub(1).map(|at| at / 2)),
        ..Term::default()
    };
    let annotations =
        (0..3 * (PROTEINS - 20)).map(|at| (Protein::new(at / 3), rng.random_range(0..127))).collect();
    let draw = |at| {
        let drawn = rand::seq::index::sample(&mut rng, PROTEINS, [2, 5, 12][at % 3]);
        let mut members: Members = drawn.iter().map(Protein::new).collect();
        members.sort();
        members
    };
    (Ontology { terms: (0..127).map(term).collect() }, annotations, (0..sets).map(draw).collect())
}

#[test]
fn the_top_terms_are_the_best_of_testing_every_term() {
    let (ontology, annotations, sets) = random_go(60);
    let below = |term, top| {
        std::iter::successors(Some(term), |&at: &u32| Some(at.checked_sub(1)? / 2)).any(|at| at == top)
    };
    let holders = |top| {
        Protein::first(PROTEINS)
            .filter(|&p| annotations.iter().any(|&(q, term)| p == q && below(term, top)))
            .collect()
    };
    let holders: Vec<Members> = (0..127).map(holders).collect();
    let background = Background::new(&Vec::from_iter(Protein::first(PROTEINS)), &ontology, &annotations);
    for (set, found) in sets.iter().zip(background.test(&sets)) {
        let p = |holders: &Members| {
            let shared = set.iter().filter(|member| holders.contains(member)).count() as u64;
            let oracle =
                Hypergeometric::new(PROTEINS as u64, holders.len() as u64, set.len() as u64).unwrap();
            (shared > 1).then(|| oracle.sf(shared - 1))
        };
        let mut expected: Vec<f64> = holders.iter().filter_map(p).collect();
        expected.sort_by(f64::total_cmp);
        assert_eq!(found.terms.len(), expected.len().min(3));
        for (hit, expected) in found.terms.iter().zip(expected) {
            assert!(
                ((-hit.neg_ln_p).exp() / expected - 1.0).abs() < 1e-9
                    && found.p >= (-found.terms[0].neg_ln_p).exp()
            );
            assert_eq!(p(&holders[hit.term as usize]).map(|p| (p / expected - 1.0).abs() < 1e-9), Some(true));
        }
    }
}

#[test]
fn random_sets_are_significant_no_more_often_than_stated() {
    let (ontology, annotations, sets) = random_go(30_000);
    let background = Background::new(&Vec::from_iter(Protein::first(PROTEINS)), &ontology, &annotations);
    let found = background.test(&sets);
    for level in [0.01, 0.05, 0.2] {
        let share = found.iter().filter(|go| go.empirical_p <= level).count() as f64 / 30_000.0;
        assert!(share > 0.7 * level && share < level + 0.003, "{share} at {level}");
    }
    let corrected = found.iter().filter(|go| go.p < 0.0499).count() as f64 / 30_000.0;
    assert!((0.03..0.053).contains(&corrected), "{corrected}");
    assert_eq!(background.test(&sets[1..2]), found[1..2], "a result must not depend on the other complexes");
}

#[test]
fn added_members_get_their_string_support() {
    let known = |members| KnownComplex { name: String::new(), members };
    let reference: Vec<KnownComplex> = sets("abcdefghij aw").into_iter().map(known).collect();
    let in_string = (0..26).map(|protein| protein != 25).collect();
    let string = Some(Links::new(edges(&[("ab", 0.9), ("ax", 0.6)]), in_string));
    let complexes = sets("abxz yz");
    let found = annotate(
        &[&complexes[0], &complexes[1]],
        &[],
        &reference,
        &Independent { string, ..Default::default() },
    );
    assert_eq!(found[0].best_match.map(|best| best.complex), Some(0));
    assert_eq!(
        (&found[0].added, &found[0].added_string_support[..]),
        (&sets("xz")[0], &[Some(0.3), None][..])
    );
    assert_eq!((found[0].string_score, found[1].string_score), (Some(0.5), None));
    assert!(found[1].best_match.is_none() && found[1].added.is_empty());
}

fn profiles(rows: &[[f32; 6]]) -> Profiles {
    let (columns, proteins) = (vec![String::new(); 6], Protein::first(rows.len()).collect());
    Profiles { columns, proteins, values: rows.concat(), ..Profiles::default() }
}

const RISING: [f32; 6] = [f32::NAN, 1.0, 2.0, 3.0, 4.0, 5.0];
const FALLING: [f32; 6] = [5.0, 4.0, 3.0, 2.0, 1.0, 0.0];

#[test]
fn coelution_averages_replicates_and_needs_half_the_members() {
    let sparse = [0.0, 0.0, 1.0, 2.0, 3.0, 4.0];
    let replicates = [profiles(&[RISING, RISING, RISING, sparse]), profiles(&[RISING, RISING, FALLING])];
    let complexes = sets("ab abc abdx abdxy ad");
    let found = Coelution::new(&replicates).minima(&Vec::from_iter(complexes.iter().map(Vec::as_slice)));
    assert_eq!([found[0], found[2], found[3], found[4]], [Some(1.0), Some(1.0), None, None]);
    assert!(found[1].is_some_and(|mean| mean.abs() < 1e-6), "{found:?}");
}

#[test]
fn a_rescaled_or_reordered_copy_is_the_same_experiment() {
    let (peaked, other) = ([1.0, 3.0, 9.0, 4.0, 2.0, 1.0], [1.0, 2.0, 9.0, 4.0, 2.0, 1.0]);
    let original = profiles(&[RISING, peaked]);
    assert!(same_experiment(&original, &profiles(&[FALLING, peaked.map(|value| value / 7.0), other])));
    assert!(!same_experiment(&original, &profiles(&[peaked, other])));
}

#[test]
fn a_later_release_confirms_new_complexes_and_new_members() {
    let found = foreseen(&sets("abcx mnop rst"), &sets("abcd rst"), &sets("abcdxy mno rst rstuvwz ij"));
    let summary: Vec<_> =
        found.iter().map(|f| (f.later, f.revises, f.members.clone(), f.new_pairs)).collect();
    assert_eq!(summary, [(1, None, sets("mno").remove(0), 3), (0, Some(0), sets("x").remove(0), 3)]);
}
