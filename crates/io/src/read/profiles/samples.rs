//! Tells a matrix's fractions or samples from its annotations and totals.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{self, Block};
use crate::read::columns::{filled_columns, is_numeric_but_for, names_proteins};
use crate::sources::{ProfileSource, Samples};
use crate::summary::some_of;
use crate::table::{Table, key, words};
use crate::{Result, SourceKind};

/// Words that mark an annotation, unless most columns have them.
const ANNOTATION_WORDS: [&str; 48] = [
    "total",
    "totals",
    "totalcount",
    "totalcounts",
    "totalintensity",
    "sum",
    "rowsum",
    "summed",
    "combined",
    "mean",
    "average",
    "avg",
    "median",
    "maximum",
    "stdev",
    "score",
    "qvalue",
    "pvalue",
    "pval",
    "padj",
    "fdr",
    "length",
    "weight",
    "mw",
    "mass",
    "coverage",
    "peptide",
    "peptides",
    "psms",
    "sequences",
    "probability",
    "start",
    "end",
    "chromosome",
    "chr",
    "strand",
    "number",
    "proteins",
    "taxid",
    "taxonomy",
    "unnamed",
    "logfc",
    "log2fc",
    "foldchange",
    "numpeptides",
    "molweight",
    "apex",
    "aas",
];
const ANNOTATIONS: [&str; 24] = [
    "",
    "max",
    "min",
    "sd",
    "cv",
    "pep",
    "pi",
    "calcpi",
    "kda",
    "n",
    "no",
    "nr",
    "index",
    "row",
    "rank",
    "qvalue",
    "pvalue",
    "intensity",
    "ibaq",
    "msmscount",
    "reverse",
    "contaminant",
    "potentialcontaminant",
    "onlyidentifiedbysite",
];

pub struct Chosen {
    pub layout: String,
    pub columns: Vec<usize>,
    pub names: Vec<String>,
    pub counts: bool,
    pub notes: Vec<String>,
}

/// The columns of values, none of which is in `taken`.
pub fn choose(
    table: &Table,
    source: &ProfileSource,
    kind: SourceKind,
    taken: &[usize],
    missing: &[String],
) -> Result<Chosen> {
    let header = table.header();
    let name =
        |column: usize| header.get(column).cloned().unwrap_or_else(|| format!("column {}", column + 1));
    let free: Vec<usize> =
        filled_columns(table).into_iter().filter(|column| !taken.contains(column)).collect();
    let engine = engine(table);
    let mut chosen = Chosen {
        layout: engine.unwrap_or("matrix").into(),
        columns: vec![],
        names: vec![],
        counts: false,
        notes: vec![],
    };
    let samples = match &source.samples {
        Some(Samples::List(list)) => {
            list.iter().map(|column| column.find(table).map(|at| (at, name(at)))).collect::<Result<_>>()?
        }
        Some(Samples::Pattern(pattern)) => {
            let pattern = matcher(table, pattern)?;
            free.iter()
                .map(|&column| (column, name(column)))
                .filter(|(_, name)| pattern.matches(name))
                .collect()
        }
        None => {
            let (numeric, text): (Vec<usize>, _) =
                free.iter().partition(|&&column| is_numeric_but_for(table, column, missing));
            let all = numeric.iter().map(|&column| (column, name(column))).collect();
            let (plain, left_out) = without_annotations(all, kind);
            match block(table, source, kind, &numeric, &plain, &mut chosen)? {
                Some(block) => block.samples,
                None => {
                    let text = text.into_iter().map(name);
                    let left_out: Vec<String> =
                        left_out.into_iter().chain(text).filter(|name| !name.is_empty()).collect();
                    if !left_out.is_empty() {
                        chosen.notes.push(format!("columns not read as values: {}", some_of(&left_out, 12)));
                    }
                    plain
                }
            }
        }
    };
    if samples.len() < 2 {
        return Err(table.lacks("set of two or more columns of values; name them with `samples`"));
    }
    // DIA-NN names its columns by the paths of the raw files.
    let short = |name: String| {
        if engine == Some("DIA-NN") {
            name.rsplit(['\\', '/']).next().unwrap_or(&name).to_owned()
        } else {
            name
        }
    };
    (chosen.columns, chosen.names) = samples.into_iter().map(|(column, name)| (column, short(name))).unzip();
    Ok(chosen)
}

