//! The TOML file that names a run's inputs and settings.

#[cfg(feature = "cli")]
pub(crate) mod draft;

use std::path::{Path, PathBuf};

use plexmap_io::sources::Files;
use plexmap_io::text::Lines;
use plexmap_io::{Error, Result, Sources};
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use crate::settings::Settings;

const LONGEST: usize = 1 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Config {
    #[serde(flatten)]
    pub sources: Sources,
    #[serde(default)]
    pub method: Settings,
    pub validation: Option<Validation>,
}

/// Independent evidence to hold a finished map against.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Validation {
    /// The Gene Ontology, as OBO.
    pub ontology: Option<PathBuf>,
    /// GO annotations, as GAF.
    pub annotations: Option<PathBuf>,
    /// GO evidence codes to leave out.
    pub excluded_evidence: Option<Vec<String>>,
    pub string: Option<PathBuf>,
    /// STRING's protein information, or its map from UniProt.
    pub string_names: Option<PathBuf>,
    /// Fractionations that the map did not learn from.
    pub coelution: Option<Files>,
}

/// The keys other than the sources. Serde cannot refuse unknown keys of a flattened struct, so the two
/// halves of a file are read apart.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Tables {
    method: Settings,
    validation: Option<Validation>,
}

impl Validation {
    /// With patterns expanded.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let Self { ontology, annotations, string, string_names, coelution, .. } = self;
        let mut files = coelution.as_ref().map_or(Ok(Vec::new()), Files::expand)?;
        files.extend([ontology, annotations, string, string_names].into_iter().flatten().cloned());
        Ok(files)
    }
}

impl Config {
    /// Every file that a run reads.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = self.sources.files()?;
        files.extend(self.method.proteins.iter().chain(self.method.model_file()).cloned());
        files.extend(self.validation.as_ref().map_or(Ok(Vec::new()), Validation::files)?);
        Ok(files)
    }

    /// Paths in the file are relative to its folder.
    pub fn read(path: &Path) -> Result<Self> {
        let (mut lines, mut text) = (Lines::open(path)?, String::new());
        while let Some((_, line)) = lines.next_line()? {
            text.extend([line, "\n"]);
            if text.len() > LONGEST {
                return Err(Error::new(path, "this is too long to be a config").fix(DATA_NEEDS_FLAG));
            }
        }
        let mut config = parse(&text).map_err(|error| explain(path, &text, &error))?;
        let folder =
            path.parent().filter(|_| !plexmap_io::input::is_descriptor(path)).unwrap_or(Path::new(""));
        config.sources.rebase(folder);
        let is_file = config.method.model_file().is_some();
        let Settings { proteins, model, .. } = &mut config.method;
        [proteins.as_mut(), model.as_mut().filter(|_| is_file)]
            .into_iter()
            .flatten()
            .for_each(|path| *path = folder.join(&path));
        if let Some(Validation { ontology, annotations, string, string_names, coelution, .. }) =
            &mut config.validation
        {
            let files = coelution.iter_mut().flat_map(|files| &mut files.0);
            let paths = [ontology, annotations, string, string_names].into_iter().flatten().chain(files);
            paths.for_each(|path| *path = folder.join(&path));
        }
        Ok(config)
    }
}

fn parse(text: &str) -> std::result::Result<Config, toml::de::Error> {
    let whole = DeTable::parse(text)?;
    let is_table = |key: &str| ["method", "validation"].contains(&key);
    let sources =
        whole.get_ref().clone().into_iter().filter(|(key, _)| !is_table(key.get_ref())).collect::<DeTable>();
    let sources = Sources::deserialize(Deserializer::from(Spanned::new(whole.span(), sources)))?;
    let Tables { method, validation } = Tables::deserialize(Deserializer::from(whole))?;
    Ok(Config { sources, method, validation })
}

const DATA_NEEDS_FLAG: &str = "A table of data goes after a flag such as --cfms";

fn explain(path: &Path, text: &str, fault: &toml::de::Error) -> Error {
    let error = Error::new(path, fault.message().trim_end().replace('\n', "; "));
    let Some(before) = fault.span().and_then(|span| text.get(..span.start)) else { return error };
    let number = before.matches('\n').count();
    let line = text.lines().nth(number).unwrap_or_default();
    let error = error.line(number as u64 + 1).value(line);
    if !text.contains('=') || path.extension().is_none_or(|ending| ending != "toml") && number == 0 {
        error.fix(DATA_NEEDS_FLAG)
    } else if line.contains('\\') {
        error.fix("Put a Windows path in single quotes, or write it with /")
    } else if line.contains(['“', '”', '‘', '’']) {
        error.fix("Use straight quotation marks")
    } else if fault.message().contains("expected a sequence") && line.starts_with('[') {
        error.fix("A source starts with double brackets, as in [[cfms]]")
    } else {
        error
    }
}
