//! Matrices with a row of runs and a row of baits above the preys: MiST's, and the REPRINT table of FragPipe.

use plexmap_core::data::evidence::Quantity;

use super::baits::marks_control;
use super::raw::{RawObservation, RawScreen};
use crate::Result;
use crate::read::keys::{Keys, Role};
use crate::read::report_on;
use crate::table::{Row, Table, key};

const REPRINT_ENDINGS: [(&str, Quantity); 3] =
    [("spc", Quantity::Counts), ("numspecstot", Quantity::Counts), ("int", Quantity::Intensities)];
/// How far down titles may push the header.
const FIRST_ROWS: usize = 12;

pub struct Layout {
    name: &'static str,
    quantity: Quantity,
    /// The rows above the header, and those of labels below it.
    above: usize,
    below: usize,
    preys: Vec<usize>,
    /// Each one's column, name and bait.
    runs: Vec<(usize, String, String)>,
}

impl Layout {
    /// Takes a table of which no row has been skipped.
    pub fn of(table: &Table) -> Option<Self> {
        let rows: Vec<Row> = table.preview().take(FIRST_ROWS).collect();
        (0..rows.len()).find_map(|at| Self::mist(&rows, at).or_else(|| Self::reprint(&rows, at)))
    }

    fn mist(rows: &[Row], at: usize) -> Option<Self> {
        let corner = rows[at].texts().take(8).position(|text| key(text).starts_with("preytype"))?;
        let (runs, baits) = (rows[at.checked_sub(2)?], rows[at - 1]);
        let run = |column| (column, runs.text(column).into(), baits.text(column).into());
        Some(Self {
            name: "MiST matrix",
            quantity: Quantity::Counts,
            above: at,
            below: 0,
            preys: vec![
                rows[at]
                    .texts()
                    .position(|text| key(text).starts_with("prey"))
                    .filter(|&column| column < corner)
                    .or(corner.checked_sub(3))?,
            ],
            runs: (corner + 1..runs.len()).map(run).collect(),
        })
    }

    fn reprint(rows: &[Row], at: usize) -> Option<Self> {
        let (header, next) = (rows[at], *rows.get(at + 1)?);
        let find = |name: &str| header.texts().position(|text| text.len() < 10 && key(text) == name);
        let preys = [Some(find("protid")?), find("geneid")].into_iter().flatten().collect();
        let ending_in = |ending: &'static str| {
            header.texts().enumerate().filter_map(move |(column, text)| {
                let (run, last) = text.rsplit_once(['_', ' '])?;
                last.eq_ignore_ascii_case(ending).then_some((column, run))
            })
        };
        let (ending, quantity) =
            REPRINT_ENDINGS.into_iter().find(|(ending, _)| ending_in(ending).next().is_some())?;
        let named = || ending_in(ending);
        let has_baits = named().all(|(column, _)| next.try_number(column).is_none());
        let run = |(column, name): (usize, &str)| {
            (column, name.to_owned(), if has_baits { next.text(column) } else { name }.to_owned())
        };
        let runs = named().map(run).collect();
        Some(Self { name: "REPRINT", quantity, above: at, below: usize::from(has_baits), preys, runs })
    }

    pub fn read(self, mut table: Table) -> Result<RawScreen> {
        table.skip(self.above);
        table.read_header()?;
        table.skip(self.below);
        let mut screen = RawScreen {
            baits: Keys::new(Role::Bait, vec!["header".into()]),
            preys: Keys::of_columns(Role::Protein, &table, self.preys.clone()),
            stated: Some(self.quantity),
            report: report_on(&table, self.name),
            ..RawScreen::default()
        };
        let mut runs = Vec::new();
        for (column, run, bait) in &self.runs {
            let is_control = self.name == "REPRINT" && marks_control(bait);
            let (bait, run) = (screen.baits.add(bait, table.path())?, screen.runs.add(run, table.path())?);
            let replicate = screen.runs.uses[run as usize] as u32 - 1;
            runs.push((
                *column,
                RawObservation { bait, run, replicate, is_control, ..RawObservation::default() },
            ));
        }
        while let Some(row) = table.next_row()? {
            let prey = screen.preys.add_row(row)?;
            for &(column, run) in &runs {
                screen.add_cell(RawObservation { prey, amount: row.number(column)? as f32, ..run });
            }
        }
        Ok(screen)
    }
}
