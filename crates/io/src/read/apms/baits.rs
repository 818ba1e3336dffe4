//! What a bait's label says: whether it is a control, and which part of it may name a protein.

use rustc_hash::FxHashSet;

use crate::identifiers::name::is_digits;

/// Any of these in a label makes it a control.
const CONTROLS: [&str; 16] = [
    "control",
    "controls",
    "ctrl",
    "ctl",
    "cntrl",
    "mock",
    "igg",
    "beads",
    "empty",
    "emptyvector",
    "untagged",
    "untransfected",
    "parental",
    "blank",
    "negative",
    "nobait",
];
/// A label of nothing but these is a control; beside a protein's name they are ignored.
const TAGS: [&str; 30] = [
    "gfp",
    "egfp",
    "yfp",
    "eyfp",
    "rfp",
    "mcherry",
    "bira",
    "bioid",
    "turboid",
    "miniturbo",
    "flag",
    "3xflag",
    "ha",
    "strep",
    "tap",
    "tag",
    "nls",
    "nes",
    "only",
    "alone",
    "vector",
    "ev",
    "wt",
    "neg",
    "lacz",
    "luciferase",
    "rep",
    "replicate",
    "r",
    "aeqvi",
];

pub struct Controls {
    names: FxHashSet<String>,
    runs: FxHashSet<String>,
    /// Whether baits named by a bare number are controls.
    pub numbered: bool,
}

impl Controls {
    pub fn new(names: &[String]) -> Self {
        Self { names: names.iter().cloned().collect(), runs: FxHashSet::default(), numbered: false }
    }

    pub fn add_run(&mut self, name: &str) {
        self.runs.insert(name.to_owned());
    }

    pub fn has_run(&self, name: &str) -> bool {
        self.runs.contains(name) || self.names.contains(name)
    }

    /// Takes a bait's cells from all its columns.
    pub fn has_bait(&self, cells: &[&str]) -> bool {
        cells.iter().any(|&cell| {
            // CTRL is also a gene, as an identifier beside it shows.
            let is_gene = cell == "CTRL" && cells.len() > 1;
            self.names.contains(cell) || self.numbered && is_digits(cell) || !is_gene && names_control(cell)
        })
    }
}

/// Whether a cell of a column such as SAINT's T or C says "control".
pub fn marks_control(cell: &str) -> bool {
    ["c", "control", "ctrl", "negative control"].iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

fn words(label: &str) -> impl Iterator<Item = &str> {
    label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether a word is in `list`. With `numbered`, a replicate's number may follow it.
fn is_in(list: &[&str], word: &str, numbered: bool) -> bool {
    let word = if numbered { word.trim_end_matches(|c: char| c.is_ascii_digit()) } else { word };
    list.iter().any(|listed| word.eq_ignore_ascii_case(listed))
}

/// TAP1, WT1 and NES are proteins, so only some tags may be numbered or stand alone.
fn is_tag(word: &str) -> bool {
    is_in(&TAGS, word, false)
        || is_in(&TAGS[..10], word, true)
        || is_in(&["rep", "replicate", "r"], word, true)
}

fn names_control(label: &str) -> bool {
    // CTL1 is an alias of a human gene, and ctl-1 a worm's gene.
    let says_control =
        words(label).any(|word| is_in(&CONTROLS, word, !word.to_lowercase().starts_with("ctl")));
    let only_tags = words(label).any(is_tag) && words(label).all(|word| is_tag(word) || is_digits(word));
    let may_be_gene = label.eq_ignore_ascii_case("nes")
        || label.contains('-') && label.len() < 7 && !label.contains(char::is_uppercase);
    (says_control || only_tags) && !may_be_gene
}

/// The parts of a label such as `BirA_LATS1_HeLa` that may name its protein, the likeliest first.
pub fn name_parts(label: &str) -> Vec<&str> {
    let wide = label.split(['_', ' ', '(', ')', '*', ':', '/']);
    let parts = wide.flat_map(|part| [part].into_iter().chain(words(part)));
    parts.filter(|part| part.len() > 1 && !is_digits(part) && !is_tag(part)).collect()
}
