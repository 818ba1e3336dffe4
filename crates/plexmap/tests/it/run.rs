//! What `plexmap run` makes of its inputs and settings.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::scratch::Scratch;
use crate::simulated::{PRESETS, RUN, number, shuffled};

#[test]
fn every_preset_gives_the_same_bytes_at_any_thread_count_and_row_order() {
    let (dir, mixed) = (Scratch::simulated(600), Scratch::simulated(600));
    for file in fs::read_dir(mixed.path("simulated")).unwrap() {
        let name = format!("simulated/{}", file.unwrap().file_name().to_string_lossy());
        if name.ends_with(".tsv") || name.ends_with(".gmt") {
            let rows = mixed.rows(&name);
            let (header, body) = rows.split_at(usize::from(name.ends_with(".tsv")));
            mixed.write_rows(&name, header.iter().chain(shuffled(body)));
        }
    }
    assert_ne!(dir.read("simulated/reference.gmt"), mixed.read("simulated/reference.gmt"));
    for preset in PRESETS {
        let run = format!("run simulated/config.toml --trees 20 --preset {preset} --out {preset}");
        let (out, err) = dir.run(0, &format!("{run} --threads 1"));
        assert!(out.is_empty() && err.lines().count() < 40, "a run is brief:\n{err}");
        mixed.output(&format!("{run} --threads 2"));
        assert!(dir.outputs(preset) == mixed.outputs(preset), "{preset}");

        let record = dir.json(&format!("{preset}/run.json"));
        let proteins = record["proteins"].as_u64().unwrap();
        assert_eq!(record["pairs_scored"], proteins * (proteins - 1) / 2);
        assert_eq!(record["config"]["method"]["preset"], preset);
        let complexes = dir.rows(&format!("{preset}/complexes.txt"));
        assert!(!complexes.is_empty() && record["complexes"] == complexes.len(), "{preset}");
        assert!(dir.lift(preset) > 3.0, "{preset}");
    }
}

#[test]
fn any_one_kind_of_evidence_is_enough() {
    let dir = Scratch::simulated(600);
    for (flag, file, kind) in [
        ("apms", "pulldowns.tsv", "apms"),
        ("cfms", "sec_001.tsv", "cfms"),
        ("expression", "tissues.tsv", "expression"),
        ("location", "imaging.tsv", "location"),
        ("location", "tissues.tsv", "location"),
        ("pairs", "links.txt", "pairs"),
    ] {
        let run = format!("run --{flag} simulated/{file} --reference simulated/reference.gmt --trees 20");
        for preset in ["default", "paper"] {
            dir.output(&format!("{run} --preset {preset} --out map"));
            assert!(dir.lift("map") > 1.2, "{flag}, {preset}: {}", dir.lift("map"));
            let kinds: BTreeSet<String> =
                dir.pairs("map/pairs.tsv.gz").into_values().map(|row| row[4].clone()).collect();
            assert!(kinds.contains(kind) && kinds.iter().all(|k| k.is_empty() || k == kind), "{kinds:?}");
        }
    }
    let run = "run --expression simulated/tissues.tsv --reference simulated/reference.gmt";
    dir.says(1, &format!("{run} --preset humap --out map"), "needs AP-MS");
}

#[test]
fn a_few_dozen_complexes_use_the_plain_rule_and_too_few_stop_with_the_counts() {
    let dir = Scratch::simulated(600);
    let reference = dir.rows("simulated/reference.gmt");
    dir.write_rows("simulated/reference.gmt", reference.iter().take(30));
    dir.output(&format!("{RUN} --out map"));
    assert!(dir.json("map/metrics.json")["method"].as_str().unwrap().contains("plain rule"));
    let found = dir.output("evaluate complexes map/complexes.txt simulated/planted_hidden.txt --json");
    let found: serde_json::Value = serde_json::from_str(&found).unwrap();
    assert!(found["mmr"].as_f64().unwrap() > 0.2, "{found}");

    dir.write_rows("simulated/reference.gmt", reference.iter().filter(|row| row.len() == 4).take(2));
    let err = dir.run(1, &format!("{RUN} --out few")).1;
    assert!(err.contains("of its 4 proteins") && err.contains("positive and"), "{err}");
    assert!(!err.contains("\ntrain") && !dir.path("few/complexes.txt").exists());
}

