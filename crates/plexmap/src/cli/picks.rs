//! The flags that pick columns and sheets from tables of profiles.

use plexmap_io::Sources;
use plexmap_io::sources::{Files, Samples};

#[derive(clap::Args, Clone, Debug, Default)]
pub struct Picks {
    /// The columns of the --cfms tables that hold the fractions, such as 'SEC_F*'
    #[arg(long, value_name = "PATTERN", help_heading = "Inputs")]
    pub fractions: Option<String>,
    /// The sheet to read from workbooks of profiles, or a pattern for several
    #[arg(long, value_name = "NAME", help_heading = "Inputs")]
    pub sheet: Option<String>,
}

impl Picks {
    /// `has_own_study` tells that the last study is that of `--cfms` or a design, which alone is then meant.
    pub fn apply(&self, sources: &mut Sources, has_own_study: bool) -> anyhow::Result<()> {
        if let Some(pattern) = &self.fractions {
            anyhow::ensure!(
                !sources.cfms.is_empty(),
                "--fractions needs a table of fractions: give one with --cfms"
            );
            let meant = sources.cfms.iter_mut().rev().take(if has_own_study { 1 } else { usize::MAX });
            meant.for_each(|source| source.samples = Some(Samples::Pattern(pattern.clone())));
        }
        if self.sheet.is_some() {
            let profiles =
                sources.cfms.iter_mut().chain(&mut sources.expression).chain(&mut sources.location_profiles);
            let mut sheets: Vec<_> = (profiles.map(|source| (&source.file, &mut source.sheet)))
                .chain(sources.location.iter_mut().map(|source| (&source.file, &mut source.sheet)))
                .filter(|(_, sheet)| sheet.is_none())
                .collect();
            // A pipe's name does not tell that it is a workbook.
            if sheets.iter().any(|(files, _)| are_workbooks(files)) {
                sheets.retain(|(files, _)| are_workbooks(files));
            }
            anyhow::ensure!(!sheets.is_empty(), "--sheet needs a workbook of profiles");
            sheets.into_iter().for_each(|(_, sheet)| sheet.clone_from(&self.sheet));
        }
        Ok(())
    }
}

fn are_workbooks(files: &Files) -> bool {
    let mut names = files.0.iter().map(|file| file.to_string_lossy().to_lowercase());
    names.all(|name| name.contains(".xls") || name.ends_with(".ods"))
}
