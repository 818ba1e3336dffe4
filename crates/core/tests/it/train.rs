//! What training learns, and what must not change it.

use plexmap_core::cluster::Cluster;
use plexmap_core::data::evidence::Evidence;
use plexmap_core::data::protein::{Edge, Members, Protein, Proteins, pairs_of};
use plexmap_core::data::reference::{KnownComplex, Reference};
use plexmap_core::draw::{Draws, Purpose};
use plexmap_core::evaluate::matching::Matching;
use plexmap_core::map::Assembly;
use plexmap_core::method::{Method, Preset, Split};
use plexmap_core::model::ranker::Rankers;
use plexmap_core::score::scan::floor;
use plexmap_core::select::{self, Candidates};
use plexmap_core::sets::graph::Graph;
use plexmap_core::sets::overlap::Index;
use plexmap_core::simulate::Simulation;
use plexmap_core::train::rankers;

use crate::run::{Run, scan, simulated};

/// Enough for the reference to teach rankers.
const PROTEINS: usize = 2200;

fn quick() -> Method {
    Preset::Default.method(Some(40), 1)
}

/// The network, and the rankers with the complexes that they choose.
fn map(evidence: &Evidence, reference: &Reference) -> (Vec<Edge>, Option<(Rankers, Vec<Cluster>)>) {
    let (run, measured) = (Run::new(evidence, reference, quick()), evidence.covered(false));
    let (scorer, folds) = (run.out_of_fold(), &run.validation.folds);
    let edges = scan(&scorer, evidence, floor(&scorer, &measured, &folds.draws, None).unwrap());
    let graph = Graph::new(edges.clone());
    let fitted =
        rankers::fit(&Candidates::new(&graph, &[]), &Index::new(reference.with_any_of(&measured)), folds);
    (edges, fitted.map(|(rankers, chosen)| (rankers, wholes(chosen))))
}

fn wholes(all: Vec<Assembly>) -> Vec<Cluster> {
    all.into_iter().map(|assembly| assembly.whole).collect()
}

#[test]
fn rankers_put_planted_complexes_above_noise() {
    let Simulation { evidence, reference, known, hidden, .. } = simulated(PROTEINS);
    let (edges, fitted) = map(&evidence, &reference);
    let (mut rankers, out_of_fold) = fitted.expect("enough known complexes are matched");
    let graph = Graph::new(edges);
    let candidates = Candidates::new(&graph, &[]);
    assert!(candidates.all.iter().all(|candidate| candidate.members.is_sorted_by(|a, b| a < b)));
    let (planted, known, hidden) =
        (Index::new(known.iter().chain(&hidden)), Index::new(&known), Index::new(&hidden));
    let applied = wholes(select::choose(&candidates, &rankers, None).unwrap());
    for clusters in [&out_of_fold, &applied] {
        let members: Vec<&Members> = clusters.iter().map(|cluster| &cluster.members).collect();
        let found = Matching::new(&members, &hidden, &known);
        assert!(found.member_f > 0.55 && found.matching_f > 0.45, "{found:?}");
        let sure: Vec<&Cluster> = clusters.iter().filter(|cluster| cluster.score >= 0.5).collect();
        let pairs = || sure.iter().flat_map(|cluster| pairs_of(&cluster.members));
        let (right, all) = (pairs().filter(|&(a, b)| planted.joins(a, b)).count(), pairs().count());
        assert!(all > 100 && 10 * right > 7 * all, "{right} of {all}");
    }

    rankers.least_overlap = 0.0;
    let all = wholes(select::choose(&candidates, &rankers, None).unwrap());
    assert!(all.len() > applied.len());
    let whole = |clusters: &[Cluster]| {
        clusters.iter().filter(|cluster| planted.best_score(&cluster.members) > 0.5).count() as f64
            / clusters.len() as f64
    };
    assert!(whole(&applied) > 1.5 * whole(&all), "{} against {}", whole(&applied), whole(&all));

    rankers.purity.measures[0].0 = "from a later release".into();
    let refusal = select::choose(&candidates, &rankers, None).unwrap_err().to_string();
    assert!(refusal.contains("from a later release"), "{refusal}");
}

#[test]
fn a_small_reference_teaches_no_rankers() {
    let Simulation { evidence, reference, .. } = simulated(300);
    let (edges, fitted) = map(&evidence, &reference);
    assert!(fitted.is_none());
    assert!(select::plain(&Candidates::new(&Graph::new(edges), &[])).len() > 10);
}

/// Where [`with_unmeasured_complexes`] moves a protein.
fn moved(protein: Protein) -> Protein {
    Protein::new(2 * protein.index() + 1)
}

/// Puts a protein with no evidence before each protein, and makes reference complexes of those.
fn with_unmeasured_complexes(mut evidence: Evidence, mut reference: Reference) -> (Evidence, Reference) {
    let names = evidence.proteins.names();
    let others =
        ["A".into()].into_iter().chain(names[..names.len() - 1].iter().map(|name| format!("{name}b")));
    evidence.proteins = others.chain(names.iter().cloned()).collect();
    let Evidence { apms, cfms, expression, locations, .. } = &mut evidence;
    let tables = cfms.iter_mut().chain(expression).flat_map(|study| &mut study.experiments);
    let screen = &mut apms[0];
    (tables.flat_map(|table| &mut table.proteins))
        .chain(&mut screen.baits)
        .chain(screen.observations.iter_mut().map(|seen| &mut seen.prey))
        .chain(locations[0].sets.iter_mut().map(|set| &mut set.0))
        .chain(reference.complexes.iter_mut().flat_map(|known| &mut known.members))
        .for_each(|protein| *protein = moved(*protein));
    let unmeasured: Members = evidence.proteins.all().step_by(2).collect();
    let complex = |members: &[Protein]| KnownComplex { name: "unmeasured".into(), members: members.into() };
    reference.complexes.extend(unmeasured.chunks(4).map(complex));
    reference.complexes.sort_by(|a, b| a.members.cmp(&b.members));
    (evidence, reference)
}

