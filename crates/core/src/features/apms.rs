//! Features of one AP-MS screen: its own scores, CompPASS, the weighted matrix model (Hart et al. 2007), and
//! the correlation of preys across baits and of baits across preys.

use fearless_simd::dispatch;
use plexmap_trees::Kernel;
use rayon::prelude::*;

use super::comppass::{self, Sighting};
use super::direct::{Direct, Keep};
use super::feature::{Family, Feature, FeatureSet, Link};
use super::order::{Order, Rank};
use super::part::{Filler, Outputs, Part};
use super::products::{Correlations, Products};
use super::sink::Output;
use super::vectors::Vectors;
use crate::data::evidence::{Kind, Purifications, Quantity, is_error_rate};
use crate::hypergeometric::Hypergeometric;

/// A screen with the replicates of each bait combined into one experiment.
pub struct Screen<'a> {
    source: &'a Purifications,
    /// Ascending.
    pub baits: Vec<Rank>,
    /// By prey, then bait.
    pub sightings: Vec<Sighting>,
    /// Of each sighting, if the screen has amounts.
    pub comppass: Option<Vec<comppass::Scores>>,
}

impl<'a> Screen<'a> {
    pub fn new(source: &'a Purifications, order: &Order) -> Self {
        let mut rows: Vec<(Rank, Rank, f32)> = (source.observations.iter())
            .map(|seen| (order.rank(seen.prey), order.rank(source.baits[seen.run as usize]), seen.amount))
            .collect();
        rows.par_sort_unstable_by_key(|&(prey, bait, amount)| (prey, bait, amount.to_bits()));
        let mut runs = vec![0; order.len()];
        for run in source.observations.chunk_by(|a, b| a.run == b.run) {
            let bait = order.rank(source.baits[run[0].run as usize]);
            runs[bait as usize] += usize::from(run.iter().any(|seen| seen.amount > 0.0));
        }
        let sighting = |same: &[(Rank, Rank, f32)]| {
            let (prey, bait, _) = same[0];
            let seen = same.iter().map(|row| row.2).filter(|&amount| amount > 0.0);
            Sighting::new(
                bait,
                prey,
                seen,
                if source.listed_runs_only { same.len() } else { runs[bait as usize] },
            )
        };
        let sightings: Vec<Sighting> = (rows.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)))
            .map(sighting)
            .filter(|sighting| sighting.replicates > 0)
            .collect();
        let mut baits: Vec<Rank> = sightings.iter().map(|sighting| sighting.bait).collect();
        baits.sort_unstable();
        baits.dedup();
        let comppass =
            (source.quantity != Quantity::Presence).then(|| comppass::scores(&sightings, baits.len()));
        Self { source, baits, sightings, comppass }
    }

    /// Of a sighting: 1, or less if CompPASS finds it unspecific.
    pub fn weight(&self, at: usize) -> f32 {
        self.comppass.as_ref().map_or(1.0, |scores| scores[at].nwd.powi(2).min(1.0))
    }

    fn feature(&self, measure: &str, family: Family) -> Feature {
        Feature::new(&self.source.name, measure, Kind::Apms, family)
    }

    pub fn parts(&self, order: &Order, set: FeatureSet) -> Vec<Box<dyn Part>> {
        let experiment = |bait| self.baits.partition_point(|&other| other < bait) as u32;
        let by_prey = self.sightings.chunk_by(|a, b| a.prey == b.prey);
        let rows = by_prey.map(|seen| (seen[0].prey, seen.iter().map(|s| (experiment(s.bait), s.mean))));
        let preys = Vectors::new(order.len(), self.baits.len(), rows);
        let mut parts: Vec<Box<dyn Part>> = vec![Box::new(self.bait_prey(order))];
        if !self.source.score_names.is_empty() {
            parts.push(Box::new(self.own_scores(order)));
        }
        let mut outputs = Outputs::default();
        parts.push(Box::new(MatrixModel {
            surprise: outputs.add(self.feature("matrix_model", Family::MatrixModel).supporting(SIGNIFICANT)),
            shared: outputs
                .add(self.feature("shared_purifications", Family::MatrixModel).linking(Link::Purification)),
            outputs,
            presence: Products::new(preys.clone().map(|_, _| 1.0)),
            tails: Hypergeometric::new(self.baits.len()),
        }));
        if set.screen_correlations {
            let cells = self.sightings.iter().map(|seen| (seen.bait, seen.prey, seen.mean));
            let baits = Vectors::from_cells(order.len(), order.len(), cells);
            let prey_count = preys.rows().filter(|(_, row)| !row.is_empty()).count();
            for (measure, vectors, dimensions) in
                [("prey_pearson", preys, self.baits.len()), ("bait_pearson", baits, prey_count)]
            {
                let profiles = Correlations::new(vectors, dimensions, |_| 0.0);
                let mut outputs = Outputs::default();
                let pearson = outputs.add(self.feature(measure, Family::Neighbourhood));
                parts.push(Box::new(Pearson { outputs, pearson, profiles }));
            }
        }
        parts
    }

    fn bait_prey(&self, order: &Order) -> Direct {
        let found =
            |bait, prey| self.sightings.binary_search_by_key(&(prey, bait), |s| (s.prey, s.bait)).is_ok();
        let pairs: Vec<_> = self.sightings.iter().map(|seen| (seen.bait, seen.prey)).collect();
        let (mut direct, own) =
            (Direct::builder(order.len(), &pairs), |measure| self.feature(measure, Family::OwnScores));
        direct.add(own("bait_prey").linking(Link::BaitPrey).supporting(1.0), Keep::Highest, |at| {
            let (bait, prey) = pairs[at];
            1.0 + f32::from(self.baits.binary_search(&prey).is_ok() && found(prey, bait))
        });
        if let Some(scores) = &self.comppass {
            direct.add(own("z"), Keep::Highest, |at| scores[at].z);
            direct.add(own("nwd"), Keep::Highest, |at| scores[at].nwd);
        }
        if self.source.quantity == Quantity::Counts {
            direct.add(own("entropy"), Keep::Highest, |at| self.sightings[at].entropy);
        }
        direct.build()
    }

    fn own_scores(&self, order: &Order) -> Direct {
        let Purifications { baits, observations, score_names, scores, .. } = self.source;
        let pairs: Vec<_> =
            observations.iter().map(|o| (order.rank(baits[o.run as usize]), order.rank(o.prey))).collect();
        let mut direct = Direct::builder(order.len(), &pairs);
        for (column, name) in score_names.iter().enumerate() {
            let score = |at: usize| scores[at * score_names.len() + column];
            let keep =
                if is_error_rate(name, (0..pairs.len()).map(score)) { Keep::Lowest } else { Keep::Highest };
            direct.add(self.feature(name, Family::OwnScores), keep, score);
        }
        direct.build()
    }
}

