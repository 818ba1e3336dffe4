//! Writes a first config, with comments, for files whose kinds are known.

use std::path::{Path, PathBuf};

use plexmap_io::read::FileKind;
use plexmap_io::sources::{ApmsSource, Files, LocationSource, PairSource, ProfileSource};
use plexmap_io::validation::obo;
use plexmap_io::{Error, Identifiers, Result, Sources};

const OPENING: &str = "\
# Inputs for plexmap. Paths are relative to this file.
#   plexmap check THIS_FILE               shows how each one is read
#   plexmap run THIS_FILE --out results   makes the map
";

/// One entry of a config.
pub struct Entry {
    pub kind: FileKind,
    /// For sources of evidence; distinct among them.
    pub name: String,
    pub files: Vec<PathBuf>,
    pub comments: Vec<String>,
}

/// Reads files with the reader of their kind, and says what they hold.
pub fn describe(kind: FileKind, files: &[PathBuf]) -> Result<String> {
    let (mut sources, file, first) = (Sources::default(), Files(files.to_vec()), files.first().cloned());
    let path = first.as_deref().unwrap_or(Path::new(""));
    match kind {
        FileKind::Identifiers => return Identifiers::read(Some(path)).map(|_| "an identifier map".into()),
        FileKind::Ontology => return obo::read(path).map(|_| "the Gene Ontology".into()),
        FileKind::Annotations | FileKind::String | FileKind::StringNames => {
            return plexmap_io::read::skim(path, kind);
        }
        FileKind::Reference => sources.reference = Some(file),
        FileKind::ReferencePairs => sources.reference_pairs = Some(file),
        FileKind::Apms => sources.apms.push(ApmsSource { file, ..ApmsSource::default() }),
        FileKind::Cfms => sources.cfms.push(ProfileSource { file, ..ProfileSource::default() }),
        FileKind::Expression => sources.expression.push(ProfileSource { file, ..ProfileSource::default() }),
        FileKind::Location => sources.location.push(LocationSource { file, ..LocationSource::default() }),
        FileKind::Pairs => sources.pairs.push(PairSource { file, ..PairSource::default() }),
    }
    let reports = plexmap_io::load(&sources)?.reports;
    let report = reports.first().ok_or_else(|| Error::new(path, "nothing was read"))?;
    Ok(format!("{}; {}", report.layout, report.size()))
}

/// A kind's key, and the optional keys worth showing for a source of that kind.
fn keys(kind: FileKind) -> (&'static str, Option<&'static str>) {
    match kind {
        FileKind::Identifiers => ("identifiers", None),
        FileKind::Reference => ("reference", None),
        FileKind::ReferencePairs => ("reference_pairs", None),
        FileKind::Apms => ("apms", Some("bait, prey, run, count, intensity, scores, baits, controls")),
        FileKind::Cfms => ("cfms", Some("id, fractions, quantity, counts, missing, transposed")),
        FileKind::Expression => ("expression", Some("id, samples, quantity, missing, transposed")),
        FileKind::Location => ("location", Some("id, location")),
        FileKind::Pairs => ("pairs", Some("a, b, score")),
        FileKind::Ontology => ("ontology", None),
        FileKind::Annotations => ("annotations", None),
        FileKind::String => ("string", None),
        FileKind::StringNames => ("string_names", None),
    }
}

/// The text of a config that will stand in `folder`. With no folder, its paths are absolute.
pub fn text(entries: &[Entry], folder: Option<&Path>) -> String {
    let of_kind = |kind: FileKind| entries.iter().filter(move |entry| entry.kind == kind);
    let mut text = OPENING.to_owned();
    for (kind, hint) in [
        (
            FileKind::Identifiers,
            "# Needed if the files use different kinds of identifier.\n# identifiers = \"hgnc_complete_set.txt\"",
        ),
        (
            FileKind::Reference,
            "# Known complexes to learn from, here or as --reference.\n# reference = \"corum_humanComplexes.txt\"",
        ),
    ] {
        if of_kind(kind).next().is_none() {
            text += &format!("\n{hint}\n");
        }
    }
    let mut sorted: Vec<&Entry> = entries.iter().collect();
    sorted.sort_by_key(|entry| entry.kind);
    for (at, entry) in sorted.iter().enumerate() {
        let previous = at.checked_sub(1).map(|before| sorted[before].kind);
        if entry.kind >= FileKind::Ontology && previous.is_none_or(|kind| kind < FileKind::Ontology) {
            text += "\n# Independent evidence, against which the finished map is held.\n[validation]\n";
        }
        text += "\n";
        text.extend(
            entry.comments.iter().map(|comment| format!("# {}\n", comment.replace(char::is_control, " "))),
        );
        text += &lines(entry, previous == Some(entry.kind), folder);
    }
    if of_kind(FileKind::Cfms).next().is_none() {
        text += "\n# Add your own experiments like this; [[apms]] and [[expression]] are alike.\n";
        text += "# [[cfms]]\n# name = \"my_fractions\"\n# file = \"proteinGroups.txt\"\n";
    }
    text
}

fn lines(entry: &Entry, follows_its_like: bool, folder: Option<&Path>) -> String {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let paths: Vec<String> = entry.files.iter().map(|file| quoted(&shown(file, folder))).collect();
    let files =
        if let [only] = &paths[..] { only.clone() } else { format!("[\n    {},\n]", paths.join(",\n    ")) };
    match keys(entry.kind) {
        (key, Some(more)) => {
            format!(
                "[[{key}]]\nname = {}\nfile = {files}\n# If it is misread, set any of: {more}\n",
                quoted(&entry.name)
            )
        }
        (key, None) if follows_its_like => {
            format!("# Only one can be used at a time.\n# {key} = {}\n", files.replace('\n', "\n# "))
        }
        (key, None) => format!("{key} = {files}\n"),
    }
}

/// A path from `folder` if it lies under it, or else from the root.
fn shown(file: &Path, folder: Option<&Path>) -> String {
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let file = absolute(file);
    let relative = folder.and_then(|folder| file.strip_prefix(absolute(&folder.join("."))).ok());
    relative.unwrap_or(&file).to_string_lossy().into_owned()
}
