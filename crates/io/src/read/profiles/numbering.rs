//! The numbers in a header, and the words around them.

use std::cmp::Ordering;

const FRACTION_WORDS: [&str; 6] = ["f", "fr", "frac", "fract", "fraction", "slice"];
const REPLICATE_WORDS: [&str; 14] = [
    "r",
    "rep",
    "repl",
    "replicate",
    "bio",
    "biorep",
    "br",
    "tr",
    "exp",
    "experiment",
    "batch",
    "set",
    "plex",
    "trial",
];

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

/// What a header says that a number counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Fraction,
    /// A well of a numbered plate, as in `P2B07`.
    Well,
    Replicate,
    Unmarked,
}

pub struct Numbering {
    /// The words in lower case, with `#` for each number. The headers of a family share it.
    pub template: Vec<String>,
    pub numbers: Vec<(f64, Mark)>,
}

impl Numbering {
    pub fn of(header: &str) -> Self {
        let mut this = Self { template: Vec::new(), numbers: Vec::new() };
        if let Some(number) = header.parse().ok().filter(|number: &f64| number.is_finite()) {
            this.push(number, Mark::Unmarked);
            return this;
        }
        let pieces = pieces(header);
        let is_one_decimal = pieces.iter().filter(|piece| whole(piece).is_some()).count() == 2;
        let mut rest = &pieces[..];
        while let Some(&piece) = rest.first() {
            let follows_word = pieces[..pieces.len() - rest.len()].last().is_some_and(|last| is_word(last));
            let used = if let Some((number, mark, used)) = well(rest, this.fraction().is_some()) {
                this.push(number, mark);
                used
            } else if let Some(number) = whole(piece) {
                let (number, used) = match rest {
                    // Of two TMT reporters of one nominal mass, N is the lighter.
                    [_, "N" | "n", ..] if (127.0..=135.0).contains(&number) => (number, 2),
                    [_, "C" | "c", ..] if (126.0..=135.0).contains(&number) => (number + 0.5, 2),
                    [_, ".", decimals, ..]
                        if is_one_decimal && !follows_word && whole(decimals).is_some() =>
                    {
                        (rest[..3].concat().parse().unwrap_or(number), 3)
                    }
                    _ => (number, 1),
                };
                let mark = match this.template.last().map_or_default(String::as_str) {
                    word if FRACTION_WORDS.contains(&word) => Mark::Fraction,
                    word if REPLICATE_WORDS.contains(&word) => Mark::Replicate,
                    _ => Mark::Unmarked,
                };
                this.push(number, mark);
                used
            } else {
                this.template.extend(is_word(piece).then(|| piece.to_lowercase()));
                1
            };
            rest = &rest[used..];
        }
        this
    }

    fn push(&mut self, number: f64, mark: Mark) {
        self.template.push("#".into());
        self.numbers.push((number, mark));
    }

    /// The number after the last `F`, `frac` or the like.
    pub fn fraction(&self) -> Option<f64> {
        self.marked(Mark::Fraction)
    }

    pub fn marked(&self, mark: Mark) -> Option<f64> {
        self.numbers.iter().rfind(|number| number.1 == mark).map(|number| number.0)
    }

    /// The template without its numbers and single letters, by which replicates are told apart.
    pub fn stem(&self) -> Vec<&str> {
        self.template.iter().map(String::as_str).filter(|word| word.len() > 1).collect()
    }

    pub fn names_replicate(&self) -> bool {
        self.numbers.iter().any(|number| number.1 == Mark::Replicate)
            || self.stem().iter().any(|word| REPLICATE_WORDS.contains(word))
    }
}

pub fn fraction_number(header: &str) -> Option<f64> {
    Numbering::of(header).fraction()
}

/// The number in each header, if those rise; otherwise each one's position from 1.
pub fn fraction_numbers(headers: &[String]) -> Vec<f32> {
    let rising = |number: &dyn Fn(&str) -> Option<f64>| {
        let numbers: Option<Vec<f32>> = headers.iter().map(|header| Some(number(header)? as f32)).collect();
        numbers.filter(|numbers| numbers.is_sorted_by(|a, b| a < b))
    };
    let from_end = |header: &str, at: usize| {
        header.rsplit(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).nth(at)?.parse().ok()
    };
    rising(&|header| header.parse().ok().or_else(|| fraction_number(header)))
        .or_else(|| (0..4).find_map(|at| rising(&|header| from_end(header, at))))
        .unwrap_or_else(|| (1..=headers.len()).map(|position| position as f32).collect())
}

/// Each word with the digits that follow it, and the numbers that follow no word.
pub fn terms(header: &str) -> Vec<String> {
    let pieces = pieces(header);
    let terms = pieces.chunk_by(|a, b| is_word(a) && whole(b).is_some()).map(<[&str]>::concat);
    terms.filter(|term| term.starts_with(char::is_alphanumeric)).collect()
}

/// Runs of digits, of letters, and of anything else.
fn pieces(mut text: &str) -> Vec<&str> {
    let class = |c: char| (c.is_ascii_digit(), c.is_alphabetic());
    let mut pieces = Vec::new();
    while let Some(first) = text.chars().next() {
        let (piece, rest) = text.split_at(text.find(|c| class(c) != class(first)).unwrap_or(text.len()));
        pieces.push(piece);
        text = rest;
    }
    pieces
}

fn is_word(piece: &str) -> bool {
    piece.starts_with(char::is_alphabetic)
}

fn whole(piece: &str) -> Option<f64> {
    piece.starts_with(|c: char| c.is_ascii_digit()).then(|| piece.parse().ok()).flatten()
}

/// A well at the start of `pieces`, as one number that rises along the plates, and the pieces that it takes.
fn well(pieces: &[&str], follows_fraction: bool) -> Option<(f64, Mark, usize)> {
    let number = |plate: &str, row: &str, column: &str| match row.to_ascii_lowercase().as_bytes() {
        &[row @ b'a'..=b'p'] => {
            let column = whole(column).filter(|&column| column < 25.0)?;
            Some((whole(plate)? * 16.0 + f64::from(row - b'a')) * 25.0 + column)
        }
        _ => None,
    };
    match *pieces {
        ["P" | "p", plate, row, column, ..] => Some((number(plate, row, column)?, Mark::Well, 4)),
        // An autosampler's position, which Bruker puts before the number of the injection.
        ["S" | "Slot", plate, "-" | ".", row, column, "_", ..] => {
            Some((number(plate, row, column)?, Mark::Unmarked, 5))
        }
        ["_" | "-", row, column, ..] if follows_fraction => {
            let row = row.strip_prefix(['R', 'G', 'B']).filter(|row| !row.is_empty()).unwrap_or(row);
            Some((number("0", row, column).filter(|_| !row.contains(char::is_lowercase))?, Mark::Unmarked, 3))
        }
        _ => None,
    }
}
