//! The end of a run: from the network to the outputs in its folder.

use anyhow::{Result, bail};
use plexmap_core::cluster::cliques::TooManyCliques;
use plexmap_core::data::protein::Proteins;
use plexmap_core::interactions;
use plexmap_core::map::Map;
use plexmap_core::metrics::Metrics;
use plexmap_core::peaks::quality::Quality;
use plexmap_core::score::network::Network;
use plexmap_core::score::trained::Trained;
use plexmap_core::validate::Independent;
use plexmap_io::folder::RunFolder;
use plexmap_io::write::complexes::Row;
use plexmap_io::{Loaded, archive, write};
use serde::Serialize;

use super::annotate::annotate;
use super::complexes::{self, Mapped};
use super::conditions::{self, Outcome};
use super::elution::{self, Elution};
use super::job::Job;
use super::progress::Progress;
use super::record::{Record, as_run};
use super::stages::Stages;
use crate::{outputs, report};

pub struct Summary {
    pub mapped: Mapped,
    /// The names of the map's proteins.
    pub proteins: Proteins,
    pub pairs_scored: u64,
    pub experiments: Vec<Quality>,
    /// What else the fractionations show, a sentence each.
    pub findings: Vec<String>,
}

/// `metrics.json`.
#[derive(Serialize)]
struct Figures<'a> {
    #[serde(flatten)]
    metrics: &'a Metrics,
    experiments: &'a [Quality],
    comparisons: &'a [Outcome],
}

/// A run whose pairs are scored.
pub struct Scored<'a> {
    pub job: &'a Job,
    pub loaded: &'a Loaded,
    pub trained: &'a Trained,
    pub network: Network,
    pub independent: Option<Independent>,
    pub elution: Elution<'a>,
    pub progress: &'a Progress,
}

impl Scored<'_> {
    /// Makes the map, and replaces the folder's earlier run by it.
    pub fn finish(self, stages: Stages, folder: RunFolder) -> Result<Summary> {
        let Self { job, loaded, trained, network, progress, .. } = &self;
        let mapped =
            progress.stage("complexes", 0, |_| complexes::map(&stages, trained, network, &job.config.method));

        let mut mapped = match mapped {
            Err(error) if error.is::<TooManyCliques>() => {
                // An earlier map is worth more than these scores alone, which stay stored either way.
                if !folder.earlier().path(outputs::COMPLEXES_TXT).exists() {
                    self.publish(
                        folder,
                        &complexes::unclustered(&stages, trained, network, error.to_string()),
                        &[],
                        &[],
                    )?;
                }
                bail!("{error}. The model and the scores are kept: run again with --top-pairs or --threshold")
            }
            other => other?,
        };
        drop(stages);
        self.elution.weigh(&mut mapped.map);
        let rows = self.write_complexes(&folder, &mapped)?;
        let (experiments, mut findings) = self.write_elution(&folder)?;
        let comparisons = self.write_changes(&folder, &mapped.map, &rows)?;
        findings.extend(comparisons.iter().flat_map(Outcome::findings));
        self.publish(folder, &mapped, &experiments, &comparisons)?;
        Ok(Summary {
            mapped,
            proteins: loaded.evidence.proteins.clone(),
            pairs_scored: network.pairs_scored,
            experiments,
            findings,
        })
    }

    /// Gives the quality of each experiment, and the findings.
    fn write_elution(&self, folder: &RunFolder) -> Result<(Vec<Quality>, Vec<String>)> {
        let Self { job, loaded, elution, progress, .. } = self;
        if elution.experiments.is_empty() {
            return Ok(Default::default());
        }
        progress.stage("peaks", 0, |_| {
            folder.write(outputs::PEAKS_TSV, |out| write::peaks::write(out, &elution.experiments, loaded))?;
            let (known, mut findings) =
                (elution.detect(elution.reference(), job.config.method.method().seed), Vec::new());
            if !known.is_empty() {
                folder.write(outputs::KNOWN_TSV, |out| {
                    write::known::write(out, &known, &elution.experiments, &loaded.evidence.proteins)
                })?;
                findings.push(format!("{} See {}.", elution::verdict(&known), outputs::KNOWN_TSV));
            }
            Ok((elution.quality(&known), findings))
        })
    }

    fn write_complexes(&self, folder: &RunFolder, Mapped { map, metrics, .. }: &Mapped) -> Result<Vec<Row>> {
        let Self { loaded, independent, progress, .. } = self;
        let annotated = progress.stage("annotate", 0, |_| {
            annotate(map, &loaded.evidence.proteins, &loaded.reference, independent.as_ref())
                .with_genes(&loaded.genes)
        });
        let rows = annotated.write(folder)?;
        progress.stage("report", 0, |_| report::write(folder, loaded, map, metrics, &rows))?;
        Ok(rows)
    }

    fn write_changes(&self, folder: &RunFolder, map: &Map, rows: &[Row]) -> Result<Vec<Outcome>> {
        if self.loaded.conditions.len() < 2 {
            return Ok(Vec::new());
        }
        self.progress.stage("compare", 0, |_| {
            let (comparisons, outcomes) = conditions::compare(&self.elution, map, rows);
            folder.write(outputs::PROTEIN_CHANGES_TSV, |out| {
                write::changes::proteins(out, &comparisons, self.loaded)
            })?;
            folder.write(outputs::COMPLEX_CHANGES_TSV, |out| {
                write::changes::complexes(out, &comparisons, self.loaded)
            })?;
            Ok(outcomes)
        })
    }

    /// Writes all but the complexes and their report, and puts everything in place.
    fn publish(
        &self,
        folder: RunFolder,
        Mapped { map, metrics, cuts, rankers }: &Mapped,
        experiments: &[Quality],
        comparisons: &[Outcome],
    ) -> Result<()> {
        let Self { job, loaded, trained, network, progress, .. } = self;
        progress.stage("write", 0, |_| {
            let key = format!("{} {:?}", job.model_key, job.config.method);
            archive::store(&folder, &key, map)?;
            archive::store(&folder, &key, rankers)?;
            // JSON cannot give back a figure that is not a number.
            archive::store(&folder, &key, metrics)?;
            folder.write(outputs::PAIRS_TSV, |out| {
                write::pairs::write(out, &map.pairs, &loaded.evidence.proteins, &loaded.genes)
            })?;
            if loaded.evidence.apms.iter().any(interactions::can_score) {
                folder.write(outputs::INTERACTIONS_TSV, |out| {
                    write::interactions::write(out, &loaded.evidence, &loaded.genes)
                })?;
            }
            outputs::write_json(
                &folder,
                outputs::METRICS_JSON,
                &Figures { metrics, experiments, comparisons },
            )
        })?;
        let record = Record {
            version: env!("CARGO_PKG_VERSION"),
            config: as_run(&job.config, trained, cuts)?,
            seed: trained.model.method.seed,
            model: &trained.origin,
            model_warnings: &trained.warnings,
            inputs: &job.inputs,
            sources: &loaded.reports,
            proteins: trained.proteins.len(),
            features: trained.model.schema.columns.len(),
            pairs_scored: network.pairs_scored,
            pairs_kept: map.pairs.len(),
            complexes: map.complexes.len(),
            cuts: *cuts,
            empty_because: map.empty_because.as_deref(),
            spent: progress.spent(),
        };
        outputs::write_json(&folder, outputs::RUN_JSON, &record)?;
        Ok(folder.publish()?)
    }
}
