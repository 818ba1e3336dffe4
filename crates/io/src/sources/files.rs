//! Paths, folders and patterns such as `runs/*.tsv`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// One or more paths, each a file, a folder or a pattern.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct Files(pub Vec<PathBuf>);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a path in quotes, or a list of paths")]
enum Written {
    One(PathBuf),
    Many(Vec<PathBuf>),
}

impl From<Written> for Files {
    fn from(written: Written) -> Self {
        match written {
            Written::One(path) => Self(vec![path]),
            Written::Many(paths) => Self(paths),
        }
    }
}

impl From<Files> for Written {
    fn from(Files(mut paths): Files) -> Self {
        if paths.len() == 1 { Self::One(paths.remove(0)) } else { Self::Many(paths) }
    }
}

impl From<PathBuf> for Files {
    fn from(path: PathBuf) -> Self {
        Self(vec![path])
    }
}

impl From<&str> for Files {
    fn from(path: &str) -> Self {
        Self(vec![path.into()])
    }
}

impl Files {
    /// The files, sorted and distinct. A path that matches none is an error.
    pub fn expand(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.0 {
            files.extend(expand(path)?);
        }
        files.sort();
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(identity(file)));
        Ok(files)
    }
}

/// The same for every spelling of a file's path.
pub fn identity(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.into())
}

fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    if path.exists() && !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    // Brackets in the name of a folder that exists are not a pattern.
    let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(""));
    let rest = if folder == path { Path::new("*") } else { path.strip_prefix(folder).unwrap_or(path) };
    let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(rest);
    let is_data = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        file.is_file() && !name.starts_with(['.', '~']) && name != "Thumbs.db" && name != "desktop.ini"
    };
    let matches = glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten();
    let files: Vec<PathBuf> = matches.filter(is_data).collect();
    if files.is_empty() {
        let is_pattern = rest.to_string_lossy().contains(['*', '?']);
        return Err(Error::new(path, if is_pattern { "no file matches" } else { "there is no such file" }));
    }
    Ok(files)
}

/// A file's name without the endings that tell its format.
pub fn stem(path: &Path) -> String {
    const ENDINGS: [&str; 12] =
        ["gz", "zip", "tsv", "csv", "txt", "tab", "dat", "xlsx", "xls", "elut", "cct", "gmt"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut stem = &*name;
    while let Some((start, ending)) = stem.rsplit_once('.')
        && !start.is_empty()
        && ENDINGS.contains(&&*ending.to_ascii_lowercase())
    {
        stem = start;
    }
    stem.replace(char::is_control, " ")
}
