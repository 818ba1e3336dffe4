//! Which column of a list of pairs holds its scores.

use crate::Result;
use crate::read::columns::has_numbers;
use crate::summary::some_of;
use crate::table::{Table, key, words};

const NAMES: [&str; 10] = [
    "score",
    "weight",
    "probability",
    "prob",
    "combined_score",
    "pInt",
    "p(Interaction)",
    "SaintScore",
    "confidence",
    "label",
];

/// Chooses among `rest`, the columns after the names.
pub fn column(table: &Table, rest: &[usize]) -> Result<Option<usize>> {
    let mut numeric: Vec<usize> = rest.iter().copied().filter(|&column| has_numbers(table, column)).collect();
    if table.header().is_empty() {
        // A third column is then the score, and anything else in it is an error.
        return Ok(numeric.first().or(rest.first()).copied());
    }
    if let Some(column) = table.column(&NAMES) {
        return Ok(Some(column));
    }
    let header = |column: usize| table.header().get(column).map_or_default(String::as_str);
    numeric.retain(|&column| !is_identifier(header(column)));
    let of_pair: Vec<usize> =
        numeric.iter().copied().filter(|&column| !has_twin(header(column), table.header())).collect();
    let scores: Vec<usize> = of_pair.iter().copied().filter(|&c| key(header(c)).contains("score")).collect();
    match (&numeric[..], &of_pair[..], &scores[..]) {
        ([], ..) => Ok(None),
        (_, [only], _) | (.., [only]) => Ok(Some(*only)),
        _ => {
            let names: Vec<&str> = numeric.iter().map(|&column| header(column)).collect();
            let error = table.error(format!("several columns could be the score: {}", some_of(&names, 12)));
            Err(error.fix("Name one with `score` in a config, or give it the header \"score\""))
        }
    }
}

fn is_identifier(header: &str) -> bool {
    let ends = ["id", "ids", "pmid", "pubmed", "taxid", "taxon", "year", "index"];
    words(header).last().is_some_and(|word| ends.contains(&word.as_str()))
}

/// Whether a column is one of two such as `length_a` and `length_b`, which describe a protein each.
fn has_twin(header: &str, all: &[String]) -> bool {
    let own = key(header);
    [('a', 'b'), ('b', 'a'), ('1', '2'), ('2', '1')].into_iter().any(|(side, other)| {
        let twins = [
            own.strip_suffix(side).map(|stem| format!("{stem}{other}")),
            own.strip_prefix(side).map(|stem| format!("{other}{stem}")),
        ];
        twins.into_iter().flatten().any(|twin| all.iter().any(|name| key(name) == twin))
    })
}
