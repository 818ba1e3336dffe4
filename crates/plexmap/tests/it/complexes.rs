//! What the tables say of each complex: its name, class, parts, sources and tier.

use std::collections::BTreeSet;

use crate::scratch::Scratch;
use crate::simulated::{Record, number};

fn list<'a>(row: &'a Record, column: &str) -> BTreeSet<&'a str> {
    row[column].split_whitespace().collect()
}

#[test]
fn complexes_have_names_classes_parts_and_sources() {
    let dir = Scratch::simulated(1000);
    dir.output("run simulated/config.toml --out map");
    let (rows, parts) = (dir.records("map/complexes.tsv"), dir.records("map/parts.tsv"));
    let reference = dir.rows("simulated/reference.gmt");
    for row in rows.iter().chain(&parts) {
        let members = list(row, "members");
        let shared =
            |known: &Vec<String>| known[2..].iter().filter(|one| members.contains(one.as_str())).count();
        let is_new = reference.iter().all(|known| shared(known) < 2);
        assert_eq!([row["class"] == "new", row["best_match"].is_empty()], [is_new; 2], "{row:?}");
        match reference.iter().find(|known| known[0] == row["name"]) {
            Some(known) => assert!(2 * shared(known).pow(2) >= members.len() * (known.len() - 2)),
            None => {
                assert!(row["name"].split(' ').next().unwrap().split('/').all(|one| members.contains(one)))
            }
        }
        assert_eq!(&list(row, "core") | &list(row, "peripheral"), members);
        assert_eq!(row["added_support"].split_whitespace().count(), list(row, "added_members").len());
        assert_eq!(row["go_terms"].contains("in the background"), number(&row["go_p"]) <= 0.05, "{row:?}");
    }
    assert!(rows.iter().filter(|row| row["name"] == row["best_match"]).count() > 20);
    assert!(!parts.is_empty() && !rows[0].contains_key("inside"));
    for part in &parts {
        let parent = rows.iter().find(|row| row["id"] == part["parent"]).unwrap();
        assert!(
            list(part, "members").is_subset(&list(parent, "members"))
                && part["inside"].starts_with(&part["parent"])
        );
    }

    let support = dir.records("map/support.tsv");
    assert_eq!(support.len(), rows.len() + parts.len());
    for source in ["pulldowns", "sec"] {
        let mean = |rows: &[Record]| {
            rows.iter().filter_map(|row| row[source].parse::<f64>().ok()).sum::<f64>() / rows.len() as f64
        };
        assert!(mean(&support[..20]) > 0.3, "{source}");
    }
    dir.output("run --cfms simulated/sec_*.tsv --out alone");
    assert!(
        dir.records("alone/complexes.tsv")
            .iter()
            .all(|row| row["class"].is_empty() && !row["name"].is_empty())
    );
}

/// Half of the simulated proteins are in no complex.
#[test]
fn tiers_keep_their_promise_counting_every_member() {
    let dir = Scratch::with(&[]);
    dir.output("demo --no-run --out .");
    let planted =
        [dir.rows("simulated/planted_known.txt"), dir.rows("simulated/planted_hidden.txt")].concat();
    let true_share = |row: &Record| {
        let members = Vec::from_iter(row["members"].split(' ').map(String::from));
        let pairs = members.iter().flat_map(|a| members.iter().filter(move |&b| a < b).map(move |b| (a, b)));
        let is_true = |&(a, b): &_| planted.iter().any(|one| one.contains(a) && one.contains(b));
        pairs.clone().filter(is_true).count() as f64 / pairs.count() as f64
    };
    for inputs in [
        "simulated/config.toml",
        "simulated/config.toml --model none",
        "--cfms simulated/sec_*.tsv simulated/iex_*.tsv",
    ] {
        dir.output(&format!("run {inputs} --out map"));
        let rows = dir.records("map/complexes.tsv");
        for (tier, promised) in [("1", 0.8), ("2", 0.5)] {
            let shares = Vec::from_iter(rows.iter().filter(|row| row["tier"] == tier).map(true_share));
            let mean = shares.iter().sum::<f64>() / shares.len() as f64;
            assert!(
                mean >= promised || (tier == "2" && shares.len() < 10),
                "{inputs}, tier {tier}: {mean} of {}",
                shares.len()
            );
        }
    }
}
