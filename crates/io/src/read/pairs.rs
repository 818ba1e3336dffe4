//! Lists of pairs: bare, scored or labelled.

mod databases;
mod score;

pub(crate) use databases::Database;

use super::columns::sides;
use super::keys::{Key, Keys, Role};
use super::{organism, pair_rows, report_on};
use crate::sources::{Column, PairSource};
use crate::table::{Row, Table};
use crate::{Input, Result, SourceReport};

const LABELS: [&str; 5] = ["label", "class", "positive", "interacts", "y"];

/// Pairs with their names as written, a pair for each row, in file order. Self pairs and repeats are kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EdgeList {
    /// In order of first appearance.
    pub names: Vec<String>,
    /// Two positions in `names`, and a finite score. It is 1 if the file has no scores.
    pub edges: Vec<(u32, u32, f64)>,
    pub weighted: bool,
    /// Rows left out because a name is missing, the score is missing or infinite, or the row is marked
    /// as genetic or negative.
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
        let unscored = report.rows - pairs.len() as u64;
        if keys.labels.len() == 1 {
            return Self { names: keys.into_names(), unscored, edges: pairs, weighted };
        }
        // Of a database's several names for a protein, the most readable is kept.
        let (mut names, mut positions) = (Vec::new(), rustc_hash::FxHashMap::default());
        let mut position = |key: Key| {
            *positions.entry(keys.shown(key)).or_insert_with(|| {
                names.push(keys.shown(key).to_owned());
                names.len() as u32 - 1
            })
        };
        let edges = pairs.into_iter().map(|(a, b, score)| (position(a), position(b), score)).collect();
        Self { names, unscored, edges, weighted }
    }
}

pub(crate) fn read(input: impl Into<Input>, source: &PairSource, value: Value) -> Result<RawPairs> {
    let input = &input.into();
    let path = input.name();
    let mut table = super::open_pairs(input, source.sheet.as_deref())?;
    if let Some(format) = Database::format_of(&table).filter(|_| value != Value::Label && source.a.is_none())
        && let Some(database) = Database::open(&mut table)?
    {
        return read_database(table, format, &database, source);
    }
    let is_named =
        [&source.a, &source.b, &source.score].iter().any(|set| matches!(set, Some(Column::Name(_))));
    if source.header.unwrap_or_else(|| is_named || pair_rows::has_header(&table)) {
        table.read_header()?;
    }
    let (a, b, column) = columns(&table, source, value)?;
    let mut keys = Keys::new(Role::Protein, vec![format!("{} and {}", table.label(a), table.label(b))]);
    let mut report = report_on(&table, "list of pairs");
    if let (Some(column), Value::Score) = (column, value) {
        report.note(format!("scores are from column {}", table.label(column)));
    }
    let mut pairs = Vec::new();
    let negative = table.column(&["negative"]).filter(|_| value == Value::Score);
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
        if negative.is_some_and(|column| databases::is_set(row.text(column))) {
            report.drop(databases::NOT_INTERACTING, 1, &names.join(" "));
            continue;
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

fn read_database(
    mut table: Table,
    format: &str,
    database: &Database,
    source: &PairSource,
) -> Result<RawPairs> {
    let (mut keys, mut taxa) = (Keys::new(Role::Protein, database.labels(&table)), Keys::default());
    let mut report = report_on(&table, format);
    let column = Column::find_set(&source.score, &table)?;
    let score_name = (column.map(|column| table.header().get(column).cloned().unwrap_or_default()))
        .or_else(|| table.preview().any(|row| database.score(row).is_some()).then(|| "MI score".into()));
    report.note(
        score_name.as_ref().map_or("every pair scores 1".into(), |name| format!("scores are \"{name}\"")),
    );
    let mut rows = Vec::new();
    while let Some(row) = table.next_row()? {
        report.rows += 1;
        let names = [0, 1].map(|side| database.names(row, side));
        let shown = names.each_ref().map(|names| names.iter().rfind(|name| !name.is_empty()).copied());
        let score = match column {
            Some(column) => row.number(column)?,
            None if score_name.is_some() => database.score(row).unwrap_or(f64::NAN),
            None => 1.0,
        };
        let fault = (database.fault(row))
            .or(shown.contains(&None).then_some("interactor that is no protein"))
            .or((!(score as f32).is_finite()).then_some("no finite score"));
        if let Some(reason) = fault {
            report.drop(reason, 1, shown.map(Option::unwrap_or_default).join(" ").trim());
            continue;
        }
        let mut taxon = |side| database.taxon(row, side).map(|taxon| taxa.add(taxon, row.path())).transpose();
        let pair = (keys.add_cells(&names[0], row.path())?, keys.add_cells(&names[1], row.path())?, score);
        rows.push((pair, [taxon(0)?, taxon(1)?]));
    }
    // Symbols repeat between organisms, and one organism's file holds some proteins of others.
    let commonest = (0..taxa.len() as Key).max_by_key(|&key| (taxa.uses[key as usize], taxa.text(key)));
    let commonest = commonest.map(|key| taxa.text(key).to_owned());
    let taxa = taxa.into_names();
    let wanted = commonest.as_deref().map(|commonest| source.organism.as_deref().unwrap_or(commonest));
    let keep = organism::select(table.path(), &taxa, wanted)?;
    let mut pairs = Vec::new();
    for (pair, sides) in rows {
        match sides.into_iter().flatten().find(|&taxon| !keep[taxon as usize]) {
            None => pairs.push(pair),
            Some(taxon) => {
                report.drop("protein of another organism", 1, &taxa[taxon as usize]);
                [pair.0, pair.1].into_iter().for_each(|key| keys.uses[key as usize] -= 1);
            }
        }
    }
    Ok(RawPairs { keys, pairs, score_name, report })
}

fn columns(table: &Table, source: &PairSource, value: Value) -> Result<(usize, usize, Option<usize>)> {
    let filled = pair_rows::without_row_numbers(table);
    let named = sides(table.header());
    let side = |set: &Option<Column>, side: usize| -> Result<usize> {
        let usual = named.as_ref().map(|sides| sides[side][0]).or(filled.get(side).copied());
        Ok(Column::find_set(set, table)?.or(usual).unwrap_or(side))
    };
    let (a, b) = (side(&source.a, 0)?, side(&source.b, 1)?);
    let is_name = |column: &usize| named.iter().flatten().any(|side| side.contains(column));
    let rest: Vec<usize> =
        filled.into_iter().filter(|column| *column > a.max(b) && !is_name(column)).collect();
    let column = match value {
        Value::None => None,
        Value::Score if source.score.is_some() => Column::find_set(&source.score, table)?,
        Value::Score => score::column(table, &rest)?,
        Value::Label => Some(table.column(&LABELS).or(rest.first().copied()).ok_or_else(|| {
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
