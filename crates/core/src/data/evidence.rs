//! Experiments with their identifiers resolved. Everything is held in an order that does not depend on the
//! order of the input rows.

use std::fmt;
use std::ops::RangeInclusive;

use crate::data::protein::{Edge, Protein, Proteins, distinct};

/// The kinds of evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Apms,
    Cfms,
    Pairs,
    Expression,
    Location,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Apms, Self::Cfms, Self::Pairs, Self::Expression, Self::Location];
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Apms => "AP-MS",
            Self::Cfms => "CF-MS",
            Self::Pairs => "pair scores",
            Self::Expression => "expression",
            Self::Location => "location",
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// Every protein of any source or of the reference.
    pub proteins: Proteins,
    pub apms: Vec<Purifications>,
    pub cfms: Vec<Study>,
    pub expression: Vec<Study>,
    pub location_profiles: Vec<Study>,
    pub locations: Vec<Locations>,
    pub pairs: Vec<PairScores>,
}

impl Evidence {
    /// The kind and name of each source.
    pub fn sources(&self) -> impl Iterator<Item = (Kind, &str)> {
        (self.apms.iter().map(|source| (Kind::Apms, &*source.name)))
            .chain(self.pairs.iter().map(|source| (Kind::Pairs, &*source.name)))
            .chain(self.cfms.iter().map(|source| (Kind::Cfms, &*source.name)))
            .chain(self.expression.iter().map(|source| (Kind::Expression, &*source.name)))
            .chain(self.location_profiles.iter().map(|source| (Kind::Location, &*source.name)))
            .chain(self.locations.iter().map(|source| (Kind::Location, &*source.name)))
    }

    pub fn fractionations(&self) -> impl Iterator<Item = &Profiles> {
        self.cfms.iter().flat_map(|study| &study.experiments)
    }

    /// The baits and preys of all screens, sorted.
    pub fn screened(&self) -> Vec<Protein> {
        distinct(self.apms.iter().flat_map(|screen| {
            screen.observations.iter().map(|seen| seen.prey).chain(screen.baits.iter().copied())
        }))
    }

    /// The proteins that some source names, sorted.
    pub fn named(&self) -> Vec<Protein> {
        let studies = self.cfms.iter().chain(&self.expression).chain(&self.location_profiles);
        distinct(
            self.screened()
                .into_iter()
                .chain(
                    studies
                        .flat_map(|study| &study.experiments)
                        .flat_map(|table| table.proteins.iter().copied()),
                )
                .chain(self.pairs.iter().flat_map(|scores| &scores.edges).flat_map(|edge| [edge.a, edge.b]))
                .chain(self.locations.iter().flat_map(|source| &source.sets).map(|set| set.0)),
        )
    }

    /// The sources whose names pass `keep`, with the same proteins.
    pub fn only(&self, keep: impl Fn(&str) -> bool) -> Self {
        let studies = |studies: &[Study]| studies.iter().filter(|s| keep(&s.name)).cloned().collect();
        Self {
            proteins: self.proteins.clone(),
            apms: self.apms.iter().filter(|s| keep(&s.name)).cloned().collect(),
            cfms: studies(&self.cfms),
            expression: studies(&self.expression),
            location_profiles: studies(&self.location_profiles),
            locations: self.locations.iter().filter(|s| keep(&s.name)).cloned().collect(),
            pairs: self.pairs.iter().filter(|s| keep(&s.name)).cloned().collect(),
        }
    }

    /// The proteins that have AP-MS, CF-MS or ready-made evidence; with `any_kind`, those that have any.
    /// A profile counts if it has signal in two columns.
    pub fn covered(&self, any_kind: bool) -> Vec<Protein> {
        let mut seen = vec![false; self.proteins.len()];
        let mut see = |protein: Protein| seen[protein.index()] = true;
        for screen in &self.apms {
            let sightings = screen.observations.iter().filter(|seen| seen.amount > 0.0);
            sightings.flat_map(|seen| [seen.prey, screen.baits[seen.run as usize]]).for_each(&mut see);
        }
        self.pairs
            .iter()
            .flat_map(|scores| &scores.edges)
            .flat_map(|edge| [edge.a, edge.b])
            .for_each(&mut see);
        let others = self.expression.iter().chain(&self.location_profiles).filter(|_| any_kind);
        for table in self.cfms.iter().chain(others).flat_map(|study| &study.experiments) {
            table
                .rows()
                .filter(|(_, row)| row.iter().filter(|value| value.abs() > 0.0).nth(1).is_some())
                .for_each(|row| see(row.0));
        }
        self.locations.iter().filter(|_| any_kind).flat_map(|source| &source.sets).for_each(|set| see(set.0));
        Protein::first(seen.len()).zip(seen).filter_map(|(protein, seen)| seen.then_some(protein)).collect()
    }
}

