//! Folders that earlier versions stored still open. `tests/format-1` holds two that 0.1.0 made of the demo's
//! simulation, with the scores that it gave.

use std::fs;
use std::path::Path;

use crate::scratch::Scratch;
use crate::simulated::number;

/// With that preset's folder as `old`.
fn format_1(preset: &str) -> Scratch {
    let (stored, dir) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1"), Scratch::with(&[]));
    fs::create_dir_all(dir.path("old/plexmap-store")).unwrap();
    for file in fs::read_dir(stored.join(preset).join("plexmap-store")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), dir.path("old/plexmap-store").join(file.file_name())).unwrap();
    }
    fs::copy(stored.join("proteins.txt"), dir.path("proteins")).unwrap();
    fs::copy(stored.join(preset).join("scores.tsv"), dir.path("then")).unwrap();
    fs::copy(stored.join(preset).join("complexes.tsv"), dir.path("old/complexes.tsv")).unwrap();
    dir
}

#[test]
fn models_of_format_1_give_the_scores_that_they_gave() {
    for preset in ["default", "paper"] {
        let dir = format_1(preset);
        dir.output("score old --proteins proteins --out now");
        let (then, now) = (dir.pairs("then"), dir.pairs("now"));
        assert!(then.len() == 15 && then.keys().eq(now.keys()));
        for (([a, b], then), now) in then.iter().zip(now.values()) {
            assert!((number(&then[0]) - number(&now[0])).abs() < 1e-6, "{preset}: {then:?}, {now:?}");
            let explained = dir.output(&format!("explain old {a} {b}"));
            assert!(explained.contains(&format!("score {:.4}", number(&now[0]))), "{explained}");
        }
    }
}

#[test]
fn every_command_works_on_a_folder_of_format_1_and_leaves_its_map() {
    for preset in ["default", "paper"] {
        let dir = format_1(preset);
        let table = dir.records("old/complexes.tsv");
        dir.output("features old --pairs then --out features");
        assert!(dir.rows("features").len() == 16 && dir.rows("features")[0].len() > 10);
        dir.output("report old");
        assert!(dir.read("old/report.html").contains("SIM002"));

        dir.output("demo --no-run --proteins 200 --out .");
        dir.write("checks.toml", "[validation]\nstring = 'simulated/links.txt'\n");
        dir.output("validate old checks.toml");
        let validated = dir.records("old/complexes.tsv");
        assert!(
            validated.len() == table.len()
                && dir.rows("old/complexes.tsv")[0].contains(&"string_score".into())
        );
        for (then, now) in table.iter().zip(&validated) {
            assert!(
                then.iter().all(|(column, cell)| now.get(column).map_or("", |now| now) == cell),
                "{then:?}, {now:?}"
            );
        }
        let sets = dir.output("export old --format gmt --out -");
        let members = sets.lines().map(|line| line.split('\t').skip(2).collect::<Vec<_>>().join(" "));
        assert!(members.eq(table.iter().map(|row| row["members"].clone())), "{preset}");

        dir.output("model old --out file");
        dir.output("run --cfms simulated/sec_*.tsv --apms simulated/pulldowns.tsv --model file --floor 0.01 --out new");
        assert!(!dir.pairs("new/pairs.tsv.gz").is_empty(), "{preset}");
    }
}
