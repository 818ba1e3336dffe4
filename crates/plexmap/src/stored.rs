//! What a run folder holds: the names of its outputs, and the kinds and versions of its stored values.

use plexmap_core::map::Map;
use plexmap_core::metrics::Metrics;
use plexmap_core::protein::Proteins;
use plexmap_io::folder::{Kind, Results, RunFolder};
use plexmap_io::{Result, write};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub const COMPLEXES_TXT: &str = "complexes.txt";
pub const COMPLEXES_TSV: &str = "complexes.tsv";
pub const PAIRS_TSV: &str = "pairs.tsv.gz";
pub const METRICS_JSON: &str = "metrics.json";
pub const RUN_JSON: &str = "run.json";
pub const REPORT_HTML: &str = "report.html";

/// What a run checks that it may write before it starts.
pub const OUTPUTS: [&str; 6] = [COMPLEXES_TXT, COMPLEXES_TSV, PAIRS_TSV, METRICS_JSON, RUN_JSON, REPORT_HTML];

/// The resolved evidence and reference, a `plexmap_io::Loaded`.
pub const INPUTS: Kind = Kind { name: "inputs", version: 1 };
pub const MODEL: Kind = Kind { name: "model", version: 1 };
/// A [`Map`].
pub const MAP: Kind = Kind { name: "map", version: 1 };
const METRICS: Kind = Kind { name: "metrics", version: 1 };

pub fn model<M: DeserializeOwned>(results: &Results) -> Result<M> {
    results.load(MODEL)
}

pub fn map(results: &Results) -> Result<Map> {
    results.load(MAP)
}

pub fn metrics(results: &Results) -> Result<Metrics> {
    results.load(METRICS)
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
