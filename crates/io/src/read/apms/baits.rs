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
/// A label of nothing but these is a control, also with a replicate's number after them.
const REPORTERS: [&str; 12] = [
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
    "lacz",
    "luciferase",
];
/// These count too, but not with a number: many genes are named like `TAP1`.
const TAGS: [&str; 15] = [
    "flag", "3xflag", "ha", "strep", "tap", "tag", "v5", "nls", "only", "alone", "vector", "ev", "wt", "neg",
    "aeqvi",
];
/// These mean nothing without a tag or a name beside them.
const FILLERS: [&str; 4] = ["rep", "replicate", "r", "nes"];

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

fn is_tag(word: &str) -> bool {
    is_in(&REPORTERS, word, true) || is_in(&TAGS, word, false)
}

fn is_filler(word: &str) -> bool {
    is_tag(word) || is_digits(word) || is_in(&FILLERS, word, true)
}

fn names_control(label: &str) -> bool {
    // Alone, these two abbreviations are more often genes.
    let may_be_gene = label.eq_ignore_ascii_case("cntrl")
        || label.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("ctl"))
            && label.len() > 3
            && !label.contains('_');
    let says_control = words(label).any(|word| is_in(&CONTROLS, word, true));
    // The worm's genes are named like `tag-53`.
    let is_worm_gene = label
        .split_once('-')
        .is_some_and(|(name, number)| is_digits(number) && ["tag", "tap"].contains(&name));
    says_control && !may_be_gene || words(label).any(is_tag) && words(label).all(is_filler) && !is_worm_gene
}

/// The parts of a label such as `BirA_LATS1_HeLa` or `GFP-NKX2-1` that may name its protein, the likeliest first.
/// Hyphens and dots stand inside names too, so only tags and numbers are cut off at them.
pub fn name_parts(label: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for mut part in label.split(['_', ' ', '(', ')', '*', ':', '/']) {
        parts.push(part);
        while let Some((_, rest)) =
            part.split_once(['-', '.']).filter(|(first, _)| is_tag(first) || first.is_empty())
        {
            part = rest;
            parts.push(part);
        }
        while let Some((rest, _)) =
            part.rsplit_once(['-', '.']).filter(|(_, last)| is_filler(last) || last.len() == 1)
        {
            part = rest;
            parts.push(part);
        }
    }
    parts.retain(|part| part.len() > 1 && !is_digits(part) && !is_tag(part));
    parts
}

/// `LATS1` of a label such as `LATS1_2`, `LATS1_R2` or `LATS1_rep2`.
pub fn without_replicate(label: &str) -> Option<&str> {
    let (name, last) = label.rsplit_once('_')?;
    let word = last.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_replicate =
        (1..=2).contains(&(last.len() - word.len())) && (word.is_empty() || is_in(&FILLERS, word, false));
    (is_replicate && !name.is_empty()).then_some(name)
}