#[test]
fn reference_complexes_with_no_measured_protein_change_nothing() {
    let Simulation { evidence, reference, .. } = simulated(PROTEINS);
    let (mut edges, fitted) = map(&evidence, &reference);
    let (rankers, mut clusters) = fitted.unwrap();
    edges.iter_mut().for_each(|edge| *edge = Edge::new(moved(edge.a), moved(edge.b), edge.score));
    clusters.iter_mut().flat_map(|cluster| &mut cluster.members).for_each(|member| *member = moved(*member));

    let (evidence, reference) = with_unmeasured_complexes(evidence, reference);
    let (other_edges, fitted) = map(&evidence, &reference);
    let (other_rankers, other_clusters) = fitted.unwrap();
    assert!(edges == other_edges, "{} pairs became {}", edges.len(), other_edges.len());
    assert_eq!(rankers.least_overlap, other_rankers.least_overlap);
    assert!(clusters == other_clusters, "{} complexes became {}", clusters.len(), other_clusters.len());
}

#[test]
fn draws_depend_on_names_and_the_seed_but_not_on_indices() {
    let drawn = |names: &str, [a, b]: [&str; 2], seed| {
        let proteins: Proteins = names.split(' ').collect();
        let (draws, [a, b]) = (Draws::new(&proteins, seed), [a, b].map(|name| proteins.find(name).unwrap()));
        [draws.order(Purpose::FoldOrder, a), draws.sample(a, b).to_bits(), draws.deal(a, b, 1000) as u32]
    };
    let first = drawn("B D", ["B", "D"], 1);
    assert_eq!(first, drawn("A B C D", ["B", "D"], 1));
    for other in [drawn("A C", ["A", "C"], 1), drawn("B D", ["B", "D"], 2)] {
        assert!(first.iter().zip(other).all(|(&first, other)| first != other));
    }
}

#[test]
fn fold_trees_leave_the_scale_of_scores() {
    let Simulation { evidence, reference, .. } = simulated(600);
    let mean_of_positives = |method| {
        let held_out = Run::new(&evidence, &reference, method).validation.held_out;
        let scores = || held_out.pairs.iter().filter(|pair| pair.positive).map(|pair| pair.edge.score);
        scores().sum::<f32>() / scores().count() as f32
    };
    let method = Preset::Default.method(Some(150), 1);
    let usual = mean_of_positives(method);
    for trees in [5, 50, 400] {
        let found = mean_of_positives(method.with_fold_trees(trees));
        assert!((found / usual - 1.0).abs() < 0.05, "{found} with {trees} trees, against {usual}");
    }
}

#[test]
fn the_floor_is_applied_to_the_out_of_fold_scores_of_labelled_pairs() {
    const FLOOR: f32 = 0.55;
    let Simulation { evidence, reference, .. } = simulated(400);
    let pairs: Vec<_> = pairs_of(&evidence.covered(false)).collect();
    for method in [
        quick(),
        Method { max_complex_size: Some(8), ..quick() },
        Method { split: Split::Pairs, ..quick() },
        Preset::Paper.method(Some(20), 1),
    ] {
        let run = Run::new(&evidence, &reference, method);
        let columns = (0..run.features.list().len()).map(Some);
        let (bins, _) = run.features.bins(&pairs, &run.model.schema.binning(run.features.list(), columns));
        let (rows, folds) = (bins.all_rows(), &run.validation.folds);
        let by_fold: Vec<_> = run.validation.classifiers.iter().map(|one| one.score(&bins, &rows)).collect();
        let seen = run.model.classifier.score(&bins, &rows);
        let edge = |(row, &(a, b)): (usize, &(Protein, Protein))| {
            let unseen = || folds.hiding(a, b).iter().map(|fold| by_fold[fold.index()][row] / 2.0).sum();
            Edge { a, b, score: run.labels.of(a, b).map_or(seen[row], |_| unseen()) }
        };
        let mut expected: Vec<Edge> = pairs.iter().enumerate().map(edge).collect();
        assert!(expected.iter().zip(&seen).any(|(edge, &seen)| edge.score < FLOOR && seen >= FLOOR));
        expected.retain(|edge| edge.score >= FLOOR);
        let scorer = run.out_of_fold();
        assert!(scan(&scorer, &evidence, FLOOR) == expected, "{method:?}");
        assert!(expected.iter().step_by(9).all(|edge| scorer.explain(edge.a, edge.b).score == edge.score));
    }
}

#[test]
fn unseen_proteins_and_the_degree_baseline_are_measured_only_under_folds_over_pairs() {
    let Simulation { evidence, reference, .. } = simulated(600);
    for (split, expected) in [(Split::Proteins, false), (Split::Pairs, true)] {
        let run = Run::new(&evidence, &reference, Method { split, ..quick() });
        let metrics = run.validation.metrics(&run.model, &run.labels);
        assert_eq!(metrics.pairs.unwrap().ap_unseen_proteins.is_some(), expected);
        assert_eq!(metrics.single_sources.iter().any(|single| single.source == "degree only"), expected);
    }
}
