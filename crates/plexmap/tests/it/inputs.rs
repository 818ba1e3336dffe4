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
fn paths_are_relative_to_the_config_and_flags_add_evidence_once() {
    let scratch = Scratch::with(&FILES);
    std::fs::create_dir(scratch.path("sub")).unwrap();
    let config = "\u{feff}reference = '../other.txt'\r\n[[cfms]]\r\nname = 'sec'\r\nfile = '../sec*.tsv'\r\n";
    scratch.write("sub/a.toml", config);
    assert_eq!(sources(&scratch, "sub/a.toml --reference known.gmt"), ["sec cfms 3 5"]);
    assert_eq!(sources(&scratch, "sub/a.toml --reference known.gmt --cfms sec2.tsv"), ["sec cfms 3 5"]);
    scratch.write("sec3.csv", "protein,F1,F2\nB,1,2\nC,2,3\n");
    let more = "sub/a.toml --reference known.gmt --cfms sec2.tsv sec3.csv ./sec3.csv --apms pulldowns.tsv";
    assert_eq!(sources(&scratch, more), ["pulldowns apms 2 2", "sec cfms 3 5", "sec3 cfms 2 2"]);
    let files = scratch.output("files sub/a.toml --pairs pull*.tsv --proteins known.gmt");
    assert_eq!(
        files.lines().collect::<Vec<_>>(),
        [
            "sub/a.toml",
            "pulldowns.tsv",
            "sub/../other.txt",
            "sub/../sec1.tsv",
            "sub/../sec2.tsv",
            "known.gmt"
        ]
    );
}

#[test]
fn a_design_names_files_and_wins_over_keys_and_stacked_columns() {
    let scratch = Scratch::with(&FILES);
    scratch.write("both.tsv", "protein\treplicate\tF1\tF2\nA\tx\t1\t2\nB\tx\t3\t2\nA\ty\t1\t5\nB\ty\t2\t1\n");
    std::fs::create_dir(scratch.path("sub")).unwrap();
    let labels = |arguments: &str| {
        let all: Value = serde_json::from_str(&scratch.output(&format!("check --json {arguments}"))).unwrap();
        let experiments = all["sources"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|source| source["experiment_reports"].as_array().unwrap());
        experiments
            .map(|one| ["name", "condition", "batch"].map(|key| one[key].as_str().unwrap_or("-").to_owned()))
            .collect::<Vec<_>>()
    };
    scratch.write(
        "sub/d.csv",
        "My design\n\nFile;Condition;Batch\n../sec2.tsv;Control;1\n..\\sec1.tsv;control;2\n",
    );
    assert_eq!(labels("--design sub/d.csv"), [["sec1", "Control", "2"], ["sec2", "Control", "1"]]);
    assert!(scratch.output("files --design sub/d.csv").contains("sec2.tsv"));

    scratch.write("a.toml", "[[cfms]]\nfile = 'both.tsv'\ncondition = 'wild'\nbatch = 7\n");
    let second = labels("a.toml")[1][0].clone();
    scratch.write("d.tsv", &format!("file\tcondition\texperiment\nboth.tsv\tmutant\t{second}\n"));
    assert!(
        labels("a.toml --design d.tsv")
            .iter()
            .map(|one| &one[1..])
            .eq([["wild", "7"], ["mutant", "7"]].iter())
    );
    assert!(scratch.output("check a.toml --design d.tsv").contains("mutant"));
    for (rows, message) in [
        ("sec1.tsv\ta\t\ngone.tsv\tb\t\n", "line 3, column \"file\": there is no such file"),
        ("sec1.tsv\ta\t\nboth.tsv\tb\tz\n", "line 3: the file has no such experiment"),
        ("both.tsv\ta\t\nboth.tsv\tb\t\n", "is in line 2 too"),
        ("sec1.tsv\t\t\n", "expected a condition"),
    ] {
        scratch.write("d.tsv", &format!("file\tcondition\texperiment\n{rows}"));
        scratch.says(1, "check --design d.tsv", message);
    }
}

#[test]
fn columns_with_no_numbers_are_fractions_only_if_asked_for() {
    let scratch = Scratch::with(&FILES);
    scratch.says(1, "check --cfms tissues.csv", "no columns are numbered like fractions");
    assert_eq!(sources(&scratch, "--cfms tissues.csv --fractions *"), ["tissues cfms 2 4"]);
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
