//! The three measures of co-elution in each fractionation. All are sums over the fractions in which the row has
//! signal, so one pass takes them.

use fearless_simd::prelude::*;
use rayon::prelude::*;

use crate::data::evidence::Profiles;
use crate::features::elution::{Elution, ProfileIds};
use crate::features::lane::{Lane, WIDTH, bounded, sums};
use crate::features::order::{Order, Rank};
use crate::features::vectors::{Entry, Moments};
use crate::features::whiten::Whitened;
use crate::ragged::Ragged;

pub const MEASURES: [&str; 3] = ["pearson", "root_cosine", "whitened"];
const RIDGE: f32 = 1.0;

/// What else the measures need of a protein in one experiment.
#[derive(Clone, Copy)]
pub struct Profile {
    pub experiment: u32,
    signals: u32,
    /// See [`ProfileIds`], [`Moments`] and [`Whitened::scales`].
    profile_id: f32,
    mean: f32,
    scale: f32,
    /// From a root's signed square to the standardised amount.
    gain: f32,
}

/// A protein's profiles in all experiments lie together, in the order of use.
pub struct Fractionations {
    profiles: Ragged<Profile>,
    /// The fractions with signal, and the roots of the amounts there, of unit length.
    signals: Ragged<Entry>,
    /// Each experiment's number of fractions, and its whitening.
    experiments: Vec<(usize, Whitened)>,
}

/// One experiment's profiles of a tile's columns.
pub struct Columns {
    /// For each fraction: the roots, and the whitened duals.
    lanes: Vec<[Lane; 2]>,
    gains: Lane,
    profile_ids: Lane,
    means: Lane,
    offsets: Lane,
}

impl Fractionations {
    pub fn new(tables: &[&Profiles], order: &Order) -> Self {
        let prepare = |table: &&Profiles| {
            let Elution { fractions, counts, amounts, profile_ids } = Elution::new(table, order);
            // The variance of a count is the count.
            let noise = |row: &[(u32, f32)]| {
                if counts { row.iter().map(|e| f64::from(e.1)).sum::<f64>() + 1.0 } else { 0.0 }
            };
            let Moments { spreads, means } = Moments::new(&amounts, fractions, noise);
            let total = |row: &[Entry]| row.iter().map(|entry| f64::from(entry.1.abs())).sum::<f64>();
            let gains: Vec<f32> = amounts
                .rows()
                .zip(spreads)
                .map(|((_, row), spread)| (total(row) / f64::from(spread)) as f32)
                .collect();
            let roots = amounts.map(|_, (_, amount)| amount.abs().sqrt().copysign(amount)).unit_length();
            let whitened = Whitened::new(&roots, RIDGE);
            ((profile_ids, means, gains, roots), (fractions, whitened))
        };
        let (apart, experiments): (Vec<_>, Vec<_>) = tables.par_iter().with_max_len(1).map(prepare).unzip();
        let ranks = || 0..order.len() as Rank;
        let profiles = |rank: Rank| {
            let present =
                (0..).zip(apart.iter().zip(&experiments)).filter(move |(_, (own, _))| own.0.has(rank));
            present.map(move |(experiment, ((profile_ids, means, gains, signals), (_, whitened)))| Profile {
                experiment,
                signals: signals.row(rank).len() as u32,
                profile_id: profile_ids.0[rank as usize],
                mean: means[rank as usize],
                gain: gains[rank as usize],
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
    pub fn profiles(&self, rank: Rank) -> impl Iterator<Item = (Profile, &[Entry])> {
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
            for (Profile { experiment, profile_id, mean, gain, .. }, signals) in self.profiles(rank) {
                let (fractions, whitened) = &self.experiments[experiment as usize];
                let Columns { lanes, gains, profile_ids, means, .. } = all[experiment as usize]
                    .get_or_insert_with(|| {
                        let mut lanes = vec![[Lane::ZERO; 2]; *fractions];
                        let offsets = whitened.spread(columns, lanes.iter_mut().map(|[.., duals]| duals));
                        Columns {
                            lanes,
                            gains: Lane::ZERO,
                            profile_ids: Lane([f32::NAN; WIDTH]),
                            means: Lane::ZERO,
                            offsets,
                        }
                    });
                (profile_ids.0[column], means.0[column], gains.0[column]) = (profile_id, mean, gain);
                signals.iter().for_each(|&(fraction, root)| lanes[fraction as usize][0].0[column] = root);
            }
        }
        all
    }
}

impl Columns {
    /// A row's measures, and where they count: see [`ProfileIds::comparable`].
    #[inline(always)]
    pub fn measure<S: Simd>(
        &self,
        simd: S,
        own: Profile,
        signals: &[Entry],
    ) -> ([Lane; MEASURES.len()], Lane) {
        let lanes = &self.lanes[..];
        let [mut pearson, roots, mut whitened] = sums(
            simd,
            signals.iter(),
            #[inline(always)]
            |&(fraction, root), first, [amounts, roots, whitened]: &mut [S::f32s; 3]| {
                // Squaring here is cheaper than fetching a third lane.
                let [others, duals] = &lanes[fraction as usize];
                let product = others.vector(simd, first) * root;
                *amounts = product.abs().mul_add(product, *amounts);
                *roots += product;
                *whitened = duals.vector(simd, first).mul_add(root, *whitened);
            },
        );
        pearson.update(|c, dot| bounded(dot * own.gain * self.gains[c] - own.mean * self.means[c]));
        whitened.update(|c, dot| (dot - self.offsets[c]) * own.scale);
        ([pearson, roots, whitened], ProfileIds::gap(own.profile_id, &self.profile_ids))
    }
}
