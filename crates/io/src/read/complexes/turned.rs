//! One complex a column, as spreadsheets are often filled.

use super::raw::{Margins, RawComplexes};
use crate::Result;
use crate::read::keys::{Keys, Role};
use crate::read::report_on;
use crate::table::{Row, Table};

/// Whether the rows have gaps and the columns have none.
pub fn fits(table: &Table) -> bool {
    let rows: Vec<Row> = table.preview().collect();
    let Some(start) = rows.first().and_then(|first| first.texts().position(|text| !text.is_empty())) else {
        return false;
    };
    let has_gap = |row: &Row| (start..row.len()).any(|column| row.text(column).is_empty());
    let hangs = |[above, row]: &[Row; 2]| {
        (0..row.len()).all(|at| row.text(at).is_empty() || !above.text(at).is_empty())
    };
    rows.len() > 2 && !has_gap(&rows[0]) && rows.iter().any(has_gap) && rows.array_windows().all(hangs)
}

pub fn read(mut table: Table) -> Result<RawComplexes> {
    let mut keys = Keys::new(Role::Member, vec!["members".into()]);
    let mut complexes = Vec::<(String, Vec<_>)>::new();
    while let Some(row) = table.next_row()? {
        complexes.resize(complexes.len().max(row.len()), Default::default());
        for (name, (_, members)) in row.texts().zip(&mut complexes).filter(|(name, _)| !name.is_empty()) {
            members.push(keys.add(name, row.path())?);
        }
    }
    complexes.retain(|(_, members)| !members.is_empty());
    let mut report = report_on(&table, "one complex a column");
    report.rows = complexes.len() as u64;
    Ok(RawComplexes { keys, complexes, margins: Margins::Labels, report })
}
