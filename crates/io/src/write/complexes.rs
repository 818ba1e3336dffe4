//! The map as `complexes.txt`, a line of members for each complex, and as `complexes.tsv`, which annotates them.

use std::borrow::Cow;
use std::io::{self, Write};

use plexmap_core::data::protein::{Protein, Proteins};
use plexmap_core::evaluate::novelty::{Class, Novelty, OverlapClass};
use plexmap_core::map::{Map, PartKind};

use crate::escape;

/// One row of `complexes.tsv`. An empty cell is `None`, or an empty list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub id: String,
    /// Empty in a folder of format 1, as are the other fields that it lacks.
    pub name: String,
    pub class: Option<Class>,
    /// Of a part.
    pub parent: Option<String>,
    pub kind: Option<PartKind>,

    pub members: Vec<String>,
    pub size: usize,
    /// Absent for another tool's map.
    pub score: Option<f32>,
    pub tier: Option<u8>,
    pub tier_hit_rate: Option<f32>,
    /// In the order of `members`.
    pub member_support: Vec<f32>,
    pub peripheral: Vec<String>,
    /// The id of the smallest other group that holds every member.
    pub inside: Option<String>,

    pub flags: Vec<String>,
    pub best_match: Option<String>,
    /// Every member of the reference complex, escaped and separated by spaces.
    pub best_match_members: String,
    pub overlap_score: f32,
    pub overlap_class: OverlapClass,
    pub novelty: Novelty,

    pub added_members: Vec<String>,
    /// Each one's mean pair score with the members that the best match has.
    pub added_support: Vec<f32>,
    /// In the order of `added_members`. NaN, written `NA`, where STRING lacks the protein.
    pub added_string_support: Vec<f32>,
    /// `name (GO:id, counts)`, separated by `; `.
    pub go_terms: String,
    pub go_p: Option<f64>,
    pub go_empirical_p: Option<f64>,
    pub string_score: Option<f32>,
    pub min_coelution: Option<f32>,

    /// Of its main assembly in a calibrated fractionation, and the sum of its members' masses.
    pub apparent_kda: Option<f32>,
    pub subunit_kda: Option<f32>,
    /// In the order of `members`, and escaped. Empty if the run has no gene names.
    pub member_genes: Vec<String>,
}

/// A column's name, and how its cells are written.
type Column = (&'static str, fn(&Row) -> String);

const PART_COLUMNS: [Column; 2] = [
    ("parent", |row| row.parent.clone().unwrap_or_default()),
    ("kind", |row| cell(row.kind, |kind| kind.name().into())),
];
const INSIDE_COLUMN: Column = ("inside", |row| row.inside.clone().unwrap_or_default());

const COLUMNS: [Column; 19] = [
    ("id", |row| row.id.clone()),
    ("name", |row| escape::text(&row.name).into()),
    ("members", |row| names(&row.members)),
    ("size", |row| row.size.to_string()),
    ("score", |row| exact(row.score)),
    ("tier", |row| cell(row.tier, |tier| tier.to_string())),
    ("tier_hit_rate", |row| cell(row.tier_hit_rate, rounded)),
    ("member_support", |row| list(&row.member_support)),
    ("core", |row| {
        names(&Vec::from_iter(row.members.iter().filter(|one| !row.peripheral.contains(one)).cloned()))
    }),
    ("peripheral", |row| names(&row.peripheral)),
    ("class", |row| cell(row.class, |class| class.name().into())),
    ("flags", |row| row.flags.join(" ")),
    ("best_match", |row| escape::text(row.best_match.as_deref().unwrap_or_default()).into()),
    ("best_match_members", |row| row.best_match_members.clone()),
    ("overlap_score", |row| rounded(row.overlap_score)),
    ("overlap_class", |row| row.overlap_class.name().into()),
    ("novelty", |row| row.novelty.name().into()),
    ("added_members", |row| names(&row.added_members)),
    ("added_support", |row| list(&row.added_support)),
];

const VALIDATION_COLUMNS: [Column; 6] = [
    ("added_string_support", |row| list(&row.added_string_support)),
    ("go_terms", |row| escape::text(&row.go_terms).into()),
    ("go_p", |row| cell(row.go_p, |p| format!("{p:.3e}"))),
    ("go_empirical_p", |row| cell(row.go_empirical_p, |p| p.to_string())),
    ("string_score", |row| cell(row.string_score, rounded)),
    ("min_coelution", |row| cell(row.min_coelution, rounded)),
];

const MASS_COLUMNS: [Column; 2] = [
    ("apparent_kda", |row| cell(row.apparent_kda, |kda| format!("{kda:.0}"))),
    ("subunit_kda", |row| cell(row.subunit_kda, |kda| format!("{kda:.0}"))),
];

const GENE_COLUMN: Column = ("member_genes", |row| row.member_genes.join(" "));

/// The id of the complex at a position in the map.
pub fn id(position: usize) -> String {
    format!("C{}", position + 1)
}

/// Members separated by spaces, as a cell holds them.
pub fn spaced(members: &[Protein], proteins: &Proteins) -> String {
    joined(members.iter().map(|&member| escape::name(proteins.name(member))), " ")
}

pub fn names(names: &[String]) -> String {
    joined(names.iter().map(|name| escape::name(name)), " ")
}

fn joined<'a>(names: impl Iterator<Item = Cow<'a, str>>, separator: &str) -> String {
    names.collect::<Vec<_>>().join(separator)
}

