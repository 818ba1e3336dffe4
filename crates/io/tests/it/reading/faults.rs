//! Damaged files, and the errors that they give.

use super::*;

const TABLE: &str = "protein\tF1\tF2\nAAA\t1\t2\nBBB\t3\t4\nCCC\t5\t6\n";

#[test]
fn damaged_files_are_named_with_their_cause() {
    let packed = gzip(TABLE.as_bytes());
    let zipped = zip(&[("a.tsv", TABLE.as_bytes())]);
    for (contents, cause) in [
        (&packed[..packed.len() - 12], "cut short"),
        (&packed[..packed.len() - 2], "cut short"),
        (&zipped[..zipped.len() - 30], "cut short"),
        (&zip(&[("a.tsv", b"a"), ("b.tsv", b"b")]), "2 data files"),
        (b"\n<!DOCTYPE html>\n<html><body>404</body></html>", "web page"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
        (b"\xd0\xcf\x11\xe0 and no more", "workbook"),
    ] {
        for key in ["cfms", "apms", "location", "pairs", "reference", "identifiers"] {
            assert_mentions(&Inputs::of(key, contents).error(), &[&format!("{key}.txt"), cause]);
        }
    }
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    for (text, parts) in [
        (
            TABLE.replace("BBB\t3", "\n\nBBB\t3 or so").replace('\n', "\r\n"),
            &["line 5, column \"F1\"", "\"3 or so\""][..],
        ),
        (TABLE.replace("\t6", "\t6\t7\t8"), &["line 4", "5 cells"]),
        (TABLE.replace("BBB", "\"BBB"), &["line 3", "quotation mark"]),
        (TABLE.replace('\t', ",").replace("AAA", "\"AAA"), &["line 2", "quotation mark"]),
        ("protein\tF1\tF2\n".into(), &["no rows"]),
        (String::new(), &["empty"]),
    ] {
        assert_mentions(&Inputs::of("cfms", text).error(), parts);
    }
}

#[test]
fn a_missing_file_and_a_repeated_name_are_errors() {
    let mut inputs = Inputs::of("cfms", TABLE).with("expression", TABLE);
    inputs.sources.cfms[0].name = Some("one".into());
    inputs.sources.expression[0].name = Some("one".into());
    assert_mentions(&inputs.error(), &["used twice", "\"one\""]);
    inputs.sources.cfms[0].file = inputs.folder.path().join("*.tsv").into();
    assert_mentions(&inputs.error(), &["*.tsv", "no file matches"]);
}
