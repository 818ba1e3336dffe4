//! The method's settings, which a config's `[method]` table and the command's flags both give.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use plexmap_core::model::{Preset, Recipe};
use plexmap_core::train::folds::Split;
use serde::{Deserialize, Serialize};

const MOST_TREES: usize = 10_000;

/// How a map is made. Whatever is `None` or `false` takes its default.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Method", about = None, long_about = None)]
#[non_exhaustive]
pub struct Settings {
    /// The method: plexmap's own, the paper's, or hu.MAP's [default: default]
    #[arg(long, value_parser = named::<Preset>(&["default", "paper", "humap"]))]
    pub preset: Option<Preset>,
    /// Trees in the pair model [default: 300, or 500 in a forest]
    #[arg(long, value_name = "N", value_parser = checked(trees))]
    pub trees: Option<NonZeroUsize>,
    /// Trees in each fold's model [default: as --trees, or a tenth of that in a forest]
    #[arg(long, value_name = "N", value_parser = checked(trees))]
    pub fold_trees: Option<NonZeroUsize>,
    /// Cross-validate over groups of proteins, or over random pairs as the paper did [default: proteins]
    #[arg(long, value_parser = named::<Split>(&["proteins", "pairs"]))]
    pub split: Option<Split>,
    /// Seed of every random choice [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Take no labels from reference complexes of more members than this
    #[arg(long, value_name = "N", value_parser = checked(size))]
    pub max_complex_size: Option<usize>,
    /// Also score proteins that have only expression or location evidence
    #[arg(long)]
    pub any_evidence: bool,
    /// Score only the pairs among the proteins listed in this file
    #[arg(long, value_name = "FILE")]
    pub proteins: Option<PathBuf>,
    /// Keep every pair that scores at least this [default: from the scores, at most 0.65]
    #[arg(long, value_name = "SCORE", value_parser = checked(fraction))]
    pub floor: Option<f32>,
    /// Cut the network where its estimated precision falls under this
    #[arg(long, value_name = "P", value_parser = checked(fraction))]
    pub precision: Option<f32>,
    /// Build complexes from the pairs that score at least this: the paper's t
    #[arg(long, value_name = "T", value_parser = checked(fraction), group = "cut")]
    pub threshold: Option<f32>,
    /// Build complexes from this percentage of the scored pairs [default in the paper preset: 0.02]
    #[arg(long, value_name = "PERCENT", value_parser = checked(percentage), group = "cut")]
    pub top_percent: Option<f64>,
    /// Build complexes from this many of the best pairs
    #[arg(long, value_name = "N", group = "cut")]
    pub top_pairs: Option<NonZeroUsize>,
    /// Paper preset: choose t and t' from the paper's grids, on out-of-fold scores
    #[arg(long, group = "cut", conflicts_with = "refine")]
    pub tune: bool,
    /// Paper preset: refine cliques with the pairs that score at least this, its t' [default: t - 0.02]
    #[arg(long, value_name = "T", value_parser = checked(fraction))]
    pub refine: Option<f32>,
    /// Paper preset: stop past this many cliques [default: 1000000]
    #[arg(long, value_name = "N")]
    pub max_cliques: Option<NonZeroUsize>,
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

fn fraction(value: f32) -> Result<f32> {
    ensure!((0.0..=1.0).contains(&value), "it must lie between 0 and 1");
    Ok(value)
}

fn percentage(value: f64) -> Result<f64> {
    ensure!(value > 0.0 && value <= 100.0, "it must lie above 0 and up to 100");
    Ok(value)
}

fn trees(count: NonZeroUsize) -> Result<NonZeroUsize> {
    ensure!(count.get() <= MOST_TREES, "a model has at most {MOST_TREES} trees");
    Ok(count)
}

fn size(members: usize) -> Result<usize> {
    ensure!(members >= 2, "a complex has at least 2 members");
    Ok(members)
}

impl Settings {
    /// These settings, and `file`'s where these say nothing.
    pub(crate) fn over(self, file: Self) -> Self {
        // The ways of cutting exclude each other, so they come from one side together.
        let cut = if self.cuts() > 0 { &self } else { &file };
        Self {
            threshold: cut.threshold,
            top_percent: cut.top_percent,
            top_pairs: cut.top_pairs,
            tune: cut.tune,
            preset: self.preset.or(file.preset),
            trees: self.trees.or(file.trees),
            fold_trees: self.fold_trees.or(file.fold_trees),
            split: self.split.or(file.split),
            seed: self.seed.or(file.seed),
            max_complex_size: self.max_complex_size.or(file.max_complex_size),
            any_evidence: self.any_evidence || file.any_evidence,
            floor: self.floor.or(file.floor),
            precision: self.precision.or(file.precision),
            refine: self.refine.or(file.refine),
            max_cliques: self.max_cliques.or(file.max_cliques),
            proteins: self.proteins.or(file.proteins),
        }
    }

    fn cuts(&self) -> usize {
        let given =
            [self.threshold.is_some(), self.top_percent.is_some(), self.top_pairs.is_some(), self.tune];
        given.into_iter().filter(|&given| given).count()
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.trees.map(trees).transpose().context("trees")?;
        self.fold_trees.map(trees).transpose().context("fold_trees")?;
        self.max_complex_size.map(size).transpose().context("max_complex_size")?;
        self.floor.map(fraction).transpose().context("floor")?;
        self.precision.map(fraction).transpose().context("precision")?;
        self.threshold.map(fraction).transpose().context("threshold")?;
        self.top_percent.map(percentage).transpose().context("top_percent")?;
        self.refine.map(fraction).transpose().context("refine")?;
        ensure!(self.cuts() <= 1, "give only one of threshold, top_percent, top_pairs and tune");
        ensure!(
            self.preset == Some(Preset::Paper)
                || !(self.tune || self.refine.is_some() || self.max_cliques.is_some()),
            "tune, refine and max_cliques are settings of the paper's cliques: add --preset paper"
        );
        Ok(())
    }

    pub(crate) fn recipe(&self) -> Recipe {
        let preset = self.preset.unwrap_or_default();
        let trees = self.trees.map_or(preset.trees(), usize::from);
        // The default method builds its map from the folds' scores; a forest's folds only measure.
        let fold_trees = if preset == Preset::Default { trees } else { (trees / 10).max(20).min(trees) };
        Recipe {
            preset,
            trees,
            fold_trees: self.fold_trees.map_or(fold_trees, usize::from),
            split: self.split.unwrap_or_default(),
            max_complex_size: self.max_complex_size,
            seed: self.seed.unwrap_or(1),
        }
    }

    /// With the defaults of learning written out.
    pub(crate) fn resolved(&self) -> Self {
        let Recipe { preset, trees, fold_trees, split, seed, .. } = self.recipe();
        let (trees, fold_trees) = (NonZeroUsize::new(trees), NonZeroUsize::new(fold_trees));
        Self { preset: Some(preset), trees, fold_trees, split: Some(split), seed: Some(seed), ..self.clone() }
    }
}
