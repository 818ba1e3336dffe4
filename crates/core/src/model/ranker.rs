//! The models that say what a candidate complex is worth.

use plexmap_trees::{Booster, Matrix, Scale, logistic};
use rayon::prelude::*;

/// A named measure of a candidate, and how it is computed.
pub type Measure<T> = (&'static str, fn(&T) -> f32);

#[derive(Debug, thiserror::Error)]
#[error("the model ranks complexes by {0:?}, which this plexmap does not compute; upgrade plexmap")]
pub struct UnknownMeasure(String);

#[derive(Clone)]
pub struct Ranker {
    /// The name and scale of each measure that it reads.
    pub measures: Vec<(String, Scale)>,
    /// One for each fold of proteins.
    pub boosters: Vec<Booster>,
}

#[derive(Clone)]
pub struct Rankers {
    /// A candidate's expected overlap score with its best match.
    pub overlap: Ranker,

    /// The share of a chosen complex's pairs that is expected to be true.
    pub purity: Ranker,
    /// The map ends under this expected overlap.
    pub least_overlap: f32,
}

impl Ranker {
    /// The mean of the folds' boosters. `computed` has the measures that it may ask for.
    pub fn score<T: Sync>(&self, rows: &[T], computed: &[Measure<T>]) -> Result<Vec<f32>, UnknownMeasure> {
        let find = |(name, scale): &(String, Scale)| {
            let found = computed.iter().find(|measure| measure.0 == name);
            found.map(|measure| (measure.1, *scale)).ok_or_else(|| UnknownMeasure(name.clone()))
        };
        let (measures, scales): (Vec<_>, Vec<_>) =
            self.measures.iter().map(find).collect::<Result<_, _>>()?;
        let bins = Matrix::of_values(rows, &scales, |row, at| measures[at](row));
        Ok(self.score_bins(&bins, |_| None))
    }

    /// `own_fold` gives the one booster to use for a row that the others trained on.
    pub fn score_bins(&self, bins: &Matrix, own_fold: impl Fn(usize) -> Option<usize>) -> Vec<f32> {
        let rows = bins.all_rows();
        let margins: Vec<Vec<f32>> =
            self.boosters.par_iter().map(|booster| booster.score(bins, &rows)).collect();
        let mean =
            |row: usize| margins.iter().map(|of_fold| of_fold[row]).sum::<f32>() / margins.len() as f32;
        (0..bins.rows())
            .map(|row| logistic(own_fold(row).map_or_else(|| mean(row), |fold| margins[fold][row])))
            .collect()
    }
}
