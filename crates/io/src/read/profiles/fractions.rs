//! Which columns are the fractions of which experiment, or the samples of a table that has no fractions.

use std::path::Path;

use super::families::{Families, Family};
use super::likeness::Columns;
use super::numbering::{Numbering, natural};
use crate::summary::some_of;
use crate::{Error, Result};

/// What is known of the columns before their shape is looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    Nothing,
    /// They are runs, with the same quantity for each.
    Runs,
    /// A setting names them, so that none may be left out.
    Wanted,
}

#[derive(Default)]
pub struct Selection {
    /// The label and the columns of each experiment, in order.
    pub experiments: Vec<(String, Vec<usize>)>,
    pub left_out: Vec<(usize, &'static str)>,
}

impl Selection {
    pub fn all(count: usize) -> Self {
        Self::but(count, Vec::new())
    }

    fn but(count: usize, left_out: Vec<(usize, &'static str)>) -> Self {
        let mut is_kept = vec![true; count];
        left_out.iter().for_each(|&(column, _)| is_kept[column] = false);
        Self { experiments: vec![(String::new(), (0..count).filter(|&at| is_kept[at]).collect())], left_out }
    }
}

/// `names` are the `headers` without the name of their quantity.
pub fn fractions(
    names: &[String],
    headers: &[String],
    values: &Columns,
    known: Known,
    file: &Path,
) -> Result<Selection> {
    let mut families = Families::of(names);
    let size = |families: &Families| families.all.iter().map(Family::len).sum::<usize>();
    let numbered = size(&families);
    families.join_continuations(values);
    families.remove_minor();
    let is_family = match known {
        Known::Wanted => {
            size(&families) == names.len() && (families.all.len() == 1 || families.are_parallel())
        }
        _ => size(&families) * 2 > numbered && (size(&families) > 2 || names.len() < 8),
    };
    if !is_family
        && known == Known::Nothing
        && names.iter().filter(|name| name.contains(char::is_numeric)).count() * 2 <= names.len()
    {
        let cause = format!("no columns are numbered like fractions; there are {}", some_of(headers, 8));
        let fix = "If these are fractions, in this order, take them with --fractions '*'. If they are proteins, set `transposed = true` in a config. Samples go to --expression";
        return Err(Error::new(file, cause).fix(fix));
    }
    if !is_family {
        let mut selection =
            if known == Known::Nothing { samples(names, values) } else { Selection::all(names.len()) };
        if numbered == names.len() {
            selection.experiments[0].1.sort_by(|&a, &b| natural(&names[a], &names[b]));
        }
        return Ok(selection);
    }
    let summaries = if known == Known::Wanted { Vec::new() } else { families.remove_summaries(values) };
    families.join_continuations(values);
    if known == Known::Nothing && families.all.len() > 1 && !families.are_replicates() {
        return Err(ambiguous(&families, headers, file));
    }
    let mut reasons = vec![Some("not numbered like the fractions"); names.len()];
    summaries.iter().for_each(|&column| reasons[column] = Some("means or sums of the replicates"));
    families.all.iter().flat_map(Family::columns).for_each(|column| reasons[column] = None);
    let labels = if families.all.len() > 1 { families.labels() } else { vec![String::new()] };
    Ok(Selection {
        experiments: labels.into_iter().zip(families.all.iter().map(Family::columns)).collect(),
        left_out: reasons
            .into_iter()
            .enumerate()
            .filter_map(|(column, reason)| Some((column, reason?)))
            .collect(),
    })
}

fn ambiguous(families: &Families, headers: &[String], file: &Path) -> Error {
    let patterns: Vec<String> =
        families.all.iter().map(|family| pattern(headers, &family.columns())).collect();
    let describe = |(family, pattern): (&Family, &String)| format!("'{pattern}' ({} columns)", family.len());
    let listed: Vec<String> = families.all.iter().zip(&patterns).map(describe).collect();
    let cause = format!("several families of columns could be the fractions: {}", some_of(&listed, 12));
    Error::new(file, cause).fix(format!(
        "Pick one with --fractions '{}', or `fractions` in a config. A pattern that matches several reads each as an experiment",
        patterns[0]
    ))
}

/// A pattern for the headers of a family: what they start and end with.
fn pattern(headers: &[String], columns: &[usize]) -> String {
    let first = &headers[columns[0]];
    let all = |fits: &dyn Fn(&str) -> bool| columns.iter().all(|&column| fits(&headers[column]));
    let cuts = || first.char_indices().map(|(at, _)| at).chain([first.len()]);
    let start = cuts().rfind(|&at| all(&|header| header.starts_with(&first[..at]))).unwrap_or(0);
    let end = cuts()
        .find(|&at| at >= start && all(&|header| header.ends_with(&first[at..])))
        .unwrap_or(first.len());
    let (start, end) = (glob::Pattern::escape(&first[..start]), glob::Pattern::escape(&first[end..]));
    // `F*` would also match `F1_count`.
    let last_digit = all(&|header| header.ends_with(|c: char| c.is_ascii_digit())) && end.is_empty();
    format!("{start}*{}", if last_digit { "[0-9]" } else { &end })
}

/// Every column is a sample, whatever its name, unless its values or a family of numbered samples set it apart.
pub fn samples(names: &[String], values: &Columns) -> Selection {
    let mut left_out: Vec<(usize, &'static str)> = Vec::new();
    let families = Families::of(names);
    let sizes = || families.all.iter().map(Family::len).filter(|&size| size > 1);
    let is_numbered = sizes().any(|size| size >= 5) && sizes().sum::<usize>() * 3 >= names.len() * 2;
    let mut in_family = vec![false; names.len()];
    let large = families.all.iter().filter(|family| is_numbered && family.len() > 1);
    large.flat_map(Family::columns).for_each(|column| in_family[column] = true);
    for (column, oddity) in
        values.oddities().into_iter().enumerate().filter(|&(column, _)| !in_family[column])
    {
        let is_stray =
            is_numbered && Numbering::of(&names[column]).template.last().is_none_or(|last| last != "#");
        left_out
            .extend(is_stray.then_some("not numbered like the samples").or(oddity).map(|why| (column, why)));
    }
    without_totals(names.len(), left_out, values)
}

/// Leaves out a sum or a mean of all other columns, which stands before or after them.
pub fn without_totals(count: usize, mut left_out: Vec<(usize, &'static str)>, values: &Columns) -> Selection {
    let kept = Selection::but(count, left_out.clone()).experiments.remove(0).1;
    let ends = (1..=3).filter(|size| size + 2 < kept.len()).flat_map(|size| {
        let (rest, last) = kept.split_at(kept.len() - size);
        [(last, rest), kept.split_at(size)]
    });
    let are_totals = |(totals, parts): &(&[usize], &[usize])| {
        totals.iter().all(|&total| values.are_summaries(&[(total, parts.to_vec())]))
    };
    let totals = ends.rev().find(are_totals).map_or_default(|(totals, _)| totals);
    left_out.extend(totals.iter().map(|&column| (column, "sum or mean of the other columns")));
    Selection::but(count, left_out)
}
