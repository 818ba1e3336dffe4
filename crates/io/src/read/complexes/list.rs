//! One complex a line, bare or as GMT.

use std::path::Path;

use super::RawComplexes;
use crate::read::columns::names_proteins;
use crate::read::keys::{Keys, Role};
use crate::table::{is_missing, key};
use crate::text::Lines;
use crate::{Error, Result, SourceReport, limits};

/// The names on a line. Between tabs, a semicolon joins a protein group; elsewhere it separates names.
pub fn split_names(line: &str) -> impl Iterator<Item = &str> {
    let line = line.trim_start_matches('\u{feff}').trim();
    let line = if line.starts_with('#') || line.starts_with("sep=") { "" } else { line };
    let grouped = line.contains('\t');
    let names = line.split(move |c: char| c.is_whitespace() || c == ',' || c == '"' || c == ';' && !grouped);
    names.filter(|name| !name.is_empty())
}

pub fn read(path: &Path) -> Result<RawComplexes> {
    let is_gmt = is_named_gmt(path) || has_descriptions(path)?;
    let mut keys = Keys::new(Role::Member, vec!["members".into()]);
    let mut complexes = Vec::new();
    let mut lines = Lines::open(path)?;
    while let Some((number, line)) = lines.next_line()? {
        let (name, members) = match line.splitn(3, '\t').collect::<Vec<_>>()[..] {
            [name, _, members] if is_gmt && !name.starts_with('#') => (Some(name), members),
            _ if is_gmt => continue,
            // A first cell of several words beside single names is the complex's name.
            [name, first, _]
                if name.trim().contains(' ') && name.contains(char::is_lowercase) && !first.contains(' ') =>
            {
                (Some(name), &line[name.len()..])
            }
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

/// Whether the second column holds descriptions: links, prose, blanks or one repeated word.
fn has_descriptions(path: &Path) -> Result<bool> {
    let (mut lines, mut seconds) = (Lines::open(path)?, Vec::new());
    while let Some((_, line)) = lines.next_line()?
        && seconds.len() < 100
    {
        match line.trim().splitn(3, '\t').collect::<Vec<_>>()[..] {
            [first, ..] if first.is_empty() || first.starts_with('#') => {}
            [_, second, _] => seconds.push(second.to_owned()),
            _ => return Ok(false),
        }
    }
    let describes = |text: &String| {
        is_missing(text) || text.contains("://") || text.contains(' ') && text.contains(char::is_lowercase)
    };
    let is_repeated = seconds.len() > 9 && seconds.iter().all(|text| *text == seconds[0]);
    Ok(is_repeated || seconds.iter().filter(|text| describes(text)).count() * 2 > seconds.len())
}
