//! Picks one organism's rows from a file of several.

use std::collections::BTreeSet;
use std::path::Path;

use crate::summary::some_of;
use crate::table::key;
use crate::{Error, Result};

pub const OTHER: &str = "complex of another organism";

/// The common names, Latin names and taxonomy identifiers that references use.
const SYNONYMS: [&[&str]; 12] = [
    &["human", "homosapiens", "9606"],
    &["mouse", "musmusculus", "10090"],
    &["rat", "rattusnorvegicus", "10116"],
    &["bovine", "cow", "cattle", "bostaurus", "9913"],
    &["pig", "susscrofa", "9823"],
    &["dog", "canislupusfamiliaris", "9615"],
    &["rabbit", "oryctolaguscuniculus", "9986"],
    &["yeast", "saccharomycescerevisiae", "559292", "4932"],
    &["fly", "drosophilamelanogaster", "7227"],
    &["worm", "caenorhabditiselegans", "6239"],
    &["arabidopsis", "arabidopsisthaliana", "3702"],
    &["ecoli", "escherichiacoli", "83333"],
];

fn canonical(name: &str) -> String {
    let name = key(name.split('(').next().unwrap_or(name).trim_end_matches(".0"));
    SYNONYMS.iter().find(|names| names.contains(&&*name)).map_or(name, |names| names[0].to_owned())
}

/// Which of `organisms` to keep: those that are `wanted`; by default the only one, or else human.
pub fn select(path: &Path, organisms: &[String], wanted: Option<&str>) -> Result<Vec<bool>> {
    let present: BTreeSet<&String> = organisms.iter().collect();
    let chosen = canonical(wanted.unwrap_or("human"));
    if chosen == "all" || wanted.is_none() && present.len() <= 1 {
        return Ok(vec![true; organisms.len()]);
    }
    let keep: Vec<bool> = organisms.iter().map(|organism| canonical(organism) == chosen).collect();
    if !keep.contains(&true) {
        let present = some_of(&Vec::from_iter(present), 12);
        let error =
            Error::new(path, "nothing in the file is of the organism").value(wanted.unwrap_or("human"));
        return Err(error.fix(format!("Set --organism to \"all\", or to one of {present}")));
    }
    Ok(keep)
}
