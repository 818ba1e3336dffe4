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

#[test]
#[cfg(unix)]
fn a_named_pipe_is_read_anew_by_each_load() {
    let mut inputs = Inputs::new();
    let pipe = inputs.folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    inputs.sources.apms.push(ApmsSource { file: pipe.clone().into(), ..ApmsSource::default() });
    let input = |text: &'static str| {
        let pipe = pipe.clone();
        std::thread::spawn(move || std::fs::write(pipe, text));
        observations(&inputs.load())
    };
    assert_eq!(input("A\tB\t2\n"), ["0 A B 2"]);
    assert_eq!(input("A\tC\t3\n"), ["0 A C 3"]);
}
