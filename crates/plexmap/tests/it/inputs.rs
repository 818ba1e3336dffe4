//! `check`, `init`, configs and the flags that name inputs.

use serde_json::Value;

use crate::scratch::Scratch;

const FILES: [(&str, &str); 7] = [
    ("sec1.tsv", "protein\tF1\tF2\tF3\nA\t1\t2\t3\nB\t2\t3\t4\nREV__C\t1\t1\t2\n"),
    ("sec2.tsv", "protein\tF1\tF2\nA\t1\t2\nC\t2\t3\n"),
    ("tissues.csv", "gene,liver,lung,skin,brain\nA,1.5,2,3,1\nB,2,3,4,1\n"),
    ("pulldowns.tsv", "bait\tprey\tcount\nA\tB\t3\nB\tA\t4\n"),
    ("places.tsv", "gene\tlocation\nA\tNucleus\nB\tCytosol\n"),
    ("known.gmt", "one\tna\tA\tB\tC\n"),
    ("other.txt", "P11111 P22222\n"),
];

/// Each source of `check --json` as `name kind proteins columns`.
fn sources(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let all: Value = serde_json::from_str(&scratch.output(&format!("check --json {arguments}"))).unwrap();
    let text =
        |source: &Value| ["name", "kind", "proteins", "columns"].map(|key| source[key].to_string()).join(" ");
    all["sources"].as_array().unwrap().iter().map(|source| text(source).replace('"', "")).collect()
}

#[test]
fn check_reports_each_source_from_flags_alone() {
    let scratch = Scratch::with(&FILES);
    let flags = "--cfms sec1.tsv sec2.tsv --apms pulldowns.tsv --location places.tsv tissues.csv --reference known.gmt";
    let expected =
        ["pulldowns apms 2 2", "cfms cfms 3 5", "places location 2 2", "tissues location_profiles 2 4"];
    assert_eq!(sources(&scratch, flags), expected);
    let text = scratch.output(&format!("check {flags}"));
    assert!(text.contains("1 × decoy (REV__C)") && text.contains("3 with reference"), "{text}");
}

#[test]
fn check_and_run_stop_when_sources_share_nothing() {
    let scratch = Scratch::with(&FILES);
    scratch.says(1, "check --cfms sec1.tsv --reference other.txt", "different kinds of identifier");
    scratch.says(1, "run --cfms sec1.tsv --reference other.txt --out map", "different kinds of identifier");
    scratch.says(2, "check", "CONFIG");
}

#[test]
fn paths_are_relative_to_the_config_and_flags_win() {
    let scratch = Scratch::with(&FILES);
    std::fs::create_dir(scratch.path("sub")).unwrap();
    let config = "\u{feff}reference = '../other.txt'\r\n[[cfms]]\r\nname = 'sec'\r\nfile = '../sec*.tsv'\r\n";
    scratch.write("sub/a.toml", config);
    assert_eq!(sources(&scratch, "sub/a.toml --reference known.gmt"), ["sec cfms 3 5"]);
    assert_eq!(sources(&scratch, "sub/a.toml --reference known.gmt --cfms sec2.tsv"), ["sec2 cfms 2 2"]);
}

#[test]
fn a_fault_in_a_config_is_named_by_its_line() {
    let scratch = Scratch::with(&FILES);
    for (config, message) in [
        ("\nrefrence = 'known.gmt'\n", "line 2: unknown field `refrence`"),
        ("[[cfms]]\nfile = 'sec1.tsv'\nbait = 1\n", "line 3: unknown field `bait`"),
        ("[method]\ntress = 5\n", "line 2: unknown field `tress`"),
        ("[validation]\ngo = 'x'\n", "line 2: unknown field `go`"),
        ("[cfms]\nfile = 'sec1.tsv'\n", "double brackets"),
        ("reference = \"C:\\data\\x.txt\"\n", "single quotes"),
        ("[[cfms]]\nname = 'sec'\n", "has no file"),
    ] {
        scratch.write("a.toml", config);
        scratch.says(1, "check a.toml", message);
    }
    scratch.says(1, "check sec1.tsv", "--cfms");
}

#[test]
fn init_writes_a_config_that_reads_like_the_flags_and_overwrites_nothing() {
    let scratch = Scratch::with(&FILES);
    let init = "init known.gmt places.tsv sec1.tsv sec2.tsv tissues.csv pulldowns.tsv";
    scratch.output(&format!("{init} --out a.toml"));
    scratch.write("b.toml", &scratch.output(init));
    let flags =
        "--cfms sec1.tsv sec2.tsv --apms pulldowns.tsv --location places.tsv --expression tissues.csv";
    assert_eq!(sources(&scratch, "a.toml"), sources(&scratch, flags));
    assert_eq!(sources(&scratch, "b.toml"), sources(&scratch, flags));
    assert!(scratch.read("a.toml").contains("\nreference = \"known.gmt\"\n"));
    scratch.says(1, "init sec1.tsv --out a.toml", "exists already");
}
