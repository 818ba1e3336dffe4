//! Precision and recall of a ranking. Equal scores form one step.

use super::{ratio, total};

/// The most points in a curve.
const POINTS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    /// NaN ranks last, with −∞.
    pub score: f32,
    pub positive: bool,
    /// The number of pairs that this one stands for.
    pub weight: f64,
}

/// The weight of all items that score at least as high as some positive.
#[derive(Clone, Copy, Debug)]
struct Step {
    score: f32,
    positives: f64,
    negatives: f64,
}

impl Step {
    fn precision(&self) -> f64 {
        ratio(self.positives, self.positives + self.negatives)
    }
}

#[derive(Clone, Debug)]
pub struct Ranking {
    steps: Vec<Step>,
    positives: f64,
    negatives: f64,
}

impl Ranking {
    /// Walks the items twice and sorts only the positives, which are few.
    pub fn new(items: impl IntoIterator<Item = Item, IntoIter: Clone>) -> Self {
        let items = items.into_iter().map(|item| Item { score: item.score.max(f32::NEG_INFINITY), ..item });
        let mut hits: Vec<Item> = items.clone().filter(|item| item.positive).collect();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        let step = |tied: &[Item]| Step {
            score: tied[0].score,
            positives: total(tied.iter().map(|item| item.weight)),
            negatives: 0.0,
        };
        let mut steps: Vec<Step> = hits.chunk_by(|a, b| a.score == b.score).map(step).collect();
        let scores: Vec<f32> = steps.iter().map(|step| step.score).collect();
        let mut below_all = 0.0;
        for item in items.filter(|item| !item.positive) {
            let step = steps.get_mut(scores.partition_point(|&score| score > item.score));
            *step.map_or(&mut below_all, |step| &mut step.negatives) += item.weight;
        }
        let (mut positives, mut negatives) = (0.0, 0.0);
        for step in &mut steps {
            (positives, negatives) = (positives + step.positives, negatives + step.negatives);
            (step.positives, step.negatives) = (positives, negatives);
        }
        Self { steps, positives, negatives: negatives + below_all }
    }

    /// Σ Δrecall · precision. `None` without a positive.
    pub fn average_precision(&self) -> Option<f64> {
        let before = [0.0].into_iter().chain(self.steps.iter().map(|step| step.positives));
        let areas =
            self.steps.iter().zip(before).map(|(step, before)| (step.positives - before) * step.precision());
        (self.positives > 0.0).then(|| total(areas) / self.positives)
    }

    /// The positives' share of the weight: the average precision of a random ranking.
    pub fn prevalence(&self) -> f64 {
        ratio(self.positives, self.positives + self.negatives)
    }

    /// At most 200 points of `[recall, precision]`, evenly spread in recall and ending at recall 1.
    pub fn curve(&self) -> Vec<[f32; 2]> {
        let band = |step: &Step| (step.positives / self.positives * POINTS as f64).ceil().max(1.0);
        let ends = self.steps.chunk_by(|a, b| band(a) == band(b)).filter_map(<[Step]>::last);
        ends.map(|step| [ratio(step.positives, self.positives) as f32, step.precision() as f32]).collect()
    }
}
