//! Tells columns apart by their headers and their first rows.

use crate::identifiers::name::Kind;
use crate::table::{Row, Table, key, words};

const NAME_HEADERS: [&str; 44] = [
    "majorityproteinids",
    "majorityproteinid",
    "majorproteingroup",
    "proteingroup",
    "proteingroups",
    "proteinid",
    "proteinids",
    "protein",
    "proteins",
    "protid",
    "prot",
    "pgproteingroups",
    "pgproteinaccessions",
    "proteinaccession",
    "proteinaccessions",
    "accession",
    "accessions",
    "acc",
    "entry",
    "dbproteinid",
    "gene",
    "genes",
    "geneid",
    "geneids",
    "ncbigeneid",
    "genestableid",
    "pggenes",
    "gn",
    "orf",
    "locus",
    "locustag",
    "systematicname",
    "id",
    "ids",
    "identifier",
    "idx",
    "name",
    "node",
    "ensg",
    "ensgid",
    "member",
    "subunit",
    "proteinstableid",
    "rownames",
];

/// Whether a header is that of a column of protein or gene identifiers.
pub fn names_proteins(header: &str) -> bool {
    let key = key(header);
    let has = |words: &[&str]| words.iter().any(|word| key.contains(word));
    NAME_HEADERS.contains(&&*key)
        || has(&["entrez", "ensembl", "uniprot", "symbol", "genename"])
            && !has(&["syn", "alias", "prev", "descr", "date"])
}

/// The number of rows above a header that is known by its words: export details, or names of groups of columns.
pub fn rows_above_header(table: &Table) -> usize {
    let rows: Vec<Row> = table.preview().take(12).collect();
    let is_header = |row: &Row| {
        let texts: Vec<String> = row.texts().take(100).map(str::to_owned).collect();
        texts.iter().any(|text| (4..30).contains(&text.len()) && names_proteins(text))
            || sides(&texts).is_some()
    };
    let Some(at) = rows.iter().position(is_header) else { return 0 };
    let is_data = |row: &Row| row.len() >= rows[at].len() && row.try_number(row.len() - 1).is_some();
    let heads_data = rows.get(at + 1).is_some_and(|next| !is_header(next) && next.len() <= rows[at].len());
    if heads_data && !rows[..at].iter().any(is_data) { at } else { 0 }
}

/// The columns that are not empty in the header and the first rows.
pub fn filled_columns(table: &Table) -> Vec<usize> {
    let is_named = |column: usize| table.header().get(column).is_some_and(|name| !name.is_empty());
    let is_filled =
        |&column: &usize| is_named(column) || table.preview().any(|row| !row.text(column).is_empty());
    (0..table.width()).filter(is_filled).collect()
}

/// Whether a column's values, if it has any, are mostly numbers. A stray word is then an error when read.
pub fn is_numeric(table: &Table, column: usize) -> bool {
    is_numeric_but_for(table, column, &[])
}

/// Like [`is_numeric`], where `missing` also means "no value".
pub fn is_numeric_but_for(table: &Table, column: usize, missing: &[String]) -> bool {
    let vote = |row: Row| match row.try_number(column) {
        Some(number) => i32::from(!number.is_nan()),
        None if missing.iter().any(|word| word == row.text(column)) => 0,
        None if row.is_ambiguous_number(column) => 1,
        None => -1,
    };
    table.preview().map(vote).sum::<i32>() >= 0
}

pub fn has_numbers(table: &Table, column: usize) -> bool {
    is_numeric(table, column) && table.preview().any(|row| !row.try_number(column).is_some_and(f64::is_nan))
}

/// Whether a column is mostly zeros, gaps and fractions, which no identifiers are.
pub fn is_measured(table: &Table, column: usize) -> bool {
    let values =
        table.preview().filter(|row| row.try_number(column).is_some_and(|n| n == 0.0 || n.fract() != 0.0));
    values.count() * 2 > table.preview().len() && has_numbers(table, column)
}

/// The commonest kind of identifier in the first rows of a column.
pub fn kind_of(table: &Table, column: usize) -> Option<Kind> {
    let mut kinds: Vec<Kind> = table.preview().filter_map(|row| Kind::of_cell(row.text(column))).collect();
    kinds.sort_unstable();
    kinds.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map(|same| same[0])
}

/// Orders columns of identifiers, the most reliable first. Numbers count as Entrez identifiers only under a
/// header that says so, or for want of anything else: row numbers and GI numbers look the same.
pub fn rank_names(table: &Table, mut columns: Vec<usize>) -> Vec<usize> {
    let header = |column: usize| table.header().get(column).map_or_default(|name| key(name));
    let is_doubtful = |&column: &usize| {
        kind_of(table, column) == Some(Kind::Number)
            && !["gene", "entrez"].iter().any(|w| header(column).contains(w))
    };
    if !columns.iter().all(is_doubtful) {
        columns.retain(|column| !is_doubtful(column));
    }
    columns.sort_by_cached_key(|&column| {
        let preference = NAME_HEADERS.iter().position(|name| *name == header(column));
        (kind_of(table, column).unwrap_or(Kind::Symbol), preference.unwrap_or(NAME_HEADERS.len()))
    });
    columns
}

