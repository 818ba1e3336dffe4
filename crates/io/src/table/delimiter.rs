//! Tells which character separates the cells of a table.

use rustc_hash::FxHashMap;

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
    let fits = [b' ', b',', b';', b'\t'].map(|delimiter| (fit(sample, delimiter), delimiter));
    fits.into_iter().max_by_key(|&(fit, _)| fit).map_or(b'\t', |(_, delimiter)| delimiter)
}

/// Whether most rows are split, and nearly all of those alike; the number of rows whose last cell holds no
/// other separator; and the number of rows of the commonest width.
fn fit(sample: &[u8], delimiter: u8) -> (usize, usize, usize) {
    let mut widths = FxHashMap::<usize, (usize, usize)>::default();
    let mut rows = 0_usize;
    for record in parser(delimiter).from_reader(sample).records().map_while(Result::ok).take(ROWS) {
        let cells = || record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty());
        if record.as_slice().trim().is_empty() || record.as_slice().starts_with('#') && rows == 0 {
            continue;
        }
        rows += 1;
        let is_clean = |cell: &str| match delimiter {
            b' ' | b';' => !cell.contains([',', ';']) || Decimal::Comma.parse(cell).is_some(),
            _ => !cell.contains(';'),
        };
        let (count, clean) = widths.entry(cells().count()).or_default();
        *count += 1;
        *clean += usize::from(cells().last().is_some_and(is_clean));
    }
    widths.retain(|&width, _| width > 1);
    let split: usize = widths.values().map(|(count, _)| count).sum();
    let clean = widths.values().map(|(_, clean)| clean).sum();
    let regular = widths.values().map(|&(count, _)| count).max().unwrap_or(0);
    if split == 0 || split * 2 < rows {
        (0, 0, 0)
    } else {
        (1 + usize::from(regular * 5 >= split * 4), clean, regular)
    }
}
