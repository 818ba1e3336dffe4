//! A worksheet as tab-separated text, a line for each of its rows.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::Path;

use calamine::{Data, Range, Reader, SheetVisible};

use crate::{Error, Result};

/// The sheet named `wanted`, or else the fullest visible one: supplements often open with a legend.
/// Its name is returned, and then those of the other visible sheets.
pub fn to_text(path: &Path, mut file: &File, wanted: Option<&str>) -> Result<(Vec<u8>, Vec<String>)> {
    let unreadable = |error: calamine::Error| {
        Error::new(path, format!("the workbook cannot be read ({error})")).fix("Save the sheet as CSV")
    };
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(|error| Error::new(path, error))?;
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(unreadable)?;
    let sheets = book.sheets_metadata().to_vec();
    let mut best: Option<(usize, Range<Data>, &str)> = None;
    for sheet in &sheets {
        if wanted.map_or(sheet.visible == SheetVisible::Visible, |name| name == sheet.name) {
            let range = book.worksheet_range(&sheet.name).map_err(unreadable)?;
            let cells = range.used_cells().count();
            if best.as_ref().is_none_or(|(most, ..)| cells > *most) {
                best = Some((cells, range, &sheet.name));
            }
        }
    }
    let Some((_, range, name)) = best else {
        let names: Vec<&str> = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
        let error = Error::new(path, "the workbook has no such sheet").value(wanted.unwrap_or_default());
        return Err(error.fix(format!("Its sheets are {}", names.join(", "))));
    };
    let text = write(&range).map_err(|error| Error::new(path, error))?;
    let others = sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.name != name);
    Ok((text, [name].into_iter().chain(others.map(|sheet| &*sheet.name)).map(str::to_owned).collect()))
}

fn write(range: &Range<Data>) -> csv::Result<Vec<u8>> {
    let mut text = vec![b'\n'; range.start().map_or(0, |(row, _)| row as usize)];
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(&mut text);
    for row in range.rows() {
        writer.write_record(row.iter().map(cell_text))?;
    }
    writer.flush()?;
    drop(writer);
    Ok(text)
}

fn cell_text(cell: &Data) -> String {
    match cell {
        Data::String(text) => text.replace(['\t', '\r', '\n'], " "),
        // As a serial number, a gene that became a date would pass for an Entrez identifier.
        Data::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        other => other.to_string(),
    }
}