#[test]
fn a_reference_of_shuffled_names_teaches_nothing() {
    let dir = Scratch::simulated(1000);
    let mut reference = dir.rows("simulated/reference.gmt");
    let names: BTreeSet<String> = reference.iter().flat_map(|row| &row[2..]).cloned().collect();
    let renamed: BTreeMap<&String, &String> = names.iter().zip(shuffled(&names)).collect();
    reference.iter_mut().flat_map(|row| &mut row[2..]).for_each(|name| *name = renamed[name].clone());
    dir.write_rows("simulated/reference.gmt", &reference);
    for preset in ["default", "paper"] {
        dir.output(&format!("{RUN} --preset {preset} --out map"));
        assert!(dir.lift("map") < 3.0, "{preset}: {}", dir.lift("map"));
    }
}

#[test]
fn precision_cuts_the_network_and_an_empty_map_says_why() {
    let dir = Scratch::simulated(500);
    dir.output(&format!("{RUN} --out map"));
    let mut pairs = dir.pairs("map/pairs.tsv.gz");
    let all = pairs.len();
    dir.output(&format!("{RUN} --precision 0.61234 --out map"));
    pairs.retain(|_, row| number(&row[2]) >= 0.61234);
    assert!(!pairs.is_empty() && pairs.len() < all && pairs == dir.pairs("map/pairs.tsv.gz"));
    let linked: BTreeSet<&String> = pairs.keys().flatten().collect();
    assert!(dir.rows("map/complexes.txt").iter().flatten().all(|member| linked.contains(member)));

    dir.says(0, &format!("{RUN} --threshold 1 --out map"), "the map is empty: no pair scores 1");
    assert_eq!(dir.read("map/complexes.txt"), "");
    assert!(dir.json("map/run.json")["empty_because"].as_str().unwrap().contains("the best scores"));
}

#[test]
fn past_the_clique_budget_the_model_and_the_scores_are_kept() {
    let dir = Scratch::simulated(300);
    let run = format!("{RUN} --preset paper --top-pairs 200 --out map");
    dir.says(1, &format!("{run} --max-cliques 3"), "The model and the scores are kept");
    assert!(dir.pairs("map/pairs.tsv.gz").len() > 200 && !dir.path("map/complexes.txt").exists());
    dir.write("two", "SIM001\nSIM002\n");
    dir.output("score map --proteins two --out scores");
    dir.output(&run);
    assert_eq!(dir.json("map/run.json")["reused"], serde_json::json!(["read", "train", "score"]));
    let whole = dir.outputs("map");
    dir.says(1, &format!("{run} --max-cliques 3"), "cliques");
    assert!(dir.outputs("map") == whole);
}

#[test]
fn pairs_of_a_complex_over_the_size_cap_are_never_negatives() {
    let dir = Scratch::simulated(400);
    let mut reference = dir.rows("simulated/reference.gmt");
    let large = reference.iter().max_by_key(|row| row.len()).unwrap().clone();
    // Dimers within the large complex keep its members among the labelled proteins.
    reference.extend(large[2..].as_chunks::<2>().0.iter().map(|dimer| [&large[..2], dimer].concat()));
    dir.write_rows("simulated/reference.gmt", &reference);
    dir.output(&format!("{RUN} --max-complex-size {} --floor 0 --out map", large.len() - 3));
    let mut labels = BTreeMap::<(bool, String), usize>::new();
    for (pair, row) in dir.pairs("map/pairs.tsv.gz") {
        *labels.entry((pair.iter().all(|name| large.contains(name)), row[3].clone())).or_default() += 1;
    }
    let count = |inside, label: &str| labels.get(&(inside, label.into())).copied().unwrap_or(0);
    assert_eq!(count(true, "0"), 0);
    assert!(
        count(true, "") > count(true, "1") && count(true, "1") > 0 && count(false, "0") > 0,
        "{labels:?}"
    );
}

#[test]
fn settings_come_from_the_config_unless_a_flag_gives_them() {
    let dir = Scratch::simulated(300);
    let listed: String = (1..=100).map(|at| format!("SIM{at:03}\n")).collect();
    dir.write("simulated/listed.txt", &listed);
    let method = "[method]\npreset = 'paper'\ntrees = 9\ntop_pairs = 50\nproteins = 'listed.txt'\n";
    dir.write("simulated/config.toml", &(dir.read("simulated/config.toml") + method));
    dir.output("run simulated/config.toml --trees 12 --threshold 0.7 --split pairs --out map");
    let record = dir.json("map/run.json");
    let method = &record["config"]["method"];
    assert!(method["preset"] == "paper" && method["trees"] == 12 && method["top_pairs"].is_null());
    assert!(record["threshold"] == 0.7 && record["proteins"].as_u64().unwrap() <= 100);
    assert!(dir.pairs("map/pairs.tsv.gz").keys().flatten().all(|name| listed.contains(name)));
    assert!(dir.json("map/metrics.json")["method"].as_str().unwrap().contains("10 folds over random pairs"));

    for flags in ["--precision 2", "--top-percent 0", "--trees 0", "--trees 10001", "--tune --threshold 0.5"]
    {
        dir.run(2, &format!("run simulated/config.toml {flags} --out map"));
    }
    dir.says(1, &format!("{RUN} --tune --out map"), "add --preset paper");
    dir.write("bad.toml", "[method]\nfloor = 7\n");
    dir.says(1, "run bad.toml --out map", "floor: it must lie between 0 and 1");
    dir.says(1, "run --cfms simulated/sec_001.tsv --preset paper --out map", "no reference");
    dir.says(1, "run --reference simulated/reference.gmt --out map", "no evidence");
}

