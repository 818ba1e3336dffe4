//! Which columns of a list hold its baits, preys, runs, amounts and scores.

use plexmap_core::data::evidence::Quantity;

use super::mist;
use super::raw::quantity_by_counts;
use crate::read::columns::{has_numbers, is_measured, is_numeric, names_proteins, rank_names, sides};
use crate::read::pair_rows::without_row_numbers;
use crate::sources::{ApmsSource, Column};
use crate::table::{Table, key, words};
use crate::{Result, SourceReport};

pub const SAINT_INPUT: &str = "SAINT input";
pub const MIST_INPUT: &str = "MiST input";
const ONE_BAIT: &str = "preys of the bait that the file is named after";

/// A column that only this layout has, and the layout's name.
const KNOWN: [(&str, &str); 9] = [
    ("SaintScore", "SAINTexpress output"),
    ("Experiment.Type", "CompPASS input"),
    ("ave_apsm", "BioPlex, unfiltered"),
    ("pInt", "BioPlex"),
    ("p(Interaction)", "BioPlex"),
    ("Bait GeneID", "BioPlex, directed"),
    ("prey.bait.correlation", "Hein 2015"),
    ("interactor_ensg_id", "OpenCell"),
    ("idRun", "SMAD input"),
];
const RUNS: [&str; 13] = [
    "run",
    "run id",
    "idRun",
    "IP",
    "IP name",
    "AP name",
    "experiment",
    "Experiment.ID",
    "CompPASS_ID",
    "purification",
    "sample",
    "replicate",
    "rep",
];
const COUNTS: [&str; 15] = [
    "Spec",
    "Spectral.Count",
    "spectral counts",
    "count",
    "counts",
    "countPrey",
    "spc",
    "psm",
    "psms",
    "ave_apsm",
    "AvePSM",
    "MS/MS count",
    "AvgSpec",
    "SpecSum",
    "peptides",
];
const INTENSITIES: [&str; 8] =
    ["Intensity", "LFQ intensity", "LFQ", "iBAQ", "abundance", "AvgIntensity", "area", "quantity"];
const SCORE_PARTS: [&str; 12] = [
    "score",
    "saint",
    "enrichment",
    "fdr",
    "pval",
    "foldchange",
    "stoichiometry",
    "correlation",
    "probability",
    "confidence",
    "validvalues",
    "pinteraction",
];
const SCORE_WORDS: [&str; 11] =
    ["pint", "avgp", "ratio", "entropy", "wd", "nwd", "z", "mist", "weight", "logfc", "log2fc"];

pub struct Layout {
    pub name: &'static str,
    /// Empty if the baits are in MiST's keys, or in the file's name.
    pub baits: Vec<usize>,
    pub preys: Vec<usize>,
    pub runs: Vec<usize>,
    pub amount: Option<usize>,
    /// `None` if only the amounts themselves can tell.
    pub quantity: Option<Quantity>,
    pub scores: Vec<usize>,
    /// A column that marks rows as test or control.
    pub control: Option<usize>,
    /// A column of each prey's amounts in the controls.
    pub control_amounts: Option<usize>,
}

