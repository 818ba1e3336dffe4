//! Error rates from exchanging the two conditions in half of the replicates. Where nothing changes that makes no
//! difference, and a real change cancels (Tusher et al. 2001; Barber and Candès 2015).

use crate::draw::draw;

const MOST_EXCHANGES: usize = 20;
/// How much of the replicates' disagreement is taken off what they agree on.
const DISAGREEMENT: f32 = 0.5;

/// Errors of alignment are shared by many proteins, and may agree in all replicates, so chance counts for this much.
const MARGIN: f32 = 1.3;

/// The sign of each replicate: first as observed, and then in each exchange.
pub struct Exchanges(Vec<Vec<f32>>);

/// A statistic under each of [`Exchanges`]. It has only the first if nothing can be exchanged.
pub type Scores = Vec<f32>;

impl Exchanges {
    pub fn new(replicates: usize) -> Self {
        let mut all = vec![vec![1.0; replicates]];
        for attempt in 0..500 {
            let mut order: Vec<u32> = (0..replicates as u32).collect();
            order.sort_by_key(|&at| draw(0, attempt, at).to_bits());
            // Exchanging the other half is the same.
            let sign = |place: u32| {
                if (place < replicates as u32 / 2) == (order[0] < replicates as u32 / 2) { 1.0 } else { -1.0 }
            };
            let signs: Vec<f32> = order.iter().copied().map(sign).collect();
            if all.len() <= MOST_EXCHANGES && !all.contains(&signs) {
                all.push(signs);
            }
        }
        Self(all)
    }

    /// The size of the mean of some replicates' differences, and that of its standard error, under each exchange.
    pub fn sizes(&self, differences: &[(usize, Vec<f32>)]) -> Vec<[f32; 2]> {
        let count = differences.len() as f32;
        // An odd replicate out is never cancelled, so it must cost a little more.
        let per_deviation = (1.0 + 0.2 * (count % 2.0)) / count / (count - 1.0).max(1.0).sqrt();
        let size = |signs: &Vec<f32>| {
            let of_column = |at: usize| {
                let values =
                    || differences.iter().map(move |(replicate, values)| signs[*replicate] * values[at]);
                let mean = values().sum::<f32>() / count;
                [mean.abs(), values().map(|value| (value - mean).abs()).sum::<f32>() * per_deviation]
            };
            let columns = 0..differences.first().map_or(0, |first| first.1.len());
            columns.map(of_column).fold([0.0; 2], |sum, own| [sum[0] + own[0], sum[1] + own[1]])
        };
        self.0.iter().take(if differences.len() > 1 { usize::MAX } else { 1 }).map(size).collect()
    }
}

/// What the replicates agree on.
pub fn agreed([mean, error]: [f32; 2]) -> f32 {
    mean - DISAGREEMENT * error
}

/// For each that has exchanges, the least share of chance in any list of the best that holds it.
pub fn q_values<'a>(all: impl Iterator<Item = &'a Scores> + Clone) -> Vec<Option<f32>> {
    let tested = || all.clone().filter(|scores| scores.len() > 1);
    let exchanges = tested().map(|scores| scores.len() - 1).max().unwrap_or(1) as f32;
    let falling = |mut values: Vec<f32>| {
        values.sort_unstable_by(|a, b| b.total_cmp(a));
        values
    };
    let observed = falling(tested().map(|scores| scores[0]).collect());
    let chance = falling(tested().flat_map(|scores| scores[1..].iter().copied()).collect());
    let reaching = |values: &[f32], score: f32| values.partition_point(|&other| other >= score);
    let mut least = 1f32;
    let lower = |&score: &f32| {
        least = least.min(
            (MARGIN * reaching(&chance, score) as f32 + 1.0) / exchanges / reaching(&observed, score) as f32,
        );
        least
    };
    let rising: Vec<f32> = observed.iter().rev().map(lower).collect();
    all.map(|scores| (scores.len() > 1).then(|| rising[observed.len() - reaching(&observed, scores[0])]))
        .collect()
}
