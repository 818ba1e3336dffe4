use plexmap_core::data::protein::{Protein, pairs_of};

use crate::scratch::Scratch;

const EDGES: &str = "a b 0.9\na c 0.87\nb c 0.95\nd a 0.86\nd b 0.85\nd c 0.9\nx y 0.99\ny x 0.1\nx x 1\n";

#[test]
fn cliques_are_cut_refined_and_ranked() {
    let scratch = Scratch::with(&[("edges", EDGES)]);
    let cliques = |flags| scratch.output(&format!("cluster edges --method cliques --out - {flags}"));
    assert_eq!(cliques("--threshold 0.87"), "x\ty\nc\td\na\tb\tc\n");
    assert_eq!(cliques("--threshold 0.87 --refine 0.85"), "x\ty\na\tb\tc\td\n");
    assert_eq!(cliques(""), "x\ty\na\tb\tc\td\n");
    assert_eq!(cliques("--top-pairs 3"), "x\ty\nb\tc\na\tb\nc\td\n");
    assert_eq!(cliques("--threshold 2"), "");
    scratch.says(0, "cluster edges --method mcl --out -", "1 rows repeat a pair");
}

#[test]
fn wrong_use_and_bad_input_are_named() {
    let scratch = Scratch::with(&[
        ("edges", EDGES),
        ("signed", "a b 0.5\nb c -0.2\n"),
        ("bad", "a b 0.5\nb c 0.4\nc d high\n"),
    ]);
    scratch.says(2, "cluster edges --method mcl --refine 0.5 --out out", "--refine does not apply");
    scratch.says(
        2,
        "cluster edges --method cliques --threshold 0.5 --refine 0.6 --out out",
        "at least as high",
    );
    scratch.says(2, "cluster edges --method cliques --threshold nan --out out", "expected a number");
    scratch.says(1, "cluster signed --method clusterone --out out", "b and c score -0.2");
    scratch.says(1, "cluster bad --method mcl --out out", "line 3");
    scratch.says(1, "cluster edges --method mcl --out edges", "would be overwritten");
    assert!(!scratch.path("out").exists());
}

#[test]
fn a_network_of_a_million_cliques_is_refused() {
    let nodes: Vec<Protein> = Protein::first(40).collect();
    let edges: String = pairs_of(&nodes)
        .map(|(a, b)| (a.index(), b.index()))
        .filter(|(a, b)| a / 2 != b / 2)
        .map(|(a, b)| format!("n{a} n{b}\n"))
        .collect();
    let scratch = Scratch::with(&[("edges", &edges), ("out", "earlier")]);
    scratch.says(1, "cluster edges --method cliques --out out", "raise the threshold");
    assert_eq!(scratch.read("out"), "earlier");
}

#[test]
#[ignore = "needs ../shared"]
fn real_networks_give_the_originals_counts() {
    let scratch = Scratch::with(&[]);
    let count = |file: &str, method| {
        scratch
            .output(&format!("cluster shared/data/{file}.txt.gz --out - --method {method}"))
            .lines()
            .count()
    };
    for (network, clusterone, mcl) in [
        ("collins2007", 195, 300),
        ("gavin2006_socioaffinities_rescaled", 196, 312),
        ("krogan2006_core", 522, 571),
        ("krogan2006_extended", 530, 612),
    ] {
        let file = format!("apms/yeast/{network}");
        assert!(count(&file, "clusterone").abs_diff(clusterone) * 100 <= 3 * clusterone, "{network}");
        assert_eq!(count(&file, "mcl"), mcl, "{network}");
    }
    for (method, cliques) in [("cliques --threshold 0.87", 5_064), ("cliques --threshold 0.2", 178_032)] {
        assert_eq!(count("humap/humap1/pairsWprob", method), cliques);
    }
}

#[test]
fn mcl_breaks_up_a_chain_and_a_ring() {
    let chain: String = (0..500).map(|at| format!("n{at} n{} 0.9\n", at + 1)).collect();
    let scratch = Scratch::with(&[("chain", &chain), ("ring", &(chain.clone() + "n500 n0 0.9\n"))]);
    let sizes = |file| {
        let clusters = scratch.output(&format!("cluster {file} --method mcl --out -"));
        clusters.lines().map(|line| line.split('\t').count()).max()
    };
    assert_eq!(sizes("chain"), Some(4));
    assert!(sizes("ring") <= Some(4));
}
