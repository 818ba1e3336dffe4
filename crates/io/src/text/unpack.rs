//! Gzip and zip, told by their first bytes and not by the file's name.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;

use super::{parquet, workbook};
use crate::input::{Input, spool, too_large};
use crate::{Error, Result, limits};

type Bytes = Box<dyn Read + Send>;

pub const BUFFER: usize = 1 << 16;
const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";
const PARQUET: &[u8] = b"PAR1\x15";
const OLD_EXCEL: &[u8] = b"\xd0\xcf\x11\xe0";
/// Enough for a workbook in a zip file that a server gzipped.
const LAYERS: usize = 4;

/// The innermost bytes of `input`, and a workbook's sheets with the one read first.
pub fn open(input: &Input, sheet: Option<&str>) -> Result<(Bytes, Vec<String>)> {
    let path = input.name();
    let fail = |error: io::Error| Error::new(path, explain(error));
    let mut bytes: Bytes = Box::new(input.bytes()?);
    for layer in 0..LAYERS {
        let mut reader = BufReader::with_capacity(BUFFER, bytes);
        let start = reader.fill_buf().map_err(fail)?;
        let [gzip, zip, old_excel, is_parquet] =
            [GZIP, ZIP, OLD_EXCEL, PARQUET].map(|magic| start.starts_with(magic));
        if is_parquet {
            // It is read from its end, so a packed or piped one needs a copy.
            let in_place = layer == 0 && input.is_file();
            let file = if in_place { File::open(path) } else { spool(reader, limits::FILE_BYTES) };
            return Ok((Box::new(file.and_then(parquet::Rows::open).map_err(fail)?), Vec::new()));
        }
        if gzip {
            bytes = Box::new(MultiGzDecoder::new(reader));
            continue;
        }
        if !zip && !old_excel {
            return Ok((Box::new(reader), Vec::new()));
        }
        // Archives are read from their end.
        let packed = spool(reader, limits::FILE_BYTES).map_err(fail)?;
        if zip && let Some(entry) = only_entry(&packed).map_err(|error| Error::new(path, error))? {
            bytes = Box::new(entry);
            continue;
        }
        let (text, sheets) = workbook::to_text(path, &packed, sheet)?;
        return Ok((Box::new(Cursor::new(text)), sheets));
    }
    Err(Error::new(path, "this file is packed too many times over").fix("Unpack it first"))
}

/// The one data file of a zip archive, or `None` if the archive is a workbook.
fn only_entry(packed: &File) -> io::Result<Option<File>> {
    let damaged = |error| io::Error::other(format!("the zip file is damaged or cut short ({error})"));
    let mut archive = ZipArchive::new(BufReader::new(packed)).map_err(damaged)?;
    let names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    let is_workbook = names.iter().any(|name| name.starts_with("xl/") || name == "content.xml");
    let limit = if is_workbook { limits::WORKBOOK_BYTES } else { limits::FILE_BYTES };
    if archive.decompressed_size().is_some_and(|size| size > limit.into()) {
        return Err(io::Error::other(too_large(limit)));
    }
    if is_workbook {
        return Ok(None);
    }
    let is_data = |name: &&String| {
        let file = name.rsplit('/').next().unwrap_or_default().to_lowercase();
        !file.is_empty() && ![".", "readme", "licen"].iter().any(|start| file.starts_with(start))
    };
    match names.iter().filter(is_data).collect::<Vec<_>>()[..] {
        [name] => spool(archive.by_name(name).map_err(damaged)?, limit).map(Some).map_err(explain),
        ref files => Err(io::Error::other(format!(
            "the zip file holds {} data files, not one. Unpack it, and name the files to read",
            files.len()
        ))),
    }
}

/// Says what a decompressor's complaint means.
pub fn explain(error: io::Error) -> io::Error {
    use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    match error.kind() {
        UnexpectedEof | InvalidData | InvalidInput => io::Error::other(format!(
            "the compressed file is damaged or cut short ({error}). Download or copy it again"
        )),
        _ => error,
    }
}