/// The columns that could identify a row's protein, other than those in `taken`.
pub fn name_columns(table: &Table, taken: &[usize]) -> Vec<usize> {
    let free: Vec<usize> =
        filled_columns(table).into_iter().filter(|column| !taken.contains(column)).collect();
    let is_named = |&column: &usize| table.header().get(column).is_some_and(|name| names_proteins(name));
    let mut columns: Vec<usize> = free.iter().copied().filter(is_named).collect();
    // Names stand at the left, unless that column holds measurements.
    let reach = if free.first().is_some_and(|&column| is_measured(table, column)) { free.len() } else { 3 };
    let first_text = free.iter().take(reach).copied().find(|&column| !is_numeric(table, column));
    let is_accession =
        |&column: &usize| matches!(kind_of(table, column), Some(Kind::UniProt | Kind::Ensembl));
    let is_unlabelled = |&column: &usize| table.header().get(column).is_none_or(String::is_empty);
    let is_needed =
        columns.iter().all(|&column| is_numeric(table, column) && key(&table.header()[column]).len() < 4);
    columns.extend(
        first_text.filter(|c| !columns.contains(c) && (is_needed || is_accession(c) || is_unlabelled(c))),
    );
    if columns.is_empty() {
        columns.extend(free.first());
    }
    rank_names(table, columns)
}

/// The columns that name the first and the second protein of a pair, each in file order.
pub fn sides(headers: &[String]) -> Option<[Vec<usize>; 2]> {
    const MARKS: [[&str; 2]; 7] = [
        ["bait", "prey"],
        ["bait", "interactor"],
        ["target", "interactor"],
        ["bait", "hit"],
        ["a", "b"],
        ["1", "2"],
        ["source", "target"],
    ];
    let keys: Vec<String> = headers.iter().map(|header| key(header)).collect();
    let marked = |mark: &str| -> Vec<usize> {
        let is_marked = |key: &str| {
            [key.strip_prefix(mark), key.strip_suffix(mark)].into_iter().flatten().any(|rest| {
                rest.is_empty() && mark.len() > 1
                    || names_proteins(rest)
                    || ["interactor", "partner"].contains(&rest)
            })
        };
        (0..keys.len()).filter(|&column| is_marked(&keys[column])).collect()
    };
    let both =
        MARKS.iter().map(|marks| marks.map(marked)).find(|sides| sides.iter().all(|side| !side.is_empty()));
    both.or_else(|| {
        // A table of baits may call its preys just "symbol" or "protein".
        let baits = marked("bait");
        let is_prey = |column: &usize| names_proteins(&keys[*column]) && !baits.contains(column);
        let preys: Vec<usize> = (0..keys.len()).filter(is_prey).collect();
        (!baits.is_empty() && !preys.is_empty()).then_some([baits, preys])
    })
}

/// Whether the first row of a table of pairs is a header.
pub fn starts_with_pair_header(table: &Table) -> bool {
    let mut rows = table.preview();
    let (Some(first), second) = (rows.next(), rows.clone().next()) else { return false };
    let has_sides = |row: Row| {
        let texts: Vec<String> = row.texts().map(str::to_owned).collect();
        let is_word = |text: &String| names_proteins(text) || matches!(&*words(text).concat(), "from" | "to");
        sides(&texts).is_some() || texts.iter().filter(|text| is_word(text)).count() > 1
    };
    let heads_numbers = |column: usize| {
        let numbers =
            rows.clone().filter(|row| row.try_number(column).is_some_and(|number| !number.is_nan()));
        first.try_number(column).is_none() && numbers.count() * 10 > rows.len() * 9
    };
    // In the two columns of names, one symbol above Entrez identifiers is no header.
    let filled = filled_columns(table);
    first.text(0).starts_with('#')
        || filled.iter().skip(2).any(|&column| heads_numbers(column) && !first.is_ambiguous_number(column))
        || filled.len() > 1 && filled[..2].iter().all(|&column| heads_numbers(column))
        || has_sides(first) && !second.is_some_and(has_sides)
}

/// MaxQuant's columns that mark a row as no real identification.
pub struct Flags(Vec<(usize, &'static str)>);

impl Flags {
    pub fn of(table: &Table) -> Self {
        let flags = [
            ("Reverse", "decoy"),
            ("Decoy", "decoy"),
            ("Potential contaminant", "contaminant"),
            ("Contaminant", "contaminant"),
            ("Only identified by site", "only identified by a modified site"),
        ];
        Self(flags.into_iter().filter_map(|(name, reason)| Some((table.column(&[name])?, reason))).collect())
    }

    pub fn has(&self, column: usize) -> bool {
        self.0.iter().any(|flag| flag.0 == column)
    }

    pub fn reason(&self, row: Row) -> Option<&'static str> {
        let is_set = |text: &str| ["+", "1", "true", "yes"].iter().any(|set| text.eq_ignore_ascii_case(set));
        self.0.iter().find(|&&(column, _)| is_set(row.text(column))).map(|&(_, reason)| reason)
    }
}
