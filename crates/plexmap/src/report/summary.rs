//! The counts at the top of the report, and its table of inputs.

use plexmap_core::map::Map;
use plexmap_core::metrics::Metrics;
use plexmap_io::write::complexes::Row;
use plexmap_io::{SourceKind, SourceReport};
use rustc_hash::FxHashSet;

use super::standing::Standing;

pub struct Summary<'a> {
    pub complexes: usize,
    /// Of those, the ones in tier 3.
    pub leads: usize,
    /// In any complex of the map.
    pub proteins: usize,
    /// Without known complexes, nothing can be called new.
    pub has_reference: bool,
    pub new: usize,
    pub additions: usize,
    pub sources: Vec<Source<'a>>,
}

pub struct Source<'a> {
    pub report: &'a SourceReport,
    pub in_reference: usize,
    /// The average precision of its best feature.
    pub alone: Option<f64>,
}

impl<'a> Summary<'a> {
    pub fn new(reports: &'a [SourceReport], map: &Map, metrics: &Metrics, rows: &[Row]) -> Self {
        let reference = reports.iter().find(|report| report.kind.is_reference());
        let source = |report: &'a SourceReport| Source {
            report,
            in_reference: reference.map_or(0, |reference| shared(report, reference)),
            alone: (metrics.single_sources.iter().find(|single| single.source == report.name))
                .map(|single| single.average_precision),
        };
        Self {
            complexes: map.complexes.len(),
            leads: map.complexes.iter().filter(|complex| complex.tier == Some(3)).count(),
            proteins: map
                .complexes
                .iter()
                .flat_map(|complex| &complex.members)
                .collect::<FxHashSet<_>>()
                .len(),
            has_reference: reports.iter().any(|report| report.kind == SourceKind::Reference),
            new: Standing::New.rows(rows).count(),
            additions: Standing::Addition.rows(rows).count(),
            sources: reports.iter().map(source).collect(),
        }
    }
}

/// The number of proteins that two sources have in common.
pub fn shared(a: &SourceReport, b: &SourceReport) -> usize {
    if a.name == b.name {
        return a.proteins;
    }
    a.overlaps.iter().find(|overlap| overlap.source == b.name).map_or(0, |overlap| overlap.proteins)
}
