//! What stands around the header of a table of profiles: mzTab's metadata, and Perseus's rows of types.

use std::collections::{BTreeMap, BTreeSet};

use crate::Result;
use crate::read::columns::names_proteins;
use crate::table::{Row, Table};

#[derive(Default)]
pub struct Preamble {
    /// The columns that Perseus calls main.
    pub main_columns: Option<Vec<usize>>,
    /// mzTab's `MTD` lines.
    metadata: BTreeMap<String, String>,
}

impl Preamble {
    /// Reads an mzTab file up to its proteins. Other tables are left as they are.
    pub fn of_mztab(table: &mut Table) -> Result<Option<Self>> {
        if !table.preview().take(50).any(|row| row.text(0) == "MTD" && row.text(1) == "mzTab-version") {
            return Ok(None);
        }
        let metadata = table.open_section("PRH", "PRT")?;
        let pair =
            |cells: Vec<String>| <[String; 3]>::try_from(cells).ok().map(|[_, key, value]| (key, value));
        Ok(Some(Self { metadata: metadata.into_iter().filter_map(pair).collect(), ..Self::default() }))
    }

    /// Takes the types of a Perseus matrix from the rows below its header, or from before its headers.
    pub fn of_perseus(table: &mut Table) -> Self {
        let is_note = |row: &Row| row.text(0).starts_with("#!{");
        let types = table.preview().take_while(is_note).find(|row| row.text(0).starts_with("#!{Type}"));
        let mut main_columns = types.map(|row| {
            (0..row.len()).filter(|&column| row.text(column).trim_prefix("#!{Type}") == "E").collect()
        });
        table.skip(table.preview().take_while(is_note).count());
        let bare = |header: &String| {
            ["T: ", "N: ", "C: ", "M: "].iter().find_map(|mark| header.strip_prefix(mark).map(str::to_owned))
        };
        let header = table.header().to_vec();
        if header.iter().any(|name| name.strip_prefix("T: ").is_some_and(names_proteins)) {
            main_columns =
                Some((0..header.len()).filter(|&column| bare(&header[column]).is_none()).collect());
            table.set_header(header.iter().map(|name| bare(name).unwrap_or_else(|| name.clone())).collect());
        }
        Self { main_columns, ..Self::default() }
    }

    /// Names mzTab's `assay[1]` after its run, and `study_variable[1]` by its description, if those differ.
    pub fn describe(&self, quantity: &str, names: &mut [String]) {
        let get = |key: String| self.metadata.get(&key);
        let describe = |name: &String| {
            let number = name.trim_matches(['[', ']']);
            if quantity.ends_with("assay") {
                get(format!("{}-location", get(format!("assay[{number}]-ms_run_ref"))?))
            } else {
                get(format!("study_variable[{number}]-description"))
            }
        };
        let described: Vec<String> = names.iter().filter_map(describe).map(|text| run_name(text)).collect();
        if described.iter().collect::<BTreeSet<_>>().len() == names.len() {
            names.clone_from_slice(&described);
        }
    }
}

/// A run's name without its folder, or the number that Spectronaut puts before it.
pub fn run_name(header: &str) -> String {
    let is_path = header.contains('\\') || header.matches('/').count() > 1 || header.starts_with("./");
    let name = if is_path { header.rsplit(['\\', '/']).next().unwrap_or(header) } else { header };
    let digits = name.trim_prefix("X.").trim_prefix('[');
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let run =
        rest.strip_prefix("] ").or_else(|| rest.strip_prefix("..")).filter(|_| rest.len() < digits.len());
    run.unwrap_or(name).to_owned()
}

/// Refuses a header of several rows, as pandas writes for an index of several levels.
pub fn check_header_rows(table: &Table) -> Result<()> {
    let is_corner = |row: Row| row.len() == 1 && names_proteins(row.text(0));
    let rows: Vec<Row> = table.preview().take(8).collect();
    match rows.iter().position(|&row| is_corner(row)) {
        Some(at @ 1..) if rows[..at].iter().all(|row| row.len() > 2 && row.len() == table.width()) => {
            Err(rows[at]
                .error(format!("the header takes {} rows", at + 1))
                .fix("Join them into one row, with headers such as ctrl_rep1_F01"))
        }
        _ => Ok(()),
    }
}