fn engine(table: &Table) -> Option<&'static str> {
    let marks = [
        ("MaxQuant", ["Majority protein IDs", "Protein IDs"]),
        ("DIA-NN", ["Protein.Group", "Protein.Names"]),
        ("FragPipe", ["Protein ID", "Protein Probability"]),
        ("PCprophet", ["GN", "ID"]),
    ];
    marks
        .into_iter()
        .find(|(_, names)| names.iter().all(|name| table.column(&[name]).is_some()))
        .map(|(engine, _)| engine)
}

/// The quantity block to read, if the table is made of blocks.
fn block(
    table: &Table,
    source: &ProfileSource,
    kind: SourceKind,
    numeric: &[usize],
    plain: &[(usize, String)],
    chosen: &mut Chosen,
) -> Result<Option<Block>> {
    let mut found = blocks::find(table.header(), numeric, kind == SourceKind::Cfms);
    let in_blocks: FxHashSet<usize> =
        found.iter().flat_map(|block| &block.samples).map(|sample| sample.0).collect();
    for block in &mut found {
        block.samples = without_annotations(std::mem::take(&mut block.samples), kind).0;
    }
    found.retain(|block| block.samples.len() > 1);
    let outside = plain.iter().filter(|sample| !in_blocks.contains(&sample.0)).count();
    if found.is_empty()
        || chosen.layout == "matrix" && outside > found.iter().map(|block| block.samples.len()).sum()
    {
        return Ok(None);
    }
    let names: Vec<String> = found.iter().map(|block| format!("\"{}\"", block.name)).collect();
    let at = match &source.quantity {
        None => 0,
        Some(wanted) => blocks::named(&found, wanted).ok_or_else(|| {
            table
                .error("there is no such quantity")
                .value(wanted)
                .fix(format!("The table has {}", names.join(", ")))
        })?,
    };
    chosen.layout += &format!(", quantity {}", names[at]);
    chosen.counts = found[at].holds_counts();
    if names.len() > 1 {
        chosen.notes.push(format!("--quantity can be any of {}", names.join(", ")));
    }
    Ok(Some(found.swap_remove(at)))
}

/// Splits numeric columns into samples and the names of the rest.
fn without_annotations(
    columns: Vec<(usize, String)>,
    kind: SourceKind,
) -> (Vec<(usize, String)>, Vec<String>) {
    let mut uses = FxHashMap::<String, usize>::default();
    columns.iter().flat_map(|(_, name)| words(name)).for_each(|word| *uses.entry(word).or_default() += 1);
    let has_digit = |name: &str| name.contains(|c: char| c.is_ascii_digit());
    let total = columns.len();
    let are_numbered =
        kind == SourceKind::Cfms && columns.iter().filter(|(_, name)| has_digit(name)).count() * 2 > total;
    let is_annotation = |name: &str| {
        // Baits head the columns of an AP-MS matrix, and MAX is a protein.
        let may_be_protein =
            kind == SourceKind::Apms && !name.is_empty() && !name.contains(char::is_lowercase);
        let is_marked = words(name)
            .iter()
            .any(|word| ANNOTATION_WORDS.contains(&word.as_str()) && uses[word] * 2 <= total);
        !may_be_protein
            && (is_marked
                || ANNOTATIONS.contains(&&*key(name))
                || names_proteins(name)
                || are_numbered && !has_digit(name))
    };
    let (rest, samples): (Vec<_>, _) = columns.into_iter().partition(|(_, name)| is_annotation(name));
    (samples, rest.into_iter().map(|(_, name)| name).collect())
}

pub fn matcher(table: &Table, pattern: &str) -> Result<glob::Pattern> {
    glob::Pattern::new(pattern)
        .map_err(|error| table.error(format!("`samples` is no pattern ({error})")).value(pattern))
}

/// A short word that stands among the numbers of at least half of the columns, and so marks missing values.
pub fn missing_word(table: &Table) -> Option<String> {
    let mut columns_with = BTreeMap::<&str, usize>::new();
    let width = table.width();
    for column in 0..width {
        let cells =
            table.preview().filter(|row| row.try_number(column).is_none()).map(|row| row.text(column));
        let words: FxHashSet<&str> =
            cells.filter(|text| text.len() <= 16 && !text.contains(char::is_numeric)).collect();
        words.into_iter().for_each(|word| *columns_with.entry(word).or_default() += 1);
    }
    let (word, count) = columns_with.into_iter().max_by_key(|&(_, count)| count)?;
    (count >= 3 && count * 2 >= width).then(|| word.to_owned())
}
