//! A screen arranged for comparing each bait's runs with the controls.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::data::evidence::Purifications;
use crate::data::protein::Protein;

/// The runs that have a prey, each with its amount, which is above zero.
pub type Seen = [(usize, f64)];

/// The controls come first among the runs, and then those of each bait.
pub struct Runs {
    pub count: usize,
    pub controls: Range<usize>,
    pub background: BTreeMap<Protein, Vec<(usize, f64)>>,
    /// Sorted.
    pub baits: Vec<Bait>,
}

pub struct Bait {
    pub protein: Protein,
    pub runs: Range<usize>,
    /// Sorted, and without the bait.
    pub preys: Vec<Prey>,
}

pub struct Prey {
    pub protein: Protein,
    pub seen: Vec<(usize, f64)>,
    /// The lowest, if several tags or cell lines of the bait each have one.
    pub bfdr: Option<f32>,
}

/// One prey of one bait, against the controls.
pub struct Comparison {
    /// In log2.
    pub enrichment: f64,
    /// One-sided.
    pub p_value: f64,
}

impl Runs {
    pub fn new(screen: &Purifications, bfdr_column: Option<usize>) -> Self {
        let controls = screen.controls.runs as usize;
        let mut background = BTreeMap::<_, Vec<_>>::new();
        for seen in screen.controls.observations.iter().filter(|seen| seen.amount > 0.0) {
            background.entry(seen.prey).or_default().push((seen.run as usize, seen.amount.into()));
        }
        let (mut baits, mut first) = (Vec::new(), 0);
        for replicates in screen.baits.chunk_by(|a, b| a == b) {
            let (bait, end) = (replicates[0], first + replicates.len());
            let start_of = |run| screen.observations.partition_point(|seen| (seen.run as usize) < run);
            let mut preys = BTreeMap::new();
            for at in start_of(first)..start_of(end) {
                let seen = screen.observations[at];
                if seen.amount > 0.0 && seen.prey != bait {
                    let unseen = Prey { protein: seen.prey, seen: Vec::new(), bfdr: None };
                    let prey = preys.entry(seen.prey).or_insert(unseen);
                    prey.seen.push((controls + seen.run as usize, seen.amount.into()));
                    let bfdr =
                        bfdr_column.map(|column| screen.scores[at * screen.score_names.len() + column]);
                    prey.bfdr = bfdr.into_iter().chain(prey.bfdr).filter(|q| !q.is_nan()).reduce(f32::min);
                }
            }
            let runs = controls + first..controls + end;
            baits.push(Bait { protein: bait, runs, preys: preys.into_values().collect() });
            first = end;
        }
        Self { count: controls + first, controls: 0..controls, background, baits }
    }

    pub fn in_controls(&self, prey: Protein) -> &Seen {
        self.background.get(&prey).map_or(&[], Vec::as_slice)
    }

    pub fn preys(&self) -> impl Iterator<Item = &Prey> {
        self.baits.iter().flat_map(|bait| &bait.preys)
    }

    /// A bait is tested for each prey that it or a control has. Counting only its own would pick the tests by
    /// their outcome.
    pub fn tests(&self) -> usize {
        let new = self.preys().filter(|prey| !self.background.contains_key(&prey.protein)).count();
        new + self.baits.len() * self.background.len()
    }

    /// Each prey in a group of runs that should be alike. These are the controls if there are several, since they
    /// differ from each other as a bait's background differs from them, and else each bait's replicates.
    pub fn replicated(&self) -> Vec<(Range<usize>, &Seen)> {
        if self.controls.len() > 1 {
            return self.background.values().map(|seen| (self.controls.clone(), &seen[..])).collect();
        }
        let baits = self.baits.iter().filter(|bait| bait.runs.len() > 1);
        baits.flat_map(|bait| bait.preys.iter().map(|prey| (bait.runs.clone(), &prey.seen[..]))).collect()
    }

    /// Each prey of the controls, as the controls have it, with each amount of it in any run.
    pub fn against_controls(&self) -> impl Iterator<Item = (&Seen, &Seen)> {
        let of_baits = self.preys().map(|prey| (self.in_controls(prey.protein), &prey.seen[..]));
        let of_controls = self.background.values().map(|seen| (&seen[..], &seen[..]));
        of_controls.chain(of_baits.filter(|(controls, _)| !controls.is_empty()))
    }
}

/// The value that `share` of the others lie below.
pub fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    let at = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(at, f64::total_cmp).1)
}
