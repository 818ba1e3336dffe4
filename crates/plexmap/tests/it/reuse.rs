//! Reruns, and runs made of shards.

use serde_json::json;

use crate::scratch::Scratch;
use crate::simulated::{PRESETS, RUN};

#[test]
fn a_rerun_reuses_exactly_the_stages_that_still_hold() {
    let dir = Scratch::simulated(300);
    let mut config = dir.read("simulated/config.toml");
    let validation = config.split_off(config.find("[validation]").unwrap());
    dir.write("simulated/config.toml", &config);
    let (mut fresh, all) = (0, json!(["read", "train", "score"]));
    let mut reused = |flags: &str| {
        fresh += 1;
        for out in ["map".into(), format!("fresh{fresh}")] {
            dir.output(&format!("run simulated/config.toml --trees 5 {flags} --out {out}"));
        }
        assert!(dir.outputs("map") == dir.outputs(&format!("fresh{fresh}")), "{flags}");
        dir.json("map/run.json")["reused"].clone()
    };
    assert_eq!(reused(""), json!([]));
    assert_eq!(reused("--top-pairs 300 --precision 0.2"), all);
    dir.write("simulated/config.toml", &(config + &validation));
    assert_eq!(reused(""), all);
    assert!(dir.read("map/complexes.tsv").contains("go_terms"));

    dir.write("listed", &(1..200).map(|at| format!("SIM{at:03}\n")).collect::<String>());
    let mut flags = String::new();
    for setting in [
        "--seed 2",
        "--fold-trees 7",
        "--any-evidence",
        "--floor 0.01",
        "--max-complex-size 9",
        "--proteins listed",
    ] {
        flags += &format!(" {setting}");
        assert_eq!(reused(&flags), json!(["read"]), "{setting}");
    }
    dir.write("listed", &(dir.read("listed") + "SIM250\n"));
    assert_eq!(reused(&flags), json!(["read"]));
    dir.write_rows("simulated/sec_001.tsv", dir.rows("simulated/sec_001.tsv").iter().take(100));
    assert_eq!(reused(&flags), json!([]));
}

#[test]
fn a_failed_run_leaves_the_earlier_one_whole() {
    let dir = Scratch::simulated(300);
    dir.output(&format!("{RUN} --out map"));
    dir.write("few", "SIM001\nSIM002\nSIM003\n");
    let state =
        || (dir.outputs("map"), dir.read("map/run.json"), dir.output("score map --proteins few --out -"));
    let before = state();
    // This one fails after it has stored another model and other scores.
    dir.says(1, &format!("{RUN} --seed 2 --floor 0.2 --threshold 0.1 --out map"), "under the floor");
    dir.write(
        "simulated/pulldowns.tsv",
        &(dir.read("simulated/pulldowns.tsv") + "run1\tSIM001\tSIM002\tmany\n"),
    );
    dir.says(1, &format!("{RUN} --out map"), "pulldowns.tsv, line");
    assert!(state() == before);
}

#[test]
fn shards_merge_to_the_bytes_of_a_single_run() {
    let dir = Scratch::simulated(600);
    for preset in PRESETS {
        let settings = format!("simulated/config.toml --trees 10 --preset {preset}");
        dir.output(&format!("run {settings} --out whole"));
        dir.output(&format!("train {settings} --out map"));
        assert!(!dir.path("map/complexes.txt").exists());
        (1..=3).for_each(|at| drop(dir.output(&format!("shard map {at}/3 --out {at} --threads {at}"))));
        dir.output("merge map 3 1 2");
        assert!(dir.outputs("map") == dir.outputs("whole"), "{preset}");
        assert_eq!(dir.output("explain map SIM001 SIM002"), dir.output("explain whole SIM001 SIM002"));
    }
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_an_error() {
    let dir = Scratch::simulated(300);
    for (seed, out) in [(1, "map"), (2, "other")] {
        dir.output(&format!("train simulated/config.toml --model none --trees 5 --seed {seed} --out {out}"));
    }
    for shard in ["map 1/2 --out 1", "map 2/2 --out 2", "map 2/999 --out part", "other 2/2 --out foreign"] {
        dir.output(&format!("shard {shard}"));
    }
    for (shards, message) in [
        ("1", "shard 2 of 2 is missing"),
        ("1 2 1", "shard 1 of 2 is given twice"),
        ("1 part", "part is one of 999 shards"),
        ("1 foreign", "foreign was scored with another model"),
        ("1 simulated/config.toml", "not a shard file"),
    ] {
        dir.says(1, &format!("merge map {shards}"), message);
        assert!(!dir.path("map/complexes.txt").exists());
    }
    dir.says(2, "shard map 0/2 --out 0", "from 1 to 2");
    dir.says(1, "explain map SIM001 SIM002", "finish the run first");
    dir.output("merge map 1 2");
}
