//! Numbers as programs and spreadsheets write them.

/// The mark between the whole and the decimal digits of a table's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
    /// No cell tells, so `1,234` cannot be read.
    Unknown,
    /// No cell tells, and `1.234` cannot be read either: semicolons go with decimal commas, or a column looks like
    /// whole numbers with points between thousands.
    Doubtful,
}

const MISSING: [&str; 23] = [
    "", "na", "n/a", "n.a.", "nan", "<na>", "null", "none", "-", "--", "–", "—", ".", "?", "nd", "n.d.",
    "filtered", "#n/a", "#num!", "#div/0!", "#value!", "#name?", "#ref!",
];

/// Whether a cell is one of the usual ways to write "no value".
pub fn is_missing(text: &str) -> bool {
    text.len() <= 8 && MISSING.iter().any(|word| text.eq_ignore_ascii_case(word))
}

impl Decimal {
    /// The mark that most of the cells that can tell use.
    pub(super) fn of<'a>(
        rows: impl Iterator<Item = impl Iterator<Item = &'a str>> + Clone,
        delimiter: u8,
    ) -> Self {
        let (cells, mut lead) = (rows.clone().flatten(), 0_i64);
        for cell in cells.filter(|cell| cell.len() < 40 && cell.contains(['.', ','])).take(20_000) {
            lead += i64::from(localised(cell, '.', ',').is_some())
                - i64::from(localised(cell, ',', '.').is_some());
        }
        match lead {
            1.. => Self::Point,
            ..0 => Self::Comma,
            0 if delimiter == b',' => Self::Point,
            0 if delimiter == b';' || has_grouped_column(rows) => Self::Doubtful,
            0 => Self::Unknown,
        }
    }

    /// A number, NaN for a missing value, or `None` for other text.
    pub fn parse(self, text: &str) -> Option<f64> {
        if text == "0" {
            return Some(0.0);
        }
        if matches!(self, Self::Point | Self::Unknown)
            && let Ok(number) = fast_float2::parse(text)
        {
            return Some(number);
        }
        if is_missing(text) {
            return Some(f64::NAN);
        }
        match (self, localised(text, '.', ','), localised(text, ',', '.')) {
            (Self::Unknown | Self::Doubtful, Some(a), Some(b)) if a != b && !a.is_nan() => None,
            (Self::Comma, point, comma) => comma.or(point),
            (_, point, comma) => point.or(comma),
        }
    }
}

/// Whether a column has several cells like `187` and several like `2.187`. Decimals rounded to three places would
/// all have a point, or else some would have fewer places and so tell.
fn has_grouped_column<'a>(rows: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> bool {
    const SEVERAL: u32 = 3;
    let mut counts: Vec<[u32; 2]> = Vec::new();
    for (column, cell) in rows.flat_map(Iterator::enumerate).filter(|(_, cell)| cell.len() <= 8) {
        counts.resize(counts.len().max(column + 1), [0; 2]);
        if localised(cell, ',', '.').is_some_and(|number| number.abs() > 1.0) {
            counts[column][usize::from(cell.contains('.'))] += 1;
        }
    }
    counts.iter().any(|counts| counts.iter().all(|&count| count >= SEVERAL))
}

/// Reads a number with the given decimal mark, whose thousands may be grouped.
fn localised(text: &str, decimal: char, thousands: char) -> Option<f64> {
    let (text, scale) = text.strip_suffix('%').map_or((text, 1.0), |rest| (rest.trim_end(), 100.0));
    // Some accounting and database exports put the minus sign last.
    let negative = text.strip_prefix(['-', '−']).or_else(|| text.strip_suffix('-'));
    let (text, sign) = negative.map_or((text, 1.0), |rest| (rest, -1.0));
    let bracketed = text.strip_circumfix('(', ')').filter(|_| sign > 0.0);
    let (text, sign) = bracketed.map_or((text, sign), |inner| (inner, -1.0));
    let (whole, fraction) = text.split_once(decimal).map_or((text, None), |(a, b)| (a, Some(b)));
    let mut groups = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '’']);
    let mut plain = groups.next()?.to_owned();
    let can_lead = (1..=3).contains(&plain.len()) && !plain.starts_with('0');
    for group in groups {
        if !can_lead || group.len() != 3 || !group.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        plain += group;
    }
    if let Some(fraction) = fraction {
        plain.extend([".", fraction]);
    }
    fast_float2::parse::<f64, _>(&plain).ok().map(|number| sign * number / scale)
}