/// −ln 0.01.
const SIGNIFICANT: f32 = 4.6;

struct MatrixModel {
    outputs: Outputs,
    surprise: Output,
    shared: Output,
    presence: Products,
    tails: Hypergeometric,
}

impl Part for MatrixModel {
    fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let mut panel = self.presence.panel(columns);
        let sizes: Vec<usize> = columns.iter().map(|&rank| self.presence.vectors.row(rank).len()).collect();
        Box::new(move |rows, sink| {
            dispatch!(Kernel::best().level(), simd => {
                for (row, &rank) in rows.iter().enumerate() {
                    let Some(shared) = panel.overlap(simd, rank) else { continue };
                    let own = self.presence.vectors.row(rank);
                    for column in shared.above_zero(simd) {
                        let size = sizes[column];
                        let surprise = self.tails.neg_ln_tail(shared[column] as usize, own.len(), size);
                        sink.put_one(self.surprise, row, column, surprise as f32);
                        sink.put_one(self.shared, row, column, shared[column]);
                    }
                }
            })
        })
    }
}

struct Pearson {
    outputs: Outputs,
    pearson: Output,
    profiles: Correlations,
}

impl Part for Pearson {
    fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let mut correlator = self.profiles.panel(columns);
        Box::new(move |rows, sink| {
            dispatch!(Kernel::best().level(), simd => {
                for (row, &rank) in rows.iter().enumerate() {
                    if correlator.varies(rank) {
                        sink.put(simd, self.pearson, row, &correlator.pearson(simd, rank));
                    }
                }
            })
        })
    }
}
