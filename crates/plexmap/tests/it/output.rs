//! The demo, and what a run's folder holds after kills, full disks and damage.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use assert_cmd::assert::{Assert, OutputAssertExt};
use tempfile::{TempDir, tempdir};

const PLEXMAP: &str = env!("CARGO_BIN_EXE_plexmap");
const RUN: &str = "run simulated/config.toml --trees 10";
const RESULTS: [&str; 6] =
    ["complexes.txt", "complexes.tsv", "pairs.tsv.gz", "metrics.json", "report.html", "figures/sizes.svg"];

fn plexmap(dir: &TempDir, words: &str) -> Command {
    let mut command = Command::new(PLEXMAP);
    command.current_dir(dir).args(words.split(' '));
    command
}

/// A folder with simulated inputs, and their map in `map`.
fn mapped() -> TempDir {
    let dir = tempdir().unwrap();
    plexmap(&dir, "demo --no-run --proteins 500 --out .").assert().success();
    plexmap(&dir, &format!("{RUN} --out map")).assert().success();
    dir
}

fn results(folder: &Path) -> [Option<Vec<u8>>; 6] {
    RESULTS.map(|name| fs::read(folder.join(name)).ok())
}

fn assert_error(outcome: Assert, words: &str) {
    let message = String::from_utf8_lossy(&outcome.get_output().stderr).into_owned();
    assert!(message.contains(words), "{message}");
    outcome.code(1);
}

#[test]
fn the_demo_recovers_most_hidden_complexes_and_says_that_they_are_simulated() {
    let dir = tempdir().unwrap();
    let outcome = plexmap(&dir, "demo --proteins 800").assert().success();
    let text = String::from_utf8_lossy(&outcome.get_output().stdout);
    let counts: Vec<usize> = text.split(' ').filter_map(|word| word.parse().ok()).collect();
    let [recovered, hidden, exact] = counts[..] else { panic!("{text}") };
    assert!(2 * recovered > hidden && exact < hidden && text.contains("simulated"), "{text}");
    assert!(results(&dir.path().join("plexmap-demo")).iter().all(Option::is_some));
}

#[test]
fn a_kill_after_any_stage_leaves_one_run_and_the_rerun_finishes() {
    let dir = mapped();
    let map = dir.path().join("map");
    plexmap(&dir, &format!("{RUN} --seed 2 --out whole")).assert().success();
    let (old, new) = (results(&map), results(&dir.path().join("whole")));
    assert!(old != new);
    let rerun = format!("{RUN} --seed 2 --out map");
    for stage in ["read", "features", "train", "score", "complexes", "report", "write"] {
        let mut child = plexmap(&dir, &rerun).stderr(Stdio::piped()).spawn().unwrap();
        let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
        progress.find(|line| line.as_ref().unwrap().starts_with(stage));
        child.kill().unwrap();
        child.wait().unwrap();
        let left = results(&map);
        let is_part_of =
            |run: &[_]| left.iter().zip(run).all(|(left, whole)| left.is_none() || left == whole);
        assert!(is_part_of(&old) || is_part_of(&new), "killed after {stage}");
        plexmap(&dir, "export map --out map.gmt").assert().success();
    }
    plexmap(&dir, &rerun).assert().success();
    assert!(results(&map) == new);
    assert!(fs::read_to_string(map.join("run.json")).unwrap().contains("\"reused\": [\n"));
}

#[test]
#[cfg(unix)]
fn a_write_that_runs_out_of_room_leaves_the_earlier_results_usable() {
    let dir = mapped();
    let before = results(&dir.path().join("map"));
    // A limit on the size of files stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 20; exec \"$0\" $1";
    for words in [&format!("{RUN} --seed 2 --out map"), "report map", "export map --out map.cx2"] {
        assert_error(
            Command::new("sh").current_dir(&dir).args(["-c", script, PLEXMAP, words]).assert(),
            "large",
        );
        assert!(results(&dir.path().join("map")) == before);
    }
    assert!(!dir.path().join("map.cx2").exists());
    fs::write(dir.path().join("few.txt"), "SIM001\nSIM002\nSIM003\n").unwrap();
    plexmap(&dir, "score map --proteins few.txt --out few.tsv").assert().success();
}

#[test]
fn a_damaged_or_newer_model_is_named() {
    let dir = mapped();
    fs::write(dir.path().join("few.txt"), "SIM001\nSIM002\n").unwrap();
    let stored = fs::read_dir(dir.path().join("map/plexmap-store")).unwrap().map(Result::unwrap);
    let mut models = stored.filter(|file| file.file_name().to_string_lossy().starts_with("model-"));
    let model = models.next().unwrap().path();
    let sound = fs::read(&model).unwrap();
    let version = "plexmap\0".len() + 1 + "model".len();
    for (at, words) in [(sound.len() / 2, "damaged"), (version, "newer plexmap")] {
        let mut bytes = sound.clone();
        bytes[at] = bytes[at].wrapping_add(1);
        fs::write(&model, bytes).unwrap();
        assert_error(plexmap(&dir, "score map --proteins few.txt --out few.tsv").assert(), words);
    }
}

#[test]
fn the_report_is_the_same_from_the_folder_alone() {
    let dir = mapped();
    let before = results(&dir.path().join("map"));
    fs::remove_dir_all(dir.path().join("simulated")).unwrap();
    fs::rename(dir.path().join("map"), dir.path().join("moved")).unwrap();
    fs::remove_file(dir.path().join("moved/report.html")).unwrap();
    plexmap(&dir, "report moved --threads 1").assert().success();
    assert!(results(&dir.path().join("moved")) == before);
}

#[test]
fn an_empty_map_has_a_report_and_exports() {
    let dir = mapped();
    plexmap(&dir, &format!("{RUN} --threshold 1 --out map")).assert().success();
    assert!(fs::read_to_string(dir.path().join("map/report.html")).unwrap().contains("The map is empty"));
    for format in ["cx2", "graphml", "gmt", "xlsx"] {
        plexmap(&dir, &format!("export map --out empty.{format}")).assert().success();
    }
}

#[test]
fn misdirected_output_is_refused() {
    let dir = mapped();
    assert_error(plexmap(&dir, "export map --format gmt --out map/complexes.txt").assert(), "is an input");
    assert_error(plexmap(&dir, "export simulated/sec_001.tsv --out map.gmt").assert(), "holds no results");
    plexmap(&dir, "export map --out map.pdf").assert().code(2);
    fs::write(dir.path().join("report.html"), "mine").unwrap();
    assert_error(plexmap(&dir, &format!("{RUN} --out .")).assert(), "not written by plexmap");
    for words in ["export map --format gmt --out -", "completions bash"] {
        let (_, closed) = std::io::pipe().unwrap();
        let status = plexmap(&dir, words).stdout(closed).output().unwrap().status;
        assert!(matches!(status.code(), Some(0 | 1)), "a closed pipe is no panic: {status}");
    }
}

#[test]
fn completions_know_the_commands() {
    let outcome = plexmap(&tempdir().unwrap(), "completions fish").assert().success();
    assert!(String::from_utf8_lossy(&outcome.get_output().stdout).contains("-l fractionations"));
}
