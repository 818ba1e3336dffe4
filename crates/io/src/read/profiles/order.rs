//! The order of fractions, from their names.

use std::cmp::Ordering;

/// Compares names so that `F2` comes before `F10`.
pub fn natural(a: &str, b: &str) -> Ordering {
    let key = |piece: &'_ [u8]| {
        let digits = &piece[piece.iter().take_while(|&&byte| byte == b'0').count()..];
        if piece[0].is_ascii_digit() {
            (0, digits.len(), digits.to_vec())
        } else {
            (1, 0, piece.to_ascii_lowercase())
        }
    };
    let pieces = |name: &str| {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(key).collect::<Vec<_>>()
    };
    pieces(a).cmp(&pieces(b)).then_with(|| a.cmp(b))
}

/// Each run of digits with the letters that lead up to it, as `(letters, number)`.
fn numbers(name: &str) -> Vec<(String, u64)> {
    let pieces: Vec<&[u8]> =
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    let number = |at: usize| {
        let before = String::from_utf8_lossy(if at > 0 { pieces[at - 1] } else { b"" }).to_lowercase();
        let letters =
            before.trim_end_matches(['_', ' ', '.', '-']).rsplit(|c: char| !c.is_alphabetic()).next()?;
        Some((
            letters.to_owned(),
            std::str::from_utf8(pieces[at]).ok().filter(|_| pieces[at][0].is_ascii_digit())?.parse().ok()?,
        ))
    };
    (0..pieces.len()).filter_map(number).collect()
}

/// The number after the last `F`, `frac` or the like.
pub fn fraction_number(name: &str) -> Option<u64> {
    let is_mark = |letters: &str| ["f", "fr", "frac", "fraction", "slice"].contains(&letters);
    numbers(name).into_iter().rfind(|(letters, _)| is_mark(letters)).map(|(_, number)| number)
}

/// A well such as `P2B07`, as a number that rises along the plates.
fn well_number(name: &str) -> Option<u64> {
    numbers(name).array_windows().rev().find_map(|[plate, (row, column)]| {
        match (plate, row.as_bytes(), *column) {
            ((mark, plate @ ..1000), &[row @ b'a'..=b'p'], column @ ..25) if mark == "p" => {
                Some((plate * 256 + u64::from(row)) * 25 + column)
            }
            _ => None,
        }
    })
}

/// The positions of `names` in elution order. A name's fraction number or well counts before the date
/// that may lead it. Series that stand side by side stay apart, and names without digits stay in place.
pub fn elution(names: &[String]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..names.len()).collect();
    let all =
        |number: fn(&str) -> Option<f64>| names.iter().map(|name| number(name)).collect::<Option<Vec<f64>>>();
    let numbered = (all(|name| name.parse().ok()))
        .or_else(|| all(|name| well_number(name).map(|number| number as f64)))
        .or_else(|| all(|name| fraction_number(name).map(|number| number as f64)));
    if let Some(numbers) = numbered {
        let mut sorted = order.clone();
        sorted.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        // A few repeats are fractions run twice; many are replicates side by side.
        if sorted.chunk_by(|&a, &b| numbers[a] == numbers[b]).count() * 3 > names.len() * 2 {
            return sorted;
        }
    }
    if names.iter().all(|name| name.contains(|c: char| c.is_ascii_digit())) {
        let lead =
            |name: &str| name.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default().to_lowercase();
        let mut firsts = rustc_hash::FxHashMap::default();
        let series: Vec<usize> =
            order.iter().map(|&at| *firsts.entry(lead(&names[at])).or_insert(at)).collect();
        order.sort_by(|&a, &b| series[a].cmp(&series[b]).then_with(|| natural(&names[a], &names[b])));
    }
    order
}
