use crate::scratch::Scratch;
use crate::simulated::Record;

const VALIDATION: &str = r#"[validation]
ontology = "simulated/ontology.obo"
annotations = "simulated/annotations.gaf"
string = "simulated/links.txt"
coelution = "simulated/independent.tsv"
"#;

fn simulated() -> Scratch {
    let scratch = Scratch::with(&[("validation.toml", VALIDATION)]);
    scratch.output("demo --no-run --proteins 500 --out .");
    scratch
}

fn share(rows: &[Record], column: &str, test: fn(f64) -> bool) -> f64 {
    rows.iter().filter(|row| row[column].parse().is_ok_and(test)).count() as f64 / rows.len() as f64
}

#[test]
fn a_run_is_validated_in_place_but_never_by_its_own_experiment() {
    let scratch = simulated();
    scratch.output("run --cfms simulated/sec_001.tsv simulated/iex_001.tsv --apms simulated/pulldowns.tsv --reference simulated/reference.gmt --preset paper --trees 20 --out map");
    let (before, page) = (scratch.records("map/complexes.tsv"), scratch.read("map/report.html"));
    scratch.output("validate map validation.toml");
    let (after, table) = (scratch.records("map/complexes.tsv"), scratch.read("map/complexes.tsv"));
    assert!(!before.is_empty() && before.iter().all(|row| !row.contains_key("go_p")));
    assert!(
        after.iter().zip(&before).all(
            |(new, old)| !new["go_p"].is_empty() && old.iter().all(|(column, cell)| new[column] == *cell)
        )
    );
    assert_ne!(scratch.read("map/report.html"), page);
    assert_eq!(scratch.output("validate map validation.toml --threads 1 --out -"), table);

    let used = scratch.read("simulated/sec_001.tsv");
    let (header, rows) = used.split_once('\n').unwrap();
    let reversed: Vec<&str> = [header].into_iter().chain(rows.lines().rev()).collect();
    scratch.write("copy.toml", "[validation]\ncoelution = \"copy.tsv\"\n");
    for copy in [&used, &reversed.join("\r\n")] {
        scratch.write("copy.tsv", copy);
        scratch.says(1, "validate map copy.toml", "the model was trained on it");
    }
    assert_eq!(scratch.read("map/complexes.tsv"), table);
}

#[test]
fn planted_complexes_validate_and_mixed_ones_do_not() {
    let scratch = simulated();
    let planted = scratch.read("simulated/planted_hidden.txt");
    let firsts: Vec<&str> = planted.lines().filter_map(|line| line.split_whitespace().next()).collect();
    let mixed: String = firsts.chunks(3).map(|members| members.join(" ") + "\n").collect();
    scratch.write("both", &(planted.clone() + &mixed));
    scratch.output("validate both validation.toml --out both.tsv --reference simulated/planted_hidden.txt");
    let rows = scratch.records("both.tsv");
    let (planted, mixed) = rows.split_at(planted.lines().count());
    assert!(planted.iter().all(|row| row["overlap_score"] == "1" && row["score"].is_empty()));
    let tests: [fn(f64) -> bool; 3] = [|p| p <= 0.05, |score| score > 0.1, |r| r > 0.3];
    for (column, test) in ["go_empirical_p", "string_score", "min_coelution"].into_iter().zip(tests) {
        let [planted, mixed] = [planted, mixed].map(|rows| share(rows, column, test));
        assert!(planted > mixed + 0.2, "{column}: {planted} {mixed}");
    }
}

#[test]
fn an_incomplete_or_mismatched_validation_is_named() {
    let scratch = Scratch::with(&[
        ("map", "a b\n"),
        ("links", "protein1 protein2 experimental\n9606.E1 9606.E2 900\n"),
    ]);
    for (config, message) in [
        ("", "no [validation] table"),
        ("[validation]", "names no evidence"),
        ("[validation]\nontology = \"links\"", "both `ontology` and `annotations`"),
        ("[validation]\nstring = \"links\"", "set `string_names`"),
    ] {
        scratch.write("config.toml", config);
        scratch.says(1, "validate map config.toml --out out", message);
    }
    scratch.says(2, "validate map config.toml", "needs --out");
}
