//! Comparing conditions, from files.

use crate::scratch::Scratch;
use crate::simulated::number;

fn simulated() -> Scratch {
    let dir = Scratch::with(&[]);
    dir.output("demo --no-run --compare --proteins 800 --out .");
    dir
}

#[test]
fn a_design_with_no_reference_finds_the_planted_changes() {
    let dir = simulated();
    dir.says(
        0,
        "run --design simulated/design.tsv --threads 1 --out map",
        "treated against control: in 3 replicates",
    );
    let planted = dir.records("simulated/planted_changes.tsv");
    let moved: Vec<&str> = planted.iter().flat_map(|row| row["moved"].split_whitespace()).collect();
    let rows = dir.records("map/protein_changes.tsv");
    let called: Vec<_> =
        rows.iter().filter(|row| row["q_value"].parse().is_ok_and(|q: f64| q <= 0.05)).collect();
    let right: Vec<_> = called.iter().filter(|row| moved.contains(&&*row["protein"])).collect();
    assert!(
        10 * right.len() > 8 * called.len().max(moved.len()),
        "{} of {}, {}",
        right.len(),
        called.len(),
        moved.len()
    );
    assert!(
        2 * right
            .iter()
            .filter(|row| !row["peaks_lost"].is_empty() && !row["peaks_gained"].is_empty())
            .count()
            > right.len()
    );

    // A complex of one condition is in the map all the same.
    let predicted = dir.records("map/complex_changes.tsv");
    let is_found = |members: &str, change: &str| {
        let shared = |others: &str| others.split(' ').filter(|one| members.contains(one)).count();
        predicted
            .iter()
            .any(|row| row["change"] == change && 2 * shared(&row["members"]) >= members.split(' ').count())
    };
    let passing: Vec<_> = planted
        .iter()
        .filter(|row| {
            ["assembles", "falls_apart"].contains(&&*row["change"]) && row["members"].split(' ').count() > 3
        })
        .collect();
    assert!(passing.iter().any(|row| is_found(&row["members"], &row["change"])), "{passing:?}");

    dir.output("run --design simulated/design.tsv --threads 2 --out again");
    for name in ["protein_changes.tsv", "complex_changes.tsv", "metrics.json"] {
        assert_eq!(dir.read(&format!("map/{name}")), dir.read(&format!("again/{name}")));
    }
}

#[test]
fn flags_compare_two_conditions_and_one_of_each_gives_only_ranks() {
    let dir = simulated();
    let rows = dir.rows("simulated/sec_treated_1.tsv");
    let gone = &rows[1][0];
    dir.write_rows("treated.tsv", rows.iter().filter(|row| row[0] != *gone));
    dir.says(
        0,
        "run --cfms simulated/sec_control_1.tsv --versus treated.tsv --out map",
        "no q-values, since",
    );
    let rows = dir.records("map/protein_changes.tsv");
    assert!(rows.iter().all(|row| row["q_value"].is_empty() && row["condition"] == "treated"));
    assert!(number(&rows[0]["score"]) > 3.0 && number(&rows[0]["moved"]) > 0.5);
    let row = rows.iter().find(|row| row["protein"] == *gone).unwrap();
    assert_eq!([&row["only_in"], &row["score"], &row["experiments"]], ["control", "", "1 0"]);
}

#[test]
fn designs_that_cannot_be_compared_are_errors_that_name_the_rows() {
    let dir = simulated();
    let short: Vec<Vec<String>> =
        dir.rows("simulated/sec_treated_1.tsv").into_iter().map(|row| row[..21].to_vec()).collect();
    dir.write_rows("short.tsv", &short);
    for (rows, words) in [
        ("short.tsv\tb\t1", "(line 2) has fractions 1 to 48 and short (line 3) has fractions 1 to 20"),
        ("short.tsv\tb\t2", "no batch has both \"a\" and \"b\""),
    ] {
        dir.write(
            "design.tsv",
            &format!("file\tcondition\tbatch\nsimulated/sec_control_1.tsv\ta\t1\n{rows}\n"),
        );
        dir.says(1, "run --design design.tsv --out map", words);
    }
}
