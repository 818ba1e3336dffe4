//! From a name of any usual kind to the one name that a protein has in a run.

pub mod escape;
mod genes;
mod map;
pub(crate) mod name;

use std::cmp::Ordering;
use std::sync::OnceLock;

pub use genes::GeneNames;
use name::Reject;

/// An identifier map. The default has none, and takes names as written.
#[derive(Clone, Debug, Default)]
pub struct Identifiers {
    /// Sorted.
    pub(crate) genes: Vec<String>,
    /// Sorted by name without case, then by name, and distinct in name.
    pub(crate) entries: Vec<Entry>,
    /// For each gene, the positions of its other names in `entries`.
    pub(crate) aliases: Vec<Vec<u32>>,
    /// The [`opening`] of each entry: searching these touches far less memory than searching the names.
    pub(crate) openings: OnceLock<Vec<u128>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub name: String,
    pub standing: Standing,
    /// `None` if several genes have an equal claim.
    pub gene: Option<u32>,
}

/// How good a name's claim to a gene is, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Symbol,
    Accession,
    Previous,
    Alias,
    OtherCase,
}

impl Identifiers {
    pub fn has_map(&self) -> bool {
        !self.genes.is_empty()
    }

    /// The protein that `name` stands for: of a group, the first member that is known.
    /// Decoys, contaminants and names that a spreadsheet turned into dates stand for none.
    pub fn resolve(&self, name: &str) -> Option<String> {
        let members = name::members(name).ok()?;
        members.iter().find_map(|member| Some(self.find(escape::read(member).trim()).ok()?.0.to_owned()))
    }

    /// The other symbols, aliases and accessions that resolve to `protein`.
    pub fn aliases(&self, protein: &str) -> Vec<&str> {
        let gene = self.genes.binary_search_by(|gene| gene.as_str().cmp(protein));
        let positions = gene.ok().and_then(|gene| self.aliases.get(gene)).into_iter().flatten();
        positions.filter_map(|&at| self.entries.get(at as usize)).map(|entry| entry.name.as_str()).collect()
    }

    /// Looks up one member of a group.
    pub(crate) fn find<'a>(&'a self, name: &'a str) -> std::result::Result<(&'a str, Standing), Reject> {
        if !self.has_map() {
            return Ok((name, Standing::Symbol));
        }
        let openings =
            self.openings.get_or_init(|| self.entries.iter().map(|entry| opening(&entry.name)).collect());
        let own = opening(name);
        let (first, end) =
            (openings.partition_point(|&other| other < own), openings.partition_point(|&other| other <= own));
        let start =
            first + self.entries[first..end].partition_point(|entry| caseless(&entry.name, name).is_lt());
        let similar =
            || self.entries[start..].iter().take_while(|entry| entry.name.eq_ignore_ascii_case(name));
        let exact = similar().find(|entry| entry.name == name);
        let best = exact.or_else(|| similar().min_by_key(|entry| entry.standing)).ok_or(Reject::Unknown)?;
        // `NA` is an alias in HGNC, but far more often it is R's missing value.
        if name == "NA" && best.standing > Standing::Accession {
            return Err(Reject::Blank);
        }
        let rivalled = || similar().any(|entry| entry.standing == best.standing && entry.gene != best.gene);
        let gene = best.gene.filter(|_| exact.is_some() || !rivalled());
        let gene = gene.and_then(|gene| self.genes.get(gene as usize)).ok_or(Reject::Ambiguous)?;
        Ok((gene, if exact.is_some() { best.standing } else { Standing::OtherCase }))
    }
}

/// The first sixteen bytes without case, as a number that sorts as they do.
fn opening(name: &str) -> u128 {
    u128::from_be_bytes(std::array::from_fn(|at| name.as_bytes().get(at).map_or(0, u8::to_ascii_uppercase)))
}

fn caseless(a: &str, b: &str) -> Ordering {
    a.bytes().map(|byte| byte.to_ascii_uppercase()).cmp(b.bytes().map(|byte| byte.to_ascii_uppercase()))
}
