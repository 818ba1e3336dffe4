//! The Gene Ontology in OBO format.

use plexmap_core::enrich::{Ontology, Term};
use rustc_hash::FxHashMap;

use crate::text::Lines;
use crate::{Error, Input, Result};

/// The terms that are not obsolete, linked by `is_a` and `part_of`.
pub struct Obo {
    pub ontology: Ontology,
    /// Positions of the terms, by their own and their alternative identifiers.
    pub positions: FxHashMap<String, u32>,
}

#[derive(Default)]
struct Stanza {
    term: Term,
    alternatives: Vec<String>,
    parents: Vec<String>,
    obsolete: bool,
}

pub fn read(input: impl Into<Input>) -> Result<Obo> {
    let input = &input.into();
    let path = input.name();
    let (mut lines, mut stanzas, mut in_term) = (Lines::open(input)?, Vec::new(), false);
    while let Some((_, line)) = lines.next_line()? {
        if line.starts_with('[') {
            in_term = line.trim_end() == "[Term]";
            stanzas.extend(in_term.then(Stanza::default));
        } else if let (true, Some(stanza), Some((tag, value))) =
            (in_term, stanzas.last_mut(), line.split_once(':'))
        {
            let mut words = value.split_whitespace();
            match (tag, words.next()) {
                ("id", Some(id)) => stanza.term.id = id.into(),
                ("name", _) => stanza.term.name = value.trim().replace('\\', ""),
                ("alt_id", Some(id)) => stanza.alternatives.push(id.into()),
                ("is_a", Some(id)) => stanza.parents.push(id.into()),
                ("relationship", Some("part_of")) => stanza.parents.extend(words.next().map(String::from)),
                ("is_obsolete", Some("true")) => stanza.obsolete = true,
                _ => {}
            }
        }
    }
    stanzas.retain(|stanza| !stanza.obsolete && !stanza.term.id.is_empty());
    if stanzas.is_empty() {
        return Err(
            Error::new(path, "there is no [Term] in it").fix("Give the ontology as go.obo or go-basic.obo")
        );
    }
    let numbered = || stanzas.iter().zip(0..);
    let alternatives =
        numbered().flat_map(|(stanza, at)| stanza.alternatives.iter().map(move |id| (id.clone(), at)));
    let positions: FxHashMap<String, u32> =
        alternatives.chain(numbered().map(|(stanza, at)| (stanza.term.id.clone(), at))).collect();
    let link = |stanza: Stanza| Term {
        parents: stanza.parents.iter().filter_map(|id| positions.get(id).copied()).collect(),
        ..stanza.term
    };
    Ok(Obo { ontology: Ontology { terms: stanzas.into_iter().map(link).collect() }, positions })
}
