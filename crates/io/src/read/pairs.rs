//! Lists of pairs: bare, scored or labelled.

use super::columns::{filled_columns, has_numbers, sides, starts_with_pair_header};
use super::keys::{Key, Keys, Role};
use super::report_on;
use crate::sources::{Column, PairSource};
use crate::table::{Row, Table};
use crate::{Input, Result, SourceReport};

const SCORES: [&str; 10] = [
    "score",
    "weight",
    "probability",
    "prob",
    "combined_score",
    "pInt",
    "p(Interaction)",
    "SaintScore",
    "confidence",
    "label",
];
const LABELS: [&str; 5] = ["label", "class", "positive", "interacts", "y"];

/// Pairs with their names as written, a pair for each row, in file order. Self pairs and repeats are kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EdgeList {
    /// In order of first appearance.
    pub names: Vec<String>,
    /// Two positions in `names`, and a finite score. It is 1 if the file has no scores.
    pub edges: Vec<(u32, u32, f64)>,
    pub weighted: bool,
    /// Rows left out because a name is missing, or the score is missing or infinite.
    pub unscored: u64,
}

/// Reads `a b [score]`, with or without a header, and with any further columns.
pub fn edges(input: impl Into<Input>) -> Result<EdgeList> {
    read(input, &PairSource::default(), Value::Score).map(EdgeList::from)
}

/// Reads the two names of every row, whatever else it holds.
pub fn pairs(input: impl Into<Input>) -> Result<EdgeList> {
    read(input, &PairSource::default(), Value::None).map(EdgeList::from)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Value {
    None,
    Score,
    /// 1 or 0.
    Label,
}

pub(crate) struct RawPairs {
    pub keys: Keys,
    pub pairs: Vec<(Key, Key, f64)>,
    /// The header of the scores: empty if they have none, and `None` if there are no scores.
    pub score_name: Option<String>,
    pub report: SourceReport,
}

impl From<RawPairs> for EdgeList {
    fn from(RawPairs { keys, pairs, score_name, report }: RawPairs) -> Self {
        let weighted = score_name.is_some();
        Self { names: keys.into_names(), unscored: report.rows - pairs.len() as u64, edges: pairs, weighted }
    }
}

pub(crate) fn read(input: impl Into<Input>, source: &PairSource, value: Value) -> Result<RawPairs> {
    let input = &input.into();
    let path = input.name();
    let mut table = super::open_pairs(input, source.sheet.as_deref())?;
    let is_named =
        [&source.a, &source.b, &source.score].iter().any(|set| matches!(set, Some(Column::Name(_))));
    if source.header.unwrap_or_else(|| is_named || starts_with_pair_header(&table)) {
        table.read_header()?;
    }
    let (a, b, column) = columns(&table, source, value)?;
    let mut keys = Keys::new(Role::Protein, vec![format!("{} and {}", table.label(a), table.label(b))]);
    let mut report = report_on(&table, "list of pairs");
    if let (Some(column), Value::Score) = (column, value) {
        report.note(format!("scores are from column {}", table.label(column)));
    }
    let mut pairs = Vec::new();
    while let Some(row) = table.next_row()? {
        report.rows += 1;
        let names = [row.text(a), row.text(b)];
        if let Some(side) = names.iter().position(|name| name.is_empty()) {
            // A lone cell points to the wrong separator; a gap in a full row is a protein without a name.
            if value != Value::None && row.texts().filter(|text| !text.is_empty()).count() > 1 {
                report.drop("no name", 1, names[1 - side]);
                continue;
            }
            let error = row.cell_error([a, b][side], "expected a protein's name");
            return Err(error.fix("Each row needs two names, separated like those of the other rows"));
        }
        let number = match (column, value) {
            (Some(column), Value::Label) => label(row, column)?,
            (Some(column), _) => row.number(column)?,
            (None, _) => 1.0,
        };
        if (number as f32).is_finite() {
            pairs.push((keys.add(names[0], path)?, keys.add(names[1], path)?, number));
        } else {
            report.drop("no finite score", 1, &names.join(" "));
        }
    }
    let score_name = column.map(|column| table.header().get(column).cloned().unwrap_or_default());
    Ok(RawPairs { keys, pairs, score_name, report })
}

fn columns(table: &Table, source: &PairSource, value: Value) -> Result<(usize, usize, Option<usize>)> {
    let filled = filled_columns(table);
    let named = sides(table.header());
    // R and pandas put row numbers under an empty header.
    let skip = usize::from(filled.len() > 2 && table.header().get(filled[0]).is_some_and(String::is_empty));
    let side = |set: &Option<Column>, side: usize| -> Result<usize> {
        let usual = named.as_ref().map(|sides| sides[side][0]).or(filled.get(skip + side).copied());
        Ok(Column::find_set(set, table)?.or(usual).unwrap_or(side))
    };
    let (a, b) = (side(&source.a, 0)?, side(&source.b, 1)?);
    let is_name = |column: &usize| named.iter().flatten().any(|side| side.contains(column));
    let mut rest = filled.iter().copied().filter(|column| *column > a.max(b) && !is_name(column));
    let column = match value {
        Value::None => None,
        Value::Score => (Column::find_set(&source.score, table)?.or_else(|| table.column(&SCORES)))
            .or_else(|| rest.clone().find(|&column| has_numbers(table, column)))
            // Without a header a third column is the score, and anything else in it is an error.
            .or_else(|| rest.next().filter(|_| table.header().is_empty())),
        Value::Label => Some(table.column(&LABELS).or_else(|| rest.next()).ok_or_else(|| {
            table
                .error("there is no column of labels")
                .fix("Write `protein_a protein_b label`, with labels 1 and 0")
        })?),
    };
    Ok((a, b, column))
}

fn label(row: Row, column: usize) -> Result<f64> {
    let is_any = |words: [&str; 5]| words.iter().any(|word| row.text(column).eq_ignore_ascii_case(word));
    match row.try_number(column) {
        Some(1.0) => Ok(1.0),
        Some(0.0 | -1.0) => Ok(0.0),
        _ if is_any(["true", "t", "yes", "positive", "pos"]) => Ok(1.0),
        _ if is_any(["false", "f", "no", "negative", "neg"]) => Ok(0.0),
        _ => Err(row
            .cell_error(column, "expected a label")
            .fix("Write 1 for a pair in one complex, or else 0")),
    }
}
