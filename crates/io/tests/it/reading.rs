//! Reading inputs, and the helpers that its topics share.

mod annotations;
mod apms;
mod controls;
mod faults;
mod names;
mod orthologs;
mod pairs;
mod profile_formats;
mod profile_shapes;
mod profiles;
mod properties;
mod public_data;
mod references;
mod saved_forms;
mod screens;
mod streams;

use std::path::PathBuf;

use plexmap_core::data::evidence::{Profiles, Purifications};
use plexmap_core::data::protein::Protein;
use plexmap_io::sources::{ApmsSource, LocationSource, PairSource, ProfileSource};
use plexmap_io::{Loaded, Result, SourceReport, Sources};

/// Sources whose files are written to a folder of their own.
struct Inputs {
    folder: tempfile::TempDir,
    sources: Sources,
}

impl Inputs {
    fn new() -> Self {
        Self {
            folder: tempfile::Builder::new().prefix("my data [1] ").tempdir().unwrap(),
            sources: Sources::default(),
        }
    }

    fn of(key: &str, contents: impl AsRef<[u8]>) -> Self {
        Self::new().with(key, contents)
    }

    fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// Adds a file under its key in a config.
    fn with(mut self, key: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.file(&format!("{key}.txt"), contents);
        let (sources, file) = (&mut self.sources, path.clone().into());
        match key {
            "apms" => sources.apms.push(ApmsSource { file, ..ApmsSource::default() }),
            "cfms" => sources.cfms.push(ProfileSource { file, ..ProfileSource::default() }),
            "expression" => sources.expression.push(ProfileSource { file, ..ProfileSource::default() }),
            "location" => sources.location.push(LocationSource { file, ..LocationSource::default() }),
            "pairs" => sources.pairs.push(PairSource { file, ..PairSource::default() }),
            "reference" => sources.reference = Some(path.into()),
            "reference_pairs" => sources.reference_pairs = Some(path.into()),
            "orthologs" => sources.orthologs = Some(path),
            "identifiers" => sources.identifiers = Some(path),
            _ => panic!("no key {key}"),
        }
        self
    }

    fn try_load(&self) -> Result<Loaded> {
        plexmap_io::load(&self.sources)
    }

    fn load(&self) -> Loaded {
        self.try_load().unwrap_or_else(|error| panic!("{error}"))
    }

    fn error(&self) -> String {
        self.try_load().err().expect("an error").to_string()
    }
}

/// A made-up table in HGNC's layout.
const HGNC: &str = "\
hgnc_id\tsymbol\tname\tlocus_group\talias_symbol\tprev_symbol\tentrez_id\tensembl_gene_id\tuniprot_ids
HGNC:1\tAAA\tfirst, mitochondrial\tprotein-coding gene\t\"SHARED|NA|ONLYA\"\tOLDA\t56169\tENSG00000000001\tP11111
HGNC:2\tBBB\tsecond\tprotein-coding gene\t\"SHARED|AAA|Mar-01\"\t\t2\tENSG00000000002\tP22222
HGNC:3\tCCC\tthird\tprotein-coding gene\tOLDA\tSEPT2\t43710\tENSG00000000003\t\"P33333|Q33333\"
HGNC:4\tC1orf4\tfourth\tprotein-coding gene\t\t\t4\tENSG00000000004\tP44444
HGNC:5\tRNA5\tfifth\tnon-coding RNA\t\t\t5\tENSG00000000005\t
";

/// Each row as `name value value`.
fn rows(loaded: &Loaded, profiles: &Profiles) -> Vec<String> {
    let text = |(protein, row): (Protein, &[f32])| {
        row.iter()
            .fold(loaded.evidence.proteins.name(protein).to_owned(), |text, value| format!("{text} {value}"))
    };
    profiles.rows().map(text).collect()
}

/// The rows of the first fractionation.
fn fractions(loaded: &Loaded) -> Vec<String> {
    rows(loaded, &loaded.evidence.cfms[0].experiments[0])
}

/// Each observation of the first screen as `run bait prey amount`.
fn observations(loaded: &Loaded) -> Vec<String> {
    let (Purifications { baits, observations, .. }, names) =
        (&loaded.evidence.apms[0], &loaded.evidence.proteins);
    let text = |seen: &plexmap_core::data::evidence::Observation| {
        format!(
            "{} {} {} {}",
            seen.run,
            names.name(baits[seen.run as usize]),
            names.name(seen.prey),
            seen.amount
        )
    };
    observations.iter().map(text).collect()
}

/// Each reference complex as its members between spaces.
fn complexes(loaded: &Loaded) -> Vec<String> {
    let names = |members: &[Protein]| {
        members.iter().map(|&m| loaded.evidence.proteins.name(m)).collect::<Vec<_>>().join(" ")
    };
    loaded.reference.complexes.iter().map(|complex| names(&complex.members)).collect()
}

/// The number dropped for the reasons that mention `word`.
fn dropped(report: &SourceReport, word: &str) -> u64 {
    report.dropped.iter().filter(|dropped| dropped.reason.contains(word)).map(|dropped| dropped.count).sum()
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text:?} lacks one of {parts:?}");
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    std::io::copy(&mut flate2::read::GzEncoder::new(bytes, flate2::Compression::fast()), &mut packed)
        .unwrap();
    packed
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
