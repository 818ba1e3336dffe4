//! Finds the columns of values in a matrix, by a setting, by its format's rules or by its shape.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::blocks::{self, Block};
use super::formats::{Format, Shape};
use super::fractions::{self, Known, Selection};
use super::likeness::Columns;
use super::preamble::{Preamble, run_name};
use crate::read::columns::{Flags, filled_columns, is_numeric_but_for, names_proteins};
use crate::sources::{ProfileSource, Samples};
use crate::table::Table;
use crate::{Result, SourceKind, SourceReport};

pub struct Chosen {
    pub columns: Vec<usize>,
    pub headers: Vec<String>,
    /// The headers without the name of their quantity.
    pub names: Vec<String>,
    /// The label of each experiment, and its positions among the columns.
    pub experiments: Vec<(String, Vec<usize>)>,
    pub counts: bool,
}

pub struct Chooser<'a> {
    pub table: &'a Table,
    pub source: &'a ProfileSource,
    pub kind: SourceKind,
    pub preamble: &'a Preamble,
    pub missing: &'a [String],
}

type Candidates = (Vec<(usize, String)>, Known);

impl Chooser<'_> {
    /// The columns of values, none of which is in `taken`. The report gets the layout and what was left out.
    pub fn choose(&self, taken: &[usize], report: &mut SourceReport) -> Result<Chosen> {
        let table = self.table;
        let free: Vec<usize> =
            filled_columns(table).into_iter().filter(|column| !taken.contains(column)).collect();
        report.layout =
            if self.preamble.main_columns.is_some() { "Perseus" } else { Format::of(table).name }.into();
        let mut reasons = BTreeMap::new();
        let (candidates, known) = match &self.source.samples {
            Some(samples) => self.wanted(samples, &free, &mut reasons)?,
            None => self.candidates(&free, &mut reasons, report)?,
        };
        let (columns, names): (Vec<usize>, Vec<String>) = candidates.into_iter().unzip();
        let headers: Vec<String> = columns.iter().map(|&column| self.header(column)).collect();
        let number = |number: Option<f64>| {
            number.map(|number| number as f32).filter(|n| n.is_finite()).unwrap_or(f32::NAN)
        };
        let preview = |&column: &usize| table.preview().map(|row| number(row.try_number(column))).collect();
        let values = Columns(columns.iter().map(preview).collect());
        let selection = match (self.kind, known) {
            (SourceKind::Cfms, _) => fractions::fractions(&names, &headers, &values, known, table.path())?,
            (_, Known::Wanted) => Selection::all(names.len()),
            (SourceKind::Apms, _) | (_, Known::Runs) => {
                fractions::without_totals(names.len(), Vec::new(), &values)
            }
            (_, Known::Nothing) => fractions::samples(&names, &values),
        };
        reasons.extend(selection.left_out.iter().map(|&(at, reason)| (columns[at], reason)));
        let kept: Vec<usize> =
            selection.experiments.iter().flat_map(|(_, columns)| columns).copied().collect();
        if kept.len() < 2 {
            return Err(table.lacks("set of two or more columns of values; name them with `samples`"));
        }
        reasons.iter().for_each(|(&column, reason)| report.leave_out(reason, &self.header(column)));
        let mut positions = 0..;
        let renumber =
            |(label, own): (String, Vec<usize>)| (label, positions.by_ref().take(own.len()).collect());
        Ok(Chosen {
            columns: kept.iter().map(|&at| columns[at]).collect(),
            headers: kept.iter().map(|&at| headers[at].clone()).collect(),
            names: kept.iter().map(|&at| names[at].clone()).collect(),
            experiments: selection.experiments.into_iter().map(renumber).collect(),
            counts: report.quantity.as_deref().is_some_and(blocks::holds_counts),
        })
    }

    fn header(&self, column: usize) -> String {
        let header = self.table.header().get(column).filter(|name| !name.is_empty());
        header.cloned().unwrap_or_else(|| format!("column {}", column + 1))
    }

    fn runs(&self, columns: &[usize]) -> Vec<(usize, String)> {
        columns.iter().map(|&column| (column, run_name(&self.header(column)))).collect()
    }

    fn wanted(
        &self,
        samples: &Samples,
        free: &[usize],
        reasons: &mut BTreeMap<usize, &str>,
    ) -> Result<Candidates> {
        let columns: Vec<usize> = match samples {
            Samples::List(list) => {
                list.iter().map(|column| column.find(self.table)).collect::<Result<_>>()?
            }
            Samples::Pattern(text) => {
                let pattern = matcher(self.table, text)?;
                let matches: Vec<usize> =
                    free.iter().copied().filter(|&at| pattern.matches(&self.header(at))).collect();
                if matches.is_empty() {
                    return Err(self.table.lacks(format_args!("column that matches {text:?}")));
                }
                matches
            }
        };
        reasons.extend(
            free.iter().filter(|column| !columns.contains(column)).map(|&column| (column, "not asked for")),
        );
        Ok((self.runs(&columns), Known::Wanted))
    }

    fn candidates(
        &self,
        free: &[usize],
        reasons: &mut BTreeMap<usize, &str>,
        report: &mut SourceReport,
    ) -> Result<Candidates> {
        let (table, shape) = (self.table, &Format::of(self.table).shape);
        let annotations: Vec<usize> = match (&self.preamble.main_columns, shape) {
            (Some(main), _) => free.iter().copied().filter(|column| !main.contains(column)).collect(),
            (_, Shape::RunsBeside(names)) => names.iter().filter_map(|name| table.column(&[name])).collect(),
            (_, Shape::RunsAfter(name)) => (0..=table.column(&[name]).unwrap_or(0)).collect(),
            _ => Vec::new(),
        };
        let (flags, mut numeric) = (Flags::of(table), Vec::new());
        for &column in free {
            let header = table.header().get(column);
            // Baits head the columns of an AP-MS matrix, and ACC is a protein.
            let is_bait = |name: &str| self.kind == SourceKind::Apms && !name.contains(char::is_lowercase);
            let reason = if !is_numeric_but_for(table, column, self.missing) {
                "text"
            } else if annotations.contains(&column) || flags.has(column) {
                "annotation"
            } else if header.map_or(!table.header().is_empty(), String::is_empty) {
                "no header"
            } else if header.is_some_and(|name| names_proteins(name) && !is_bait(name)) {
                "identifiers"
            } else {
                numeric.push(column);
                continue;
            };
            reasons.insert(column, reason);
        }
        let are_runs = matches!(shape, Shape::RunsBeside(_) | Shape::RunsAfter(_));
        let has_blocks = matches!(shape, Shape::Blocks) && self.preamble.main_columns.is_none();
        let mut found = blocks::find(table.header(), &numeric, self.kind == SourceKind::Cfms);
        let in_blocks: FxHashSet<usize> =
            found.iter().flat_map(|block| &block.samples).map(|one| one.0).collect();
        // In a table of no known format, a few headers may hold a quantity's name by chance.
        let outside = numeric.iter().filter(|column| !in_blocks.contains(column));
        let outside = outside.filter(|&&column| {
            self.kind != SourceKind::Cfms || self.header(column).contains(char::is_numeric)
        });
        if found.is_empty() || are_runs || !has_blocks && outside.count() > in_blocks.len() {
            let is_known = are_runs || self.preamble.main_columns.is_some();
            if has_blocks
                && !numeric.iter().any(|&column| self.header(column).contains(char::is_numeric))
                && Format::of(table).name == "MaxQuant"
            {
                return Err(table
                    .lacks("quantity with a column for each experiment; name the columns with `samples`"));
            }
            return Ok((self.runs(&numeric), if is_known { Known::Runs } else { Known::Nothing }));
        }
        let at = self.pick(&found, report)?;
        let block = found.swap_remove(at);
        let own: FxHashSet<usize> = block.samples.iter().map(|sample| sample.0).collect();
        let others = numeric.iter().filter(|column| !own.contains(column));
        reasons.extend(others.map(|&column| (column, "annotation, total or another quantity")));
        let (columns, mut names): (Vec<usize>, Vec<String>) = block.samples.into_iter().unzip();
        self.preamble.describe(&block.name, &mut names);
        Ok((columns.into_iter().zip(names).collect(), Known::Runs))
    }

    fn pick(&self, found: &[Block], report: &mut SourceReport) -> Result<usize> {
        let names: Vec<&str> = found.iter().map(|block| block.name.as_str()).collect();
        let at = blocks::pick(self.table, &names, self.source.quantity.as_deref(), report)?;
        report.layout += &format!(", quantity \"{}\"", names[at]);
        Ok(at)
    }
}

pub fn matcher(table: &Table, pattern: &str) -> Result<glob::Pattern> {
    glob::Pattern::new(pattern)
        .map_err(|error| table.error(format!("this is no pattern ({error})")).value(pattern))
}
