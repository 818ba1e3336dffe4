//! One complex a line, bare or as GMT.

use std::path::Path;

use super::raw::RawComplexes;
use crate::read::columns::names_proteins;
use crate::read::keys::{Keys, Role};
use crate::table::{is_missing, key};
use crate::text::{FENCE, Lines};
use crate::{Error, Input, Result, SourceReport, limits};

/// The names on a line. Between tabs, a semicolon joins a protein group; elsewhere it separates names.
pub fn split_names(line: &str) -> impl Iterator<Item = &str> {
    let line = line.trim_start_matches('\u{feff}').trim();
    let line = if ["#", "sep=", FENCE].iter().any(|start| line.starts_with(start)) { "" } else { line };
    let grouped = line.contains('\t');
    let names = line.split(move |c: char| c.is_whitespace() || c == ',' || c == '"' || c == ';' && !grouped);
    names.filter(|name| !name.is_empty())
}

pub fn read(input: &Input) -> Result<RawComplexes> {
    let path = input.name();
    let lead = lead(input)?;
    let is_gmt = lead == Lead::NameAndDescription;
    let mut keys = Keys::new(Role::Member, vec!["members".into()]);
    let mut complexes = Vec::new();
    let mut lines = Lines::open(input)?;
    while let Some((number, line)) = lines.next_line()? {
        let (name, members) = match line.splitn(3, '\t').collect::<Vec<_>>()[..] {
            [name, _, members] if is_gmt && !name.starts_with('#') => (Some(name), members),
            _ if is_gmt => continue,
            [name, members] if lead == Lead::Name && !name.starts_with('#') => (Some(name), members),
            // A first cell of several words beside single names is the complex's name.
            [name, first, _] if is_prose(name) && !first.contains(' ') => (Some(name), &line[name.len()..]),
            _ => (None, line),
        };
        let names: Vec<&str> = split_names(members).collect();
        if names.is_empty() || complexes.is_empty() && is_header(&names) {
            continue;
        }
        if names.len() > limits::COLUMNS || complexes.len() >= limits::NAMES {
            let (members, complexes) = (limits::COLUMNS, limits::NAMES);
            let cause = format!("the list is past the limit of {complexes} complexes or {members} members");
            return Err(Error::new(path, cause).line(number));
        }
        let members = names.iter().map(|name| keys.add(name, path)).collect::<Result<_>>()?;
        let name = name.map(|name| name.trim().trim_matches('"').to_owned());
        complexes.push((name.unwrap_or_default(), members));
    }
    let layout = if is_gmt { "GMT" } else { "one complex a line" }.to_owned();
    let report = SourceReport { layout, rows: complexes.len() as u64, ..SourceReport::default() };
    Ok(RawComplexes { keys, complexes, report })
}

fn is_header(names: &[&str]) -> bool {
    let is_word = |name: &&str| {
        names_proteins(name) || ["complex", "complexes", "members", "subunits"].contains(&&*key(name))
    };
    names.iter().all(is_word)
}

pub fn is_named_gmt(path: &Path) -> bool {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
        .split('.')
        .skip(1)
        .any(|end| end == "gmt")
}

/// What stands before the members on each line.
#[derive(Clone, Copy, PartialEq)]
enum Lead {
    Nothing,
    /// A name and a tab; the members are then one cell.
    Name,
    /// GMT's name and description.
    NameAndDescription,
}

fn lead(input: &Input) -> Result<Lead> {
    let path = input.name();
    let (mut lines, mut seconds, mut widths) = (Lines::open(input)?, Vec::new(), Vec::new());
    while let Some((..100, line)) = lines.next_line()? {
        let cells: Vec<&str> = line.trim().splitn(3, '\t').collect();
        if split_names(line).next().is_some() {
            widths.push(cells.len());
            seconds.extend(cells.get(1).map(|&cell| cell.to_owned()));
        }
    }
    let most = |is: fn(&str) -> bool| seconds.iter().filter(|text| is(text)).count() * 2 > seconds.len();
    let describes = |text: &str| is_missing(text) || text.contains("://") || is_prose(text);
    let is_repeated = seconds.len() > 9 && seconds.iter().all(|text| *text == seconds[0]);
    Ok(if is_named_gmt(path) || widths.iter().all(|&width| width == 3) && (is_repeated || most(describes)) {
        Lead::NameAndDescription
    } else if widths.iter().all(|&width| width == 2) && most(|text| split_names(text).count() > 1) {
        Lead::Name
    } else {
        Lead::Nothing
    })
}

fn is_prose(text: &str) -> bool {
    text.trim().contains(' ') && text.contains(char::is_lowercase)
}
