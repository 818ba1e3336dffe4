//! Inputs at the edge of what can be learned from give a map or a clear error.

use crate::scratch::Scratch;
use crate::simulated::{PRESETS, RUN, number};

const PROFILES: &str = "protein\tF1\tF2\tF3\tF4\tF5\tF6
A\t9\t5\t1\t0\t0\t0
B\t8\t6\t1\t0\t0\t0
C\t9\t4\t2\t0\t0\t0
D\t0\t0\t0\t2\t7\t9
E\t0\t0\t0\t1\t8\t9
F\t0\t0\t1\t2\t6\t8
G\t0\t3\t9\t8\t2\t0
";

/// Runs each preset, and then each command on its folder.
fn maps(dir: &Scratch, inputs: &str) {
    dir.write("few", "A\tB\n");
    for preset in PRESETS {
        dir.output(&format!(
            "run {} --model none --preset {preset} --out map",
            inputs.replace("--model none", "")
        ));
        let is_explained = dir.json("map/run.json")["empty_because"].is_string();
        assert_eq!(dir.read("map/complexes.txt").is_empty(), is_explained, "{inputs}, {preset}");
        for row in dir.pairs("map/pairs.tsv.gz").values() {
            assert!(
                row[..3].iter().all(|cell| (0.0..=1.0).contains(&number(cell))),
                "{inputs}, {preset}: {row:?}"
            );
        }
        let measured = &dir.json("map/metrics.json")["pairs"];
        let [precision, chance] =
            ["average_precision", "prevalence"].map(|key| measured[key].as_f64().unwrap());
        assert!(
            0.0 < chance && chance <= 1.0 && chance / 2.0 < precision && precision <= 1.0,
            "{inputs}: {measured}"
        );
        for command in ["score map --proteins few --out -", "features map --pairs few --out -", "sweep map"] {
            assert!(!dir.output(command).contains("NaN"), "{command}");
        }
    }
}

#[test]
fn seven_proteins_in_two_complexes() {
    let dir = Scratch::with(&[("sec.tsv", PROFILES), ("known", "A\tB\tC\nD\tE\tF\n")]);
    for flags in ["", "--trees 1", "--split pairs --trees 20"] {
        maps(&dir, &format!("--cfms sec.tsv --reference known {flags}"));
    }
    dir.output("run --cfms sec.tsv --reference known --preset paper --tune --out map");
    assert!(!dir.output("explain map A B").contains("NaN"));
    assert!(!dir.output("ablate --cfms sec.tsv --reference known --by source,pair-model").contains("NaN"));
    dir.write("known", "A\tB\tC\tD\tE\tF\n");
    dir.says(1, "run --cfms sec.tsv --reference known --model none --out map", "15 positive and 0 negative");
}

#[test]
fn one_bait() {
    let screen = "bait\tprey\tcount\nA\tB\t9\nA\tC\t8\nA\tD\t7\nA\tE\t1\nA\tF\t2\nA\tG\t1\n";
    let dir = Scratch::with(&[("screen.tsv", screen), ("known", "A\tB\tC\tD\nE\tF\n")]);
    maps(&dir, "--apms screen.tsv --reference known --trees 20");
}

#[test]
fn labelled_pairs_without_complexes_and_all_in_one_fold() {
    let labels =
        "protein_a protein_b label\nA B 1\nA C 1\nB C 1\nA G 1\nB G 1\nA D 0\nB D 0\nC E 0\nA F 0\nG F 0\n";
    let dir = Scratch::with(&[("sec.tsv", PROFILES), ("labels", labels)]);
    maps(&dir, "--cfms sec.tsv --reference-pairs labels --trees 20");
}

#[test]
fn profiles_that_are_all_alike() {
    let rows = ["A", "B", "C", "D", "E", "F"].map(|name| format!("{name}\t1\t1\t1\n")).concat();
    let dir = Scratch::with(&[
        ("flat.tsv", &format!("protein\tF1\tF2\tF3\n{rows}")),
        ("known", "A\tB\tC\nD\tE\tF\n"),
    ]);
    maps(&dir, "--cfms flat.tsv --reference known --trees 20");
}

#[test]
fn one_tree_and_a_floor_of_zero() {
    let dir = Scratch::simulated(200);
    for flags in ["--trees 1", "--trees 5 --floor 0 --threshold 0.3", "--trees 5 --floor 1"] {
        maps(&dir, &RUN.replace("run ", "").replace("--trees 20", flags));
    }
}
