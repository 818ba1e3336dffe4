//! CORUM's JSON.

use serde::Deserialize;

use super::raw::RawComplexes;
use crate::read::keys::{Keys, Role};
use crate::read::organism;
use crate::text::Lines;
use crate::{Error, Input, Result, SourceReport};

#[derive(Deserialize)]
struct Complex {
    complex_name: String,
    organism: Option<String>,
    subunits: Vec<Subunit>,
}

#[derive(Deserialize)]
struct Subunit {
    swissprot: Option<Names>,
}

#[derive(Default, Deserialize)]
struct Names {
    uniprot_id: Option<String>,
    gene_name: Option<String>,
}

/// Takes the first line that is not empty.
pub fn starts(line: &str) -> bool {
    let rest = line.trim().strip_prefix(['[', '{']).map(str::trim_start);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', '[', '"']))
}

pub fn read(input: &Input, wanted: Option<&str>) -> Result<RawComplexes> {
    let (path, mut lines, mut text) = (input.name(), Lines::open(input)?, String::new());
    while let Some((_, line)) = lines.next_line()? {
        text.extend([line, "\n"]);
    }
    let entries: Vec<Complex> = serde_json::from_str(&text).map_err(|error| {
        let cause = format!("this is JSON, but not that of CORUM 5 ({error})");
        Error::new(path, cause).fix("Give the complexes as a table, as GMT, or one a line")
    })?;
    let organisms: Vec<String> =
        entries.iter().map(|entry| entry.organism.clone().unwrap_or_default()).collect();
    let keep = organism::select(path, &organisms, wanted)?;
    let mut raw = RawComplexes {
        keys: Keys::new(Role::Member, vec!["\"uniprot_id\"".into(), "\"gene_name\"".into()]),
        report: SourceReport {
            layout: "CORUM, JSON".into(),
            rows: entries.len() as u64,
            ..Default::default()
        },
        ..RawComplexes::default()
    };
    for ((entry, keep), organism) in entries.into_iter().zip(keep).zip(&organisms) {
        if !keep {
            raw.report.drop(organism::OTHER, 1, organism);
            continue;
        }
        let mut members = Vec::new();
        for subunit in entry.subunits {
            let Names { uniprot_id, gene_name } = subunit.swissprot.unwrap_or_default();
            for (position, name) in [uniprot_id, gene_name].iter().enumerate() {
                members.extend(name.as_ref().map(|name| raw.keys.add_at(position, name, path)).transpose()?);
            }
        }
        raw.complexes.push((entry.complex_name, members));
    }
    Ok(raw)
}
