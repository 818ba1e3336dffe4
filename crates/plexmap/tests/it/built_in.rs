//! Runs that start from the built-in model, and the check against decoys.

use std::collections::BTreeSet;

use plexmap_core::draw::draw;

use crate::scratch::Scratch;
use crate::simulated::RUN;

const CFMS: &str = "--cfms simulated/sec_*.tsv simulated/iex_*.tsv";
const APMS: &str = "--apms simulated/pulldowns.tsv";

/// For each complex of a tier, the share of its pairs of planted proteins that were planted together.
fn true_shares(dir: &Scratch, tier: &str) -> Vec<f64> {
    let planted =
        [dir.rows("simulated/planted_known.txt"), dir.rows("simulated/planted_hidden.txt")].concat();
    let together: BTreeSet<(&str, &str)> = planted
        .iter()
        .flat_map(|set| set.iter().flat_map(|a| set.iter().map(move |b| (&**a, &**b))))
        .collect();
    let share = |members: &str| {
        let pairs = || {
            members
                .split(' ')
                .flat_map(|a| members.split(' ').map(move |b| (a, b)))
                .filter(|&(a, b)| a < b && together.contains(&(a, a)) && together.contains(&(b, b)))
        };
        pairs().filter(|pair| together.contains(pair)).count() as f64 / pairs().count() as f64
    };
    dir.records("map/complexes.tsv")
        .iter()
        .filter(|row| row["tier"] == tier)
        .map(|row| share(&row["members"]))
        .filter(|share| !share.is_nan())
        .collect()
}

#[test]
fn fractionations_screens_and_both_give_a_map_with_no_reference() {
    let dir = Scratch::simulated(1500);
    for evidence in [CFMS, APMS, &format!("{CFMS} {APMS}")] {
        let err = dir.run(0, &format!("run {evidence} --out map")).1;
        assert!(err.contains("built-in model was used as it is") && !err.contains("warning"), "{err}");
        let shares = [true_shares(&dir, "1"), true_shares(&dir, "2")].concat();
        let mean = shares.iter().sum::<f64>() / shares.len() as f64;
        assert!(shares.len() >= 15 && mean > 0.5, "{evidence}: {mean} of {}", shares.len());
    }
}

#[test]
fn a_reference_is_learned_on_top_unless_the_model_has_seen_these_inputs() {
    let dir = Scratch::simulated(1000);
    let origin = |flags: &str| {
        dir.output(&format!("run {CFMS} {APMS} --reference simulated/reference.gmt {flags} --out map"));
        dir.json("map/run.json")["model"].as_str().unwrap().to_owned()
    };
    assert!(origin("").contains("trees were added"));
    assert!(dir.lift("map") > 10.0);
    dir.output(&format!("{RUN} --out own"));
    dir.output("model own --out file");
    assert!(origin("--model file --trees 20").contains("learned from one of these inputs"));
    let pairs = dir.pairs("map/pairs.tsv.gz");
    assert!(origin("--model none --trees 20").contains("reference alone"));
    assert!(pairs == dir.pairs("map/pairs.tsv.gz"));
}

#[test]
fn random_numbers_give_an_empty_map_and_the_reason() {
    let dir = Scratch::with(&[]);
    let header: String = (1..=24).map(|fraction| format!("\tF{fraction}")).collect();
    dir.write(
        "known",
        &(0..60)
            .map(|at| format!("P{at}x P{}x P{}x P{}x\n", at + 60, at + 120, at + 180))
            .collect::<String>(),
    );
    for seed in 1..=4 {
        let cells = |row| {
            (0..24)
                .map(|column| format!("\t{:.1}", 1e4 * draw(seed, row, column).powi(3)))
                .collect::<String>()
        };
        dir.write(
            "noise.tsv",
            &format!(
                "protein{header}\n{}",
                (0..300).map(|row| format!("P{row}x{}\n", cells(row))).collect::<String>()
            ),
        );
        for flags in ["", "--reference known", "--reference known --model none --trees 20"] {
            dir.says(0, &format!("run --cfms noise.tsv {flags} --out map"), "no better than decoys");
            assert_eq!(dir.read("map/complexes.txt"), "");
        }
    }
}
