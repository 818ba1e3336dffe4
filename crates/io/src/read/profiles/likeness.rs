//! What the values of some rows tell about columns: which are alike, and which are computed from others.

/// The values of each column in the same rows. Missing is NaN.
pub struct Columns(pub Vec<Vec<f32>>);

/// Fewer values than this tell nothing.
const ENOUGH: usize = 10;

impl Columns {
    /// Up to a thousand rows, spread over a matrix.
    pub fn of_matrix(values: &[f32], width: usize) -> Self {
        let rows = values.chunks_exact(width.max(1));
        let rows = rows.clone().step_by(rows.len().div_ceil(1000).max(1));
        Self((0..width).map(|column| rows.clone().map(|row| row[column]).collect()).collect())
    }

    pub fn rows(&self) -> usize {
        self.0.first().map_or(0, Vec::len)
    }

    /// The values of a column that are neither missing nor zero.
    pub fn signal(&self, column: usize) -> impl Iterator<Item = f32> {
        self.0[column].iter().copied().filter(|value| value.abs() > 0.0)
    }

    /// Scales each row by its largest value among `columns`, so that abundance makes no two of them alike.
    pub fn shapes(&self, columns: &[usize]) -> Shapes {
        let top = |row: usize| columns.iter().fold(f32::MIN_POSITIVE, |top, &at| top.max(self.0[at][row]));
        let tops: Vec<f32> = (0..self.rows()).map(top).collect();
        let standardised = |column: &Vec<f32>| {
            let mut shape: Vec<f32> =
                column.iter().zip(&tops).map(|(value, top)| value.max(0.0) / top).collect();
            let mean = shape.iter().sum::<f32>() / shape.len() as f32;
            let norm = shape.iter().map(|value| (value - mean).powi(2)).sum::<f32>().sqrt();
            shape
                .iter_mut()
                .for_each(|value| *value = if norm > 1e-6 { (*value - mean) / norm } else { 0.0 });
            shape
        };
        Shapes(self.0.iter().map(standardised).collect())
    }

    /// Whether each column is the sum, mean or median of the columns that go with it.
    pub fn are_summaries(&self, summaries: &[(usize, Vec<usize>)]) -> bool {
        let (mut cells, mut fits) = (0, 0);
        let all = (0..self.rows()).flat_map(|row| summaries.iter().map(move |summary| (row, summary)));
        for (row, (column, parts)) in all {
            let value = self.0[*column][row];
            let mut seen: Vec<f32> =
                parts.iter().map(|&at| self.0[at][row]).filter(|v| !v.is_nan()).collect();
            seen.sort_by(f32::total_cmp);
            if value.is_nan() || value == 0.0 || seen.first() == seen.last() {
                continue;
            }
            let (sum, count) = (seen.iter().sum::<f32>(), seen.len());
            let detected = seen.iter().filter(|&&value| value != 0.0).count();
            let median = seen[count / 2].midpoint(seen[(count - 1) / 2]);
            // A middle value is often one of few small counts by chance.
            let median = Some(median).filter(|median| median.fract() != 0.0 || *median > 100.0);
            let means = [1, count, detected, parts.len()].map(|count| sum / count as f32);
            cells += 1;
            fits +=
                usize::from(means.iter().chain(&median).any(|one| (one - value).abs() <= 2e-3 * value.abs()));
            if cells >= 100 || cells - fits > ENOUGH {
                break;
            }
        }
        cells >= ENOUGH && fits * 10 >= cells * 9
    }

    /// For each column, why it cannot be a measurement of the kind that most columns hold.
    pub fn oddities(&self) -> Vec<Option<&'static str>> {
        let describe = |column: usize| {
            let mut sizes: Vec<f32> = self.signal(column).map(f32::abs).collect();
            sizes.sort_by(f32::total_cmp);
            let whole = sizes.iter().filter(|size| size.fract() == 0.0).count();
            (sizes.len() >= ENOUGH).then(|| (sizes[sizes.len() / 2], whole as f32 / sizes.len() as f32))
        };
        let all: Vec<Option<(f32, f32)>> = (0..self.0.len()).map(describe).collect();
        let mut sizes: Vec<f32> = all.iter().flatten().map(|column| column.0).collect();
        sizes.sort_by(f32::total_cmp);
        let have_decimals =
            all.iter().flatten().filter(|column| column.1 < 0.5).count() * 3 >= sizes.len() * 2;
        let oddity = |&column: &Option<(f32, f32)>| {
            let (size, whole) = column.filter(|_| sizes.len() > 3)?;
            if (size / sizes[sizes.len() / 2]).log10().abs() > 3.0 {
                Some("a thousand times larger or smaller than the samples")
            } else {
                // Past a million, a float keeps few decimals.
                (have_decimals && whole == 1.0 && size < 1e6).then_some("whole numbers among decimal samples")
            }
        };
        all.iter().map(oddity).collect()
    }
}

/// Columns that are centred and of unit length.
pub struct Shapes(Vec<Vec<f32>>);

impl Shapes {
    pub fn correlation(&self, a: usize, b: usize) -> f32 {
        self.0[a].iter().zip(&self.0[b]).map(|(a, b)| a * b).sum()
    }

    pub fn mean_correlation(&self, pairs: impl Iterator<Item = (usize, usize)>) -> f32 {
        let (sum, count) =
            pairs.fold((0.0, 0.0), |(sum, count), (a, b)| (sum + self.correlation(a, b), count + 1.0));
        sum / f32::max(count, 1.0)
    }
}
