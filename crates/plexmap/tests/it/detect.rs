//! Known complexes, peaks and masses, from files.

use crate::scratch::Scratch;
use crate::simulated::number;

const RUN: &str = "run --cfms simulated/sec_*.tsv --reference simulated/reference.gmt --trees 10";
const STANDARDS: &str = "kDa\tfraction\n2000\t5\n200\t25\n20\t45\n";

#[test]
fn detect_repeats_known_tsv_and_keeps_the_order_of_its_list() {
    let dir = Scratch::simulated(800);
    let said = dir.run(0, &format!("{RUN} --out map")).1;
    assert!(
        said.contains("are intact")
            && said.contains("with sec_001, shifted by")
            && !said.contains("replicate"),
        "{said}"
    );
    assert_eq!(
        dir.output("detect map --complexes simulated/reference.gmt --out -"),
        dir.read("map/known.tsv")
    );
    assert_eq!(
        dir.json("map/metrics.json")["experiments"][1]["proteins_by_fraction"].as_array().unwrap().len(),
        48
    );

    let real =
        &dir.records("map/known.tsv").into_iter().find(|row| row["state"] == "intact").unwrap()["members"];
    dir.write("list.gmt", &format!("=one\t\tSIM001\tUNSEEN\nreal\t\t{}\n", real.replace(' ', "\t")));
    dir.output("detect map --complexes list.gmt --out found.tsv");
    let rows = dir.records("found.tsv");
    assert_eq!([&rows[0]["name"], &rows[0]["q_value"], &rows[1]["state"]], ["%3Done", "", "intact"]);
    dir.write("other.txt", "A B\nC D\n");
    dir.says(1, "detect map --complexes other.txt --out -", "none of its proteins is in the run");
}

#[test]
fn standards_and_masses_give_each_peak_a_mass() {
    let dir = Scratch::simulated(400);
    dir.write("standards.tsv", STANDARDS);
    let masses = (1..=400).map(|number| format!("SIM{number:03}\t50,000\n"));
    dir.write("masses.tsv", &("Entry\tMass\n".to_owned() + &masses.collect::<String>()));
    dir.says(0, &format!("{RUN} --calibration standards.tsv --masses masses.tsv --out map"), "R² = 1.000");
    let peaks = dir.records("map/peaks.tsv.gz");
    assert!(peaks.len() > 400);
    for peak in &peaks {
        let (apex, kda) = (number(&peak["apex"]), number(&peak["apparent_kda"]));
        assert!((kda / (2000.0 * 10f64.powf((5.0 - apex) / 20.0)) - 1.0).abs() < 0.01, "{peak:?}");
        assert!((kda - 100.0).abs() < 0.1 || (peak["state"] == "assembled") == (kda > 100.0), "{peak:?}");
        assert!([5.0, 45.0].contains(&apex) || (peak["extrapolated"] == "no") == (5.0..45.0).contains(&apex));
    }
    let best = &dir.records("map/complexes.tsv")[0];
    assert!(
        number(&best["subunit_kda"]) == 50.0 * number(&best["size"]) && number(&best["apparent_kda"]) > 0.0
    );
}

#[test]
fn a_search_engine_gives_the_masses_and_known_complexes_the_standards() {
    let dir = Scratch::with(&[]);
    let header = (11..=40).map(|fraction| format!("\tIntensity F{fraction}")).collect::<String>();
    let row = |protein: usize| {
        let apex = (14 + protein / 3) as f64;
        let values = (11..=40).map(|at| {
            format!("\t{:.0}", (1e6 + protein as f64) * (-0.3 * (f64::from(at) - apex).powi(2)).exp())
        });
        format!("Q{protein:05}\t40{}\n", values.collect::<String>())
    };
    dir.write(
        "proteinGroups.txt",
        &format!("Majority protein IDs\tMol. weight [kDa]{header}\n{}", (0..66).map(row).collect::<String>()),
    );
    dir.write("gel.csv", "complex,Mass (kDa)\nQ00000 Q00001,10\nQ00030 Q00031,100\nQ00060 Q00061,1000\n");
    dir.output("run --cfms proteinGroups.txt --calibration gel.csv --out map");
    let peak = dir.records("map/peaks.tsv.gz").into_iter().find(|peak| peak["protein"] == "Q00032").unwrap();
    assert_eq!(
        ["apex", "apparent_kda", "monomer_kda", "state"].map(|column| &*peak[column]),
        ["24", "100", "40", "assembled"]
    );
}

#[test]
fn faulty_standards_are_errors_that_name_the_row() {
    let dir = Scratch::simulated(200);
    for (text, words) in [
        ("kDa\tfraction\n2000\t5\n200\t25\n".into(), "line 3: for sec_001, there are 2 standards"),
        (format!("{STANDARDS}3000\t40\n"), "line 5: for sec_001, mass must only fall"),
        (format!("{STANDARDS}big\t40\n"), "line 5, column \"kDa\": expected a mass"),
        (format!("{STANDARDS}1\t400\n"), "line 5: fraction 400 is far outside"),
        ("kDa\tfraction\texperiment\n2000\t5\tother\n".into(), "line 2: there is no such experiment"),
    ] {
        dir.write("standards.tsv", &text);
        dir.says(1, "check --cfms simulated/sec_*.tsv --calibration standards.tsv", words);
        dir.says(1, &format!("{RUN} --calibration standards.tsv --out map"), words);
    }
}
