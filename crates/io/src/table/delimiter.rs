//! Tells which character separates the cells of a table.

use super::Decimal;

const ROWS: usize = 200;

pub fn parser(delimiter: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).terminator(csv::Terminator::Any(b'\n'));
    builder
}

/// Tabs if most lines have one, since no cell holds a tab. Otherwise the separator that gives the most
/// regular rows.
pub fn guess(sample: &[u8]) -> u8 {
    let lines = sample.split(|&byte| byte == b'\n').filter(|line| !line.is_empty() && line[0] != b'#');
    let tabbed: Vec<bool> = lines.take(ROWS).map(|line| line.trim_ascii_end().contains(&b'\t')).collect();
    if tabbed.iter().filter(|&&tab| tab).count() * 2 >= tabbed.len() {
        return b'\t';
    }
    // Of equals the last wins, so the order is that of rising preference.
    let fits = b" ,;\t".map(|delimiter| (fit(sample, delimiter), delimiter));
    fits.into_iter().max_by_key(|&(fit, _)| fit).map_or(b'\t', |(_, delimiter)| delimiter)
}

/// Whether most rows are split, and nearly all of those alike; the number of rows of the commonest width;
/// and the number of rows whose last cell holds no other separator.
fn fit(sample: &[u8], delimiter: u8) -> (usize, usize, usize) {
    let is_clean = |cell: &str| match delimiter {
        b' ' | b';' => !cell.contains([',', ';']) || Decimal::Comma.parse(cell).is_some(),
        _ => !cell.contains(';'),
    };
    let (mut rows, mut widths, mut clean) = (0, Vec::new(), 0);
    for record in parser(delimiter).from_reader(sample).records().map_while(Result::ok).take(ROWS) {
        let text = record.as_slice().trim();
        if text.is_empty() || text.starts_with('#') && rows == 0 {
            continue;
        }
        rows += 1;
        let cells: Vec<&str> = record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty()).collect();
        if let [_, .., last] = cells[..] {
            widths.push(cells.len());
            clean += usize::from(is_clean(last));
        }
    }
    // A header may be a cell short, or end in a separator.
    if let [header, next, ..] = &mut widths[..]
        && header.abs_diff(*next) == 1
    {
        *header = *next;
    }
    widths.sort_unstable();
    match widths.chunk_by(|a, b| a == b).map(<[usize]>::len).max() {
        Some(regular) if widths.len() * 2 >= rows => {
            (1 + usize::from(regular * 5 >= widths.len() * 4), regular, clean)
        }
        _ => (0, 0, 0),
    }
}