#[test]
fn paths_may_hold_spaces() {
    let dir = Scratch::simulated(300);
    dir.output("run simulated/config.toml --trees 5 --out map");
    fs::rename(dir.path("simulated"), dir.path("my data [2]")).unwrap();
    assert_cmd::Command::new(env!("CARGO_BIN_EXE_plexmap"))
        .current_dir(dir.path("."))
        .args(["run", "my data [2]/config.toml", "--trees", "5", "--out", "my results/first map"])
        .assert()
        .success();
    assert!(dir.outputs("my results/first map")[..4] == dir.outputs("map")[..4]);
}

#[test]
fn a_map_is_judged_on_the_test_side_and_then_fitted_on_both() {
    let dir = Scratch::simulated(800);
    dir.output("split simulated/reference.gmt --out split");
    let side =
        |side| format!("--reference split/{side}_complexes.txt --reference-pairs split/{side}_pairs.tsv.gz");
    let run = format!("run simulated/config.toml --trees 20 {}", side("train"));
    dir.output(&format!("{run} --out held"));
    dir.output("score held --proteins split/test_proteins.txt --out scores.tsv");
    let judged = dir.output("evaluate pairs scores.tsv split/test_pairs.tsv.gz --json");
    let judged: serde_json::Value = serde_json::from_str(&judged).unwrap();
    assert!(judged["ap"].as_f64().unwrap() > 3.0 * judged["prevalence"].as_f64().unwrap(), "{judged}");

    dir.output(&format!("{run} {} --out final", side("test")));
    let [train, test] = ["train", "test"].map(|side| dir.pairs(&format!("split/{side}_pairs.tsv.gz")));
    for (folder, uses_test) in [("held", false), ("final", true)] {
        let kept = dir.pairs(&format!("{folder}/pairs.tsv.gz"));
        assert!(kept.keys().any(|pair| test.contains_key(pair)));
        for (pair, row) in &kept {
            let given = train.get(pair).or(test.get(pair).filter(|_| uses_test));
            assert_eq!(row[3], given.map_or("", |given| &given[0]), "{folder}: {pair:?}");
        }
    }
    let known = |folder: &str| {
        let sources = dir.json(&format!("{folder}/run.json"))["sources"].as_array().unwrap().clone();
        sources.iter().find(|source| source["kind"] == "reference").unwrap()["columns"].clone()
    };
    let [train, test] = ["train", "test"].map(|side| dir.rows(&format!("split/{side}_complexes.txt")).len());
    assert!(known("held") == train && known("final") == train + test);
}

#[test]
fn reference_complexes_with_no_measured_protein_change_nothing() {
    let dir = Scratch::simulated(2800);
    dir.output(&format!("{RUN} --out before"));
    // Their names sort before and among the others, so every index moves.
    let strangers = (0..600).map(|at| format!("x{at}\t\tABC{at}\tSIM{at:04}X\tZZZ{at}\n"));
    dir.write(
        "simulated/reference.gmt",
        &(dir.read("simulated/reference.gmt") + &strangers.collect::<String>()),
    );
    dir.output(&format!("{RUN} --out after"));
    assert!(dir.outputs("before")[..4] == dir.outputs("after")[..4]);
    assert!(!dir.read("after/metrics.json").contains("plain rule"));
}

#[test]
fn the_config_in_run_json_has_every_default_and_repeats_the_run() {
    let dir = Scratch::simulated(400);
    for preset in PRESETS {
        dir.output(&format!("{RUN} --preset {preset} --out map"));
        let config = &dir.json("map/run.json")["config"];
        assert!(!config.to_string().contains("null"), "{config}");
        for key in ["trees", "fold_trees", "seed", "floor", "precision"] {
            assert!(config["method"][key].is_number(), "{preset}: {key}");
        }
        dir.write("again.toml", &toml::to_string(config).unwrap());
        dir.output("run again.toml --out again");
        assert!(dir.outputs("map") == dir.outputs("again"), "{preset}");
    }
}