/// One source of profiles: a table for each experiment or replicate.
#[derive(Clone, Debug, Default)]
pub struct Study {
    pub name: String,
    pub experiments: Vec<Profiles>,
}

/// A proteins × columns table.
#[derive(Clone, Debug, Default)]
pub struct Profiles {
    /// Distinct within its study.
    pub name: String,
    /// Fractions in elution order, or samples.
    pub columns: Vec<String>,
    /// Sorted and distinct.
    pub proteins: Vec<Protein>,
    /// A row for each protein. Missing is NaN; nothing is infinite.
    pub values: Vec<f32>,
    /// Spectral counts, as opposed to intensities or ratios.
    pub counts: bool,
    /// The state of the sample, such as a treatment or a genotype.
    pub condition: Option<String>,
    /// Experiments of one batch were made together.
    pub batch: Option<String>,
}

impl Profiles {
    pub fn rows(&self) -> impl Iterator<Item = (Protein, &[f32])> {
        self.proteins.iter().copied().zip(self.values.chunks_exact(self.columns.len().max(1)))
    }

    pub fn row(&self, protein: Protein) -> Option<&[f32]> {
        let (at, width) = (self.proteins.binary_search(&protein).ok()?, self.columns.len());
        Some(&self.values[at * width..][..width])
    }
}

/// What the `amount` of an [`Observation`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quantity {
    /// A bare list of interactors: every amount is 1.
    #[default]
    Presence,
    Counts,
    Intensities,
}

/// One AP-MS or proximity-labelling screen.
#[derive(Clone, Debug, Default)]
pub struct Purifications {
    pub name: String,
    pub quantity: Quantity,
    /// The bait of each run, sorted. Runs of one bait are its replicates.
    pub baits: Vec<Protein>,
    /// Sorted by run, then prey, and distinct in those. A bait may be its own prey.
    pub observations: Vec<Observation>,
    /// The source's own score columns.
    pub score_names: Vec<String>,
    /// A row of `score_names.len()` for each observation. Missing is NaN; nothing is infinite.
    pub scores: Vec<f32>,
    /// A prey's mean is over the replicates that have a row for it, not over all of the bait's. Models in folders
    /// of format 1 learned from such means.
    pub listed_runs_only: bool,
    pub controls: Controls,
}

/// The runs of a screen that have no bait. They make no protein part of the map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Controls {
    pub runs: u32,
    /// Sorted by run, then prey, and distinct in those. Only preys that some bait has are listed.
    pub observations: Vec<Observation>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    /// A position in [`Purifications::baits`], or among the runs of [`Controls`].
    pub run: u32,
    pub prey: Protein,
    /// Finite and not negative. Zero says no more than a missing row does.
    pub amount: f32,
}

/// Annotated compartments.
#[derive(Clone, Debug, Default)]
pub struct Locations {
    pub name: String,
    /// Sorted.
    pub compartments: Vec<String>,
    /// Sorted by protein. Each set holds sorted positions in `compartments`, and none is empty.
    pub sets: Vec<(Protein, Vec<u32>)>,
}

/// Ready-made scores of pairs.
#[derive(Clone, Debug, Default)]
pub struct PairScores {
    pub name: String,
    /// Sorted by proteins, distinct and finite.
    pub edges: Vec<Edge>,
    /// Whether the scores are [error rates](is_error_rate), of which the lowest is best.
    pub error_rates: bool,
}

impl PairScores {
    /// The scores that speak for a pair.
    pub fn supporting(&self) -> RangeInclusive<f32> {
        if self.error_rates { 0.0..=0.05 } else { f32::MIN_POSITIVE..=f32::INFINITY }
    }
}

/// Whether a column of scores holds p-values, q-values or the like, of which the lowest is best. Their
/// logarithms go by the same names, so the values must lie between 0 and 1 too. NaN is missing.
pub fn is_error_rate(header: &str, mut values: impl Iterator<Item = f32>) -> bool {
    const WORDS: [&str; 7] = ["p", "q", "fdr", "bfdr", "pep", "padj", "qadj"];
    const PARTS: [&str; 6] = ["pval", "qval", "adjp", "pwrong", "pnoint", "falsediscovery"];
    let header = header.to_lowercase();
    let words: Vec<&str> = header.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let joined = words.concat();
    // A lone p also opens probabilities, such as BioPlex's p(Interaction).
    let is_named = PARTS.iter().any(|part| joined.contains(part))
        || words.iter().any(|word| WORDS.contains(word) && (word.len() > 1 || words.len() == 1))
        || WORDS.contains(&joined.as_str());
    is_named && !joined.contains("log") && values.all(|value| value.is_nan() || (0.0..=1.0).contains(&value))
}
