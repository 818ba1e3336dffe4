//! The figures of the summary, each with its title and a sentence of help.

use anyhow::Result;
use plexmap_core::metrics::Metrics;
use plexmap_io::SourceReport;
use plexmap_io::write::complexes::Row;

use super::chart::{self, BLUE, GREEN, INK, ORANGE, PURPLE, SKY, Series};
use super::standing::Standing;
use super::summary::shared;

pub const FOLDER: &str = "figures/";

const MOST_BARS: usize = 12;
const MOST_SOURCES: usize = 40;

pub struct Figure {
    name: &'static str,
    pub title: &'static str,
    pub help: &'static str,
    pub svg: String,
}

impl Figure {
    pub fn file(&self) -> String {
        format!("{FOLDER}{}.svg", self.name)
    }
}

/// By section of the page. A figure with nothing to show is left out.
pub struct Figures {
    pub complexes: Vec<Figure>,
    pub pairs: Vec<Figure>,
    pub validation: Vec<Figure>,
    pub inputs: Vec<Figure>,
}

impl Figures {
    pub fn draw(sources: &[SourceReport], metrics: &Metrics, rows: &[Row]) -> Result<Self> {
        let section = |figures: Vec<Option<Figure>>| figures.into_iter().flatten().collect();
        Ok(Self {
            complexes: section(vec![sizes(rows)?]),
            pairs: section(vec![precision_recall(metrics)?, importance(metrics)?, calibration(metrics)?]),
            validation: section(vec![go(rows)?, string(rows)?, coelution(rows)?]),
            inputs: section(vec![overlap(sources)?]),
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Figure> {
        [&self.complexes, &self.pairs, &self.validation, &self.inputs].into_iter().flatten()
    }
}

/// Complexes by a value, stacked by standing. Each bin has its label, and the value that it stays below.
fn histogram(
    rows: &[Row],
    value: fn(&Row) -> Option<f64>,
    bins: &[(&str, f64)],
    axis: &str,
) -> Result<Option<String>> {
    if rows.iter().all(|row| value(row).is_none()) {
        return Ok(None);
    }
    let series = Standing::ALL.map(|standing| {
        let mut values = vec![0; bins.len()];
        for value in standing.rows(rows).filter_map(value) {
            values[bins.iter().position(|bin| value < bin.1).unwrap_or(bins.len() - 1)] += 1;
        }
        Series { label: standing.label().into(), colour: standing.colour(), values }
    });
    let labels: Vec<&str> = bins.iter().map(|bin| bin.0).collect();
    chart::stacked(&series, &labels, [axis, "Complexes"]).map(Some)
}

const REST: f64 = f64::INFINITY;

fn sizes(rows: &[Row]) -> Result<Option<Figure>> {
    let bins = [
        ("2", 3.),
        ("3", 4.),
        ("4", 5.),
        ("5", 6.),
        ("6–9", 10.),
        ("10–19", 20.),
        ("20–49", 50.),
        ("50+", REST),
    ];
    Ok(histogram(rows, |row| Some(row.size as f64), &bins, "Members")?.map(|svg| Figure {
        name: "sizes",
        title: "Complexes by size",
        help: "A complex is identical to a known one, a subset of one, or novel. A novel complex is an addition \
               if a known one holds at least half of it, and otherwise new.",
        svg,
    }))
}

fn go(rows: &[Row]) -> Result<Option<Figure>> {
    let bins = [
        ("none", -(0.05f64.log10())),
        ("1.3–3", 3.),
        ("3–5", 5.),
        ("5–10", 10.),
        ("10–20", 20.),
        ("20+", REST),
    ];
    let value = |row: &Row| row.go_p.map(|p| -p.log10());
    Ok(histogram(rows, value, &bins, "−log10 p of the best term")?.map(|svg| Figure {
        name: "go",
        title: "GO enrichment",
        help: "p is corrected for the number of terms. “None” is no term with p ≤ 0.05.",
        svg,
    }))
}

const FIFTHS: [(&str, f64); 5] =
    [("0–0.2", 0.2), ("0.2–0.4", 0.4), ("0.4–0.6", 0.6), ("0.6–0.8", 0.8), ("0.8–1", REST)];

fn string(rows: &[Row]) -> Result<Option<Figure>> {
    let value = |row: &Row| row.string_score.map(f64::from);
    Ok(histogram(rows, value, &FIFTHS, "Mean STRING score of the pairs")?.map(|svg| Figure {
        name: "string",
        title: "STRING support",
        help: "The experimental channel only. A pair that STRING does not list counts as 0.",
        svg,
    }))
}

fn coelution(rows: &[Row]) -> Result<Option<Figure>> {
    let bins = [&[("below 0", 0.0)][..], &FIFTHS].concat();
    let value = |row: &Row| row.min_coelution.map(f64::from);
    Ok(histogram(rows, value, &bins, "Lowest correlation between members")?.map(|svg| Figure {
        name: "coelution",
        title: "Co-elution in an independent experiment",
        help: "For complexes of which that experiment saw at least half the members.",
        svg,
    }))
}

fn precision_recall(metrics: &Metrics) -> Result<Option<Figure>> {
    let Some(pairs) = metrics.steady_pairs().filter(|pairs| !pairs.curve.is_empty()) else { return Ok(None) };
    let mut sources: Vec<_> = metrics.single_sources.iter().collect();
    sources.sort_by(|a, b| b.average_precision.total_cmp(&a.average_precision));
    let model = ("all together", pairs.average_precision, &pairs.curve);
    let alone =
        sources.iter().map(|single| (single.source.as_str(), single.average_precision, &single.curve));
    let series: Vec<_> = ([model].into_iter().chain(alone).zip([INK, BLUE, ORANGE, GREEN, PURPLE, SKY]))
        .map(|((name, area, curve), colour)| Series {
            label: format!("{name} ({area:.2})"),
            colour,
            values: steps(curve),
        })
        .collect();
    Ok(Some(Figure {
        name: "precision_recall",
        title: "Precision and recall",
        help: "The model, on proteins that it was not trained on, against the best single sources, each by its \
               best feature. In brackets: average precision.",
        svg: chart::lines(&series, ["Recall", "Precision"], false)?,
    }))
}

/// A jump in recall is a run of tied scores. A sloping line across it would claim precision that no cut has.
fn steps(curve: &[[f32; 2]]) -> Vec<[f32; 2]> {
    let (mut points, mut before) = (Vec::new(), 0.0);
    for &[recall, precision] in curve {
        if recall - before > 0.02 {
            points.push([before, precision]);
        }
        points.push([recall, precision]);
        before = recall;
    }
    points
}

fn importance(metrics: &Metrics) -> Result<Option<Figure>> {
    let mut bars: Vec<_> = metrics.importance.iter().map(|part| (part.source.clone(), part.share)).collect();
    if bars.is_empty() {
        return Ok(None);
    }
    bars.sort_by(|a, b| b.1.total_cmp(&a.1));
    if bars.len() > MOST_BARS {
        let rest = bars.split_off(MOST_BARS - 1);
        bars.push((format!("{} others", rest.len()), rest.iter().map(|bar| bar.1).sum()));
    }
    Ok(Some(Figure {
        name: "importance",
        title: "What each source adds",
        help: "Its share of the model's gain. Sources that say the same thing split the credit.",
        svg: chart::shares(&bars)?,
    }))
}

fn calibration(metrics: &Metrics) -> Result<Option<Figure>> {
    let groups = [(true, "pairs with MS evidence", BLUE), (false, "pairs without", ORANGE)];
    let series = groups.map(|(ms_evidence, label, colour)| {
        let bands = metrics
            .steady_pairs()
            .into_iter()
            .flat_map(|pairs| &pairs.calibration)
            .filter(|band| band.ms_evidence == ms_evidence);
        let values: Vec<_> = bands.map(|band| [band.probability as f32, band.observed as f32]).collect();
        Series { label: label.into(), colour, values }
    });
    let series: Vec<_> = series.into_iter().filter(|line| !line.values.is_empty()).collect();
    if series.is_empty() {
        return Ok(None);
    }
    Ok(Some(Figure {
        name: "calibration",
        title: "Are the probabilities right?",
        help: "Among reference proteins, the share of pairs that are in one known complex. The dashed line is \
               perfect agreement.",
        svg: chart::lines(&series, ["Stated probability", "Observed share"], true)?,
    }))
}

fn overlap(sources: &[SourceReport]) -> Result<Option<Figure>> {
    // The reference comes last.
    let sources = &sources[sources.len().saturating_sub(MOST_SOURCES)..];
    if sources.len() < 2 {
        return Ok(None);
    }
    let names: Vec<&str> = sources.iter().map(|source| source.name.as_str()).collect();
    let share = |row: usize, column| {
        shared(&sources[row], &sources[column]) as f64 / sources[row].proteins.max(1) as f64
    };
    Ok(Some(Figure {
        name: "overlap",
        title: "Overlap of the sources",
        help: "The percentage of a row's proteins that the column's source has too; darker is more. At most 40 \
               sources are drawn.",
        svg: chart::heat_map(&names, share)?,
    }))
}
