//! Workbooks with several sheets of profiles.

use super::numbering::{Numbering, natural};
use super::raw::RawProfiles;
use crate::{Error, Input, Result};

/// A sheet as read, and whether its rows are peptides.
pub type Sheet = (RawProfiles, bool);

/// Reads those of the sheets that hold proteins' profiles, if they are one or are replicates.
/// The fullest is the first of `names`.
pub fn choose(input: &Input, names: &[String], read: impl Fn(&str) -> Result<Sheet>) -> Result<RawProfiles> {
    let mut sheets = Vec::new();
    for name in names {
        match read(name) {
            Ok((raw, peptides)) => sheets.push((name, raw, peptides)),
            Err(error) if *name == names[0] || are_replicates(&[name, &names[0]]) => return Err(error),
            // A legend, or a table of something else.
            Err(_) => {}
        }
    }
    if sheets.iter().any(|sheet| !sheet.2) {
        sheets.retain(|sheet| !sheet.2);
    }
    let width = |raw: &RawProfiles| raw.experiments.iter().map(|one| one.columns.len()).max().unwrap_or(0);
    let (columns, rows) = sheets.first().map_or((0, 0), |sheet| (width(&sheet.1), sheet.1.keys.len()));
    sheets.retain(|sheet| width(&sheet.1) * 2 > columns && sheet.1.keys.len() * 10 >= rows);
    let taken: Vec<&String> = sheets.iter().map(|sheet| sheet.0).collect();
    if taken.len() > 1 && !are_replicates(&taken) {
        let cause = format!("several sheets hold profiles: {taken:?}");
        return Err(Error::new(input.name(), cause).fix(format!(
            "Pick one with --sheet '{}', or `sheet` in a config. A pattern such as '*' reads each match as an experiment",
            taken[0]
        )));
    }
    let others: Vec<&String> = names.iter().filter(|name| !taken.contains(name)).collect();
    let mut raw = join(input, sheets.into_iter().map(|(name, raw, _)| (name, raw)).collect())?;
    if !others.is_empty() {
        raw.report.note(format!("sheets that were not read: {others:?}"));
    }
    Ok(raw)
}

/// Whether the names differ only in a number or a letter, and that is not the number of a table or a sheet.
fn are_replicates(names: &[&String]) -> bool {
    let names: Vec<Numbering> = names.iter().map(|name| Numbering::of(name)).collect();
    let is_caption = |word: &&str| {
        ["tab", "sheet", "fig", "supp", "data", "feuil", "hoja"].iter().any(|start| word.starts_with(start))
    };
    names.iter().all(Numbering::names_replicate)
        || names.iter().all(|name| name.stem() == names[0].stem()) && !names[0].stem().iter().any(is_caption)
}

/// Puts the experiments of several sheets together.
pub fn join(input: &Input, mut sheets: Vec<(&String, RawProfiles)>) -> Result<RawProfiles> {
    sheets.sort_by(|a, b| natural(a.0, b.0));
    if sheets.len() > 1 {
        for (name, raw) in &mut sheets {
            raw.report.notes.retain(|note| !note.starts_with("read the sheet"));
            raw.experiments.iter_mut().for_each(|experiment| experiment.put_under(name));
        }
    }
    let mut sheets = sheets.into_iter();
    let (first, mut all) =
        sheets.next().ok_or_else(|| Error::new(input.name(), "no sheet holds profiles"))?;
    for (name, mut raw) in sheets {
        if raw.keys.labels != all.keys.labels {
            let cause = format!("the sheets {first:?} and {name:?} name their proteins in different columns");
            return Err(Error::new(input.name(), cause).fix("Give those columns the same headers"));
        }
        for key in raw.experiments.iter_mut().flat_map(|experiment| &mut experiment.rows) {
            *key = all.keys.add(raw.keys.text(*key), input.name())?;
        }
        all.keys.one_row_each = false;
        all.experiments.append(&mut raw.experiments);
        all.report.absorb(&raw.report);
    }
    Ok(all)
}
