//! A quantity that was asked for must have been read.

use crate::{Error, Result, SourceReport, Sources};

/// Tables that name their quantities refuse any other as they are read. This is for those that name none.
pub fn check(sources: &Sources, reports: &[SourceReport]) -> Result<()> {
    let fix = "Leave it out, or pick columns with --fractions, or `samples` in a config";
    let profiles = sources.cfms.iter().chain(&sources.expression).chain(&sources.location_profiles);
    let screens = sources.apms.iter().map(|source| (&source.quantity, &source.file));
    for (wanted, file) in profiles.map(|source| (&source.quantity, &source.file)).chain(screens) {
        let Some(wanted) = wanted else { continue };
        let files: Vec<String> = file.expand()?.iter().map(|file| file.display().to_string()).collect();
        if reports.iter().any(|report| report.files == files && report.quantity.is_none()) {
            return Err(Error::new(&files[0], "there is no such quantity").value(wanted).fix(fix));
        }
    }
    match &sources.quantity {
        Some(wanted) if reports.iter().all(|report| report.quantity.is_none()) => {
            Err(Error::plain("no input has such a quantity").value(wanted).fix(fix))
        }
        _ => Ok(()),
    }
}
