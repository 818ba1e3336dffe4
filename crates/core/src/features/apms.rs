//! Features of one AP-MS screen: its own scores, CompPASS, the weighted matrix model (Hart et al. 2007), and
//! the correlation of preys across baits and of baits across preys.

use fearless_simd::dispatch;
use plexmap_trees::Kernel;
use rayon::prelude::*;

use super::comppass::{self, Sighting};
use super::direct::Direct;
use super::products::{Correlations, Products};
use super::vectors::Vectors;
use super::{Family, Feature, FeatureSet, Filler, Kind, Link, Order, Part, Rank};
use crate::data::evidence::{Purifications, Quantity};
use crate::hypergeometric::Hypergeometric;

/// A screen with the replicates of each bait combined into one experiment.
pub struct Screen<'a> {
    source: &'a Purifications,
    /// Ascending.
    pub baits: Vec<Rank>,
    /// By prey, then bait.
    pub sightings: Vec<Sighting>,
    /// Z and NWD of each sighting, if the screen has amounts.
    pub comppass: Option<Vec<[f32; 2]>>,
}

impl<'a> Screen<'a> {
    pub fn new(source: &'a Purifications, order: &Order) -> Self {
        let mut rows: Vec<(Rank, Rank, f32)> = (source.observations.iter())
            .map(|seen| (order.rank(seen.prey), order.rank(source.baits[seen.run as usize]), seen.amount))
            .collect();
        rows.par_sort_unstable_by_key(|&(prey, bait, amount)| (prey, bait, amount.to_bits()));
        let sightings: Vec<Sighting> = (rows.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)))
            .map(|same| Sighting::new(same[0].1, same[0].0, same.iter().map(|row| row.2)))
            .filter(|sighting| sighting.replicates > 0)
            .collect();
        let mut baits: Vec<Rank> = sightings.iter().map(|sighting| sighting.bait).collect();
        baits.sort_unstable();
        baits.dedup();
        let comppass =
            (source.quantity != Quantity::Presence).then(|| comppass::scores(&sightings, baits.len()));
        Self { source, baits, sightings, comppass }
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
        parts.push(Box::new(MatrixModel {
            features: [
                self.feature("matrix_model", Family::MatrixModel).supporting(SIGNIFICANT),
                self.feature("shared_purifications", Family::MatrixModel).linking(Link::Purification),
            ],
            presence: Products::new(preys.clone().map(|_, _| 1.0)),
            tails: Hypergeometric::new(self.baits.len()),
        }));
        if set != FeatureSet::Humap {
            let cells = self.sightings.iter().map(|seen| (seen.bait, seen.prey, seen.mean));
            let baits = Vectors::from_cells(order.len(), order.len(), cells);
            let prey_count = preys.rows().filter(|(_, row)| !row.is_empty()).count();
            for (measure, vectors, dimensions) in
                [("prey_pearson", preys, self.baits.len()), ("bait_pearson", baits, prey_count)]
            {
                let profiles = Correlations::new(vectors, dimensions, |_| 0.0);
                parts.push(Box::new(Pearson {
                    feature: self.feature(measure, Family::Neighbourhood),
                    profiles,
                }));
            }
        }
        parts
    }

    fn bait_prey(&self, order: &Order) -> Direct {
        let found =
            |bait, prey| self.sightings.binary_search_by_key(&(prey, bait), |s| (s.prey, s.bait)).is_ok();
        let measures: &[&str] = match self.source.quantity {
            Quantity::Presence => &[],
            Quantity::Intensities => &["z", "nwd"],
            Quantity::Counts => &["z", "nwd", "entropy"],
        };
        let mut features =
            vec![self.feature("bait_prey", Family::OwnScores).linking(Link::BaitPrey).supporting(1.0)];
        features.extend(measures.iter().map(|measure| self.feature(measure, Family::OwnScores)));
        let mut values = Vec::with_capacity(self.sightings.len() * features.len());
        for (at, seen) in self.sightings.iter().enumerate() {
            let reciprocal = self.baits.binary_search(&seen.prey).is_ok() && found(seen.prey, seen.bait);
            let [z, nwd] = self.comppass.as_ref().map_or([f32::NAN; 2], |scores| scores[at]);
            values.extend(&[1.0 + f32::from(reciprocal), z, nwd, seen.entropy][..features.len()]);
        }
        let pairs: Vec<_> = self.sightings.iter().map(|seen| (seen.bait, seen.prey)).collect();
        Direct::new(features, order.len(), &pairs, &values)
    }

    fn own_scores(&self, order: &Order) -> Direct {
        let Purifications { baits, observations, score_names, scores, .. } = self.source;
        let pairs: Vec<_> =
            observations.iter().map(|o| (order.rank(baits[o.run as usize]), order.rank(o.prey))).collect();
        let features = score_names.iter().map(|name| self.feature(name, Family::OwnScores)).collect();
        Direct::new(features, order.len(), &pairs, scores)
    }
}

/// −ln 0.01.
const SIGNIFICANT: f32 = 4.6;

struct MatrixModel {
    features: [Feature; 2],
    presence: Products,
    tails: Hypergeometric,
}

impl Part for MatrixModel {
    fn features(&self) -> Vec<Feature> {
        self.features.to_vec()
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
                        sink.put_one(0, row, column, surprise as f32);
                        sink.put_one(1, row, column, shared[column]);
                    }
                }
            })
        })
    }
}

struct Pearson {
    feature: Feature,
    profiles: Correlations,
}

impl Part for Pearson {
    fn features(&self) -> Vec<Feature> {
        vec![self.feature.clone()]
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let mut correlator = self.profiles.panel(columns);
        Box::new(move |rows, sink| {
            dispatch!(Kernel::best().level(), simd => {
                for (row, &rank) in rows.iter().enumerate() {
                    if correlator.varies(rank) {
                        sink.put(simd, 0, row, &correlator.pearson(simd, rank));
                    }
                }
            })
        })
    }
}
