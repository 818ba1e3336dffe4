//! One table as people, Windows and spreadsheets save it.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use super::*;

const CLEAN: &str = "protein\tF1\tF2\tF3\nAAA\t1.5\t0\t1200.25\nBBB\tNA\t2\t3\nCCC\t4\t5\t6\n";
const ROWS: [&str; 3] = ["AAA 1.5 0 1200.25", "BBB NaN 2 3", "CCC 4 5 6"];

#[test]
fn every_form_gives_the_same_values() {
    let commas = CLEAN.replace('\t', ",");
    let texts = [
        ("commas", commas.clone()),
        ("decimal commas", CLEAN.replace('\t', ";").replace('.', ",")),
        ("decimal commas and thousands", CLEAN.replace('.', ",").replace("1200", "1.200")),
        ("thousands", CLEAN.replace("1200", "1,200")),
        ("spaces", CLEAN.replace('\t', "  ")),
        ("spaces after commas", CLEAN.replace('\t', ", ")),
        ("quotes", commas.replace("AAA", "\"AAA\"").replace("F1", "\"F1\"")),
        ("CRLF", CLEAN.replace('\n', "\r\n")),
        ("CR", CLEAN.replace('\n', "\r")),
        ("no last line end", CLEAN.trim_end().into()),
        ("byte-order mark", format!("\u{feff}{CLEAN}")),
        ("title", format!("Table S1, all proteins\n\n{commas}")),
        ("padded title", format!("Table S1\t\t\t\n{CLEAN}")),
        ("comments", format!("# made today\n# by hand\n{CLEAN}# the end\n")),
        ("separator line", format!("sep=,\n{commas}")),
        ("two header rows", format!("Sample\tSEC\tSEC\tSEC\n{CLEAN}")),
        ("empty rows", CLEAN.replace("BBB", "\n\t\t\t\nBBB")),
        ("empty columns", CLEAN.lines().map(|line| format!("\t{line}\t\t\n")).collect()),
        ("header one field short", CLEAN.replace("protein\t", "")),
        ("short header padded by a spreadsheet", CLEAN.replace("protein\t", "").replace("F3", "F3\t")),
        ("no header", CLEAN.split_once('\n').unwrap().1.into()),
        (
            "row numbers",
            CLEAN.lines().zip(["", "1", "2", "3"]).map(|(line, n)| format!("{n}\t{line}\n")).collect(),
        ),
        ("row of totals", format!("{CLEAN}Total\t5.5\t7\t1209.25\n")),
        ("two files joined", CLEAN.replace("CCC", "protein\tF1\tF2\tF3\nCCC")),
        ("code fence", format!("```\n{CLEAN}```\n")),
    ];
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let bytes = [
        ("UTF-16", utf16),
        ("Windows-1252 title", [b"5 \xb5g each\n", CLEAN.as_bytes()].concat()),
        ("gzip", gzip(CLEAN.as_bytes())),
        ("gzip in two parts", [gzip(&CLEAN.as_bytes()[..20]), gzip(&CLEAN.as_bytes()[20..])].concat()),
        ("zip from a Mac", zip(&[("__MACOSX/._a.tsv", b"x"), ("a.tsv", CLEAN.as_bytes())])),
    ];
    for (form, contents) in texts.map(|(form, text)| (form, text.into_bytes())).into_iter().chain(bytes) {
        let loaded =
            Inputs::of("cfms", contents).try_load().unwrap_or_else(|error| panic!("{form}: {error}"));
        assert_eq!(fractions(&loaded), ROWS, "{form}");
    }
}

#[test]
fn a_workbook_gives_its_fullest_sheet_and_its_dates_are_no_genes() {
    let mut book = Workbook::new();
    book.add_worksheet().set_name("Legend").unwrap().write(0, 0, "About this table").unwrap();
    let sheet = book.add_worksheet().set_name("Data").unwrap();
    for (row, line) in (2..).zip(CLEAN.lines()) {
        for (column, cell) in (1..).zip(line.split('\t')) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) => sheet.write(row, column, cell),
            }
            .unwrap();
        }
    }
    let date = ExcelDateTime::from_ymd(2019, 9, 2).unwrap();
    sheet
        .write_with_format(6, 1, &date, &Format::new().set_num_format("d-mmm"))
        .unwrap()
        .write(6, 2, 9)
        .unwrap();
    let mut inputs = Inputs::of("cfms", book.save_to_buffer().unwrap());
    let loaded = inputs.load();
    assert_eq!(fractions(&loaded), ROWS);
    assert_eq!(dropped(&loaded.reports[0], "date"), 1);
    inputs.sources.cfms[0].sheet = Some("data 2".into());
    assert_mentions(&inputs.error(), &["no such sheet", "Legend, Data"]);
}

#[test]
fn a_number_that_could_be_read_two_ways_is_refused() {
    for text in ["protein\tF1\tF2\nAAA\t1,234\t5\n", "protein;F1;F2\nAAA;1.234;5\n"] {
        assert_mentions(&Inputs::of("cfms", text).error(), &["line 2", "\"F1\"", "thousands", "234"]);
    }
    let column = |cells: &str| {
        let rows =
            (b'A'..).zip(cells.split(' ')).map(|(name, cell)| format!("P{}\t{cell}\t7\n", name as char));
        Inputs::of("cfms", format!("protein\tF1\tF2\n{}", rows.collect::<String>()))
    };
    assert_mentions(&column("12 2.187 480 31.002 9 1.500").error(), &["line 3", "thousands", "2.187"]);
    for decimals in ["12 2.187 480 31.002 9 1.5", "0 2.187 0 31.002 0 1.500"] {
        assert_eq!(fractions(&column(decimals).load())[1], "PB 2.187 7");
    }
}

#[test]
fn a_minus_sign_may_follow_its_number() {
    let loaded = Inputs::of("pairs", "a\tb\tz\nAAA\tBBB\t1.5-\nAAA\tCCC\t0.25-\nBBB\tCCC\t2\n").load();
    let scores: Vec<f32> = loaded.evidence.pairs[0].edges.iter().map(|edge| edge.score).collect();
    assert_eq!(scores, [-1.5, -0.25, 2.0]);
}

#[test]
fn patterns_and_folders_with_spaces_and_brackets_work() {
    let mut inputs = Inputs::new();
    let files = [inputs.file("rep 1.tsv", CLEAN), inputs.file("rep 2.tsv", CLEAN)];
    inputs.file(".DS_Store", "\0");
    for path in [inputs.folder.path().join("rep*"), inputs.folder.path().to_owned()] {
        inputs.sources.cfms = vec![ProfileSource { file: path.into(), ..ProfileSource::default() }];
        assert_eq!(inputs.sources.files().unwrap(), files);
        assert_eq!(inputs.load().evidence.cfms[0].experiments[1].name, "rep 2");
    }
}
