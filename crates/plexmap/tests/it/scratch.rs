//! A temporary folder to run the command in.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    /// A folder with these files, by name and text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs plexmap, expecting the exit code `code`, and gives its standard output and standard error.
    /// Arguments are separated by spaces, and a leading `shared/` stands for the folder of real data.
    #[track_caller]
    pub fn run(&self, code: i32, arguments: &str) -> (String, String) {
        let outside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
        let argument =
            |word: &str| if word.starts_with("shared/") { outside.join(word) } else { word.into() };
        let mut command = Command::new(env!("CARGO_BIN_EXE_plexmap"));
        let output =
            command.current_dir(&self.0).args(arguments.split_whitespace().map(argument)).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "plexmap {arguments}\n{err}");
        (out, err)
    }

    /// The standard output of a command that succeeds.
    #[track_caller]
    pub fn output(&self, arguments: &str) -> String {
        self.run(0, arguments).0
    }

    /// Expects the exit code `code`, and `message` in standard error.
    #[track_caller]
    pub fn says(&self, code: i32, arguments: &str, message: &str) {
        let err = self.run(code, arguments).1;
        assert!(err.contains(message), "plexmap {arguments}\n{err}");
    }
}
