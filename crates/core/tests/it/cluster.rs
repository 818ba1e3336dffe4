use petgraph::graph::UnGraph;
use plexmap_core::cluster::cliques::{BUDGET, TooManyCliques, maximal_cliques};
use plexmap_core::cluster::clusterone::ClusterOne;
use plexmap_core::cluster::mcl::mcl;
use plexmap_core::cluster::refine::refine;
use plexmap_core::cluster::two_stage::TwoStage;
use plexmap_core::cluster::{Cluster, Top};
use plexmap_core::data::protein::{Edge, Members, Protein, pairs_of};
use plexmap_core::sets::graph::Graph;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::letters::{edges, sets};

fn members(clusters: Vec<Cluster>) -> Vec<Members> {
    let mut all: Vec<Members> = clusters.into_iter().map(|cluster| cluster.members).collect();
    all.sort();
    all
}

fn golden_graph() -> Graph {
    Graph::new(edges(&[("abc efg", 0.9), ("ad bd cd de df dg", 0.8), ("gh", 0.1), ("hi", 0.95)]))
}

/// Scores are tenths, so that many tie.
fn random_edges(nodes: usize, density: f64, seed: u64) -> Vec<Edge> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let all: Members = Protein::first(nodes).collect();
    let mut draw =
        |(a, b)| rng.random_bool(density).then(|| Edge::new(a, b, rng.random_range(1..=10) as f32 / 10.0));
    pairs_of(&all).filter_map(&mut draw).collect()
}

fn weakest(graph: &Graph, members: &Members) -> f32 {
    pairs_of(members).map(|(a, b)| graph.weight(a, b).unwrap()).fold(f32::INFINITY, f32::min)
}

#[test]
fn the_golden_graph_has_its_clusters() {
    let graph = golden_graph();
    assert_eq!(members(ClusterOne::default().cluster(&graph)), sets("abcdefg"));
    assert_eq!(members(ClusterOne { min_size: 2, ..Default::default() }.cluster(&graph)), sets("abcdefg hi"));
    for inflation in [1.4, 2.0, 4.0] {
        assert_eq!(members(mcl(&graph, inflation)), sets("abcdefg hi"));
    }
    let cliques = maximal_cliques(&graph, BUDGET).unwrap();
    assert_eq!(cliques.iter().map(|c| c.members.clone()).collect::<Vec<_>>(), sets("hi abcd defg gh"));
    assert_eq!(cliques.iter().map(|c| c.score).collect::<Vec<_>>(), [0.95, 0.8, 0.8, 0.1]);
}

#[test]
fn the_second_stage_splits_what_clusterone_joins() {
    let graph = Graph::new(edges(&[("ab cd xyz", 0.9), ("ac ad bc bd", 0.5)]));
    assert_eq!(members(TwoStage::default().clusterone.cluster(&graph)), sets("abcd xyz"));
    assert_eq!(members(TwoStage::default().cluster(&graph)), sets("ab cd xyz"));
}

#[test]
fn cliques_equal_petgraphs_on_random_graphs() {
    let small = (0..150).map(|seed| (2 + seed % 25, 0.1 + (seed % 9) as f64 / 10.0));
    for (seed, (nodes, density)) in small.chain([(150, 0.2), (70, 0.997), (140, 0.9993)]).enumerate() {
        let edges = random_edges(nodes, density, seed as u64);
        let oracle = UnGraph::<(), ()>::from_edges(
            edges.iter().map(|edge| (edge.a.index() as u32, edge.b.index() as u32)),
        );
        let mut expected: Vec<Members> = (petgraph::algo::maximal_cliques(&oracle).iter())
            .map(|clique| clique.iter().map(|node| Protein::new(node.index())).collect::<Members>())
            .filter(|clique| clique.len() > 1)
            .collect();
        expected.iter_mut().for_each(|clique| clique.sort());
        expected.sort();
        let graph = Graph::new(edges);
        let found = maximal_cliques(&graph, expected.len() * 3).unwrap();
        assert!(found.iter().all(|clique| clique.score == weakest(&graph, &clique.members)));
        assert_eq!(members(found), expected);
    }
}

