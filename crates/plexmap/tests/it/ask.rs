//! The commands that question a model: `score`, `features`, `explain`, `sweep` and `ablate`.

use std::fs;
use std::process::Command;

use crate::scratch::Scratch;
use crate::simulated::{PRESETS, RUN, Rows, number};

fn cells(text: &str) -> Rows {
    text.lines().map(|line| line.split('\t').map(String::from).collect()).collect()
}

#[test]
fn score_covers_every_pair_and_agrees_with_the_run_after_the_inputs_are_gone() {
    let dir = Scratch::simulated(300);
    PRESETS.iter().for_each(|preset| drop(dir.output(&format!("{RUN} --preset {preset} --out {preset}"))));
    fs::remove_dir_all(dir.path("simulated")).unwrap();
    let names: String = (1..=300).rev().map(|at| format!("SIM{at:03}\n")).collect();
    dir.write("listed", &(names + "SIM001\nSTRANGER\nVISITOR\n"));
    for preset in PRESETS {
        fs::rename(dir.path(preset), dir.path("moved")).unwrap();
        dir.says(0, "score moved --proteins listed --out scores", "listed proteins are in no input");
        let (rows, scores) = (dir.rows("scores"), dir.pairs("scores"));
        assert_eq!(rows[0], ["protein_a", "protein_b", "score"]);
        assert!(rows.len() == scores.len() + 1 && scores.len() == 302 * 301 / 2, "{preset}");
        assert!(scores.values().all(|row| (0.0..=1.0).contains(&number(&row[0]))));
        for (pair, kept) in dir.pairs("moved/pairs.tsv.gz") {
            assert_eq!(number(&scores[&pair][0]), number(&kept[0]), "{preset}: {pair:?}");
        }
        dir.write("one", "SIM001\n");
        assert_eq!(dir.output("score moved --proteins one --out -"), "protein_a\tprotein_b\tscore\n");
        fs::remove_dir_all(dir.path("moved")).unwrap();
    }
}

#[test]
fn features_has_a_row_for_each_row_given() {
    let dir = Scratch::simulated(300);
    for preset in ["default", "paper"] {
        dir.output(&format!("{RUN} --preset {preset} --out map"));
        let best = &dir.rows("map/pairs.tsv.gz")[1];
        let (a, b) = (&best[0], &best[1]);
        let given = format!("{a}\t{b}\n{b}\t{a}\n{a}\t{a}\nSTRANGER\t{a}\nSTRANGER\tVISITOR\n{a}\t{b}\n");
        dir.write("given", &given);
        let rows = cells(&dir.output("features map --pairs given --out -"));
        assert_eq!(rows[1..].iter().map(|row| row[..2].to_vec()).collect::<Rows>(), cells(&given));
        let width = dir.json("map/run.json")["features"].as_u64().unwrap() as usize + 2;
        assert!(rows.iter().all(|row| row.len() == width));
        assert!(rows[1] == rows[6] && rows[1][2..] == rows[2][2..]);
        let filled = |row: usize| rows[row][2..].iter().filter(|cell| !cell.is_empty()).count();
        assert!(filled(1) > filled(4) && filled(4) >= filled(5), "{rows:?}");
        let pearson =
            rows[0].iter().position(|name| name.starts_with("cfms:") && name.ends_with(":pearson")).unwrap();
        assert!((-1.0..=1.0).contains(&number(&rows[1][pearson])) && rows[4][pearson].is_empty(), "{rows:?}");
    }
}

