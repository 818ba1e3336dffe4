//! Format 1 kept the annotations of complexes in `complexes.tsv` alone.

use plexmap_core::map::{Complex, Map};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer};

use crate::archive::record::{Open, records};
use crate::archive::results::{Novelty, OverlapClass};
use crate::folder::Results;
use crate::write::complexes;
use crate::{Error, Result};

records! {
    old Row for complexes::Row {
        id: String,
        #[serde(deserialize_with = "words")] members: Vec<String>,
        size: usize,
        score: Option<f32>,
        tier: Option<u8>,
        tier_hit_rate: Option<f32>,
        #[serde(deserialize_with = "numbers")] member_support: Vec<f32>,
        inside: Option<String>,
        #[serde(deserialize_with = "words")] flags: Vec<String>,
        best_match: Option<String>,
        best_match_members: String,
        overlap_score: f32,
        overlap_class: OverlapClass,
        novelty: Novelty,
        #[serde(deserialize_with = "words")] added_members: Vec<String>,
        #[serde(default, deserialize_with = "numbers")] added_string_support: Vec<f32>,
        #[serde(default)] go_terms: String,
        go_p: Option<f64>,
        go_empirical_p: Option<f64>,
        string_score: Option<f32>,
        min_coelution: Option<f32>,
    } else Default::default();
}

fn words<'de, D: Deserializer<'de>>(cell: D) -> std::result::Result<Vec<String>, D::Error> {
    Ok(String::deserialize(cell)?.split_whitespace().map(String::from).collect())
}

fn numbers<'de, D: Deserializer<'de>>(cell: D) -> std::result::Result<Vec<f32>, D::Error> {
    let number = |word: String| {
        if word == "NA" { Ok(f32::NAN) } else { word.parse().map_err(serde::de::Error::custom) }
    };
    words(cell)?.into_iter().map(number).collect()
}

/// In the order of the map, even if someone has sorted the file.
pub fn annotations(results: &Results, map: &Map) -> Result<Vec<complexes::Row>> {
    let path = results.path("complexes.tsv");
    let table = csv::ReaderBuilder::new().delimiter(b'\t').from_path(&path);
    let rows: Vec<Row> = table
        .and_then(|mut table| table.deserialize().collect())
        .map_err(|cause| Error::new(&path, cause))?;
    let mut by_id: FxHashMap<String, Row> = rows.into_iter().map(|row| (row.id.clone(), row)).collect();
    let row = |(at, complex): (usize, &Complex)| {
        let id = complexes::id(at);
        by_id.remove(&id).filter(|row| row.size == complex.members.len()).and_then(Open::open).ok_or_else(
            || {
                Error::new(&path, format!("complex {id} is missing or changed"))
                    .fix("Repeat the run to write it again")
            },
        )
    };
    map.complexes.iter().enumerate().map(row).collect()
}
