//! What a bait's label says: whether it is a control, and which part of it may name a protein.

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

/// `STK4` of a comparison such as `STK4_vs_IgG`, or else the whole label.
fn subject(label: &str) -> &str {
    let joint = words(label).skip(1).find(|word| is_in(&["vs", "versus", "over", "minus"], word, false));
    let end = joint.and_then(|word| label.substr_range(word)).map(|range| range.start);
    end.map_or(label, |end| label[..end].trim_end_matches(|c: char| !c.is_alphanumeric()))
}

pub fn names_control(label: &str) -> bool {
    let label = subject(label);
    // Alone, these two abbreviations are more often genes.
    let may_be_gene = label.eq_ignore_ascii_case("cntrl")
        || label.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("ctl"))
            && label.len() > 3
            && !label.contains('_');
    // A dominant negative is a form of the bait, and a positive control is a bait.
    let is_qualified = |before: &str| is_in(&["dominant", "dom", "positive", "pos"], before, false);
    let mut with_previous = words(label).zip([""].into_iter().chain(words(label)));
    let says_control =
        with_previous.any(|(word, before)| is_in(&CONTROLS, word, true) && !is_qualified(before));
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
    for mut part in subject(label).split(['_', ' ', '(', ')', '*', ':', '/']) {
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