#[test]
fn the_lines_of_explain_add_up_to_the_score() {
    let dir = Scratch::simulated(500);
    for preset in ["default", "paper"] {
        dir.output(&format!("{RUN} --preset {preset} --out map"));
        let pairs = dir.rows("map/pairs.tsv.gz");
        // A forest fits its labels, so it keeps no negative.
        for label in ["", "1", "0"].into_iter().take(if preset == "paper" { 2 } else { 3 }) {
            let pair = pairs.iter().find(|row| row[5] == label).unwrap();
            let text = dir.output(&format!("explain map {} {}", pair[1], pair[0]));
            // This line makes up the difference, so it must not count.
            let (rest, lines): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.contains("averaging"));
            assert!(rest.is_empty() || !label.is_empty(), "{text}");
            let signed = lines.iter().filter_map(|line| line.split_whitespace().next()?.parse().ok());
            let mut terms: Vec<f64> = signed.collect();
            let (total, score) = (terms.pop().unwrap(), number(&pair[2]));
            assert!(
                (terms.iter().sum::<f64>() - total).abs() < if rest.is_empty() { 0.01 } else { 0.5 },
                "{text}"
            );
            let explained = if preset == "default" { 1.0 / (1.0 + (-total).exp()) } else { total };
            assert!((explained - score).abs() < 0.001, "{text}");
            assert!(
                text.contains("pulldowns") && text.contains("cfms") && !text.contains("never seen"),
                "{text}"
            );
        }
    }
    dir.says(1, "explain map SIM001 STRANGER", "has the protein STRANGER");
    dir.says(1, "explain map SIM001 SIM001", "the same protein");
}

#[test]
fn tune_takes_the_best_row_of_the_sweep() {
    let dir = Scratch::simulated(1000);
    dir.output(&format!("{RUN} --preset paper --tune --out map"));
    let rows = cells(&dir.output("sweep map"));
    assert_eq!([&rows[0][1], &rows[0][2], &rows[0][7]], ["threshold", "refine", "matching_f"]);
    assert!(rows.len() > 6 && rows[1..].iter().all(|row| number(&row[2]) <= number(&row[1])));
    let best = rows[1..].iter().map(|row| number(&row[7])).fold(0.0, f64::max);
    let record = dir.json("map/run.json");
    let is_chosen =
        |row: &&Vec<String>| record["threshold"] == number(&row[1]) && record["refine"] == number(&row[2]);
    let chosen = rows[1..].iter().find(is_chosen).unwrap();
    assert!(best > 0.0 && number(&chosen[7]) == best);

    let against_gold = cells(&dir.output("sweep map --gold simulated/planted_hidden.txt"));
    let chosen = against_gold[1..].iter().find(is_chosen).unwrap();
    assert!(record["complexes"] == number(&chosen[3]) && number(&chosen[7]) > 0.0);
}

#[test]
fn ablation_shows_that_more_evidence_helps() {
    let dir = Scratch::simulated(500);
    let inputs =
        "--cfms simulated/sec_001.tsv --apms simulated/pulldowns.tsv --location simulated/imaging.tsv";
    let table = dir.output(&format!(
        "ablate --reference simulated/reference.gmt {inputs} --trees 20 --by source,pair-model"
    ));
    let rows = cells(&table);
    let row = |evidence: &str, pairs: &str| {
        let found = rows.iter().find(|row| row[0] == evidence && row[1] == pairs);
        found.unwrap_or_else(|| panic!("{evidence}, {pairs}:\n{table}"))
    };
    let (all, alone) = (row("all features", "all pairs"), row("only imaging", "all pairs"));
    assert!(number(&all[5]) > number(&alone[5]), "{table}");
    assert!(number(&row("without imaging", "all pairs")[5]) < number(&all[5]), "{table}");
    let positives =
        ["bait-prey", "with prey-prey", "all pairs"].map(|pairs| number(&row("all features", pairs)[3]));
    assert!(positives.is_sorted_by(|a, b| a < b), "{table}");

    let small = "--location simulated/imaging.tsv --reference simulated/reference.gmt";
    let by_trees = cells(&dir.output(&format!("ablate {small} --by trees")));
    assert!(by_trees[1..].iter().map(|row| &row[2]).eq(["100", "200", "300", "400", "500"]));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let dir = Scratch::simulated(300);
    dir.output(&format!("{RUN} --out map"));
    let best = &dir.rows("map/pairs.tsv.gz")[1];
    dir.write("two", &format!("{}\t{}\n", best[0], best[1]));
    let explain = format!("explain map {} {}", best[0], best[1]);
    for words in ["score map --proteins two --out -", "features map --pairs two --out -", &explain] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_plexmap"));
        let output =
            command.current_dir(dir.path(".")).args(words.split(' ')).stdout(closed).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{words}: {output:?}");
    }
}
