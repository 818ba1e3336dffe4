//! Where a protein's main peak lies, and how wide and how rough its profile is.

use fearless_simd::dispatch;
use plexmap_trees::Kernel;
use rayon::prelude::*;

use super::closeness::smoothed;
use super::feature::{Family, Feature};
use super::lane::{Lane, smaller, when};
use super::order::{Order, Rank};
use super::part::{Filler, Outputs, Part, Parts};
use super::per_protein::PerProtein;
use super::pooled::over_all;
use super::sink::Output;
use crate::data::evidence::{Kind, Profiles, Study};
use crate::pearson::signal;

/// Apexes further apart than this many fractions are simply different peaks.
const FAR: f32 = 4.0;

/// NaN for a protein without a profile.
#[derive(Clone, Copy)]
struct Shape {
    apex: f32,
    /// The mean fraction of its signal.
    centre: f32,
    /// The fractions that would hold its signal if all were equal.
    width: f32,
    /// The share of its signal that smoothing moves.
    roughness: f32,
}

impl Shape {
    fn of(profile: &[f32]) -> Self {
        let smooth = smoothed(profile);
        let total: f32 = smooth.iter().sum();
        let top = (0..smooth.len()).max_by(|&a, &b| smooth[a].total_cmp(&smooth[b])).unwrap_or(0);
        let [before, own, after] =
            [top.wrapping_sub(1), top, top + 1].map(|at| smooth.get(at).copied().unwrap_or(0.0));
        Self {
            // The vertex of a parabola through the three.
            apex: top as f32 + 0.5 * (after - before) / (2.0 * own - before - after).max(f32::MIN_POSITIVE),
            centre: (0..).zip(&smooth).map(|(at, value)| at as f32 * value / total).sum(),
            width: 1.0 / smooth.iter().map(|value| (value / total).powi(2)).sum::<f32>(),
            roughness: profile
                .iter()
                .zip(&smooth)
                .map(|(raw, smooth)| (raw.max(0.0) - smooth).abs() / total)
                .sum(),
        }
    }
}

struct Apexes {
    outputs: Outputs,
    distance: Output,
    /// For each fractionation, by rank.
    apexes: Vec<Vec<f32>>,
}

pub fn parts(studies: &[Study], order: &Order) -> Parts {
    let tables: Vec<_> = studies.iter().flat_map(|study| &study.experiments).collect();
    if tables.is_empty() {
        return Vec::new();
    }
    let shapes = |table: &&Profiles| {
        let mut shapes = vec![
            Shape { apex: f32::NAN, centre: f32::NAN, width: f32::NAN, roughness: f32::NAN };
            order.len()
        ];
        for (protein, row) in table.rows().filter(|(_, row)| signal(row).nth(1).is_some()) {
            shapes[order.rank(protein) as usize] = Shape::of(row);
        }
        shapes
    };
    let shapes: Vec<Vec<Shape>> = tables.par_iter().map(shapes).collect();
    let mean = |value: fn(&Shape) -> f32| {
        let of_rank = |rank: usize| {
            let values = shapes.iter().map(|shapes| value(&shapes[rank])).filter(|value| value.is_finite());
            values.clone().sum::<f32>() / values.count() as f32
        };
        (0..order.len()).map(of_rank).collect()
    };

    let (feature, mut outputs) = (|measure: &str| over_all(studies, measure), Outputs::default());
    let mut parts: Parts = vec![
        PerProtein::part("log_width", feature, mean(|shape| libm::log2f(shape.width))),
        PerProtein::part("roughness", feature, mean(|shape| shape.roughness)),
        PerProtein::part("detected_share", feature, mean(|shape| f32::from(!shape.width.is_nan()))),
        Box::new(Apexes {
            distance: outputs.add(feature("apex_distance")),
            outputs,
            apexes: shapes.iter().map(|shapes| shapes.iter().map(|shape| shape.apex).collect()).collect(),
        }),
    ];
    // Where complexes elute depends on the column, so only a reference can teach it.
    if let [only] = studies {
        let feature = |measure: &str| Feature::new(&only.name, measure, Kind::Cfms, Family::OwnScores);
        parts.push(PerProtein::part("apex", feature, mean(|shape| shape.apex)));
        parts.push(PerProtein::part("centre", feature, mean(|shape| shape.centre)));
    }
    parts
}

impl Part for Apexes {
    fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let others: Vec<Lane> = self.apexes.iter().map(|apexes| Lane::gather(apexes, columns)).collect();
        Box::new(move |rows, sink| {
            dispatch!(Kernel::best().level(), simd => {
                for (row, &rank) in rows.iter().enumerate() {
                    let (mut sum, mut count) = (Lane::ZERO, Lane::ZERO);
                    for (apexes, others) in self.apexes.iter().zip(&others) {
                        let own = apexes[rank as usize];
                        if !own.is_nan() {
                            sum.update(|c, sum| sum + if others[c].is_nan() { 0.0 } else { smaller((own - others[c]).abs(), FAR) });
                            count.update(|c, count| count + f32::from(!others[c].is_nan()));
                        }
                    }
                    sink.put(simd, self.distance, row, &Lane::each(|c| when(count[c] > 0.0, sum[c] / count[c])));
                }
            })
        })
    }
}