#[test]
fn the_budget_is_the_most_cliques_allowed() {
    let all: Members = Protein::first(20).collect();
    let graph = Graph::new(
        pairs_of(&all).filter(|(a, b)| a.index() / 2 != b.index() / 2).map(|(a, b)| Edge::new(a, b, 1.0)),
    );
    assert_eq!(maximal_cliques(&graph, 1024).unwrap().len(), 1024);
    assert_eq!(maximal_cliques(&graph, 1023), Err(TooManyCliques { budget: 1023 }));
}

#[test]
fn refinement_equals_adding_the_best_candidate_one_at_a_time() {
    for seed in 0..40 {
        let edges = random_edges(18, 0.8, seed);
        let relaxed = Graph::at_least(&edges, 0.3);
        let cliques = maximal_cliques(&Graph::at_least(&edges, 0.7), BUDGET).unwrap();
        let mut expected = members(cliques.clone());
        for clique in &mut expected {
            let link =
                |v, to: &Members| to.iter().try_fold(1f32, |low, &m| Some(low.min(relaxed.weight(v, m)?)));
            // `max_by` keeps the last of equals, so walk backwards.
            while let Some((best, _)) = Protein::first(18)
                .rev()
                .filter_map(|v| Some((v, link(v, clique)?)))
                .max_by(|a, b| a.1.total_cmp(&b.1))
            {
                clique.push(best);
            }
            clique.sort();
        }
        expected.sort();
        expected.dedup();
        let refined = refine(&cliques, &relaxed);
        assert!(refined.iter().all(|clique| clique.score == weakest(&relaxed, &clique.members)));
        assert_eq!(members(refined), expected);
    }
}

#[test]
fn a_cut_keeps_all_its_ties() {
    let edges = edges(&[("ab", 0.9), ("cd ef gh", 0.5), ("ij", 0.1)]);
    assert_eq!(Top::Count(1).threshold(&edges), Some(0.9));
    assert_eq!(Top::Share { share: 0.02, of: 100 }.threshold(&edges), Some(0.5));
    assert_eq!(Graph::at_least(&edges, 0.5).edges().count(), 4);
    assert_eq!(Top::Count(99).threshold(&edges), Some(0.1));
    assert_eq!(Top::Count(1).threshold(&[]), None);
}

#[test]
fn clusters_do_not_depend_on_threads_or_edge_order() {
    let all = |threads, edges: Vec<Edge>| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let graph = Graph::new(edges);
            let cliques = maximal_cliques(&graph, BUDGET).unwrap();
            [
                cliques,
                ClusterOne::default().cluster(&graph),
                mcl(&graph, 2.0),
                TwoStage::default().cluster(&graph),
            ]
        })
    };
    let edges = random_edges(400, 0.015, 1);
    let once = all(1, edges.clone());
    assert!(once.iter().all(|clusters| clusters.len() > 20));
    assert_eq!(once, all(3, edges.into_iter().rev().collect()));
}

#[test]
fn a_long_chain_falls_into_short_runs() {
    let graph = Graph::new(
        (0..19_999).map(|a| Edge::new(Protein::new(a), Protein::new(a + 1), 0.5 + (a % 5) as f32 / 10.0)),
    );
    assert_eq!(maximal_cliques(&graph, BUDGET).unwrap().len(), 19_999);
    for clusters in [mcl(&graph, 2.0), TwoStage::default().cluster(&graph)] {
        assert!(clusters.len() > 2_000, "{}", clusters.len());
        assert!(clusters.iter().all(|cluster| cluster.members.len() < 20));
    }
}

#[test]
fn a_network_without_weight_has_no_clusters() {
    for graph in [Graph::new([]), Graph::new(edges(&[("abc", 0.0)]))] {
        assert_eq!(mcl(&graph, 2.0), []);
        assert_eq!(TwoStage::default().cluster(&graph), []);
    }
}
