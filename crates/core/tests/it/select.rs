//! Each complex is listed once, with its structure under it.

use plexmap_core::data::protein::{Edge, Members, Protein, pairs_of};
use plexmap_core::draw::draw;
use plexmap_core::evaluate::novelty::Class;
use plexmap_core::map::{Assembly, Map, PartKind};
use plexmap_core::select::{self, Candidates};
use plexmap_core::sets::graph::Graph;
use plexmap_core::sets::overlap::{Index, MATCH};

fn group(members: impl IntoIterator<Item = usize>) -> Members {
    members.into_iter().map(Protein::new).collect()
}

/// Of cliques, each with the score of its pairs.
fn map(cliques: &[(Members, f32)]) -> Vec<Assembly> {
    let edges =
        cliques.iter().flat_map(|(members, score)| pairs_of(members).map(|(a, b)| Edge::new(a, b, *score)));
    select::finish(select::plain(&Candidates::new(&Graph::new(edges), &[])), |group| group.score)
}

fn parts(assembly: &Assembly, kind: PartKind) -> Vec<Members> {
    let mut found = Vec::from_iter(
        assembly.parts.iter().filter(|part| part.0 == kind).map(|part| part.1.members.clone()),
    );
    found.sort();
    found
}

#[test]
fn tight_modules_go_under_their_complex() {
    let found = map(&[(group(0..12), 0.8), (group(0..6), 0.98), (group(6..12), 0.98)]);
    assert_eq!(Vec::from_iter(found.iter().map(|one| &one.whole.members)), [&group(0..12)]);
    assert_eq!(parts(&found[0], PartKind::Subcomplex), [group(0..6), group(6..12)]);
    let map = Map::new(found, Vec::new());
    assert!(map.parts.iter().all(|part| (part.parent, part.complex.inside) == (0, Some(0))));
}

#[test]
fn paralogues_that_replace_each_other_are_variants_of_their_union() {
    let variants = [group([0, 1, 2, 3, 4]), group([0, 1, 2, 3, 5])];
    let found = map(&variants.clone().map(|members| (members, 0.95)));
    assert_eq!(Vec::from_iter(found.iter().map(|one| &one.whole.members)), [&group(0..6)]);
    assert_eq!(parts(&found[0], PartKind::Variant), variants);
    assert_eq!(map(&[(group(0..6), 0.95)])[0].parts, []);
}

#[test]
fn siblings_that_share_a_module_both_stay() {
    let siblings = [group(0..10), group(5..20)];
    let others = (0..30).map(|at| group(20 + 3 * at..23 + 3 * at));
    let found = map(&Vec::from_iter(siblings.iter().cloned().chain(others).map(|members| (members, 0.9))));
    let map = Index::new(found.iter().map(|one| &one.whole.members));
    assert!(map.len() == 32 && siblings.iter().all(|members| map.best_score(members) > 0.9), "{found:?}");
}

#[test]
fn no_complex_of_a_tangle_repeats_another() {
    for seed in 0..20 {
        let clique = |at: u32| {
            let (first, size) =
                ((draw(seed, at, 0) * 150.0) as usize, 2 + (draw(seed, at, 1) * 12.0) as usize);
            (group(first..first + size), 0.3 + 0.7 * draw(seed, at, 2))
        };
        let found = map(&Vec::from_iter((0..40).map(clique)));
        let (index, mut siblings) = (Index::new(found.iter().map(|one| &one.whole.members)), 0);
        assert!(found.len() > 5);
        for (at, Assembly { whole, parts }) in found.iter().enumerate() {
            let size = whole.members.len();
            let others = Vec::from_iter(
                index.overlaps(&whole.members).into_iter().filter(|other| other.complex != at),
            );
            assert!(others.iter().all(|other| other.score <= MATCH && other.shared < size));
            siblings += usize::from(
                others.iter().any(|o| o.shared > 1 && 2 * o.shared >= size && index.size(o.complex) >= size),
            );
            assert!(
                parts.iter().all(|part| part.1.members.iter().all(|member| whole.members.contains(member)))
            );
        }
        assert!(20 * siblings <= found.len());
    }
}

#[test]
fn classes_follow_the_manual() {
    let reference = Index::new([group(0..8), group(10..14)]);
    let cases = [
        (group(0..5), Class::Known),
        (group(0..4), Class::Part),
        (group([0, 1, 2, 10, 11]), Class::Joined),
        (group([0, 1, 2, 3, 4, 5, 10, 11]), Class::Extended),
        (group([0, 1, 10, 20]), Class::Extended),
        (group([0, 10, 20]), Class::New),
    ];
    for (members, class) in cases {
        assert_eq!(Class::of(&members, &reference), class, "{members:?}");
    }
}
