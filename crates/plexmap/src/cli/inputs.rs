//! The flags that name inputs, shared by the commands that read them.

use std::path::PathBuf;

use plexmap_io::sources::{ApmsSource, Files, LocationSource, PairSource, ProfileSource};

use crate::config::Config;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct InputArgs {
    /// A TOML file of inputs and settings. Flags of evidence add to it, and others win over it
    #[arg(required_unless_present_any = ["apms", "cfms", "design", "expression", "location", "pairs", "reference"])]
    pub config: Option<PathBuf>,
    /// AP-MS or BioID results: lists or matrices of baits and preys
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Inputs")]
    pub apms: Vec<PathBuf>,
    /// Give a matrix's column, or a list's run or label, its bait, as in LATS1=S1 or "LATS1=wt_*". Repeat it for more
    #[arg(long, value_name = "PROTEIN=COLUMN", value_parser = bait_and_run, help_heading = "Inputs")]
    pub bait: Vec<(String, String)>,
    /// Mark a column, run or label of a screen as a control, as in S9 or "beads_*". Repeat it for more
    #[arg(long, value_name = "COLUMN", help_heading = "Inputs")]
    pub control: Vec<String>,
    /// Co-fractionation tables, one for each experiment
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Inputs")]
    pub cfms: Vec<PathBuf>,
    /// Co-fractionation tables of a second condition, "treated", to compare with those of --cfms, "control"
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "cfms", conflicts_with = "design", help_heading = "Inputs")]
    pub versus: Vec<PathBuf>,
    /// A table of co-fractionation files with the columns file, condition and, optionally, batch and experiment
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    pub design: Option<PathBuf>,
    /// Standards of known mass: a table with kDa, fraction (or a known complex) and, optionally, experiment
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    pub calibration: Option<PathBuf>,
    /// The masses of proteins, as in a UniProt export [default: those in the search engine's table]
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    pub masses: Option<PathBuf>,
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
    /// Carry the reference over from another organism: MGI's HMD report, a BioMart export, an InParanoid table or two columns
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    pub orthologs: Option<PathBuf>,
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
        // Beside a config's own evidence, which may be of any layout, the block is that of the added files.
        let adds = [&self.apms, &self.cfms, &self.expression].iter().any(|files| !files.is_empty());
        let own = self.quantity.clone().filter(|_| adds && self.config.is_some());
        let profiles = |file| ProfileSource { file, quantity: own.clone(), ..ProfileSource::default() };
        if !self.apms.is_empty() {
            let added = ApmsSource::each(&self.apms)?.into_iter();
            sources.apms.extend(added.map(|source| ApmsSource { quantity: own.clone(), ..source }));
        }
        for (files, condition) in
            [(&self.cfms, "control"), (&self.versus, "treated")].into_iter().filter(|side| !side.0.is_empty())
        {
            let condition = (!self.versus.is_empty()).then(|| condition.to_owned());
            sources.cfms.push(ProfileSource {
                name: condition.clone(),
                condition,
                ..profiles(Files(files.clone()))
            });
        }
        sources.expression.extend(each(&self.expression, profiles)?);
        sources
            .location
            .extend(each(&self.location, |file| LocationSource { file, ..LocationSource::default() })?);
        sources.pairs.extend(each(&self.pairs, |file| PairSource { file, ..PairSource::default() })?);
        sources.design = self.design.clone().or(sources.design.take());
        // Here, so that the flags below reach its study too.
        let has_own_study = sources.add_study_of_design()? || !self.cfms.is_empty();
        sources.identifiers = self.ids.clone().or(sources.identifiers.take());
        let given = |files: &[PathBuf]| (!files.is_empty()).then(|| Files(files.to_vec()));
        sources.reference = given(&self.reference).or(sources.reference.take());
        sources.reference_pairs = given(&self.reference_pairs).or(sources.reference_pairs.take());
        sources.orthologs = self.orthologs.clone().or(sources.orthologs.take());
        sources.calibration = self.calibration.clone().or(sources.calibration.take());
        sources.masses = self.masses.clone().or(sources.masses.take());
        sources.organism = self.organism.clone().or(sources.organism.take());
        if self.quantity.is_some() && own.is_none() {
            sources.quantity = self.quantity.clone();
            let profiles =
                sources.cfms.iter_mut().chain(&mut sources.expression).chain(&mut sources.location_profiles);
            profiles.for_each(|source| source.quantity = None);
            sources.apms.iter_mut().for_each(|source| source.quantity = None);
        }
        self.picks.apply(sources, has_own_study)?;
        ApmsSource::assign(&mut config.sources.apms, &self.bait, &self.control)?;
        Ok(config)
    }
}

fn bait_and_run(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(bait, run)| !bait.is_empty() && !run.is_empty());
    parts
        .map(|(bait, run)| (bait.into(), run.into()))
        .ok_or("write the protein, =, and the column, as in LATS1=S1")
}

/// A source for each file. Patterns are expanded here, since not every shell does it.
fn each<T>(paths: &[PathBuf], source: impl Fn(Files) -> T) -> plexmap_io::Result<Vec<T>> {
    Ok(Files(paths.to_vec()).expand()?.into_iter().map(|file| source(file.into())).collect())
}
