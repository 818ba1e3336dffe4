//! Small simulated inputs, and ways to read what a run made of them.

use std::collections::BTreeMap;
use std::fs;

use plexmap_core::draw::draw;
use plexmap_io::text::Lines;
use serde_json::Value;

use crate::scratch::Scratch;

/// Two kinds of evidence, without validation. Few trees keep the tests quick.
pub const RUN: &str = "run --apms simulated/pulldowns.tsv --cfms simulated/sec_*.tsv \
                       --reference simulated/reference.gmt --model none --trees 20";
pub const PRESETS: [&str; 3] = ["default", "paper", "humap"];

pub type Rows = Vec<Vec<String>>;
/// A row by the names of its columns.
pub type Record = BTreeMap<String, String>;

impl Scratch {
    /// A folder whose subfolder `simulated` holds the demo's inputs.
    pub fn simulated(proteins: usize) -> Self {
        let dir = Self::with(&[]);
        dir.output(&format!("demo --no-run --proteins {proteins} --fractionations 3 --out ."));
        dir
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The cells of a tab-separated file, which may be compressed.
    pub fn rows(&self, name: &str) -> Rows {
        let (mut lines, mut rows) = (Lines::open(&self.path(name)).unwrap(), Vec::new());
        while let Some((_, line)) = lines.next_line().unwrap() {
            rows.push(line.split('\t').map(String::from).collect());
        }
        rows
    }

    pub fn records(&self, name: &str) -> Vec<Record> {
        let rows = self.rows(name);
        rows[1..].iter().map(|row| rows[0].iter().cloned().zip(row.iter().cloned()).collect()).collect()
    }

    pub fn write_rows<'a>(&self, name: &str, rows: impl IntoIterator<Item = &'a Vec<String>>) {
        self.write(name, &rows.into_iter().map(|row| row.join("\t") + "\n").collect::<String>());
    }

    /// The rows of a table of pairs below its header, by their two proteins in sorted order.
    pub fn pairs(&self, name: &str) -> BTreeMap<[String; 2], Vec<String>> {
        let keyed = |row: Vec<String>| {
            let mut pair = [row[0].clone(), row[1].clone()];
            pair.sort();
            (pair, row[2..].to_vec())
        };
        self.rows(name).into_iter().skip(1).map(keyed).collect()
    }

    /// The outputs of a run that hold no times.
    pub fn outputs(&self, folder: &str) -> [Vec<u8>; 5] {
        ["complexes.txt", "complexes.tsv", "pairs.tsv.gz", "metrics.json", "report.html"]
            .map(|name| fs::read(self.path(folder).join(name)).unwrap())
    }

    /// Cross-validated average precision as a multiple of chance.
    pub fn lift(&self, folder: &str) -> f64 {
        let pairs = &self.json(&format!("{folder}/metrics.json"))["pairs"];
        pairs["average_precision"].as_f64().unwrap() / pairs["prevalence"].as_f64().unwrap()
    }
}

pub fn shuffled<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut numbered: Vec<(u32, T)> = (0..).zip(items).collect();
    numbered.sort_by_key(|&(at, _)| draw(7, at, 0).to_bits());
    numbered.into_iter().map(|(_, item)| item).collect()
}

pub fn number(cell: &str) -> f64 {
    cell.parse().unwrap_or_else(|_| panic!("{cell:?} is no number"))
}
