//! The flags that name inputs, shared by the commands that read them.

use std::path::PathBuf;

use plexmap_io::sources::{ApmsSource, Files, LocationSource, PairSource, ProfileSource};

use crate::config::Config;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct InputArgs {
    /// A TOML file of inputs and settings. A flag replaces the file's entries of its kind
    #[arg(required_unless_present_any = ["apms", "cfms", "expression", "location", "pairs", "reference"])]
    pub config: Option<PathBuf>,
    /// AP-MS or BioID results: lists or matrices of baits and preys
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Inputs")]
    pub apms: Vec<PathBuf>,
    /// Co-fractionation tables, one for each experiment
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Inputs")]
    pub cfms: Vec<PathBuf>,
    /// Tables of protein or RNA abundance over samples
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Inputs")]
    pub expression: Vec<PathBuf>,
    /// Subcellular locations: annotations, or profiles over organelle fractions
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Inputs")]
    pub location: Vec<PathBuf>,
    /// Ready-made pair scores: protein_a, protein_b, score
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Inputs")]
    pub pairs: Vec<PathBuf>,
    /// An identifier map: the HGNC table, a UniProt export or two columns [default: names as written]
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    pub ids: Option<PathBuf>,
    /// Known complexes: CORUM, Complex Portal, GMT, or one complex a line. Repeat it to join files
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    pub reference: Vec<PathBuf>,
    /// Labelled pairs (protein_a, protein_b, label), in place of those derived from the reference. Repeat it to join files
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    pub reference_pairs: Vec<PathBuf>,
    /// Whose complexes to take from a reference of several organisms, or "all" [default: human]
    #[arg(long, value_name = "NAME", help_heading = "Inputs")]
    pub organism: Option<String>,
    /// The block to read from a search engine's table, such as "iBAQ", "LFQ" or "MS/MS count"
    #[arg(long, value_name = "BLOCK", help_heading = "Inputs")]
    pub quantity: Option<String>,
    #[command(flatten)]
    pub picks: super::picks::Picks,
}

impl InputArgs {
    /// The config file, if there is one, with the flags over it.
    pub fn config(&self) -> anyhow::Result<Config> {
        let mut config = self.config.as_deref().map_or_else(|| Ok(Config::default()), Config::read)?;
        let sources = &mut config.sources;
        if !self.apms.is_empty() {
            sources.apms = ApmsSource::each(&self.apms)?;
        }
        if !self.cfms.is_empty() {
            sources.cfms = vec![ProfileSource { file: Files(self.cfms.clone()), ..ProfileSource::default() }];
        }
        if !self.expression.is_empty() {
            sources.expression =
                each(&self.expression, |file| ProfileSource { file, ..ProfileSource::default() })?;
        }
        if !self.location.is_empty() {
            sources.location =
                each(&self.location, |file| LocationSource { file, ..LocationSource::default() })?;
            sources.location_profiles.clear();
        }
        if !self.pairs.is_empty() {
            sources.pairs = each(&self.pairs, |file| PairSource { file, ..PairSource::default() })?;
        }
        sources.identifiers = self.ids.clone().or(sources.identifiers.take());
        let given = |files: &[PathBuf]| (!files.is_empty()).then(|| Files(files.to_vec()));
        sources.reference = given(&self.reference).or(sources.reference.take());
        sources.reference_pairs = given(&self.reference_pairs).or(sources.reference_pairs.take());
        sources.organism = self.organism.clone().or(sources.organism.take());
        if self.quantity.is_some() {
            sources.quantity = self.quantity.clone();
            let profiles =
                sources.cfms.iter_mut().chain(&mut sources.expression).chain(&mut sources.location_profiles);
            profiles.for_each(|source| source.quantity = None);
            sources.apms.iter_mut().for_each(|source| source.quantity = None);
        }
        self.picks.apply(sources, !self.cfms.is_empty())?;
        Ok(config)
    }
}

/// A source for each file. Patterns are expanded here, since not every shell does it.
fn each<T>(paths: &[PathBuf], source: impl Fn(Files) -> T) -> plexmap_io::Result<Vec<T>> {
    Ok(Files(paths.to_vec()).expand()?.into_iter().map(|file| source(file.into())).collect())
}
