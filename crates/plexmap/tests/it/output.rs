//! The demo, and what a run's folder holds after kills, full disks and damage.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::scratch::Scratch;

const PLEXMAP: &str = env!("CARGO_BIN_EXE_plexmap");
const RUN: &str = "run simulated/config.toml --trees 10";
const RESULTS: [&str; 6] =
    ["complexes.txt", "complexes.tsv", "pairs.tsv.gz", "metrics.json", "report.html", "figures/sizes.svg"];

/// For a process that is not simply run to its end.
fn plexmap(dir: &Scratch, words: &str) -> Command {
    let mut command = Command::new(PLEXMAP);
    command.current_dir(dir.path(".")).args(words.split(' '));
    command
}

/// A folder with simulated inputs, and their map in `map`.
fn mapped() -> Scratch {
    let dir = Scratch::with(&[]);
    dir.output("demo --no-run --proteins 500 --out .");
    dir.output(&format!("{RUN} --out map"));
    dir
}

fn results(folder: &Path) -> [Option<Vec<u8>>; 6] {
    RESULTS.map(|name| fs::read(folder.join(name)).ok())
}

#[test]
fn the_demo_recovers_most_hidden_complexes_and_says_that_they_are_simulated() {
    let dir = Scratch::with(&[]);
    let text = dir.output("demo --proteins 800");
    let counts: Vec<usize> = text.split(' ').filter_map(|word| word.parse().ok()).collect();
    let [recovered, hidden, exact] = counts[..] else { panic!("{text}") };
    assert!(2 * recovered > hidden && exact < hidden && text.contains("simulated"), "{text}");
    assert!(results(&dir.path("plexmap-demo")).iter().all(Option::is_some));
}

#[test]
fn a_kill_after_any_stage_leaves_one_run_and_the_rerun_finishes() {
    let dir = mapped();
    let map = dir.path("map");
    dir.output(&format!("{RUN} --seed 2 --out whole"));
    let (old, new) = (results(&map), results(&dir.path("whole")));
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
        dir.output("export map --out map.gmt");
    }
    dir.output(&rerun);
    assert!(results(&map) == new);
    assert!(fs::read_to_string(map.join("run.json")).unwrap().contains("\"reused\": [\n"));
}

#[test]
#[cfg(unix)]
fn a_write_that_runs_out_of_room_leaves_the_earlier_results_usable() {
    let dir = mapped();
    let before = results(&dir.path("map"));
    // A limit on the size of files stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 20; exec \"$0\" $1";
    for words in [&format!("{RUN} --seed 2 --out map"), "report map", "export map --out map.cx2"] {
        let failed = Command::new("sh")
            .current_dir(dir.path("."))
            .args(["-c", script, PLEXMAP, words])
            .output()
            .unwrap();
        assert_eq!(failed.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&failed.stderr).contains("too large"));
        assert!(results(&dir.path("map")) == before);
    }
    assert!(!dir.path("map.cx2").exists());
    dir.write("few.txt", "SIM001\nSIM002\nSIM003\n");
    dir.output("score map --proteins few.txt --out few.tsv");
}

#[test]
fn a_damaged_or_newer_model_is_named() {
    let dir = mapped();
    dir.write("few.txt", "SIM001\nSIM002\n");
    let stored = fs::read_dir(dir.path("map/plexmap-store")).unwrap().map(Result::unwrap);
    let mut models = stored.filter(|file| file.file_name().to_string_lossy().starts_with("model-"));
    let model = models.next().unwrap().path();
    let sound = fs::read(&model).unwrap();
    let version = "plexmap\0".len() + 1 + "model".len();
    for (at, words) in [(sound.len() / 2, "damaged"), (version, "newer plexmap")] {
        let mut bytes = sound.clone();
        bytes[at] = bytes[at].wrapping_add(1);
        fs::write(&model, bytes).unwrap();
        dir.says(1, "score map --proteins few.txt --out few.tsv", words);
    }
}

#[test]
fn the_report_is_the_same_from_the_folder_alone() {
    let dir = mapped();
    let before = results(&dir.path("map"));
    fs::remove_dir_all(dir.path("simulated")).unwrap();
    fs::rename(dir.path("map"), dir.path("moved")).unwrap();
    fs::remove_file(dir.path("moved/report.html")).unwrap();
    dir.output("report moved --threads 1");
    assert!(results(&dir.path("moved")) == before);
}

#[test]
fn an_empty_map_has_a_report_and_exports() {
    let dir = mapped();
    dir.output(&format!("{RUN} --threshold 1 --out map"));
    assert!(fs::read_to_string(dir.path("map/report.html")).unwrap().contains("The map is empty"));
    for format in ["cx2", "graphml", "gmt", "xlsx"] {
        dir.output(&format!("export map --out empty.{format}"));
    }
}

#[test]
fn misdirected_output_is_refused() {
    let dir = mapped();
    dir.says(1, "export map --format gmt --out map/complexes.txt", "is an input");
    dir.says(1, "export simulated/sec_001.tsv --out map.gmt", "holds no results");
    dir.says(2, "export map --out map.pdf", "--format");
    dir.write("report.html", "mine");
    dir.says(1, &format!("{RUN} --out ."), "not written by plexmap");
    for words in ["export map --format gmt --out -", "completions bash"] {
        let (_, closed) = std::io::pipe().unwrap();
        let status = plexmap(&dir, words).stdout(closed).output().unwrap().status;
        assert!(matches!(status.code(), Some(0 | 1)), "a closed pipe is no panic: {status}");
    }
}

#[test]
fn completions_know_the_commands() {
    assert!(Scratch::with(&[]).output("completions fish").contains("-l fractionations"));
}
