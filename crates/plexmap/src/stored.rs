//! What a run folder holds: the names of its outputs, and the kinds and versions of its stored values.

use plexmap_core::data::protein::Proteins;
use plexmap_core::map::{Complex, Map};
use plexmap_core::metrics::Metrics;
use plexmap_io::folder::{Kind, Results, RunFolder};
use plexmap_io::write::complexes::{self, Row};
use plexmap_io::{Error, Loaded, Result, write};
use rustc_hash::FxHashMap;
use serde::Serialize;

pub const COMPLEXES_TXT: &str = "complexes.txt";
pub const COMPLEXES_TSV: &str = "complexes.tsv";
pub const PAIRS_TSV: &str = "pairs.tsv.gz";
pub const METRICS_JSON: &str = "metrics.json";
pub const RUN_JSON: &str = "run.json";
pub const REPORT_HTML: &str = "report.html";

/// What a run checks that it may write before it starts.
pub const OUTPUTS: [&str; 6] = [COMPLEXES_TXT, COMPLEXES_TSV, PAIRS_TSV, METRICS_JSON, RUN_JSON, REPORT_HTML];

/// The resolved evidence and reference, a [`Loaded`].
pub const INPUTS: Kind = Kind { name: "inputs", version: 1 };
pub const MODEL: Kind = Kind { name: "model", version: 1 };
pub const JOB: Kind = Kind { name: "job", version: 1 };
pub const NETWORK: Kind = Kind { name: "network", version: 1 };
pub const SHARD: Kind = Kind { name: "shard", version: 1 };
/// A [`Map`].
pub const MAP: Kind = Kind { name: "map", version: 1 };
const METRICS: Kind = Kind { name: "metrics", version: 1 };

pub fn inputs(results: &Results) -> Result<Loaded> {
    results.load(INPUTS)
}

pub fn map(results: &Results) -> Result<Map> {
    results.load(MAP)
}

pub fn metrics(results: &Results) -> Result<Metrics> {
    results.load(METRICS)
}

/// The rows of `complexes.tsv`, in the order of the map even if someone has sorted the file.
pub fn rows(results: &Results, map: &Map) -> Result<Vec<Row>> {
    let path = results.path(COMPLEXES_TSV);
    let mut by_id: FxHashMap<String, Row> =
        complexes::read_table(&path)?.into_iter().map(|row| (row.id.clone(), row)).collect();
    let row = |(at, complex): (usize, &Complex)| {
        let id = complexes::id(at);
        by_id.remove(&id).filter(|row| row.size == complex.members.len()).ok_or_else(|| {
            Error::new(&path, format!("complex {id} is missing or changed"))
                .fix("Repeat the run to write it again")
        })
    };
    map.complexes.iter().enumerate().map(row).collect()
}

/// Writes `metrics.json`, and stores the same figures: JSON cannot give back one that is not a number.
pub fn write_metrics(folder: &RunFolder, metrics: &Metrics) -> Result<()> {
    folder.store(METRICS, &format!("{metrics:?}"), metrics)?;
    write_json(folder, METRICS_JSON, metrics)
}

pub fn write_pairs(folder: &RunFolder, map: &Map, proteins: &Proteins) -> Result<()> {
    folder.write(PAIRS_TSV, |out| write::pairs::write(out, &map.pairs, proteins))
}

pub fn write_json(folder: &RunFolder, name: &str, value: &impl Serialize) -> Result<()> {
    folder.write(name, |out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}
