//! Several experiments in one table, one below the other.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::raw::RawExperiment;
use crate::read::columns::{filled_columns, is_measured};
use crate::table::{Row, Table, key};
use crate::{Result, limits};

const CONDITIONS: [&str; 3] = ["condition", "treatment", "channel"];
const BATCHES: [&str; 8] = [
    "replicate",
    "replicates",
    "rep",
    "replicate number",
    "replicate id",
    "biological replicate",
    "R.Replicate",
    "batch",
];
const JOINT: &str = "\u{1f}";

/// The columns whose headers say that they tell experiments apart.
pub fn stack_columns(table: &Table) -> Vec<usize> {
    CONDITIONS
        .iter()
        .chain(&["experiment"])
        .chain(&BATCHES)
        .filter_map(|name| table.column(&[name]))
        .collect()
}

/// The values that rows have in the columns that could tell experiments apart.
pub struct Stacks {
    /// Those that do for certain come first.
    columns: Vec<usize>,
    certain: usize,
    levels: FxHashMap<String, u32>,
    joined: String,
}

impl Stacks {
    pub fn of(columns: Vec<usize>) -> Self {
        Self { certain: columns.len(), columns, levels: FxHashMap::default(), joined: String::new() }
    }

    /// Adds the columns of few values, under whatever header, that are not `used` otherwise.
    pub fn or_any_but(mut self, table: &Table, used: &[usize]) -> Self {
        let used: FxHashSet<usize> = used.iter().chain(&self.columns).copied().collect();
        let has_levels = |&column: &usize| {
            let levels: FxHashSet<&str> = table.preview().map(|row| row.text(column)).collect();
            let has_decimals = is_measured(table, column) && levels.iter().any(|level| level.len() > 4);
            let gaps = table.preview().filter(|row| row.text(column).is_empty()).count();
            levels.len() <= 50 && gaps * 10 <= table.preview().len() && !has_decimals
        };
        let free = filled_columns(table).into_iter().filter(|column| !used.contains(column));
        self.columns.extend(free.filter(has_levels).take(12));
        self
    }

    /// The number of a row's combination of values.
    pub fn add(&mut self, row: Row) -> u32 {
        self.joined.clear();
        self.columns.iter().for_each(|&column| self.joined.extend([row.text(column), JOINT]));
        let next = self.levels.len() as u32;
        self.levels
            .get(&self.joined)
            .copied()
            .unwrap_or_else(|| *self.levels.entry(self.joined.clone()).or_insert(next))
    }

    /// The experiments, still empty, and the experiment of each combination. `rows` holds each row's combination
    /// and what it measures. A column stacks experiments if the same things are measured again under each value.
    pub fn settle(
        &mut self,
        table: &Table,
        rows: impl ExactSizeIterator<Item = (u32, u64)> + Clone,
    ) -> Result<(Vec<RawExperiment>, Vec<usize>)> {
        let mut levels = vec![Vec::new(); self.levels.len()];
        self.levels.iter().for_each(|(joined, &at)| levels[at as usize] = joined.split(JOINT).collect());
        let group = |chosen: &[usize]| {
            let values =
                |level: &Vec<&str>| chosen.iter().map(|&at| level[at].to_owned()).collect::<Vec<_>>();
            let mut groups: BTreeMap<Vec<String>, usize> =
                levels.iter().map(|level| (values(level), 0)).collect();
            groups.values_mut().enumerate().for_each(|(at, group)| *group = at);
            (levels.iter().map(|level| groups[&values(level)]).collect::<Vec<usize>>(), groups)
        };
        let distinct = |of_level: &[usize]| {
            rows.clone().map(|(level, what)| (of_level[level as usize], what)).collect::<FxHashSet<_>>().len()
        };
        let mut chosen: Vec<usize> = (0..self.certain).collect();
        if self.columns.len() > self.certain {
            let (of_level, groups) = group(&chosen);
            let (mut told, mut count) = (distinct(&of_level), groups.len());
            for at in self.certain..self.columns.len() {
                if told * 5 > rows.len() * 4 {
                    break;
                }
                let (of_level, groups) = group(&[&chosen[..], &[at]].concat());
                let more = distinct(&of_level);
                // Each experiment has a fair share of the proteins, which a column of peptides would not give.
                if more * 4 > told * 5 && more * count * 3 > told * groups.len() && more >= 3 * groups.len() {
                    chosen.push(at);
                    (told, count) = (more, groups.len());
                }
            }
            if told * 10 < rows.len() * 9 {
                chosen.truncate(self.certain);
            }
        }
        let (of_level, groups) = group(&chosen);
        if groups.len() > limits::STACKED {
            let cause = format!("the file stacks more than the limit of {} experiments", limits::STACKED);
            let error = table.error(cause).column(table.label(self.columns[chosen[0]]));
            return Err(error.fix("Rename the column if it does not tell experiments apart"));
        }
        let headers: Vec<String> = chosen
            .iter()
            .map(|&at| table.header().get(self.columns[at]).map_or_default(|name| key(name)))
            .collect();
        self.columns = chosen.iter().map(|&at| self.columns[at]).collect();
        Ok((groups.keys().map(|values| experiment(&headers, values)).collect(), of_level))
    }

    /// The columns that tell the experiments apart, once that is settled.
    pub fn chosen(self) -> Vec<usize> {
        self.columns
    }
}

fn experiment(headers: &[String], values: &[String]) -> RawExperiment {
    let is_batch = |header: &str| {
        header.starts_with("rep")
            || header.ends_with("rep")
            || ["replicate", "batch"].iter().any(|word| header.contains(word))
    };
    let joined = |fits: &dyn Fn(&str) -> bool| {
        let values = headers.iter().zip(values).filter(|(header, value)| fits(header) && !value.is_empty());
        Some(values.map(|(_, value)| value.as_str()).collect::<Vec<_>>().join("_"))
            .filter(|text| !text.is_empty())
    };
    RawExperiment {
        label: joined(&|_| true).unwrap_or_default(),
        condition: joined(&|header| {
            !is_batch(header) && !["exp", "run"].iter().any(|word| header.starts_with(word))
        }),
        batch: joined(&is_batch),
        ..RawExperiment::default()
    }
}
