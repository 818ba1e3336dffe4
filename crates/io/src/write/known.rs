//! `known.tsv`, and the output of `detect`: what the fractionations show of each listed complex.

use std::io::{self, Write};

use plexmap_core::data::protein::Proteins;
use plexmap_core::detect::Detection;
use plexmap_core::detect::assemblies::Assembly;
use plexmap_core::peaks::Experiment;
use plexmap_core::sets::overlap::union;

use super::complexes::{exact, names, spaced, write_records};
use super::peaks::number;
use crate::escape;
use crate::read::NamedComplex;

const HEADER: [&str; 13] = [
    "name",
    "members",
    "measured",
    "state",
    "score",
    "q_value",
    "coeluting",
    "experiments",
    "apex",
    "apparent_kda",
    "subunit_kda",
    "assembly_sizes",
    "extrapolated",
];
/// Of one complex.
const MOST_LISTED: usize = 24;

pub struct Known {
    pub complex: NamedComplex,
    /// The sum of its members' masses, if each has one.
    pub subunit_kda: Option<f32>,
    pub detection: Detection,
}

pub fn write(
    out: &mut dyn Write,
    known: &[Known],
    experiments: &[Experiment],
    proteins: &Proteins,
) -> io::Result<()> {
    let record = |Known { complex, subunit_kda, detection }: &Known| {
        let each = |cell: &dyn Fn(&Experiment, &Assembly) -> Option<String>| {
            let cells = detection
                .assemblies
                .iter()
                .take(MOST_LISTED)
                .map(|one| cell(&experiments[one.experiment], one));
            let cells: Vec<Option<String>> = cells.collect();
            if cells.iter().all(Option::is_none) {
                return String::new();
            }
            cells.iter().map(|cell| cell.as_deref().unwrap_or("NA")).collect::<Vec<_>>().join(" ")
        };
        [
            escape::text(&complex.name).into(),
            names(&complex.members),
            spaced(&detection.measured, proteins),
            detection.state.name().into(),
            number(detection.score, 3),
            exact(detection.q_value),
            spaced(&union(detection.assemblies.iter().map(|one| &one.members)), proteins),
            each(&|experiment, _| Some(escape::name(&experiment.name).into())),
            each(&|experiment, one| Some(number(experiment.fraction(one.apex), 1))),
            each(&|experiment, one| Some(number(experiment.apparent_mass(one.apex)?, 0))),
            number(*subunit_kda, 0),
            each(&|_, one| Some(one.members.len().to_string())),
            each(&|experiment, one| {
                experiment
                    .calibration
                    .as_ref()
                    .map(|_| if experiment.is_extrapolated(one.apex) { "yes" } else { "no" }.into())
            }),
        ]
    };
    write_records(out, HEADER, known.iter().map(record))
}
