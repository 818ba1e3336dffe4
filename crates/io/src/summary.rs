//! How a source was read: what matched, what was merged, and what was dropped and why.

mod display;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::error::shorten;

const EXAMPLES: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SourceKind {
    Apms,
    #[default]
    Cfms,
    Expression,
    Location,
    LocationProfiles,
    Pairs,
    Reference,
    ReferencePairs,
}

impl SourceKind {
    pub fn is_reference(self) -> bool {
        matches!(self, Self::Reference | Self::ReferencePairs)
    }
}

impl std::fmt::Display for SourceKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Apms => "AP-MS",
            Self::Cfms => "CF-MS",
            Self::Expression => "expression",
            Self::Location => "locations",
            Self::LocationProfiles => "location profiles",
            Self::Pairs => "pair scores",
            Self::Reference => "reference complexes",
            Self::ReferencePairs => "reference pairs",
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct SourceReport {
    pub name: String,
    pub kind: SourceKind,
    pub files: Vec<String>,
    pub layout: String,
    /// The block or column of values that was read, in a table that names its quantities.
    pub quantity: Option<String>,
    /// For each experiment of profiles, the headers taken, in the order used.
    pub column_names: Vec<Vec<String>>,
    pub left_out: Vec<LeftOut>,
    /// In the order of the study's experiments.
    pub experiment_reports: Vec<ExperimentReport>,
    /// For a study of several files.
    pub file_overlaps: Vec<FileOverlap>,
    pub identifier_columns: Vec<String>,
    /// The number of distinct names of each kind.
    pub identifier_kinds: BTreeMap<String, u64>,
    pub proteins: usize,
    /// A few of the proteins, to show what their names look like.
    pub examples: Vec<String>,
    /// Fractions or samples over all experiments; or runs, compartments or complexes.
    pub columns: usize,
    pub experiments: usize,
    /// Of a screen: its runs other than controls, its control runs, and its distinct baits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runs: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control_runs: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baits: Option<usize>,
    /// Of a reference from another organism.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orthologs: Option<OrthologReport>,
    /// Rows of data. In a transposed table these are its columns, and in a matrix of baits its filled cells.
    pub rows: u64,
    /// Rows that were used, merged ones included.
    pub matched: u64,
    /// Rows that repeat another row's protein, pair or complex.
    pub merged: u64,
    /// Sorted by reason.
    pub dropped: Vec<Dropped>,
    /// Choices that were made in reading.
    pub notes: Vec<String>,
    /// What the user should look at.
    pub warnings: Vec<String>,
    pub overlaps: Vec<Overlap>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Dropped {
    pub reason: String,
    pub count: u64,
    /// The first few in alphabetical order.
    pub examples: Vec<String>,
}

/// What became of a reference's proteins, summed over its files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct OrthologReport {
    pub carried: usize,
    /// Those of the carried that have several orthologs.
    pub one_to_many: usize,
    /// Those of the carried that share an ortholog with another.
    pub many_to_one: usize,
    /// Those for which no ortholog stands. [`SourceReport::dropped`] has the reasons.
    pub lost: usize,
}

/// Columns that were not read as values.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct LeftOut {
    pub reason: String,
    pub columns: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ExperimentReport {
    pub name: String,
    /// As in [`SourceReport::files`].
    pub file: String,
    pub condition: Option<String>,
    pub batch: Option<String>,
    /// That of the file: `linear`, `log` or `counts`.
    pub scale: String,
    pub proteins: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct FileOverlap {
    pub file: String,
    pub proteins: usize,
    /// How many of them another file of the study has.
    pub shared: usize,
}

/// The number of proteins shared with another source.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Overlap {
    pub source: String,
    pub proteins: usize,
}

impl SourceReport {
    pub(crate) fn drop(&mut self, reason: &str, count: u64, example: &str) {
        let at = self.dropped.partition_point(|dropped| dropped.reason.as_str() < reason);
        if self.dropped.get(at).is_none_or(|dropped| dropped.reason != reason) {
            self.dropped.insert(at, Dropped { reason: reason.to_owned(), ..Dropped::default() });
        }
        let Dropped { count: total, examples, .. } = &mut self.dropped[at];
        *total += count;
        if !example.is_empty() && examples.get(EXAMPLES - 1).is_none_or(|last| example < last.as_str()) {
            let example = shorten(example);
            if let Err(at) = examples.binary_search(&example) {
                examples.insert(at, example);
                examples.truncate(EXAMPLES);
            }
        }
    }

    pub(crate) fn leave_out(&mut self, reason: &str, column: &str) {
        match self.left_out.iter_mut().find(|left| left.reason == reason) {
            Some(left) => push_new(&mut left.columns, column.to_owned()),
            None => {
                self.left_out.push(LeftOut { reason: reason.to_owned(), columns: vec![column.to_owned()] })
            }
        }
    }

    /// For a column that was left out of the values, and then found to have another use.
    pub(crate) fn take_back(&mut self, column: &str) {
        self.left_out.iter_mut().for_each(|left| left.columns.retain(|name| name != column));
        self.left_out.retain(|left| !left.columns.is_empty());
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        push_new(&mut self.notes, note.into());
    }

    /// Adds the counts of one file, or of one column of names.
    pub(crate) fn absorb(&mut self, part: &Self) {
        if self.layout.is_empty() {
            self.layout = part.layout.clone();
        } else if !self.layout.contains(&part.layout) {
            self.layout += &format!("; {}", part.layout);
        }
        for (kind, count) in &part.identifier_kinds {
            *self.identifier_kinds.entry(kind.clone()).or_default() += count;
        }
        self.rows += part.rows;
        if let Some(more) = part.orthologs {
            let all = self.orthologs.get_or_insert_default();
            all.carried += more.carried;
            all.one_to_many += more.one_to_many;
            all.many_to_one += more.many_to_one;
            all.lost += more.lost;
        }
        self.quantity = self.quantity.take().or_else(|| part.quantity.clone());
        for left in &part.left_out {
            left.columns.iter().for_each(|column| self.leave_out(&left.reason, column));
        }
        for dropped in &part.dropped {
            self.drop(&dropped.reason, dropped.count, "");
            dropped.examples.iter().for_each(|example| self.drop(&dropped.reason, 0, example));
        }
        for (all, more) in [
            (&mut self.identifier_columns, &part.identifier_columns),
            (&mut self.notes, &part.notes),
            (&mut self.warnings, &part.warnings),
        ] {
            more.iter().for_each(|text| push_new(all, text.clone()));
        }
    }
}

fn push_new(list: &mut Vec<String>, text: String) {
    if !list.contains(&text) {
        list.push(text);
    }
}

/// `a, b and 3 more`.
pub fn some_of(items: &[impl AsRef<str>], most: usize) -> String {
    let shown: Vec<String> = items.iter().take(most).map(|item| shorten(item.as_ref())).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
