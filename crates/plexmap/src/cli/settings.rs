//! The flags of the method's settings.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Error, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use plexmap_core::method::{Preset, Split};
use serde::Deserialize;

use crate::settings::{Settings, fraction, percentage, size, trees};

#[derive(clap::Args)]
#[command(next_help_heading = "Method", about = None, long_about = None)]
pub struct MethodArgs {
    /// Start from this file of `plexmap model`, or with "none" from nothing [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The method: plexmap's own, the paper's, or hu.MAP's [default: default]
    #[arg(long, value_parser = named::<Preset>(&["default", "paper", "humap"]))]
    preset: Option<Preset>,
    /// Trees in the pair model [default: 300, or 500 in a forest]
    #[arg(long, value_name = "N", value_parser = checked(trees))]
    trees: Option<NonZeroUsize>,
    /// Trees in each fold's model [default: as --trees, or a tenth of that in a forest]
    #[arg(long, value_name = "N", value_parser = checked(trees))]
    fold_trees: Option<NonZeroUsize>,
    /// Cross-validate over groups of proteins, or over random pairs as the paper did [default: proteins]
    #[arg(long, value_parser = named::<Split>(&["proteins", "pairs"]))]
    split: Option<Split>,
    /// Seed of every random choice [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Take no labels from reference complexes of more members than this
    #[arg(long, value_name = "N", value_parser = checked(size))]
    max_complex_size: Option<usize>,
    /// Also score proteins that have only expression or location evidence
    #[arg(long)]
    any_evidence: bool,
    /// Score only the pairs among the proteins listed in this file
    #[arg(long, value_name = "FILE")]
    proteins: Option<PathBuf>,
    /// Keep every pair that scores at least this [default: from the scores, at most 0.65]
    #[arg(long, value_name = "SCORE", value_parser = checked(fraction))]
    floor: Option<f32>,
    /// Cut the network where its estimated precision falls under this
    #[arg(long, value_name = "P", value_parser = checked(fraction))]
    precision: Option<f32>,
    /// Build complexes from the pairs that score at least this: the paper's t
    #[arg(long, value_name = "T", value_parser = checked(fraction), group = "cut")]
    threshold: Option<f32>,
    /// Build complexes from this percentage of the scored pairs [default in the paper preset: 0.02]
    #[arg(long, value_name = "PERCENT", value_parser = checked(percentage), group = "cut")]
    top_percent: Option<f64>,
    /// Build complexes from this many of the best pairs
    #[arg(long, value_name = "N", group = "cut")]
    top_pairs: Option<NonZeroUsize>,
    /// Paper preset: choose t and t' from the paper's grids, on out-of-fold scores
    #[arg(long, group = "cut", conflicts_with = "refine")]
    tune: bool,
    /// Paper preset: refine cliques with the pairs that score at least this, its t' [default: t - 0.02]
    #[arg(long, value_name = "T", value_parser = checked(fraction))]
    refine: Option<f32>,
    /// Paper preset: stop past this many cliques [default: 1000000]
    #[arg(long, value_name = "N")]
    max_cliques: Option<NonZeroUsize>,
}

fn named<T>(names: &[&'static str]) -> impl TypedValueParser<Value = T>
where
    T: for<'a> Deserialize<'a> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value::<T>(name.into()))
}

/// A value that is out of range in a flag is wrong usage, so flags are parsed with the checks of a config.
fn checked<T: FromStr<Err: Into<Error>>>(
    check: fn(T) -> Result<T>,
) -> impl Fn(&str) -> Result<T> + Clone + Send + Sync {
    move |text| check(text.parse().map_err(Into::into)?)
}

impl MethodArgs {
    /// These flags, and `file`'s settings where they say nothing.
    pub fn over(self, file: Settings) -> Settings {
        let Self { threshold, top_percent, top_pairs, tune, .. } = self;
        let flags = Settings { threshold, top_percent, top_pairs, tune, ..Settings::default() };
        // The ways of cutting exclude each other, so they come from one side together.
        let cut = if flags.cuts() > 0 { &flags } else { &file };
        Settings {
            threshold: cut.threshold,
            top_percent: cut.top_percent,
            top_pairs: cut.top_pairs,
            tune: cut.tune,
            any_evidence: self.any_evidence || file.any_evidence,
            model: self.model.or(file.model),
            preset: self.preset.or(file.preset),
            trees: self.trees.or(file.trees),
            fold_trees: self.fold_trees.or(file.fold_trees),
            split: self.split.or(file.split),
            seed: self.seed.or(file.seed),
            max_complex_size: self.max_complex_size.or(file.max_complex_size),
            proteins: self.proteins.or(file.proteins),
            floor: self.floor.or(file.floor),
            precision: self.precision.or(file.precision),
            refine: self.refine.or(file.refine),
            max_cliques: self.max_cliques.or(file.max_cliques),
        }
    }
}
