//! One complex a line, bare or as GMT.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::raw::{Margins, RawComplexes};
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
    let is_gmt = matches!(lead, Lead::NameAndDescription | Lead::NameAndPerhapsDescription);
    let mut keys = Keys::new(Role::Member, vec!["members".into()]);
    let mut complexes = Vec::new();
    let mut lines = Lines::open(input)?;
    while let Some((number, line)) = lines.next_line()? {
        if split_names(line).next().is_none() {
            continue;
        }
        let (name, names) = match (lead, &line.splitn(3, '\t').collect::<Vec<_>>()[..]) {
            (Lead::NameAndDescription, &[name, _, members]) => (Some(name), weighted_members(members)),
            (Lead::NameAndPerhapsDescription, &[name, second, members]) => {
                (Some(name), [vec![without_weight(second)], weighted_members(members)].concat())
            }
            (_, &[name, ..]) if is_gmt => (Some(name), Vec::new()),
            (Lead::Member, &[member, name, ..]) => (Some(name), vec![member.trim()]),
            (Lead::Name, &[name, _, ..]) => (Some(name), cells(&line[name.len()..])),
            // A first cell of several words beside single names is the complex's name.
            (_, &[name, first, _]) if is_prose(name) && !first.contains(' ') => {
                (Some(name), cells(&line[name.len()..]))
            }
            _ => (None, cells(line)),
        };
        if complexes.is_empty() && !names.is_empty() && is_header(&names) {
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
    let margins = match lead {
        Lead::NameAndDescription => Margins::None,
        Lead::NameAndPerhapsDescription => Margins::Description,
        _ => Margins::Labels,
    };
    Ok(RawComplexes { keys, complexes, margins, report })
}

/// Like [`split_names`], but a note of several words after single names stays one cell.
fn cells(line: &str) -> Vec<&str> {
    let is_word = |word: &str| word.len() > 1 && word.chars().all(char::is_lowercase);
    match line.trim().rsplit_once('\t') {
        Some((names, note))
            if !names.contains(' ')
                && names.contains('\t')
                && is_prose(note)
                && note.split(' ').any(is_word) =>
        {
            split_names(names).chain([note.trim()]).collect()
        }
        _ => split_names(line).collect(),
    }
}

fn weighted_members(members: &str) -> Vec<&str> {
    let names = members.split('\t').map(without_weight);
    names.flat_map(|cell| cell.split([' ', ',', '"'])).filter(|name| !name.is_empty()).collect()
}

/// Enrichr writes a member as `LMNA,1.0`.
fn without_weight(cell: &str) -> &str {
    let cell = cell.trim().trim_matches('"');
    let is_weight = |text: &str| text.parse::<f64>().is_ok() && (text.contains('.') || text == "1");
    cell.split_once(',').filter(|(_, weight)| is_weight(weight)).map_or(cell, |(name, _)| name)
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
    /// A name and a tab.
    Name,
    /// One member, and after it the name of its complex.
    Member,
    /// GMT's name and description.
    NameAndDescription,
    /// Some programs leave the description out.
    NameAndPerhapsDescription,
}

fn lead(input: &Input) -> Result<Lead> {
    let path = input.name();
    let (mut lines, mut seconds, mut widths) = (Lines::open(input)?, Vec::new(), Vec::new());
    let mut named = 0;
    while let Some((..100, line)) = lines.next_line()? {
        let cells: Vec<&str> = line.trim().splitn(3, '\t').collect();
        if split_names(line).next().is_some() {
            widths.push(cells.len());
            named += usize::from(cells.len() > 1 && is_prose(cells[0]) && !cells[1].contains(' '));
            seconds.extend(cells.get(1).map(|&cell| cell.to_owned()));
        }
    }
    let most = |is: fn(&str) -> bool| seconds.iter().filter(|text| is(text)).count() * 2 > seconds.len();
    let describes = |text: &str| is_missing(text) || text.contains("://") || is_prose(text);
    let is_repeated = seconds.len() > 9 && seconds.iter().all(|text| *text == seconds[0]);
    let all_have = |cells: usize| widths.iter().all(|&width| width == cells);
    let recur = seconds.iter().collect::<FxHashSet<_>>().len() * 2 <= seconds.len();
    Ok(if (is_named_gmt(path) || all_have(3)) && (is_repeated || most(describes)) {
        Lead::NameAndDescription
    } else if is_named_gmt(path) {
        Lead::NameAndPerhapsDescription
    } else if all_have(2) && recur && most(is_prose) {
        Lead::Member
    } else if all_have(2) && most(|text| split_names(text).count() > 1) || named * 2 > widths.len() {
        Lead::Name
    } else {
        Lead::Nothing
    })
}

fn is_prose(text: &str) -> bool {
    text.trim().contains(' ') && text.contains(char::is_lowercase)
}
