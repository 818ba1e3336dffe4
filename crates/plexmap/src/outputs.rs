//! The files that a run leaves for its user.

use plexmap_io::Result;
use plexmap_io::folder::RunFolder;
use serde::Serialize;

pub const COMPLEXES_TXT: &str = "complexes.txt";
pub const COMPLEXES_TSV: &str = "complexes.tsv";
pub const PARTS_TSV: &str = "parts.tsv";
pub const SUPPORT_TSV: &str = "support.tsv";
pub const PAIRS_TSV: &str = "pairs.tsv.gz";
pub const INTERACTIONS_TSV: &str = "interactions.tsv";
pub const PEAKS_TSV: &str = "peaks.tsv.gz";
pub const KNOWN_TSV: &str = "known.tsv";
pub const PROTEIN_CHANGES_TSV: &str = "protein_changes.tsv";
pub const COMPLEX_CHANGES_TSV: &str = "complex_changes.tsv";
pub const METRICS_JSON: &str = "metrics.json";
pub const RUN_JSON: &str = "run.json";
pub const REPORT_HTML: &str = "report.html";

/// What a run checks that it may write before it starts.
pub const OUTPUTS: [&str; 8] =
    [COMPLEXES_TXT, COMPLEXES_TSV, PARTS_TSV, SUPPORT_TSV, PAIRS_TSV, METRICS_JSON, RUN_JSON, REPORT_HTML];

pub fn write_json(folder: &RunFolder, name: &str, value: &impl Serialize) -> Result<()> {
    folder.write(name, |out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}
