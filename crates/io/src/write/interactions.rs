//! `interactions.tsv`: the preys of each bait against the controls.

use std::io::{self, Write};

use plexmap_core::data::evidence::Evidence;
use plexmap_core::interactions::{self, Interaction};

use crate::{GeneNames, escape};

const HEADER: [&str; 9] =
    ["bait", "prey", "enrichment", "q_value", "screen", "test", "runs", "reproducibility", "controls_seen"];
const GENE_COLUMNS: [&str; 2] = ["bait_gene", "prey_gene"];

/// Writes each screen that can be scored, bait by bait, with the surest preys first.
pub fn write(out: &mut dyn Write, evidence: &Evidence, genes: &GeneNames) -> io::Result<()> {
    let mut table = csv::WriterBuilder::new().delimiter(b'\t').has_headers(false).from_writer(out);
    table.write_record(HEADER.iter().chain(GENE_COLUMNS.iter().filter(|_| !genes.is_empty())))?;
    let name = |protein| escape::name(evidence.proteins.name(protein));
    let rounded = |value: Option<f32>| value.map(|value| (value * 1e3).round() / 1e3 + 0.0);
    for screen in &evidence.apms {
        let mut rows = interactions::score(screen).unwrap_or_default();
        let q_value = |row: &Interaction| row.q_value.unwrap_or(f32::INFINITY);
        let enrichment = |row: &Interaction| row.enrichment.unwrap_or(0.0);
        rows.sort_by(|a, b| {
            (a.bait.cmp(&b.bait).then(q_value(a).total_cmp(&q_value(b))))
                .then(enrichment(b).total_cmp(&enrichment(a)))
        });
        for row in rows {
            let cells = (
                name(row.bait),
                name(row.prey),
                rounded(row.enrichment),
                row.q_value,
                escape::text(&screen.name),
                row.q_value.map(|_| if row.is_bfdr { "saint" } else { "controls" }),
                row.runs,
                rounded(row.reproducibility),
                (screen.controls.runs > 0).then_some(row.controls_seen),
            );
            if genes.is_empty() {
                table.serialize(cells)?;
            } else {
                table.serialize((cells, genes.escaped(row.bait), genes.escaped(row.prey)))?;
            }
        }
    }
    table.flush()
}
