//! `report.html`, one file that works offline, and its figures as SVG files.

mod chart;
mod count;
mod elution;
mod figures;
mod listing;
mod pairs;
mod payload;
mod standing;
mod summary;

use anyhow::Result;
use askama::Template;
use plexmap_core::map::Map;
use plexmap_core::metrics::Metrics;
use plexmap_io::Loaded;
use plexmap_io::folder::RunFolder;
use plexmap_io::write::complexes::Row;

use crate::outputs;
use count::grouped;
use figures::Figures;
use payload::Payload;
use summary::Summary;

/// Each after those that it imports.
const MODULES: [&str; 9] = [
    include_str!("../templates/script/data.js"),
    include_str!("../templates/script/dom.js"),
    include_str!("../templates/script/search.js"),
    include_str!("../templates/script/list.js"),
    include_str!("../templates/script/network.js"),
    include_str!("../templates/script/elution.js"),
    include_str!("../templates/script/evidence.js"),
    include_str!("../templates/script/complex.js"),
    include_str!("../templates/script/main.js"),
];

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    map: &'a Map,
    metrics: &'a Metrics,
    summary: Summary<'a>,
    figures: Figures,
    payload: Payload,
    script: String,
}

/// Adds the report and its figures to what `folder` will publish. `rows` follow the map's groups.
pub fn write(folder: &RunFolder, loaded: &Loaded, map: &Map, metrics: &Metrics, rows: &[Row]) -> Result<()> {
    let wholes = &rows[..map.complexes.len()];
    let summary = Summary::new(&loaded.reports, map, metrics, wholes);
    let figures = Figures::draw(&loaded.reports, metrics, wholes)?;
    let payload = Payload::new(loaded, map, rows, payload::BUDGET)?;
    folder.withdraw(figures::FOLDER);
    for figure in figures.all() {
        folder.write(&figure.file(), |out| out.write_all(figure.svg.as_bytes()))?;
    }
    // An inline script cannot import, so the modules become one.
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script = lines.filter(|line| !line.starts_with("import ")).collect();
    let page = Page { map, metrics, summary, figures, payload, script };
    Ok(folder.write(outputs::REPORT_HTML, |out| page.write_into(out))?)
}
