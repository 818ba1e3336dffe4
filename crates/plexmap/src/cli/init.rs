//! `plexmap init`: a first config for a set of files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use plexmap_io::folder::write_file;
use plexmap_io::read::{FileKind, guess};
use plexmap_io::sources::{ApmsSource, Files, Names, stem};
use rayon::prelude::*;

use crate::config::draft::{self, Entry};

/// Write a commented config for a set of files, telling their kinds from their contents
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plexmap init sec_*.tsv saint_output.txt corum_humanComplexes.txt --out plexmap.toml"
)]
pub struct Args {
    /// Experiments, a reference and an identifier map, in any order; or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The config to write, which must not exist yet [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let out = args.out.as_deref().filter(|out| *out != Path::new("-"));
    if let Some(out) = out {
        ensure!(!out.is_file(), "{} exists already; remove it, or choose another --out", out.display());
    }
    let mut files = Files(args.files).expand()?;
    // A shell makes the file that it redirects to before a folder is listed.
    files.retain(|file| file.extension().is_none_or(|ending| ending != "toml"));
    let kinds: Vec<_> = files.par_iter().map(guess).collect();
    let mut by_kind = BTreeMap::<FileKind, Vec<PathBuf>>::new();
    for (file, kind) in files.iter().zip(kinds) {
        let kind = kind.context("cannot tell what kind of input this is; leave the file out")?;
        by_kind.entry(kind).or_default().push(file.clone());
    }
    let (mut entries, mut names) = (Vec::new(), Names::default());
    for (kind, files) in by_kind {
        for files in group(kind, files)? {
            let mut comments = vec![draft::describe(kind, &files)?];
            if matches!(kind, FileKind::Cfms | FileKind::Expression) {
                comments.push("The kind is a guess: [[cfms]] for fractions, [[expression]] for samples, [[location]] for organelles.".into());
            }
            let name = names.unused(&if kind == FileKind::Cfms && files.len() > 1 {
                "cfms".into()
            } else {
                stem(&files[0])
            });
            entries.push(Entry { kind, name, files, comments });
        }
    }
    let text = draft::text(&entries, out.and_then(Path::parent));
    Ok(write_file(out.unwrap_or(Path::new("-")), &files, |sink| sink.write_all(text.as_bytes()))?)
}

/// The files of each entry, grouped as the flags group them.
fn group(kind: FileKind, files: Vec<PathBuf>) -> plexmap_io::Result<Vec<Vec<PathBuf>>> {
    Ok(match kind {
        FileKind::Cfms => vec![files],
        FileKind::Apms => ApmsSource::each(&files)?.into_iter().map(|source| source.file.0).collect(),
        _ => files.into_iter().map(|file| vec![file]).collect(),
    })
}
