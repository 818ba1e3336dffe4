//! Reads the files of `[validation]`, in terms of a map's proteins.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use plexmap_core::data::evidence::{Evidence, Profiles};
use plexmap_core::data::protein::{Protein, Proteins};
use plexmap_core::validate::coelution::{Coelution, MIN_FRACTIONS, same_experiment};
use plexmap_core::validate::string::Links;
use plexmap_core::validate::{GeneOntology, Independent};
use plexmap_io::folder::sha256_files;
use plexmap_io::validation::{gaf, obo, string};
use plexmap_io::{Error, Identifiers, Resolver, Result, read};

use crate::config::Validation;

/// Electronic annotations, placeholders, and those that come from interaction screens.
const EXCLUDED_EVIDENCE: [&str; 3] = ["IEA", "ND", "IPI"];

const NAME_THEM: &str = "If it names proteins in another way than the map, set `identifiers` in the config";

/// What a map was made from.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// For another tool's map, only its proteins.
    pub evidence: &'a Evidence,
    pub identifiers: &'a Identifiers,
    /// The SHA-256 of each input file.
    pub digests: &'a BTreeMap<PathBuf, String>,
}

/// A run calls this before it trains, so that a fault in these files costs no time.
pub fn read_independent(validation: &Validation, subject: Subject) -> Result<Independent> {
    let Validation { ontology, annotations, excluded_evidence, string, string_names, coelution } = validation;
    let go = match (ontology, annotations) {
        (Some(ontology), Some(annotations)) => Some((ontology, annotations)),
        (None, None) => None,
        _ => return Err(Error::plain("[validation] needs both `ontology` and `annotations`, or neither")),
    };
    if go.is_none() && string.is_none() && coelution.is_none() {
        let fix = "Set `ontology` and `annotations`, `string` or `coelution`";
        return Err(Error::plain("[validation] names no evidence").fix(fix));
    }
    let reader = Reader::new(subject);
    let excluded = excluded_evidence.clone().unwrap_or_else(|| EXCLUDED_EVIDENCE.map(String::from).into());
    let coelution = coelution.as_ref().map(|files| reader.coelution(&files.expand()?)).transpose()?;
    let (go, string) = rayon::join(
        || go.map(|(ontology, annotations)| reader.go(ontology, annotations, &excluded)).transpose(),
        || string.as_ref().map(|links| reader.string(links, string_names.as_deref())).transpose(),
    );
    Ok(Independent { go: go?, string: string?, coelution })
}

struct Reader<'a> {
    subject: Subject<'a>,
    proteins: &'a Proteins,
    resolver: Resolver<'a>,
}

impl<'a> Reader<'a> {
    fn new(subject: Subject<'a>) -> Self {
        let proteins = &subject.evidence.proteins;
        Self { subject, proteins, resolver: Resolver::new(proteins, subject.identifiers) }
    }

    /// Says how many of the proteins a file covers, and fails if it covers none.
    fn report(&self, file: &Path, what: &str, covers: impl Fn(Protein) -> bool, fix: &str) -> Result<()> {
        let (all, covered) = (self.proteins.len(), self.proteins.all().filter(|&p| covers(p)).count());
        if covered == 0 {
            return Err(Error::new(file, format!("no protein of the map {what}")).fix(fix));
        }
        log::info!("{}: {covered} of {all} proteins {}", file.display(), what.replacen("is ", "are ", 1));
        Ok(())
    }

    fn go(&self, ontology: &Path, file: &Path, excluded: &[String]) -> Result<GeneOntology> {
        let obo = obo::read(ontology)?;
        let gaf::Annotations { pairs, rows, excluded: left_out, unknown_terms } =
            gaf::read(file, &obo, excluded, |name| self.resolver.find(name))?;
        let counts = format!(
            "{left_out} of {rows} rows have NOT or one of `excluded_evidence = {excluded:?}`, and {unknown_terms} \
             have a term that is obsolete or not in the ontology"
        );
        let annotated = |protein| pairs.binary_search_by_key(&protein, |pair| pair.0).is_ok();
        self.report(file, "is annotated", annotated, &format!("{counts}. {NAME_THEM}"))?;
        log::info!("{}: {counts}", file.display());
        Ok(GeneOntology { ontology: obo.ontology, annotations: pairs })
    }

    fn string(&self, file: &Path, names: Option<&Path>) -> Result<Links> {
        let links = string::read(file, names, self.proteins.len(), |name| self.resolver.find(name))?;
        let fix = format!(
            "For names such as 9606.ENSP…, set `string_names` to STRING's protein.info file. {NAME_THEM}"
        );
        self.report(file, "is listed", |protein| links.knows(protein), &fix)?;
        Ok(links)
    }

    fn coelution(&self, files: &[PathBuf]) -> Result<Coelution> {
        let Subject { evidence, identifiers, digests } = self.subject;
        let mut replicates = Vec::new();
        for (file, digest) in files.iter().zip(sha256_files(files)?) {
            let refuse = |source: &dyn std::fmt::Display| {
                Error::new(
                    file,
                    format!("this is no independent experiment: the model was trained on it, as {source}"),
                )
                .fix("Give `coelution` a fractionation that the run did not use")
            };
            if let Some((input, _)) = digests.iter().find(|(_, known)| **known == digest) {
                return Err(refuse(&input.display()));
            }
            let (names, study) = read::profile_table(&[file], identifiers, self.proteins)?;
            let tables: Vec<Profiles> =
                study.experiments.iter().map(|table| self.rename(table, &names)).collect();
            let studies = [&evidence.cfms, &evidence.expression, &evidence.location_profiles];
            let mut used = studies.into_iter().flatten().flat_map(|study| &study.experiments);
            if let Some(used) = used.find(|used| tables.iter().any(|table| same_experiment(table, used))) {
                return Err(refuse(&format_args!("the experiment {:?}", used.name)));
            }
            let (seen, what) = (Coelution::new(&tables), format!("is seen in {MIN_FRACTIONS} fractions"));
            self.report(file, &what, |protein| seen.has_seen(protein), NAME_THEM)?;
            replicates.extend(tables);
        }
        Ok(Coelution::new(&replicates))
    }

    /// The rows of `table`, whose proteins are positions in `names`, that the map has.
    fn rename(&self, table: &Profiles, names: &Proteins) -> Profiles {
        let rows: BTreeMap<Protein, &[f32]> = table
            .rows()
            .filter_map(|(protein, row)| Some((self.resolver.find(names.name(protein))?, row)))
            .collect();
        Profiles {
            columns: table.columns.clone(),
            proteins: rows.keys().copied().collect(),
            values: rows.into_values().flatten().copied().collect(),
            ..Profiles::default()
        }
    }
}
