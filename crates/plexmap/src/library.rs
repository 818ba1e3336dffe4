//! The pipeline without files: from tables in memory to a map with names.

use std::fmt;

use plexmap_core::data::protein::Protein;
use plexmap_core::score::scan::Shard;
use plexmap_io::input::Pipes;
use plexmap_io::{Loaded, Tables};

use crate::pipeline::annotate::annotate;
use crate::pipeline::complexes::{self, Mapped};
use crate::pipeline::inputs;
use crate::pipeline::learning::Offer;
use crate::pipeline::progress::Progress;
use crate::pipeline::stages::Stages;
use crate::settings::Settings;

/// Complexes, and the scored pairs behind them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// Best first.
    pub complexes: Vec<Complex>,
    /// The pairs that reached the floor, best first.
    pub pairs: Vec<Pair>,
    /// Of pairs, in cross-validation. NaN if the model was trained elsewhere.
    pub average_precision: f64,
    /// The average precision of chance.
    pub prevalence: f64,
    /// Why there is no complex, when there is none.
    pub empty_because: Option<String>,
    /// For each source, what was used, merged and dropped, as `plexmap check` words it.
    pub sources: Vec<String>,
    /// What a given model needs and does not get, or gets and cannot use.
    pub model_warnings: Vec<String>,
}

/// A predicted complex.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Complex {
    /// That of the known complex that it matches, or one made of its members.
    pub name: String,
    /// Sorted.
    pub members: Vec<String>,
    /// The confidence in the default preset; the weakest pair in the others.
    pub score: f32,
    /// From 1, the most trusted. Default preset only.
    pub tier: Option<u8>,
    /// Each member's mean pair score with the others.
    pub support: Vec<f32>,
    /// Its sub-complexes and variants. A part has none of its own.
    pub parts: Vec<Complex>,
}

/// Two proteins that may share a complex.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// Sorted.
    pub proteins: [String; 2],
    /// The model's score, from 0 to 1.
    pub score: f32,
    /// That the two share a complex: an estimate among reference proteins.
    pub probability: f32,
    /// Of all pairs that score at least as high: an estimate among reference proteins.
    pub precision: f32,
    /// The training label, if the pair had one.
    pub label: Option<bool>,
}

/// Why no map could be made. Its text names the cause.
#[derive(Debug)]
pub struct Error(anyhow::Error);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl std::error::Error for Error {}

/// Learns from the known complexes in `tables`, or takes [`Settings::model`], scores every pair, and builds
/// complexes.
///
/// # Errors
///
/// If a table is malformed, a setting is out of range, or too little of the reference is in the data.
pub fn map(tables: &Tables, settings: &Settings) -> Result<Map, Error> {
    run(tables, settings).map_err(Error)
}

fn run(tables: &Tables, settings: &Settings) -> anyhow::Result<Map> {
    let _pipes = Pipes::keep();
    let (offer, progress) = (Offer::new(settings)?, Progress::new(None));
    let loaded = plexmap_io::load_tables(tables)?;
    inputs::review(&loaded)?;
    let learning = offer.decide(&loaded, settings, &[])?;
    let stages = Stages::new(&loaded, &learning.0, &progress)?;
    let trained = stages.learn(learning, settings, Vec::new())?;
    let network = stages.network(&trained, stages.scan(&trained, Shard::WHOLE)?);
    let mapped = complexes::map(&stages, &trained, &network, settings)?;
    Ok(named(mapped, &loaded, trained.warnings))
}

fn named(Mapped { map, metrics, .. }: Mapped, loaded: &Loaded, model_warnings: Vec<String>) -> Map {
    let name = |protein: Protein| loaded.evidence.proteins.name(protein).to_owned();
    let rows =
        annotate(&map, &loaded.evidence.proteins, &loaded.reference, None).with_genes(&loaded.genes).rows();
    let mut complexes: Vec<Complex> = (map.groups().zip(rows))
        .map(|(complex, row)| Complex {
            name: row.name,
            members: row.members,
            score: complex.score,
            tier: complex.tier,
            support: row.member_support,
            parts: Vec::new(),
        })
        .collect();
    for (part, named) in map.parts.iter().zip(complexes.split_off(map.complexes.len())) {
        complexes[part.parent as usize].parts.push(named);
    }
    let pairs = map.pairs.into_iter().map(|pair| Pair {
        proteins: [pair.edge.a, pair.edge.b].map(name),
        score: pair.edge.score,
        probability: pair.probability,
        precision: pair.precision,
        label: pair.label,
    });
    Map {
        complexes,
        pairs: pairs.collect(),
        average_precision: metrics.pairs.as_ref().map_or(f64::NAN, |pairs| pairs.average_precision),
        prevalence: metrics.pairs.map_or(f64::NAN, |pairs| pairs.prevalence),
        model_warnings,
        empty_because: map.empty_because,
        sources: loaded.reports.iter().map(ToString::to_string).collect(),
    }
}
