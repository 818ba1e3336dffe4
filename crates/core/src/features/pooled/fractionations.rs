//! The three measures of co-elution in each fractionation. All are sums over the fractions in which the row has
//! signal, so one pass takes them.

use fearless_simd::Simd;
use rayon::prelude::*;

use crate::evidence::Profiles;
use crate::features::elution::{Elution, Owners};
use crate::features::lane::{Lane, WIDTH, bounded, sums_of_products};
use crate::features::vectors::Standardised;
use crate::features::whiten::Whitened;
use crate::features::{Order, Rank};
use crate::ragged::Ragged;

pub const MEASURES: [&str; 3] = ["pearson", "root_cosine", "whitened"];
const RIDGE: f32 = 1.0;

/// A fraction in which a protein has signal.
#[derive(Clone, Copy)]
pub struct Signal {
    fraction: u32,
    standardised: f32,
    root: f32,
}

/// What else the measures need of a protein in one experiment.
#[derive(Clone, Copy)]
pub struct Profile {
    pub experiment: u32,
    signals: u32,
    /// See [`Owners`], [`Standardised::means`] and [`Whitened::scales`].
    owner: f32,
    mean: f32,
    scale: f32,
}

/// A protein's profiles in all experiments lie together, in the order of use.
pub struct Fractionations {
    profiles: Ragged<Profile>,
    signals: Ragged<Signal>,
    /// Each experiment's number of fractions, and its whitening.
    experiments: Vec<(usize, Whitened)>,
}

/// One experiment's profiles of a tile's columns.
pub struct Columns {
    /// For each fraction, a lane for each measure.
    lanes: Vec<[Lane; MEASURES.len()]>,
    owners: Lane,
    means: Lane,
    offsets: Lane,
}

impl Fractionations {
    pub fn new(tables: &[&Profiles], order: &Order) -> Self {
        let prepare = |table: &&Profiles| {
            let Elution { fractions, counts, amounts, owners } = Elution::new(table, order);
            // The variance of a count is the count.
            let noise = |row: &[(u32, f32)]| {
                if counts { row.iter().map(|e| f64::from(e.1)).sum::<f64>() + 1.0 } else { 0.0 }
            };
            let roots = amounts.map(|_, (_, amount)| amount.abs().sqrt().copysign(amount)).unit_length();
            let Standardised { vectors, means } = Standardised::new(&amounts, fractions, noise);
            let signals =
                vectors.zip(&roots, |fraction, standardised, root| Signal { fraction, standardised, root });
            ((owners, means, signals), (fractions, Whitened::new(&roots, RIDGE)))
        };
        let (apart, experiments): (Vec<_>, Vec<_>) = tables.par_iter().with_max_len(1).map(prepare).unzip();
        let ranks = || 0..order.len() as Rank;
        let profiles = |rank: Rank| {
            let present =
                (0..).zip(apart.iter().zip(&experiments)).filter(move |(_, (own, _))| own.0.has(rank));
            present.map(move |(experiment, ((owners, means, signals), (_, whitened)))| Profile {
                experiment,
                signals: signals.row(rank).len() as u32,
                owner: owners.0[rank as usize],
                mean: means[rank as usize],
                scale: whitened.scales[rank as usize],
            })
        };
        let signals = |rank| apart.iter().flat_map(move |(.., signals)| signals.row(rank)).copied();
        let (profiles, signals) =
            rayon::join(|| ranks().map(profiles).collect(), || ranks().map(signals).collect());
        Self { profiles, signals, experiments }
    }

    /// In how many experiments a protein has a profile.
    pub fn detections(&self, rank: Rank) -> usize {
        self.profiles.row(rank).len()
    }

    #[inline(always)]
    pub fn profiles(&self, rank: Rank) -> impl Iterator<Item = (Profile, &[Signal])> {
        let mut rest = self.signals.walk(rank);
        self.profiles.walk(rank).iter().map(move |&profile| {
            let (own, later) = rest.split_at(profile.signals as usize);
            rest = later;
            (profile, own)
        })
    }

    /// `None` for an experiment that has none of the columns.
    pub fn columns(&self, columns: &[Rank]) -> Vec<Option<Columns>> {
        let mut all: Vec<Option<Columns>> = self.experiments.iter().map(|_| None).collect();
        for (column, &rank) in columns.iter().enumerate() {
            for (Profile { experiment, owner, mean, .. }, signals) in self.profiles(rank) {
                let (fractions, whitened) = &self.experiments[experiment as usize];
                let Columns { lanes, owners, means, .. } =
                    all[experiment as usize].get_or_insert_with(|| {
                        let mut lanes = vec![[Lane::ZERO; MEASURES.len()]; *fractions];
                        let offsets = whitened.spread(columns, lanes.iter_mut().map(|[.., duals]| duals));
                        Columns { lanes, owners: Lane([f32::NAN; WIDTH]), means: Lane::ZERO, offsets }
                    });
                (owners.0[column], means.0[column]) = (owner, mean);
                for signal in signals {
                    let [standardised, roots, _] = &mut lanes[signal.fraction as usize];
                    (standardised.0[column], roots.0[column]) = (signal.standardised, signal.root);
                }
            }
        }
        all
    }
}

impl Columns {
    /// A row's measures, and where they count: see [`Owners::comparable`].
    #[inline(always)]
    pub fn measure<S: Simd>(
        &self,
        simd: S,
        own: Profile,
        signals: &[Signal],
    ) -> ([Lane; MEASURES.len()], Lane) {
        let lanes = &self.lanes[..];
        let [mut pearson, roots, mut whitened] = sums_of_products(
            simd,
            signals.iter(),
            #[inline(always)]
            |signal| {
                let [standardised, roots, duals] = &lanes[signal.fraction as usize];
                [(standardised, signal.standardised), (roots, signal.root), (duals, signal.root)]
            },
        );
        pearson.update(|c, dot| bounded(dot - own.mean * self.means[c]));
        whitened.update(|c, dot| (dot - self.offsets[c]) * own.scale);
        ([pearson, roots, whitened], Owners::gap(own.owner, &self.owners))
    }
}
