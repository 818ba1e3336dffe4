//! Inputs that can be read only once.

use std::process::Command;

use serde_json::Value;

use crate::scratch::Scratch;

/// The standard output of a script that succeeds. `plexmap` in it is the one under test.
#[track_caller]
fn bash(dir: &Scratch, script: &str) -> String {
    let script = format!("set -e; plexmap() {{ \"$0\" \"$@\"; }}; {script}");
    let mut bash = Command::new("bash");
    let ended = bash
        .current_dir(dir.path("."))
        .args(["-c", &script, env!("CARGO_BIN_EXE_plexmap")])
        .output()
        .unwrap();
    assert!(ended.status.success(), "{script}\n{}", String::from_utf8_lossy(&ended.stderr));
    String::from_utf8(ended.stdout).unwrap()
}

fn simulated() -> Scratch {
    let dir = Scratch::with(&[]);
    dir.output("demo --no-run --proteins 500 --out .");
    dir
}

#[test]
fn a_run_from_pipes_is_the_run_from_files_and_records_what_came_through() {
    let dir = simulated();
    bash(
        &dir,
        "cd simulated
        gzip -c sec_001.tsv >sec.gz
        plexmap run --trees 10 --out ../files \
            --cfms sec.gz --apms pulldowns.tsv --location imaging.tsv --reference reference.gmt
        mkfifo ../sec
        cat sec.gz >../sec 2>&- &
        cat pulldowns.tsv | plexmap run --trees 10 --out ../pipes \
            --cfms ../sec --apms /dev/stdin --location <(cat imaging.tsv) --reference <(cat reference.gmt)
        cmp ../{files,pipes}/complexes.txt
        cmp ../{files,pipes}/pairs.tsv.gz",
    );
    assert!(!dir.read("pipes/complexes.txt").is_empty());
    let digests = |run: &str| {
        let record: Value = serde_json::from_str(&dir.read(&format!("{run}/run.json"))).unwrap();
        let mut digests: Vec<_> =
            record["inputs"].as_object().unwrap().values().map(Value::to_string).collect();
        digests.sort();
        digests
    };
    assert_eq!((digests("pipes").len(), digests("pipes")), (4, digests("files")));
}

#[test]
fn every_command_reads_pipes_as_it_reads_files() {
    let dir = simulated();
    dir.write("few.txt", "SIM001\nSIM002\nSIM003\n");
    dir.write("pair.txt", "SIM001\tSIM002\n");
    bash(
        &dir,
        "mv simulated/*.* .
        plexmap run config.toml --trees 10 --out map
        plexmap shard map 1/1 --out shard
        plexmap merge map <(cat shard)
        cat planted_known.txt planted_hidden.txt >all.txt
        tr '\t' '\n' <all.txt | sort -u | sed 's/.*/&\tNAME_&/' >ids.txt",
    );
    // Each word with a leading @ is given as a file, and then gzipped through a pipe.
    for words in [
        "check @config.toml",
        "cluster @map/pairs.tsv.gz --method mcl --out -",
        "evaluate complexes @map/complexes.txt @all.txt --train @planted_known.txt --ids @ids.txt",
        "evaluate pairs @map/pairs.tsv.gz @all.txt --train @planted_known.txt",
        "compare @map/complexes.txt @planted_known.txt @all.txt",
        "validate @map/complexes.txt @config.toml --reference @reference.gmt --out -",
        "score map --proteins @few.txt --out -",
        "features map --pairs @pair.txt --out -",
        "split @all.txt --out split && cat split/*.txt",
    ] {
        let piped =
            |word: &str| word.strip_prefix('@').map_or(word.into(), |file| format!("<(gzip -c {file})"));
        let from_pipes =
            bash(&dir, &format!("plexmap {}", words.split(' ').map(piped).collect::<Vec<_>>().join(" ")));
        assert!(!from_pipes.is_empty(), "{words}");
        assert_eq!(from_pipes, bash(&dir, &format!("plexmap {}", words.replace('@', ""))), "{words}");
    }
    assert!(bash(&dir, "plexmap init <(cat sec_001.tsv)").contains("[[cfms]]"));
}
