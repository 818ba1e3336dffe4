//! The blocks of a search engine's table, each of which has a column for every sample.

use crate::table::{key, words};

/// Those that can be read, the default first. Label-free normalisation takes samples to be alike, which
/// fractions are not, so for fractions [`NORMALISED`] come after the plain intensities.
const QUANTITIES: [&str; 21] = [
    "Ratio H/L",
    "Ratio M/L",
    "Ratio H/M",
    "Reporter intensity corrected",
    "Reporter intensity",
    "LFQ intensity",
    "MaxLFQ Intensity",
    "PG.Quantity",
    "Abundances (Normalized)",
    "Intensity",
    "iBAQ",
    "Abundance",
    "MS/MS count",
    "Spectral Count",
    "Total Spectral Count",
    "Unique Spectral Count",
    "Razor + unique peptides",
    "Unique peptides",
    "Peptides",
    "Unique Intensity",
    "Total Intensity",
];
const NORMALISED: [&str; 3] = ["LFQ intensity", "MaxLFQ Intensity", "Abundances (Normalized)"];
/// Blocks whose names start or end like a quantity's.
const OTHERS: [&str; 7] = [
    "iBAQ peptides",
    "Reporter intensity count",
    "MaxLFQ Unique Intensity",
    "MaxLFQ Total Intensity",
    "Abundance Ratio",
    "Sequence coverage",
    "Identification type",
];
const RATIO_PARTS: [&str; 5] = ["normalized", "variability", "count", "iso-count", "type"];

pub struct Block {
    pub name: String,
    /// Each column, and its header without the block's name.
    pub samples: Vec<(usize, String)>,
}

impl Block {
    pub fn holds_counts(&self) -> bool {
        ["count", "peptides"].iter().any(|word| key(&self.name).contains(word))
    }
}

/// The blocks of two or more of `columns`, the default first. A column with just a block's name is its total.
pub fn find(header: &[String], columns: &[usize], fractions: bool) -> Vec<Block> {
    let mut names: Vec<String> = QUANTITIES.iter().map(|&name| name.to_owned()).collect();
    if fractions {
        names.retain(|name| !NORMALISED.contains(&name.as_str()));
        let counts = names.iter().position(|name| name == "MS/MS count").unwrap_or(0);
        names.splice(counts..counts, NORMALISED.map(String::from));
    }
    if header.iter().any(|name| key(name).starts_with("ratiohl")) {
        let channels =
            ["Intensity", "iBAQ", "LFQ intensity"].map(|name| ["L", "M", "H"].map(|c| format!("{name} {c}")));
        names.extend(channels.into_iter().flatten());
    }
    let readable = names.len() + 3;
    names.extend(
        RATIO_PARTS.iter().flat_map(|part| QUANTITIES[..3].iter().map(move |name| format!("{name} {part}"))),
    );
    names.extend(OTHERS.map(String::from));
    let patterns: Vec<Vec<String>> = names.iter().map(|name| words(name)).collect();
    let mut blocks: Vec<Block> = names.into_iter().map(|name| Block { name, samples: Vec::new() }).collect();
    for &column in columns.iter().filter(|&&column| column < header.len()) {
        let (text, words) = (&header[column], words(&header[column]));
        let fits = |at: &usize| words.starts_with(&patterns[*at]) || words.ends_with(&patterns[*at]);
        if let Some(at) = (0..patterns.len()).filter(fits).max_by_key(|&at| patterns[at].len())
            && words.len() > patterns[at].len()
        {
            let sample = without_words(text, patterns[at].len(), words.starts_with(&patterns[at]));
            blocks[at].samples.push((column, sample.to_owned()));
        }
    }
    blocks.truncate(readable);
    blocks.retain(|block| block.samples.len() > 1);
    blocks
}

/// `text` without its first or last `count` words.
fn without_words(mut text: &str, count: usize, leading: bool) -> &str {
    let is_gap = |c: char| !c.is_alphanumeric();
    for _ in 0..count {
        text = match leading {
            true => text
                .trim_start_matches(is_gap)
                .trim_start_matches(char::is_alphanumeric)
                .trim_start_matches(is_gap),
            false => {
                text.trim_end_matches(is_gap).trim_end_matches(char::is_alphanumeric).trim_end_matches(is_gap)
            }
        };
    }
    text
}

/// The position of the block that a user's word names: in full, or else in part, as in `lfq`.
pub fn named(blocks: &[Block], wanted: &str) -> Option<usize> {
    let wanted = key(wanted);
    let position = |fits: &dyn Fn(&Block) -> bool| blocks.iter().position(fits);
    (position(&|block| key(&block.name) == wanted))
        .or_else(|| position(&|block| key(&block.name).contains(&wanted)))
        .or_else(|| position(&|block| block.holds_counts() && wanted.contains("count")))
}
