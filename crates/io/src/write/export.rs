//! A map in the formats of other tools: Cytoscape's, gene set tools' and spreadsheets'.

mod cx2;
mod graphml;
mod xlsx;

use std::io::{self, Write};

use plexmap_core::data::protein::{Protein, Proteins};
use plexmap_core::map::{Complex, Pair};
use plexmap_core::sets::overlap::Index;
use rayon::prelude::*;

use super::complexes::Row;
use crate::{GeneNames, escape};

/// Some complexes of a map, and the kept pairs inside them.
pub struct Export<'a> {
    proteins: &'a Proteins,
    genes: &'a GeneNames,
    complexes: Vec<(&'a Complex, &'a Row)>,
    index: Index,
    pairs: Vec<&'a Pair>,
}

/// A value that a format must not mistake for another type.
enum Value {
    Text(String),
    Number(f64),
    Absent,
}

/// The name of a pair's attribute, whether it is a number, and its value.
type Attribute = (&'static str, bool, fn(&Pair) -> Value);

const PAIR_ATTRIBUTES: [Attribute; 6] = [
    ("score", true, |pair| number(pair.edge.score)),
    ("probability", true, |pair| number(pair.probability)),
    ("precision", true, |pair| number(pair.precision)),
    ("training_label", true, |pair| pair.label.map_or(Value::Absent, |label| Value::Number(label.into()))),
    ("evidence", false, |pair| Value::Text(pair.support.names().collect::<Vec<_>>().join(","))),
    (
        "flags",
        false,
        |pair| if pair.copied_profile { Value::Text("copied_profile".into()) } else { Value::Absent },
    ),
];

/// To four decimals.
fn number(value: f32) -> Value {
    if value.is_finite() { Value::Number((f64::from(value) * 1e4).round() / 1e4) } else { Value::Absent }
}

impl<'a> Export<'a> {
    pub fn new(
        proteins: &'a Proteins,
        genes: &'a GeneNames,
        complexes: Vec<(&'a Complex, &'a Row)>,
        pairs: &'a [Pair],
    ) -> Self {
        let index = Index::new(complexes.iter().map(|(complex, _)| &complex.members));
        let inside = |pair: &&Pair| {
            let mut lists = [pair.edge.a, pair.edge.b].map(|protein| index.complexes_of(protein));
            lists.sort_by_key(|list| list.len());
            lists[0].iter().any(|complex| lists[1].binary_search(complex).is_ok())
        };
        let pairs = pairs.par_iter().filter(inside).collect();
        Self { proteins, genes, complexes, index, pairs }
    }

    /// A gene set a line: id, description, members.
    pub fn gmt(&self, out: &mut dyn Write) -> io::Result<()> {
        for (complex, row) in &self.complexes {
            let mut description = format!("score {:.3}; {}", complex.score, row.novelty.name());
            if !row.name.is_empty() {
                description = format!("{}; {description}", row.name);
            }
            description.extend(row.best_match.iter().flat_map(|name| ["; closest to ", name]));
            if !row.member_genes.is_empty() {
                description += &format!("; genes {}", row.member_genes.join(" "));
            }
            write!(out, "{}\t{}", row.id, printable(&description))?;
            for &member in &complex.members {
                write!(out, "\t{}", escape::name(self.proteins.name(member)))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    /// The attributes of a node that hold one text.
    fn node_texts(&self) -> &'static [&'static str] {
        if self.genes.is_empty() { &["name"] } else { &["name", "gene", "label"] }
    }

    /// A node's gene if it has one, and a label to draw even if it has none.
    fn gene_attributes(&self, protein: Protein) -> Vec<(&'static str, String)> {
        match self.genes.label(protein) {
            _ if self.genes.is_empty() => Vec::new(),
            gene if gene.is_empty() => vec![("label", self.proteins.name(protein).into())],
            gene => vec![("gene", gene.clone()), ("label", gene)],
        }
    }

    /// Each protein of a complex, with its name and the ids of its complexes.
    fn nodes(&self) -> impl Iterator<Item = (Protein, &str, Vec<&str>)> {
        self.proteins.all().zip(self.proteins.names()).filter_map(|(protein, name)| {
            let holders = self.index.complexes_of(protein).iter();
            let ids: Vec<&str> = holders.map(|&at| self.complexes[at as usize].1.id.as_str()).collect();
            (!ids.is_empty()).then_some((protein, name.as_str(), ids))
        })
    }
}

/// With a space for each tab, line end or other character that GMT or XML cannot hold.
fn printable(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
