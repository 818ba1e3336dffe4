//! The blocks of a search engine's table, each of which has a column for every sample.

use super::preamble::run_name;
use crate::table::{Table, key, words};
use crate::{Result, SourceReport};

/// Those that can be read, the default first. Label-free normalisation takes samples to be alike, which
/// fractions are not, so for fractions [`NORMALISED`] come after the plain intensities.
const QUANTITIES: [&str; 27] = [
    "Ratio H/L",
    "Ratio M/L",
    "Ratio H/M",
    "Reporter intensity corrected",
    "Reporter intensity",
    "LFQ intensity",
    "MaxLFQ Intensity",
    "PG.Quantity",
    "PG.MS2Quantity",
    "PG.MS1Quantity",
    "protein_abundance_assay",
    "protein_abundance_study_variable",
    "Abundances (Normalized)",
    "Intensity",
    "iBAQ",
    "Abundance",
    "Abundances (Grouped)",
    "Abundances (Scaled)",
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
const OTHERS: [&str; 11] = [
    "iBAQ peptides",
    "Reporter intensity count",
    "MaxLFQ Unique Intensity",
    "MaxLFQ Total Intensity",
    "Abundance Ratio",
    "Abundances (Grouped) CV",
    "Abundances (Grouped) Count",
    "Abundances (Grouped) Standard Error",
    "PG.IBAQ",
    "Sequence coverage",
    "Identification type",
];
const RATIO_PARTS: [&str; 5] = ["normalized", "variability", "count", "iso-count", "type"];

pub struct Block {
    pub name: String,
    /// Each column, and its header without the block's name.
    pub samples: Vec<(usize, String)>,
}

pub fn holds_counts(quantity: &str) -> bool {
    ["count", "peptides"].iter().any(|word| key(quantity).contains(word))
}

/// The blocks of two or more of `columns`, the default first. A column with just a block's name is its total.
pub fn find(header: &[String], columns: &[usize], fractions: bool) -> Vec<Block> {
    let mut names: Vec<String> = QUANTITIES.iter().map(|&name| name.to_owned()).collect();
    if fractions {
        names.retain(|name| !NORMALISED.contains(&name.as_str()));
        let counts = names.iter().position(|name| name == "Abundances (Grouped)").unwrap_or(0);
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
            blocks[at].samples.push((column, run_name(sample)));
        }
    }
    blocks.truncate(readable);
    for Block { name, samples } in &mut blocks {
        // FragPipe's totals, and MaxQuant's over all plexes.
        let is_channel = |sample: &str| sample.parse::<u8>().is_ok();
        let has_plexes = name.starts_with("Reporter") && !samples.iter().all(|sample| is_channel(&sample.1));
        samples.retain(|(_, sample)| !(sample == "Combined" || has_plexes && is_channel(sample)));
    }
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

/// The position of the quantity that a user's word names, in full or else in part as in `lfq`; or of the first.
pub fn pick(table: &Table, names: &[&str], wanted: Option<&str>, report: &mut SourceReport) -> Result<usize> {
    let listed = names.iter().map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(", ");
    let word = wanted.map_or_default(key);
    let position = |fits: &dyn Fn(&str) -> bool| names.iter().position(|name| fits(name));
    let at = (position(&|name| key(name) == word))
        .or_else(|| position(&|name| key(name).contains(&word)))
        .or_else(|| position(&|name| holds_counts(name) && word.contains("count")))
        .ok_or_else(|| match wanted {
            Some(wanted) if !names.is_empty() => {
                table.error("there is no such quantity").value(wanted).fix(format!("The table has {listed}"))
            }
            _ => table.lacks("column of quantities"),
        })?;
    if names.len() > 1 {
        report.note(format!("--quantity can be any of {listed}"));
    }
    report.quantity = Some(names[at].to_owned());
    Ok(at)
}
