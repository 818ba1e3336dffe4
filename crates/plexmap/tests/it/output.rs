//! The demo, and what a run's folder holds after kills, full disks and damage.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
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

/// Repeats the run in `map` with another seed in a copy, `killed`, and kills it once it has logged `stage`.
/// Tells whether it was still running then.
#[cfg(unix)]
fn kill_after(dir: &Scratch, stage: &str) -> bool {
    use std::os::unix::process::ExitStatusExt;

    let mut copy = Command::new("sh");
    copy.current_dir(dir.path(".")).args(["-c", "rm -rf killed && cp -R map killed"]);
    assert!(copy.status().unwrap().success());
    let mut child =
        plexmap(dir, &format!("{RUN} --seed 2 --out killed")).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    let reached = progress.any(|line| line.unwrap().split(' ').next() == Some(stage));
    child.kill().unwrap();
    let status = child.wait().unwrap();
    assert!(reached, "the run has no stage {stage}");
    status.signal() == Some(9)
}

#[test]
#[cfg(unix)]
fn a_kill_after_any_stage_leaves_one_run_and_the_rerun_finishes() {
    let dir = mapped();
    dir.output(&format!("{RUN} --seed 2 --out whole"));
    let (old, new) = (results(&dir.path("map")), results(&dir.path("whole")));
    assert!(old != new);
    let held = || results(&dir.path("killed"));
    for stage in ["read", "features", "train", "score", "complexes", "report", "write"] {
        // On a busy machine, a run can end before the signal comes.
        assert!((0..20).any(|_| kill_after(&dir, stage)), "no run was killed after {stage}");
        let is_part_of =
            |run: &[_]| held().iter().zip(run).all(|(left, whole)| left.is_none() || left == whole);
        assert!(is_part_of(&old) || is_part_of(&new), "killed after {stage}");
        dir.output("export killed --out map.gmt");
        assert!(held() == old || held() == new, "opened after a kill after {stage}");
        dir.output(&format!("{RUN} --seed 2 --out killed"));
        assert!(held() == new, "repeated after a kill after {stage}");
    }
    assert!(dir.read("killed/run.json").contains("\"train\",\n"), "the killed run's model is reused");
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
        assert!(!dir.output(words).is_empty());
        let (_, closed) = std::io::pipe().unwrap();
        let ended = plexmap(&dir, words).stdout(closed).output().unwrap();
        assert_eq!((ended.status.code(), &*String::from_utf8_lossy(&ended.stderr)), (Some(0), ""), "{words}");
    }
}

/// The contents of every file below a folder, and `None` for each folder.
fn tree(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(tree(&path));
        }
        found.insert(path.clone(), fs::read(path).ok());
    }
    found
}

#[test]
fn only_the_demo_touches_its_simulated_files() {
    let dir = mapped();
    dir.output("demo --no-run --proteins 200 --out other");
    dir.write("other/simulated/sec_001.tsv", "edited");
    // As release 0.1.1 writes it.
    let manifest = r#"{"outputs": ["config.toml", "sec_001.tsv"], "stored": {}}"#;
    fs::create_dir_all(dir.path("old/simulated/plexmap-store")).unwrap();
    for (name, text) in
        [("plexmap-store/manifest.json", manifest), ("plexmap-store/lock", ""), ("sec_001.tsv", "edited")]
    {
        dir.write(&format!("old/simulated/{name}"), text);
    }
    for demo in ["other", "old"] {
        let before = tree(&dir.path(demo));
        for words in [
            format!("{RUN} --out {demo}/simulated"),
            format!("train simulated/config.toml --out {demo}/simulated"),
            format!("merge {demo}/simulated 1.shard"),
            format!("report {demo}/simulated"),
            format!("validate {demo}/simulated simulated/config.toml"),
        ] {
            dir.says(1, &words, "simulated inputs");
            assert!(tree(&dir.path(demo)) == before, "{words}");
        }
        dir.output(&format!("demo --no-run --proteins 200 --out {demo}"));
        assert!(dir.read(&format!("{demo}/simulated/sec_001.tsv")).starts_with("protein"));
    }
}

#[test]
fn the_demo_leaves_a_run_in_a_folder_called_simulated() {
    let dir = mapped();
    fs::create_dir(dir.path("mine")).unwrap();
    fs::rename(dir.path("map"), dir.path("mine/simulated")).unwrap();
    for is_finished in [true, false] {
        if !is_finished {
            fs::remove_file(dir.path("mine/simulated/plexmap-store/manifest.json")).unwrap();
        }
        let before = tree(&dir.path("mine"));
        dir.says(1, "demo --no-run --proteins 200 --out mine", "holds a run");
        assert!(tree(&dir.path("mine")) == before);
    }
}

#[test]
#[cfg(unix)]
fn no_output_lands_in_a_store() {
    use std::os::unix::fs::symlink;

    let dir = mapped();
    dir.write("few.txt", "SIM001\nSIM002\n");
    dir.write("none.toml", "source = []\n");
    let before = tree(&dir.path("map"));
    for words in [
        RUN,
        "train simulated/config.toml",
        "demo --no-run --proteins 200",
        "split simulated/reference.gmt",
        "fetch --catalogue none.toml",
        "init simulated/reference.gmt",
        "shard map 1/2",
        "export map --format gmt",
        "score map --proteins few.txt",
        "cluster map/pairs.tsv.gz --method mcl",
    ] {
        dir.says(1, &format!("{words} --out map/plexmap-store/new"), "leads into a plexmap-store");
    }
    symlink("map/plexmap-store", dir.path("folder")).unwrap();
    symlink("map/plexmap-store/manifest.json", dir.path("file")).unwrap();
    for out in [
        "map/plexmap-store/manifest.json",
        "map/Plexmap-STORE/manifest.json",
        "map/figures/../plexmap-store/lock",
        "map/absent/../plexmap-store/a/b",
        "simulated/plexmap-store/manifest.json",
        "folder/manifest.json",
        "absent/../folder/a/b",
        "file",
    ] {
        dir.says(1, &format!("export map --format gmt --out {out}"), "leads into a plexmap-store");
    }
    assert!(tree(&dir.path("map")) == before);
    dir.output("export map --out map/plexmap-store.gmt");

    // A store that was moved to a larger disk has another name there.
    fs::rename(dir.path("map/plexmap-store"), dir.path("disk")).unwrap();
    symlink("../disk", dir.path("map/plexmap-store")).unwrap();
    dir.says(1, "export map --format gmt --out disk/manifest.json", "leads into a plexmap-store");
    dir.output("report map");
}

#[test]
fn completions_know_the_commands() {
    assert!(Scratch::with(&[]).output("completions fish").contains("-l fractionations"));
}
