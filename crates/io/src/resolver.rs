//! Which of a list of proteins a name from elsewhere stands for.

use std::sync::OnceLock;

use plexmap_core::data::protein::{Members, Protein, Proteins};
use rustc_hash::FxHashMap;

use crate::Identifiers;
use crate::summary::some_of;

pub struct Resolver<'a> {
    proteins: &'a Proteins,
    identifiers: &'a Identifiers,
    /// The proteins by their resolved names, which differ if they were named without this identifier map.
    by_gene: OnceLock<FxHashMap<String, Protein>>,
}

impl<'a> Resolver<'a> {
    pub fn new(proteins: &'a Proteins, identifiers: &'a Identifiers) -> Self {
        Self { proteins, identifiers, by_gene: OnceLock::new() }
    }

    pub fn find(&self, name: &str) -> Option<Protein> {
        self.proteins.find(name).or_else(|| {
            let gene = self.identifiers.resolve(name)?;
            self.proteins.find(&gene).or_else(|| self.by_gene().get(&gene).copied())
        })
    }

    fn by_gene(&self) -> &FxHashMap<String, Protein> {
        let gene = |protein| Some((self.identifiers.resolve(self.proteins.name(protein))?, protein));
        self.by_gene.get_or_init(|| self.proteins.all().filter_map(gene).collect())
    }

    /// The distinct proteins of those of `names` that stand for one.
    pub fn members(&self, names: &[String]) -> Members {
        let mut members: Members = names.iter().filter_map(|name| self.find(name)).collect();
        members.sort_unstable();
        members.dedup();
        members
    }

    /// The protein of each name. A name that stands for none gets an index of its own past the end, which has no
    /// evidence, and is reported.
    pub fn find_all(&self, names: &[String]) -> Vec<Protein> {
        let mut unknown = Vec::new();
        let mut stand_in = |name| {
            unknown.push(name);
            Protein::new(self.proteins.len() + unknown.len() - 1)
        };
        let proteins = names.iter().map(|name| self.find(name).unwrap_or_else(|| stand_in(name))).collect();
        if !unknown.is_empty() {
            let (count, listed, examples) = (unknown.len(), names.len(), some_of(&unknown, 5));
            log::warn!(
                "{count} of the {listed} listed proteins are in no input, and so have no evidence: {examples}"
            );
        }
        proteins
    }
}