impl Layout {
    /// The layout of a list, with the source's settings over it; `None` for a matrix.
    pub fn of(table: &Table, source: &ApmsSource) -> Result<Option<Self>> {
        let set = |column| Column::find_set(column, table);
        let (bait, prey) = (set(&source.bait)?, set(&source.prey)?);
        let mut layout = Self::bare("list of baits and preys");
        if table.header().is_empty() && bait.is_none() && prey.is_none() {
            layout = Self::by_position(table)?;
        } else if let Some(preys) = table.column(&[mist::PREYS]) {
            layout = Self {
                preys: vec![preys],
                baits: Vec::from_iter(table.column(&mist::BAITS)),
                ..Self::bare(MIST_INPUT)
            };
        } else if let Some(preys) = lone_preys(table).filter(|_| bait.is_none()) {
            layout = Self { preys, ..Self::bare(ONE_BAIT) };
        } else if let Some([baits, preys]) = named_sides(table).or_else(|| first_two(table)) {
            (layout.baits, layout.preys) = (rank_names(table, baits), rank_names(table, preys));
        } else if bait.is_none() && prey.is_none() {
            return Ok(None);
        }
        layout.baits = bait.map_or(layout.baits, |column| vec![column]);
        layout.preys = prey.map_or(layout.preys, |column| vec![column]);
        if layout.baits.is_empty() && ![MIST_INPUT, ONE_BAIT].contains(&layout.name)
            || layout.preys.is_empty()
        {
            return Err(table.lacks("pair of bait and prey columns; set both `bait` and `prey`"));
        }
        if !table.header().is_empty() {
            layout.read_header(table);
        }
        layout.runs = set(&source.run)?.map_or(layout.runs, |column| vec![column]);
        for (column, quantity) in
            [(&source.intensity, Quantity::Intensities), (&source.count, Quantity::Counts)]
        {
            if let Some(column) = set(column)? {
                (layout.amount, layout.quantity) = (Some(column), Some(quantity));
            }
        }
        if layout.name == MIST_INPUT && layout.baits.is_empty() && layout.runs.is_empty() {
            return Err(table.lacks("column of runs; name it with `run`"));
        }
        layout.quantity = layout.amount.and(source.counts).map(quantity_by_counts).or(layout.quantity);
        layout.control_amounts = layout.amount.and(match layout.quantity {
            Some(Quantity::Intensities) => table.column(&["ctrlIntensity"]),
            _ => table.column(&["ctrlCounts"]),
        });
        layout.scores.retain(|&column| Some(column) != layout.amount);
        if let Some(scores) = &source.scores {
            layout.scores = scores.iter().map(|column| column.find(table)).collect::<Result<_>>()?;
        }
        Ok(Some(layout))
    }

    fn bare(name: &'static str) -> Self {
        let quantity = Some(Quantity::Presence);
        Self {
            name,
            baits: vec![],
            preys: vec![],
            runs: vec![],
            amount: None,
            quantity,
            scores: vec![],
            control: None,
            control_amounts: None,
        }
    }

    fn by_position(table: &Table) -> Result<Self> {
        let is_whole = |column| {
            table.preview().all(|row| row.try_number(column).is_none_or(|n| n.is_nan() || n.fract() == 0.0))
        };
        let (mut layout, list) = (Self::bare("list of baits and preys"), without_row_numbers(table));
        let (bait, prey) = match list[..] {
            [bait, prey] => (bait, prey),
            [bait, prey, amount] if is_whole(amount) => {
                (layout.amount, layout.quantity) = (Some(amount), None);
                (bait, prey)
            }
            [bait, prey, score] => {
                layout.scores = vec![score];
                (bait, prey)
            }
            [run, bait, prey, amount] if is_numeric(table, amount) => {
                layout =
                    Self { runs: vec![run], amount: Some(amount), quantity: None, ..Self::bare(SAINT_INPUT) };
                (bait, prey)
            }
            _ => {
                let error = table.error("the columns of baits and preys cannot be told");
                return Err(error.fix("Give them the headers `bait` and `prey`"));
            }
        };
        Ok(Self { baits: vec![bait], preys: vec![prey], ..layout })
    }

