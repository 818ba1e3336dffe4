//! The library, from tables in memory.

use std::num::NonZeroUsize;

use plexmap::{Settings, Tables};

use crate::scratch::Scratch;
use crate::simulated::number;

#[test]
fn the_library_gives_the_map_that_the_command_gives() {
    let dir = Scratch::simulated(300);
    let body = |name: &str| dir.rows(&format!("simulated/{name}.tsv")).split_off(1);
    let profiles = |name| {
        let values =
            |row: &[String]| row.iter().map(|cell| cell.parse().unwrap_or(f32::NAN)).collect::<Vec<_>>();
        body(name).into_iter().map(move |row| (row[0].clone(), values(&row[1..])))
    };
    let listed: Vec<_> = body("pulldowns").into_iter().map(|row| row[1..].to_vec()).collect();
    dir.write_rows(
        "list.tsv",
        [&["bait", "prey", "count"].map(String::from).into()].into_iter().chain(&listed),
    );
    dir.write_rows("scores.tsv", listed.iter().step_by(3));
    let triple = |row: &Vec<String>| (row[0].clone(), row[1].clone(), number(&row[2]) as f32);
    let mut tables = Tables::default();
    tables
        .known_complexes(dir.rows("simulated/planted_known.txt"))
        .cfms("cfms", profiles("sec_001"))
        .cfms("cfms", profiles("sec_002"))
        .apms("list", listed.iter().map(triple))
        .pair_scores("scores", listed.iter().step_by(3).map(triple))
        .expression("expression", profiles("tissues"))
        .location_profiles("independent", profiles("independent"))
        .locations("locations", body("imaging").iter().map(|row| (&row[0], &row[1])));
    let mut settings = Settings::default();
    settings.trees = NonZeroUsize::new(20);
    let map = plexmap::map(&tables, &settings).unwrap();

    dir.output(
        "run --cfms simulated/sec_001.tsv simulated/sec_002.tsv --apms list.tsv --pairs scores.tsv \
         --expression simulated/tissues.tsv --location simulated/independent.tsv simulated/imaging.tsv \
         --reference simulated/planted_known.txt --trees 20 --out map",
    );
    assert!(map.complexes.len() > 10 && map.sources.len() == 7);
    assert!(map.complexes.iter().map(|complex| &complex.members).eq(&dir.rows("map/complexes.txt")));
    let written = dir.rows("map/pairs.tsv.gz").split_off(1);
    let written = written.iter().map(|row| (&row[..2], row[2].parse::<f32>().unwrap()));
    assert!(map.pairs.iter().map(|pair| (&pair.proteins[..], pair.score)).eq(written));
}

#[test]
fn a_malformed_table_is_named_with_its_row() {
    let fault = |fill: fn(&mut Tables) -> &mut Tables| {
        plexmap::map(fill(&mut Tables::default()), &Settings::default()).unwrap_err().to_string()
    };
    let none = Vec::<(String, String, f32)>::new;
    for (error, words) in [
        (fault(|t| t), "no evidence"),
        (fault(|t| t.expression("rna", [("A", [1.0, 2.0])])), "no reference"),
        (
            fault(|t| t.locations("hpa", [("A", "Nucleus"), ("B", "Nucleus")]).known_complexes([["A", "B"]])),
            "1 positive and 0 negative",
        ),
        (fault(|t| t.cfms("sec", [("A", vec![1.0, 2.0]), ("B", vec![1.0])])), "sec: row 2: it has 1 values"),
        (fault(|t| t.cfms("sec", [("A", [])])), "no values"),
        (fault(|t| t.expression("rna", [("A", [f32::INFINITY])])), "rna: row 1: a value is not finite"),
        (fault(|t| t.apms("ip", [("A", "B", -1.0)])), "negative"),
        (fault(|t| t.pair_scores("old", [("A", "B", f32::NAN)])), "not finite"),
        (fault(|t| t.locations("hpa", [("A", "Nucleus"), ("", "Nucleus")])), "hpa: row 2: a name is empty"),
        (fault(|t| t.known_complexes([["A"]])), "fewer than two proteins"),
        (fault(|t| t.cfms("same", [("A", [1.0])]).expression("same", [("A", [1.0])])), "used twice"),
    ] {
        assert!(error.contains(words), "{error}");
    }
    let mut settings = Settings::default();
    let error = plexmap::map(Tables::default().apms("ip", none()), &settings).unwrap_err();
    assert_eq!(error.to_string(), "ip: the table has no rows");
    settings.precision = Some(f32::NAN);
    assert!(plexmap::map(&Tables::default(), &settings).unwrap_err().to_string().starts_with("precision"));
}
