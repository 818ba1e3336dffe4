//! Each stated limit on inputs is refused within a cap on memory.
#![cfg(target_os = "linux")]

use std::io::{Cursor, Write};
use std::process::Command;

use plexmap_io::folder::write_file;
use plexmap_io::limits;

use crate::scratch::Scratch;

const CAP_KIB: u32 = 512 << 10;

#[track_caller]
fn assert_refused(flag: &str, name: &str, bytes: &[u8], message: &str) {
    let scratch = Scratch::with(&[]);
    write_file(&scratch.path(name), &[], |sink| sink.write_all(bytes)).unwrap();
    let script = format!("ulimit -v {CAP_KIB} && exec \"$0\" --threads 1 check {flag} \"$1\"");
    let output = Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_plexmap")])
        .arg(scratch.path(name))
        .output()
        .unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && error.contains(message), "{}: {error}", output.status);
}

#[test]
fn long_lines_and_many_columns() {
    let line = vec![b'a'; limits::LINE_BYTES as usize + 1];
    assert_refused("--cfms", "line.gz", &line, "longer than the limit of 16 MiB");
    assert_refused("--reference", "line.gz", &line, "longer than the limit of 16 MiB");
    assert_refused("--cfms", "wide", "a\t".repeat(limits::COLUMNS + 1).as_bytes(), "limit of 100000 columns");
}

#[test]
fn many_proteins_and_many_names() {
    let pairs = |count: usize| (0..count / 2 + 1).map(|at| format!("a{at}\tb{at}\n")).collect::<String>();
    assert_refused("--pairs", "proteins", pairs(limits::PROTEINS).as_bytes(), "the limit is 100000");
    assert_refused("--pairs", "names", pairs(limits::NAMES).as_bytes(), "limit of 1000000 distinct names");
}

#[test]
fn a_long_table_that_would_fill_a_huge_matrix() {
    let rows: String = (0..20_000).map(|at| format!("p{at}\t{at}\t1\n")).collect();
    assert_refused(
        "--cfms",
        "long",
        format!("protein\tfraction\tvalue\n{rows}").as_bytes(),
        "limit of 200000000 values",
    );
}

#[test]
fn many_stacked_experiments() {
    let rows: String = (0..=limits::STACKED).map(|at| format!("p\t{at}\t1\t2\n")).collect();
    assert_refused(
        "--cfms",
        "stacked",
        format!("protein\treplicate\tF1\tF2\n{rows}").as_bytes(),
        "limit of 500 experiments",
    );
}

/// A zip archive whose entries each claim to unpack to 3 GiB.
fn swollen(names: &[&str]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(b"text").unwrap();
    }
    let mut bytes = archive.finish().unwrap().into_inner();
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(b"PK\x01\x02") {
            bytes[at + 24..at + 28].copy_from_slice(&(3_u32 << 30).to_le_bytes());
        }
    }
    bytes
}

#[test]
fn archives_that_unpack_to_too_much() {
    assert_refused("--cfms", "a.zip", &swollen(&["a.tsv", "README"]), "limit of 4096 MiB");
    assert_refused("--cfms", "a.xlsx", &swollen(&["xl/workbook.xml"]), "limit of 512 MiB");
}

#[test]
fn a_workbook_with_a_cell_in_its_far_corner() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "protein").unwrap().write(1_048_575, 16_383, 1).unwrap();
    assert_refused("--cfms", "far.xlsx", &book.save_to_buffer().unwrap(), "the workbook cannot be read");
}
