//! BioGRID's tables and PSI-MI's MITAB, which also list genetic interactions and pairs shown not to interact.

use crate::Result;
use crate::identifiers::name::is_digits;
use crate::table::{Row, Table, is_missing, key};

/// BioGRID's columns of names, before ` Interactor A` or ` Interactor B`.
const BIOGRID_NAMES: [&str; 4] =
    ["Entrez Gene", "SWISS-PROT Accessions", "Systematic Name", "Official Symbol"];

// MITAB fixes its columns by position. Those of the second interactor follow those of the first.
const ID: usize = 0;
const ALTERNATIVE_IDS: usize = 2;
const ALIASES: usize = 4;
const METHOD: usize = 6;
const TAXON: usize = 9;
const TYPE: usize = 11;
const CONFIDENCE: usize = 14;
const NEGATIVE: usize = 35;

/// The databases of small molecules, RNAs and complexes, and IntAct's own numbers for what has no other.
const NOT_PROTEINS: [&str; 5] = ["chebi", "chembl", "rnacentral", "complex portal", "intact"];

pub enum Database {
    Biogrid { names: Vec<[usize; 2]>, system_type: usize, taxa: Option<[usize; 2]> },
    Mitab { negative: usize },
}

impl Database {
    /// The name of the format of a table whose header has not been read.
    pub fn format_of(table: &Table) -> Option<&'static str> {
        let first = table.preview().next()?;
        let is_term = |column| ["psi-mi:", "MI:"].iter().any(|start| first.text(column).starts_with(start));
        if first.texts().take(40).any(|name| key(name) == "experimentalsystemtype") {
            Some("BioGRID")
        } else {
            let is_header = key(first.text(METHOD)).starts_with("interactiondetectionmethod");
            (is_header || first.text(ID).contains(':') && (is_term(METHOD) || is_term(TYPE)))
                .then_some("MITAB")
        }
    }

    /// Reads the header, if the table is of either format and has one.
    pub fn open(table: &mut Table) -> Result<Option<Self>> {
        let Some(format) = Self::format_of(table) else { return Ok(None) };
        if table.preview().next().is_some_and(|first| !first.text(ID).contains(':')) {
            table.read_header()?;
        }
        if format == "MITAB" {
            return Ok(Some(Self::Mitab { negative: table.column(&["Negative"]).unwrap_or(NEGATIVE) }));
        }
        let both = |name: &str| {
            let [a, b] = ["A", "B"].map(|side| table.column(&[&format!("{name} Interactor {side}")]));
            Some([a?, b?])
        };
        let names: Vec<[usize; 2]> = BIOGRID_NAMES.into_iter().filter_map(both).collect();
        if names.is_empty() {
            return Err(table.lacks("pair of columns such as \"Official Symbol Interactor A\" and \"… B\""));
        }
        let system_type = table.require(&["Experimental System Type"])?;
        Ok(Some(Self::Biogrid { names, system_type, taxa: both("Organism ID").or_else(|| both("Organism")) }))
    }

    /// What each of [`Database::names`] is.
    pub fn labels(&self, table: &Table) -> Vec<String> {
        match self {
            Self::Biogrid { names, .. } => names.iter().map(|&[a, _]| table.label(a) + " and B").collect(),
            Self::Mitab { .. } => {
                ["UniProt", "Entrez", "gene name"].map(|kind| format!("1 to 6 ({kind})")).into()
            }
        }
    }

    /// The names of a row's first or second protein, the most readable last. Absent ones are empty.
    pub fn names<'a>(&self, row: Row<'a>, side: usize) -> Vec<&'a str> {
        if let Self::Biogrid { names, .. } = self {
            let texts = names.iter().map(|columns| row.text(columns[side]));
            return texts.map(|text| if text == "-" { "" } else { text }).collect();
        }
        let ids = || fields(row.text(ID + side)).chain(fields(row.text(ALTERNATIVE_IDS + side)));
        let is_entrez = |field: &Field| field.database.starts_with("entrez");
        let accession = ids().find(|field| field.database.starts_with("uniprot"));
        let entrez = ids().find(|field| is_entrez(field) && is_digits(field.value));
        let other = || fields(row.text(ID + side)).find(|field| !NOT_PROTEINS.contains(&field.database));
        let gene = (fields(row.text(ALIASES + side)).find(|field| field.text == "gene name"))
            .or_else(|| ids().find(|field| is_entrez(field) && !is_digits(field.value)));
        let first = accession.or_else(|| other().filter(|_| entrez.is_none()));
        [first, entrez, gene].map(|field| field.map_or_default(|field| field.value)).into()
    }

    /// Why a row is no evidence that two proteins bind.
    pub fn fault(&self, row: Row) -> Option<&'static str> {
        let mentions = |column: usize, words: &[&str]| {
            let text = row.text(column).to_lowercase();
            words.iter().any(|word| text.contains(word))
        };
        let is_genetic = match *self {
            Self::Biogrid { system_type, .. } => mentions(system_type, &["genetic"]),
            Self::Mitab { negative } if is_set(row.text(negative)) => return Some(NOT_INTERACTING),
            Self::Mitab { .. } => {
                mentions(TYPE, &["genetic", "mi:0208", "sensu biogrid"]) || mentions(METHOD, &["mi:0254"])
            }
        };
        is_genetic.then_some("genetic interaction")
    }

    /// The taxonomy identifier of a row's first or second protein, if it is given.
    pub fn taxon<'a>(&self, row: Row<'a>, side: usize) -> Option<&'a str> {
        match self {
            Self::Biogrid { taxa, .. } => taxa.map(|columns| row.text(columns[side])),
            Self::Mitab { .. } => fields(row.text(TAXON + side)).next().map(|field| field.value),
        }
        .filter(|taxon| !is_missing(taxon))
    }

    /// IntAct's MI score. Other scores are those of each paper's authors, and share no scale.
    pub fn score(&self, row: Row) -> Option<f64> {
        let mut scores = fields(row.text(CONFIDENCE)).filter(|_| matches!(self, Self::Mitab { .. }));
        scores.find(|field| field.database.ends_with("miscore"))?.value.parse().ok()
    }
}

pub const NOT_INTERACTING: &str = "pair marked negative";

pub fn is_set(flag: &str) -> bool {
    ["true", "yes", "1"].iter().any(|set| flag.eq_ignore_ascii_case(set))
}

/// MITAB's `database:value(text)`.
#[derive(Clone, Copy)]
struct Field<'a> {
    database: &'a str,
    value: &'a str,
    text: &'a str,
}

fn fields(cell: &str) -> impl Iterator<Item = Field<'_>> {
    cell.split('|').filter_map(|field| {
        let (database, rest) = field.split_once(':')?;
        let (value, text) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => rest.split_once('(').unwrap_or((rest, "")),
        };
        Some(Field { database, value, text: text.trim_matches(['(', ')']) })
    })
}