/// One complex a line, members separated by tabs.
pub fn write_list<M: AsRef<[Protein]>>(
    out: &mut dyn Write,
    complexes: impl IntoIterator<Item = M>,
    proteins: &Proteins,
) -> io::Result<()> {
    write_spelt(out, complexes, |protein| escape::name(proteins.name(protein)))
}

/// As [`write_list`], with each name as `spell` gives it.
pub fn write_spelt<'a, M: AsRef<[Protein]>>(
    out: &mut dyn Write,
    complexes: impl IntoIterator<Item = M>,
    spell: impl Fn(Protein) -> Cow<'a, str>,
) -> io::Result<()> {
    let line = |members: M| joined(members.as_ref().iter().copied().map(&spell), "\t");
    complexes.into_iter().try_for_each(|members| writeln!(out, "{}", line(members)))
}

/// `complexes.tsv`, or with `of_parts`, `parts.tsv`.
pub fn write_table<'a>(
    out: &mut dyn Write,
    rows: impl Iterator<Item = &'a Row> + Clone,
    validated: bool,
    of_parts: bool,
) -> io::Result<()> {
    let mut columns = COLUMNS.to_vec();
    columns.splice(1..1, PART_COLUMNS.into_iter().filter(|_| of_parts));
    columns.extend((of_parts || rows.clone().any(|row| row.inside.is_some())).then_some(INSIDE_COLUMN));
    let has_masses = rows.clone().any(|row| row.apparent_kda.or(row.subunit_kda).is_some());
    columns.extend(MASS_COLUMNS.into_iter().filter(|_| has_masses));
    columns.extend(VALIDATION_COLUMNS.into_iter().filter(|_| validated));
    columns.extend(rows.clone().any(|row| !row.member_genes.is_empty()).then_some(GENE_COLUMN));
    let records = rows.map(|row| columns.iter().map(move |column| column.1(row)));
    write_records(out, columns.iter().map(|column| column.0), records)
}

/// `support.tsv`: a column for each source. `rows` follow the map's groups.
pub fn write_support(out: &mut dyn Write, map: &Map, rows: &[Row]) -> io::Result<()> {
    let sources: Vec<_> = map.sources.iter().map(|source| escape::text(source)).collect();
    let records = map.groups().zip(rows).map(|(group, row)| {
        let shares =
            group.by_source.iter().map(|&share| cell(Some(share).filter(|share| !share.is_nan()), rounded));
        [row.id.clone(), escape::text(&row.name).into()].into_iter().chain(shares)
    });
    write_records(out, ["id", "name"].into_iter().chain(sources.iter().map(|source| &**source)), records)
}

/// Tab-separated cells, quoted where they need it.
pub fn write_records<'a>(
    out: &mut dyn Write,
    header: impl IntoIterator<Item = &'a str>,
    mut records: impl Iterator<Item: IntoIterator<Item = String>>,
) -> io::Result<()> {
    let mut table = csv::WriterBuilder::new().delimiter(b'\t').from_writer(out);
    table.write_record(header)?;
    records.try_for_each(|record| table.write_record(record))?;
    table.flush()
}

fn cell<T>(value: Option<T>, text: fn(T) -> String) -> String {
    value.map(text).unwrap_or_default()
}

/// With all its digits, and empty if it is absent.
pub fn exact(value: Option<f32>) -> String {
    cell(value, |value| value.to_string())
}

/// Four decimals.
pub fn rounded(value: f32) -> String {
    if value.is_nan() { "NA".into() } else { ((value * 1e4).round() / 1e4 + 0.0).to_string() }
}

fn list(values: &[f32]) -> String {
    values.iter().copied().map(rounded).collect::<Vec<_>>().join(" ")
}