    /// Finds the columns other than the baits' and the preys'.
    fn read_header(&mut self, table: &Table) {
        let header = table.header();
        let with = |part: &str| header.iter().position(|name| key(name).contains(part));
        self.name =
            KNOWN.iter().find(|(mark, _)| table.column(&[mark]).is_some()).map_or(self.name, |known| known.1);
        self.runs = RUNS.iter().filter_map(|name| table.column(&[name])).collect();
        self.runs.extend(with("experimentid").filter(|column| !self.runs.contains(column)));
        self.runs.extend(table.column(&["condition"]));
        self.control = table.column(&[
            "control",
            "is control",
            "type",
            "T/C",
            "test or control",
            "sample type",
            "Experiment.Type",
        ]);
        let count = table.column(&COUNTS).or_else(|| with("spectralcount")).or_else(|| with("peptidecount"));
        if let Some(column) = count {
            (self.amount, self.quantity) = (Some(column), Some(Quantity::Counts));
        } else if let Some(column) = table.column(&INTENSITIES) {
            (self.amount, self.quantity) = (Some(column), Some(Quantity::Intensities));
        } else if let Some(column) = table.column(&["value", "amount"]) {
            (self.amount, self.quantity) = (Some(column), None);
        }
        let is_score = |&column: &usize| {
            let name = &header[column];
            let is_named = SCORE_PARTS.iter().any(|part| key(name).contains(part))
                || SCORE_WORDS.contains(&&*key(name))
                || words(name).iter().any(|word| SCORE_WORDS.contains(&word.as_str()))
                    && !key(name).contains("mol");
            is_named && has_numbers(table, column)
        };
        self.scores = (0..header.len()).filter(is_score).collect();
        if self.name == MIST_INPUT {
            // Its scores are the search engine's, of the identification.
            (self.runs, self.scores) = (Vec::from_iter(table.column(&mist::RUNS)), vec![]);
            if let Some(column) = table.column(&mist::COUNTS) {
                (self.amount, self.quantity) = (Some(column), Some(Quantity::Counts));
            }
        } else if ["Abundance", "Reproducibility", "Specificity"]
            .iter()
            .all(|name| table.column(&[name]).is_some())
        {
            // A row sums up the runs that `Ip` lists, and its abundance is a part of the score.
            (self.name, self.runs) = ("MiST output", vec![]);
            (self.amount, self.quantity) = (None, Some(Quantity::Presence));
        }
    }

    pub fn describe(&self, table: &Table, report: &mut SourceReport) {
        for (what, columns) in [
            ("runs", &self.runs[..]),
            ("amounts", self.amount.as_slice()),
            ("controls", self.control_amounts.as_slice()),
            ("scores", &self.scores),
        ] {
            let labels: Vec<String> = columns.iter().map(|&column| table.label(column)).collect();
            if !labels.is_empty() {
                report.note(format!("{what} are from column {}", labels.join(", ")));
            }
        }
    }
}

fn names_amounts(header: &str) -> bool {
    COUNTS.iter().chain(&INTENSITIES).any(|name| key(name) == key(header))
}

fn names_preys(header: &str) -> bool {
    names_proteins(header) || key(header).starts_with("prey")
}

/// Whether the first row is a header such as `prey count`.
pub fn heads_amounts(table: &Table) -> bool {
    table
        .preview()
        .next()
        .is_some_and(|first| first.texts().any(names_amounts) && first.texts().any(names_preys))
}

/// The columns of preys, in a table that holds nothing but them and their amounts.
fn lone_preys(table: &Table) -> Option<Vec<usize>> {
    let header = |column: usize| table.header().get(column).map_or_default(String::as_str);
    let (amounts, preys): (Vec<usize>, Vec<usize>) =
        without_row_numbers(table).into_iter().partition(|&column| names_amounts(header(column)));
    let fits =
        !amounts.is_empty() && !preys.is_empty() && preys.iter().all(|&column| names_preys(header(column)));
    (fits && sides(table.header()).is_none()).then(|| rank_names(table, preys))
}

/// The first two columns of a narrow table, if both hold names.
fn first_two(table: &Table) -> Option<[Vec<usize>; 2]> {
    let filled = without_row_numbers(table);
    let are_names = filled.len() == 2 || filled.len() == 3 && !is_numeric(table, filled[1]);
    are_names.then(|| [vec![filled[0]], vec![filled[1]]])
}

/// The columns that the header calls baits and preys. In a matrix, genes such as `ID1` and `ID2` only look so.
fn named_sides(table: &Table) -> Option<[Vec<usize>; 2]> {
    let is_wide = table.header().len() > 100;
    let holds_names = |&column: &usize| !(is_measured(table, column) || is_wide && is_numeric(table, column));
    let sides = sides(table.header())?.map(|side| side.into_iter().filter(holds_names).collect::<Vec<_>>());
    sides.iter().all(|side| !side.is_empty()).then_some(sides)
}
