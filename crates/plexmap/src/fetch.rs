//! Downloads public sources. Nothing else in plexmap uses the network.

mod download;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
pub use download::Client;
use plexmap_io::read::FileKind;
use serde::Deserialize;

use crate::config::draft::{self, Entry};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalogue {
    #[serde(rename = "source")]
    pub sources: Vec<Source>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub name: String,
    pub kind: FileKind,
    pub url: String,
    /// The name to save it under.
    pub file: String,
    pub credit: String,
    pub licence: String,
}

impl Catalogue {
    /// The catalogue at `path`, or the built-in one of human sources.
    pub fn read(path: Option<&Path>) -> anyhow::Result<Self> {
        let context = || format!("the catalogue {}", path.unwrap_or(Path::new("built in")).display());
        let text = path.map_or(Ok(include_str!("fetch/catalogue.toml").into()), std::fs::read_to_string);
        let catalogue: Self = toml::from_str(&text.with_context(context)?).with_context(context)?;
        for Source { name, file, .. } in &catalogue.sources {
            let is_plain = !file.contains(['/', '\\', ':']) && !file.starts_with('.') && !file.is_empty();
            ensure!(is_plain, "{}: the file of {name} must be a plain name, not {file:?}", context());
            let twins = catalogue.sources.iter().filter(|other| other.name == *name || other.file == *file);
            ensure!(twins.count() == 1, "{}: the name or the file of {name} is used twice", context());
        }
        Ok(catalogue)
    }
}

impl Source {
    /// Puts the source in `folder`, and gives its entry for a config. A file that is there is kept, unless
    /// `refresh` is set. A download takes its name only once its reader has accepted it.
    pub fn fetch(&self, folder: &Path, client: &Client, refresh: bool) -> anyhow::Result<Entry> {
        let path = folder.join(&self.file);
        let describe = |path: PathBuf| draft::describe(self.kind, &[path]);
        let contents = if path.exists() && !refresh {
            describe(path.clone()).context("the saved file cannot be read; --refresh replaces it")?
        } else {
            let waiting = tempfile::Builder::new().prefix(".plexmap-").tempdir_in(folder)?;
            let download = waiting.path().join(&self.file);
            client.download(&self.url, &download).with_context(|| self.url.clone())?;
            let contents =
                describe(download.clone()).with_context(|| format!("{} gave no usable file", self.url))?;
            std::fs::rename(download, &path).with_context(|| path.display().to_string())?;
            contents
        };
        let comments = vec![self.credit.clone(), format!("Licence: {}", self.licence), contents];
        Ok(Entry { kind: self.kind, name: self.name.clone(), files: vec![path], comments })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_catalogue_parses_and_uses_https() {
        let sources = Catalogue::read(None).unwrap().sources;
        assert!(!sources.is_empty() && sources.iter().all(|source| source.url.starts_with("https://")));
    }
}
