//! From a table of elution profiles and some known complexes to new complexes.

use plexmap::{Settings, Tables};

fn main() -> Result<(), plexmap::Error> {
    // Made-up data: 60 complexes of four proteins, each eluting in a peak of its own.
    let members = |complex: usize| ["A", "B", "C", "D"].map(|subunit| format!("P{complex}{subunit}"));
    let profile = |complex: usize| {
        let peak = move |fraction: usize| 1e6 * (-(fraction.abs_diff(2 * complex).pow(2) as f32) / 4.0).exp();
        (0..120).map(peak)
    };
    let rows = (0..60).flat_map(|complex| members(complex).map(|protein| (protein, profile(complex))));

    let mut tables = Tables::default();
    tables.cfms("size exclusion", rows);
    tables.known_complexes((0..40).map(members));
    let map = plexmap::map(&tables, &Settings::default())?;

    for complex in &map.complexes {
        println!("{:.2}  {}", complex.score, complex.members.join(" "));
    }
    assert!(map.complexes.iter().any(|complex| complex.members == members(50)));
    Ok(())
}
