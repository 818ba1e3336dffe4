//! Loads that overlap in time share their copies of pipes, so this test needs a process of its own.
#![cfg(unix)]

use plexmap_io::Sources;
use plexmap_io::sources::ApmsSource;

#[test]
fn a_named_pipe_is_read_anew_by_each_load() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let apms = vec![ApmsSource { file: pipe.clone().into(), ..ApmsSource::default() }];
    let sources = Sources { apms, ..Sources::default() };
    for (text, names) in [("A\tB\t2\n", ["A", "B"]), ("A\tC\t3\n", ["A", "C"])] {
        let pipe = pipe.clone();
        std::thread::spawn(move || std::fs::write(pipe, text));
        assert_eq!(plexmap_io::load(&sources).unwrap().evidence.proteins.names(), names);
    }
}
