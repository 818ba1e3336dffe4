//! Tells the ids, notes and scores at either end of a list's lines from its members.

use rustc_hash::{FxHashMap, FxHashSet};

use super::raw::{Margins, RawComplexes};
use crate::identifiers::name::{self, Kind, is_digits};
use crate::read::keys::{Key, Keys};

/// Fewer lines than this may look alike by chance.
const ENOUGH_LINES: usize = 5;
/// The chance below which a column's lack of known proteins is no accident.
const UNLIKELY: f64 = 0.01;
/// More columns than this at one end are not looked for.
const MOST_COLUMNS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum End {
    First,
    Last,
}

/// Takes out the columns that are no members. `is_known` accepts the proteins of the other inputs.
pub fn trim(raw: &mut RawComplexes, is_known: impl Fn(&str) -> bool) {
    let margins = std::mem::take(&mut raw.margins);
    if margins == Margins::None {
        return;
    }
    let is_known =
        |key| name::members(raw.keys.text(key)).is_ok_and(|group| group.into_iter().any(&is_known));
    let known: Vec<bool> = (0..raw.keys.len() as Key).map(is_known).collect();
    match margins {
        Margins::Description if Column::at(End::First, raw, &known).holds_descriptions() => {
            take(raw, End::First);
        }
        Margins::Description => raw.report.note("the second column holds members, not descriptions"),
        _ => {
            for end in [[End::First, End::Last]; MOST_COLUMNS].concat() {
                if Column::at(end, raw, &known).holds_labels() {
                    let example = take(raw, end);
                    let which = if end == End::First { "first" } else { "last" };
                    raw.report
                        .note(format!("the {which} cell of each line, such as \"{example}\", is no member"));
                }
            }
            join_members(raw);
        }
    }
}

/// The cells at one end of the lines, and all the others.
struct Column<'a> {
    keys: &'a Keys,
    known: &'a [bool],
    cells: Vec<Key>,
    others: Vec<Key>,
}

impl<'a> Column<'a> {
    fn at(end: End, raw: &'a RawComplexes, known: &'a [bool]) -> Self {
        let (mut cells, mut others) = (Vec::new(), Vec::new());
        for (_, line) in &raw.complexes {
            let parts = if end == End::First { line.split_first() } else { line.split_last() };
            cells.extend(parts.map(|(cell, _)| cell));
            others.extend(parts.map_or_default(|(_, rest)| rest));
        }
        Self { keys: &raw.keys, known, cells, others }
    }

    fn share_known(&self, keys: &[Key]) -> f64 {
        keys.iter().filter(|&&key| self.known[key as usize]).count() as f64 / keys.len().max(1) as f64
    }

    fn texts(&self, keys: &'a [Key]) -> impl Iterator<Item = &'a str> + use<'a> {
        let all = self.keys;
        keys.iter().map(move |&key| all.text(key))
    }

    fn holds_labels(&'a self) -> bool {
        let (lines, elsewhere) = (self.cells.len(), self.share_known(&self.others));
        if lines < 2 || self.others.len() < lines {
            return false;
        }
        let form = Form::of(self.keys.text(self.cells[0]));
        let has_one_form = self.texts(&self.cells).all(|text| Form::of(text) == form);
        let is_rare = || {
            self.texts(&self.others).filter(|text| Form::of(text) == form).count() * 50 < self.others.len()
        };
        let numbers = || self.texts(&self.cells).map(str::parse::<usize>);
        let counts_lines =
            lines >= 2 * ENOUGH_LINES && (0..2).any(|start| numbers().eq((start..start + lines).map(Ok)));
        let are_scores =
            self.texts(&self.cells).all(|text| matches!(Form::of(text), Form::Decimal | Form::Whole))
                && self.texts(&self.cells).any(|text| Form::of(text) == Form::Decimal);
        // Small numbers are somebody's Entrez identifiers, so the other inputs cannot speak for them.
        if counts_lines || are_scores {
            return true;
        }
        if self.share_known(&self.cells) > 0.0 {
            return false;
        }
        let stands_out = has_one_form && is_rare();
        if elsewhere == 0.0 {
            return stands_out && lines >= ENOUGH_LINES;
        }
        let distinct = self.cells.iter().collect::<FxHashSet<_>>().len();
        let is_no_accident =
            (1.0 - elsewhere).powf(distinct as f64) < UNLIKELY || distinct * 2 <= lines && elsewhere > 0.5;
        stands_out && (lines > 2 || elsewhere > 0.5) || is_no_accident && lines >= ENOUGH_LINES
    }

    /// GMT has descriptions, unless its second cells are plainly like its members.
    fn holds_descriptions(&'a self) -> bool {
        let elsewhere = self.share_known(&self.others);
        if elsewhere > 0.0 {
            return self.share_known(&self.cells) * 4.0 < elsewhere;
        }
        let forms: FxHashSet<Form> = self.texts(&self.others).map(Form::of).collect();
        let is_member =
            |form: &Form| matches!(form, Form::Accession | Form::Numbered(_)) && forms.contains(form);
        self.texts(&self.cells).map(Form::of).filter(is_member).count() * 2 <= self.cells.len()
    }
}

/// What a cell looks like.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form<'a> {
    Whole,
    Decimal,
    Accession,
    Words,
    /// What stands before the number of a name such as `CPX12`.
    Numbered(&'a str),
    Other,
}

impl<'a> Form<'a> {
    fn of(text: &'a str) -> Self {
        let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
        match number {
            Some(number) if number.fract() != 0.0 => Self::Decimal,
            Some(_) if is_digits(text) || text.contains('.') => Self::Whole,
            _ if matches!(Kind::of_cell(text), Some(Kind::UniProt | Kind::Ensembl)) => Self::Accession,
            _ if text.contains(' ')
                || !text.contains(char::is_numeric) && text.contains(char::is_lowercase) =>
            {
                Self::Words
            }
            _ if stem != text => Self::Numbered(stem),
            _ => Self::Other,
        }
    }
}

/// Takes a cell off each line, to name it if it has no name, and gives one of them.
fn take(raw: &mut RawComplexes, end: End) -> String {
    let mut example = String::new();
    let is_long = raw.complexes.iter().all(|(_, line)| line.len() == 2);
    for (name, line) in raw.complexes.iter_mut().filter(|(_, line)| !line.is_empty()) {
        let key = line.remove(if end == End::First { 0 } else { line.len() - 1 });
        raw.keys.uses[key as usize] -= 1;
        if name.is_empty() && (end == End::First || is_long) {
            *name = raw.keys.text(key).to_owned();
        }
        if example.is_empty() {
            example = crate::error::shorten(raw.keys.text(key));
        }
    }
    example
}

/// Where each line is a name and one member, the lines of one name are a complex.
fn join_members(raw: &mut RawComplexes) {
    if raw.complexes.is_empty() || raw.complexes.iter().any(|(name, line)| name.is_empty() || line.len() != 1)
    {
        return;
    }
    let mut positions = FxHashMap::<String, usize>::default();
    for (name, line) in std::mem::take(&mut raw.complexes) {
        let at = *positions.entry(name.clone()).or_insert(raw.complexes.len());
        match raw.complexes.get_mut(at) {
            Some((_, members)) => members.extend(line),
            None => raw.complexes.push((name, line)),
        }
    }
    raw.report.layout = "a complex's name and one member a line".into();
    raw.report.rows = raw.complexes.len() as u64;
}
