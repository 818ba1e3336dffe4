//! The four measures that hu.MAP takes of each fractionation (Wan et al. 2015).

use fearless_simd::dispatch;
use plexmap_trees::Kernel;
use rayon::prelude::*;

use super::elution::{Elution, ProfileIds};
use super::feature::{Family, Feature, Link, Scope};
use super::lane::{Lane, bounded, larger};
use super::order::{Order, Rank};
use super::part::{Filler, Outputs, Part};
use super::products::{Correlations, Products};
use super::sink::Output;
use super::vectors::{Entry, Vectors, squares};
use crate::data::evidence::{Kind, Study};
use crate::pearson::COELUTION;

struct Measures {
    pearson: Output,
    cross_correlation: Output,
    co_apex: Output,
    distance: Output,
}

struct Coelution {
    outputs: Outputs,
    measures: Measures,
    profile_ids: ProfileIds,
    pearson: Correlations,
    /// Weighted cross-correlation at width 1 is the cosine.
    unit: Products,
    apexes: Vec<f32>,
    /// Fractions, then profiles, scaled to sum 1.
    shares: Products,
    share_squares: Vec<f32>,
}

pub fn parts<'a>(study: &'a Study, order: &'a Order) -> impl ParallelIterator<Item = Box<dyn Part>> + 'a {
    study.experiments.par_iter().map(|profiles| {
        let scope = Scope::Experiment { study: study.name.clone(), name: profiles.name.clone() };
        let feature =
            |measure| Feature::new(&study.name, measure, Kind::Cfms, Family::OwnScores).over(scope.clone());
        let mut outputs = Outputs::default();
        let measures = Measures {
            pearson: outputs.add(feature("pearson").supporting(COELUTION)),
            cross_correlation: outputs.add(feature("cross_correlation").linking(Link::Fractionation)),
            co_apex: outputs.add(feature("co_apex")),
            distance: outputs.add(feature("distance")),
        };
        Box::new(Coelution::new(outputs, measures, Elution::new(profiles, order), order.len()))
            as Box<dyn Part>
    })
}

impl Coelution {
    fn new(outputs: Outputs, measures: Measures, elution: Elution, ranks: usize) -> Self {
        let (amounts, totals) = (&elution.amounts, elution.totals());
        let pearson = match elution.counts {
            true => with_poisson_noise(&elution, ranks),
            false => Correlations::new(amounts.clone(), elution.fractions, |_| 0.0),
        };
        let peak = |row: &[Entry]| {
            row.iter().copied().reduce(|peak, next| if next.1 > peak.1 { next } else { peak })
        };
        let scaled = amounts
            .clone()
            .map(|_, (fraction, amount)| (f64::from(amount) / totals[fraction as usize]) as f32);
        let sums = scaled.summarise(|row| row.iter().map(|entry| entry.1.abs()).sum());
        let shares = scaled.map(|rank, (_, share)| share / sums[rank as usize]);
        Self {
            outputs,
            measures,
            pearson,
            unit: Products::new(amounts.clone().unit_length()),
            apexes: amounts.summarise(|row| peak(row).map_or(f32::NAN, |(fraction, _)| fraction as f32)),
            share_squares: shares.summarise(|row| squares(row) as f32),
            shares: Products::new(shares),
            profile_ids: elution.profile_ids,
        }
    }
}

/// The mean correlation over Poisson draws, in closed form: draws leave the covariance of two profiles as it
/// is and add to each one's variance. As in the original, each count gains 1/fractions, and each fraction is
/// scaled to sum 1.
fn with_poisson_noise(elution: &Elution, ranks: usize) -> Correlations {
    let prior = 1.0 / elution.fractions as f64;
    let present = || elution.amounts.rows().filter(|(_, row)| !row.is_empty());
    let added = present().count() as f64 * prior;
    let totals: Vec<f64> = elution.totals().iter().map(|total| total + added).collect();
    let rows = present().map(|(rank, row)| {
        let mut rates = vec![prior; elution.fractions];
        row.iter().for_each(|&(fraction, count)| rates[fraction as usize] += f64::from(count));
        (rank, (0..).zip(rates.into_iter().zip(&totals).map(|(rate, total)| (rate / total) as f32)))
    });
    Correlations::new(Vectors::new(ranks, elution.fractions, rows), elution.fractions, |row| {
        (1.0 - prior) * row.iter().map(|&(at, share)| f64::from(share) / totals[at as usize]).sum::<f64>()
    })
}

impl Part for Coelution {
    fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        if !columns.iter().any(|&rank| self.profile_ids.has(rank)) {
            return Box::new(|_, _| ());
        }
        let (mut correlator, mut unit, mut shares) =
            (self.pearson.panel(columns), self.unit.panel(columns), self.shares.panel(columns));
        let [profile_ids, apexes, squares] =
            [&self.profile_ids.0, &self.apexes, &self.share_squares].map(|v| Lane::gather(v, columns));
        Box::new(move |rows, sink| {
            dispatch!(Kernel::best().level(), simd => {
                for (row, &rank) in rows.iter().enumerate().filter(|&(_, &rank)| self.profile_ids.has(rank)) {
                    let gap = self.profile_ids.comparable(rank, &profile_ids);
                    let pearson = correlator.pearson(simd, rank);
                    sink.put(simd, self.measures.pearson, row, &Lane::each(|c| pearson[c] + gap[c]));
                    let cosine = unit.dot(simd, rank);
                    sink.put(simd, self.measures.cross_correlation, row, &Lane::each(|c| bounded(cosine[c]) + gap[c]));
                    let apex = self.apexes[rank as usize];
                    sink.put(simd, self.measures.co_apex, row, &Lane::each(|c| f32::from(apexes[c] == apex) + gap[c]));
                    let (dot, own) =
                        (shares.dot(simd, rank), self.share_squares[rank as usize]);
                    sink.put(
                        simd,
                        self.measures.distance,
                        row,
                        &Lane::each(|c| {
                            1.0 - larger(own + squares[c] - 2.0 * dot[c], 0.0).sqrt() + gap[c]
                        }),
                    );
                }
            })
        })
    }
}
