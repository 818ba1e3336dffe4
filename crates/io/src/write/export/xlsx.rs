//! A workbook to hand in as a supplementary table. Names are text cells, so none becomes a date or a formula.

use std::io::{self, Write};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::{Export, PAIR_ATTRIBUTES, Value, number};
use crate::escape;
use crate::write::complexes;
use crate::write::pairs::GENE_COLUMNS;

/// Excel's limits.
const MOST_ROWS: usize = 1_048_575;
const LONGEST_CELL: usize = 32_767;

/// The columns of `complexes.tsv` that hold one number.
const NUMBERS: [&str; 11] = [
    "apparent_kda",
    "subunit_kda",
    "size",
    "score",
    "tier",
    "tier_hit_rate",
    "overlap_score",
    "go_p",
    "go_empirical_p",
    "string_score",
    "min_coelution",
];
const FREE_TEXT: [&str; 3] = ["name", "best_match", "go_terms"];
const WIDE: [&str; 8] = [
    "name",
    "core",
    "members",
    "member_genes",
    "best_match",
    "best_match_members",
    "added_members",
    "go_terms",
];

impl Export<'_> {
    pub fn xlsx(&self, out: &mut dyn Write) -> io::Result<()> {
        let members = self.complexes.iter().map(|(complex, _)| complex.members.len()).sum::<usize>();
        let rows = members.max(self.pairs.len());
        if rows > MOST_ROWS {
            let advice = "choose some complexes with --tier or --top";
            return Err(io::Error::other(format!("a sheet holds {MOST_ROWS} rows, not {rows}; {advice}")));
        }
        let workbook = self.workbook(self.table()?).map_err(io::Error::other)?;
        out.write_all(&workbook)
    }

    /// The cells of `complexes.tsv`, its header first.
    fn table(&self) -> io::Result<Vec<csv::StringRecord>> {
        let rows = || self.complexes.iter().map(|&(_, row)| row);
        let validated =
            rows().any(|row| row.go_p.is_some() || row.string_score.or(row.min_coelution).is_some());
        let mut text = Vec::new();
        complexes::write_table(&mut text, rows(), validated, false)?;
        let table = csv::ReaderBuilder::new().delimiter(b'\t').has_headers(false).from_reader(&text[..]);
        Ok(table.into_records().collect::<Result<_, _>>()?)
    }

    fn workbook(&self, table: Vec<csv::StringRecord>) -> Result<Vec<u8>, XlsxError> {
        let mut workbook = Workbook::new();
        // The default is the time of writing, which would make each export differ.
        workbook.set_properties(
            &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
        );
        let name = |protein| Value::Text(self.proteins.name(protein).into());
        let has_genes = !self.genes.is_empty();
        let gene = |protein| has_genes.then(|| Value::Text(self.genes.label(protein)));

        let header: Vec<&str> = table[0].iter().collect();
        let cells = table[1..].iter().map(|record| {
            record.iter().zip(&header).map(|(cell, column)| match cell.parse() {
                Ok(number) if NUMBERS.contains(column) => Value::Number(number),
                _ if FREE_TEXT.contains(column) => Value::Text(escape::read(cell).into()),
                _ => Value::Text(cell.into()),
            })
        });
        fill(workbook.add_worksheet().set_name("Complexes")?, &header, cells)?;

        let members = self.complexes.iter().flat_map(|(complex, row)| {
            complex.members.iter().enumerate().map(|(at, &member)| {
                let support = complex.support.get(at).copied().map_or(Value::Absent, number);
                [Value::Text(row.id.clone()), name(member), support].into_iter().chain(gene(member))
            })
        });
        let header: Vec<&str> =
            ["complex", "protein", "support"].into_iter().chain(has_genes.then_some("gene")).collect();
        fill(workbook.add_worksheet().set_name("Members")?, &header, members)?;

        let header: Vec<&str> = ["protein_a", "protein_b"]
            .into_iter()
            .chain(PAIR_ATTRIBUTES.map(|a| a.0))
            .chain(GENE_COLUMNS.into_iter().filter(|_| has_genes))
            .collect();
        let pairs = (self.pairs.iter()).map(|pair| {
            let ends = [pair.edge.a, pair.edge.b];
            let cells = ends.map(name).into_iter().chain(PAIR_ATTRIBUTES.map(|a| a.2(pair)));
            cells.chain(ends.into_iter().filter_map(gene))
        });
        fill(workbook.add_worksheet().set_name("Pairs")?, &header, pairs)?;
        workbook.save_to_buffer()
    }
}

fn fill(
    sheet: &mut Worksheet,
    header: &[&str],
    rows: impl Iterator<Item = impl IntoIterator<Item = Value>>,
) -> Result<(), XlsxError> {
    // The text format keeps a name as it is when someone edits its cell.
    let (bold, as_text) = (Format::new().set_bold(), Format::new().set_num_format("@"));
    for (column, title) in (0..).zip(header) {
        sheet.write_string_with_format(0, column, *title, &bold)?;
        sheet.set_column_width(
            column,
            if WIDE.contains(title) { 45 } else { title.len().max(8) as u32 + 4 },
        )?;
    }
    let mut last = 0;
    for cells in rows {
        last += 1;
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Value::Number(number) => drop(sheet.write_number(last, column, number)?),
                Value::Text(mut text) if !text.is_empty() => {
                    if let Some((end, _)) = text.char_indices().nth(LONGEST_CELL - 1) {
                        text.replace_range(end.., "…");
                    }
                    sheet.write_string_with_format(last, column, text, &as_text)?;
                }
                _ => {}
            }
        }
    }
    sheet.set_freeze_panes(1, 0)?.autofilter(0, 0, last, header.len() as u16 - 1).map(drop)
}
