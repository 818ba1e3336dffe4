//! A model that leaves its run, and the rankers that are part of it.

use std::fs;

use plexmap::{Settings, Tables};

use crate::scratch::Scratch;
use crate::simulated::{PRESETS, RUN, number};

const EVIDENCE: &str = "--apms simulated/pulldowns.tsv --cfms simulated/sec_*.tsv";

fn warnings(dir: &Scratch, folder: &str) -> String {
    dir.json(&format!("{folder}/run.json"))["model_warnings"].to_string()
}

#[test]
fn on_its_own_evidence_under_other_names_a_model_gives_its_own_scores() {
    let dir = Scratch::simulated(400);
    for (old, new) in [("pulldowns", "ip"), ("sec_001", "x1"), ("sec_002", "x2")] {
        fs::copy(dir.path(&format!("simulated/{old}.tsv")), dir.path(&format!("{new}.tsv"))).unwrap();
    }
    for preset in PRESETS {
        dir.output(&format!("{RUN} --preset {preset} --floor 0.05 --top-pairs 200 --out own"));
        dir.output("model own --out file");
        dir.output("run --apms ip.tsv --cfms x*.tsv --model file --floor 0.05 --top-pairs 200 --out applied");
        let (own, applied) = (dir.pairs("own/pairs.tsv.gz"), dir.pairs("applied/pairs.tsv.gz"));
        let unlabelled: Vec<_> = own.iter().filter(|(_, row)| row[3].is_empty()).collect();
        assert!(unlabelled.len() > 50, "{preset}");
        unlabelled.into_iter().for_each(|(pair, row)| assert_eq!(&applied[pair], row, "{preset}"));
        assert!(applied.values().all(|row| row[3].is_empty()));
        assert_eq!(warnings(&dir, "applied"), "[]");
        assert!(dir.json("applied/metrics.json")["pairs"].is_null());
        assert!(!dir.read("applied/report.html").contains("unlike any in the reference"));

        dir.output("model applied --out again");
        assert!(fs::read(dir.path("file")).unwrap() == fs::read(dir.path("again")).unwrap(), "{preset}");
    }
}

#[test]
fn learned_rankers_travel_with_the_model_and_find_the_complexes_of_another_study() {
    let dir = Scratch::simulated(2800);
    dir.output(&format!("{RUN} --out own"));
    let is_plain = |folder| dir.read(&format!("{folder}/metrics.json")).contains("plain rule");
    assert!(!is_plain("own"));
    let tiers = &dir.json("own/metrics.json")["tiers"];
    assert!(tiers[1]["hit_rate"].as_f64().unwrap() > 0.5, "{tiers}");
    dir.output("model own --out file");

    dir.output("demo --no-run --proteins 800 --fractionations 5 --seed 9 --out .");
    dir.says(0, &format!("run {EVIDENCE} --model file --out other"), "2 fractionations and is given 3");
    assert!(!is_plain("other"));
    let found = dir.output("evaluate complexes other/complexes.txt simulated/planted_hidden.txt --json");
    let found: serde_json::Value = serde_json::from_str(&found).unwrap();
    // Trained on that study itself, the plain rule reaches 0.26.
    assert!(found["matching_f"].as_f64().unwrap() > 0.25, "{}", found["matching_f"]);
    let scores: Vec<f64> =
        dir.records("other/complexes.tsv").iter().map(|row| number(&row["score"])).collect();
    assert!(scores.is_sorted_by(|a, b| a >= b) && scores.len() == found["hits"].as_array().unwrap().len());

    let alone = dir.read("other/complexes.txt");
    dir.write_rows("few.gmt", dir.rows("simulated/reference.gmt").iter().take(8));
    dir.says(
        0,
        &format!("run {EVIDENCE} --model file --reference few.gmt --out other"),
        "only names the complexes",
    );
    assert_eq!(dir.read("other/complexes.txt"), alone);
    assert!(dir.records("other/complexes.tsv").iter().any(|row| !row["best_match"].is_empty()));
    assert!(dir.json("other/metrics.json")["tiers"][0]["hit_rate"].is_null());
}

#[test]
fn evidence_that_is_missing_or_of_no_use_is_named() {
    let dir = Scratch::simulated(300);
    dir.output(&format!("{RUN} --out own"));
    dir.output("model own --out file");
    let run = "run --cfms simulated/sec_*.tsv --expression simulated/tissues.tsv --model file --out map";
    // The second run reuses the first one's stages.
    for _ in 0..2 {
        let err = dir.run(0, run).1;
        for words in ["needs pulldowns (AP-MS)", "cannot use tissues (expression)"] {
            assert!(err.contains(words) && warnings(&dir, "map").contains(words), "{err}");
        }
    }
    dir.says(1, "run --expression simulated/tissues.tsv --model file --out map", "can use none of this");
    dir.says(0, &format!("{run} --trees 7"), "no effect: trees");
    dir.says(1, "sweep map", "give --gold");
    dir.says(1, &format!("ablate {EVIDENCE} --model file"), "leave out --model");
}

#[test]
fn a_changed_model_file_is_not_served_from_the_folder_and_a_damaged_one_is_an_error() {
    let dir = Scratch::simulated(300);
    let apply = format!("run {EVIDENCE} --model file --out map");
    let [first, second] = [1, 2].map(|seed| {
        dir.output(&format!("{RUN} --seed {seed} --out own"));
        dir.output("model own --out file");
        dir.output(&apply);
        dir.pairs("map/pairs.tsv.gz")
    });
    assert!(first != second);
    let whole = fs::read(dir.path("file")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 4;
    for bytes in [&whole[..0], &whole[..whole.len() / 2], &flipped, b"protein\tF1\n"] {
        fs::write(dir.path("file"), bytes).unwrap();
        dir.says(1, &apply, "damaged");
    }
    assert!(dir.pairs("map/pairs.tsv.gz") == second);
    dir.output(&format!("{} --out unfinished", RUN.replace("run", "train")));
    dir.says(1, "model unfinished --out file", "finish the run first");
}

#[test]
fn the_library_applies_a_model() {
    let dir = Scratch::simulated(300);
    dir.output(&format!("{RUN} --out own"));
    dir.output("model own --out file");
    dir.output("run --cfms simulated/sec_001.tsv --model file --out map");
    let rows = dir.rows("simulated/sec_001.tsv").split_off(1);
    let values = |row: &[String]| row.iter().map(|cell| cell.parse().unwrap_or(f32::NAN)).collect::<Vec<_>>();
    let mut settings = Settings::default();
    settings.model = Some(dir.path("file"));
    let mut tables = Tables::default();
    tables.cfms("sec", rows.iter().map(|row| (&row[0], values(&row[1..]))));
    let map = plexmap::map(&tables, &settings).unwrap();
    assert!(!map.pairs.is_empty() && map.pairs.len() == dir.pairs("map/pairs.tsv.gz").len());
    assert!(map.average_precision.is_nan() && map.model_warnings.concat().contains("pulldowns"));
}
