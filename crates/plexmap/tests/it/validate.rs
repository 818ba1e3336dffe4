use plexmap_io::write::complexes::{Row, read_table};

use crate::scratch::Scratch;

const VALIDATION: &str = r#"[validation]
ontology = "simulated/ontology.obo"
annotations = "simulated/annotations.gaf"
string = "simulated/links.txt"
coelution = "simulated/independent.tsv"
"#;

fn simulated() -> Scratch {
    let scratch = Scratch::with(&[("validation.toml", VALIDATION)]);
    scratch.output("demo --no-run --proteins 300 --out .");
    scratch
}

fn share(rows: &[Row], test: fn(&Row) -> Option<bool>) -> f64 {
    rows.iter().filter(|row| test(row) == Some(true)).count() as f64 / rows.len() as f64
}

#[test]
fn a_run_is_validated_in_place_but_never_by_its_own_experiment() {
    let scratch = simulated();
    scratch.output("run --cfms simulated/sec_001.tsv simulated/iex_001.tsv --apms simulated/pulldowns.tsv --reference simulated/reference.gmt --preset paper --trees 20 --out map");
    let (before, page) =
        (read_table(&scratch.path("map/complexes.tsv")).unwrap(), scratch.read("map/report.html"));
    scratch.output("validate map validation.toml");
    let (after, table) =
        (read_table(&scratch.path("map/complexes.tsv")).unwrap(), scratch.read("map/complexes.tsv"));
    assert!(!before.is_empty() && before.iter().all(|row| row.go_p.is_none()));
    assert!(
        after
            .iter()
            .zip(&before)
            .all(|(new, old)| new.go_p.is_some() && (&new.members, new.score) == (&old.members, old.score))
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
    let rows = read_table(&scratch.path("both.tsv")).unwrap();
    let (planted, mixed) = rows.split_at(planted.lines().count());
    assert!(planted.iter().all(|row| row.overlap_score == 1.0 && row.score.is_none()));
    let tests: [fn(&Row) -> Option<bool>; 3] = [
        |row| Some(row.go_empirical_p? <= 0.05),
        |row| Some(row.string_score? > 0.1),
        |row| Some(row.min_coelution? > 0.3),
    ];
    for test in tests {
        assert!(
            share(planted, test) > share(mixed, test) + 0.2,
            "{} {}",
            share(planted, test),
            share(mixed, test)
        );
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
