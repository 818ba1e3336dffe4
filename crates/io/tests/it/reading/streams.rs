//! Readers on bytes that are in no file.

use plexmap_io::{Identifiers, Input, read};

use super::*;

fn input(bytes: impl AsRef<[u8]>) -> Input {
    Input::new("bytes", bytes.as_ref()).unwrap()
}

#[test]
fn readers_take_byte_strings_packed_or_not() {
    let text = b"A\tB\tC\nB\tD\n";
    for bytes in [text.to_vec(), gzip(text), zip(&[("list.txt", text)])] {
        let input = input(bytes);
        assert_eq!(read::proteins(&input).unwrap(), ["A", "B", "C", "D"]);
        assert_eq!(read::complexes(&input, None, |_| true).unwrap()[1].members, ["B", "D"]);
    }
    assert_eq!(Identifiers::from_input(input(HGNC)).unwrap().resolve("P22222").unwrap(), "BBB");
    assert_mentions(&read::edges(input("A\tB\t1\nA\tC\tx\n")).unwrap_err().to_string(), &["bytes, line 2"]);
}
