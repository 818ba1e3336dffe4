//! Correlation of expression or location profiles, over the samples in which both proteins were measured.

use plexmap_trees::Kernel;

use super::elution::Owners;
use super::lane::{Lane, bounded, when};
use super::vectors::Vectors;
use super::whiten::whiten;
use super::{Family, Feature, FeatureSet, Filler, Kind, Order, Part, Rank};
use crate::evidence::{Profiles, Study};

const FEWEST_SHARED: usize = 5;
/// Profiles have unit length; less variation than this over the shared samples is rounding error.
const FLAT: f32 = 1e-5;
const RIDGE: f32 = 0.5;

struct Table {
    owners: Owners,
    /// Centred and of unit length over the samples that have a value.
    values: Vectors,
    /// Which samples have a value, and the squared values. Not needed where nothing is missing.
    gaps: Option<[Vectors; 2]>,
    whitened: Option<Vectors>,
}

fn standardised(rows: &[(Rank, &[f32])], ranks: usize, samples: usize, warp: impl Fn(f32) -> f32) -> Vectors {
    let centred = rows.iter().map(|&(rank, row)| {
        let known: Vec<(u32, f32)> =
            (0..).zip(row).filter(|(_, v)| !v.is_nan()).map(|(at, &v)| (at, warp(v))).collect();
        let mean = known.iter().map(|entry| f64::from(entry.1)).sum::<f64>() / known.len() as f64;
        (rank, known.into_iter().map(move |(at, value)| (at, (f64::from(value) - mean) as f32)))
    });
    Vectors::new(ranks, samples, centred).unit_length()
}

impl Table {
    fn new(profiles: &Profiles, set: FeatureSet, order: &Order) -> Self {
        let (ranks, samples) = (order.len(), profiles.columns.len());
        let (rows, owners) = Owners::select(profiles, order, |row| {
            let mut known = row.iter().filter(|value| !value.is_nan());
            known.clone().count() >= FEWEST_SHARED
                && known.next().is_some_and(|first| known.any(|v| v != first))
        });
        let values = standardised(&rows, ranks, samples, |value| value);
        let gaps = rows.iter().any(|(_, row)| row.iter().any(|value| value.is_nan())).then(|| {
            let known =
                rows.iter().map(|&(rank, row)| (rank, (0..).zip(row.iter().map(|v| f32::from(!v.is_nan())))));
            [Vectors::new(ranks, samples, known), values.map(|_, (_, value)| value * value)]
        });
        let whitened = (set == FeatureSet::Pooled).then(|| {
            // Amounts on a linear scale are dominated by their largest sample; roots tame that, and change
            // little on a logarithmic one.
            let signed = profiles.values.iter().any(|&value| value < 0.0);
            let tamed =
                standardised(&rows, ranks, samples, |value| if signed { value } else { value.sqrt().sqrt() });
            whiten(&tamed, ranks, samples, RIDGE)
        });
        Self { owners, values, gaps, whitened }
    }
}

struct Correlation {
    features: Vec<Feature>,
    tables: Vec<Table>,
}

/// The mean over the study's tables.
pub fn part(study: &Study, kind: Kind, set: FeatureSet, order: &Order) -> Box<dyn Part> {
    let family = if kind == Kind::Expression { Family::CoExpression } else { Family::CoLocalisation };
    let mut features = vec![Feature::new(&study.name, "pearson", kind, family).supporting(0.7)];
    features.extend((set == FeatureSet::Pooled).then(|| Feature::new(&study.name, "whitened", kind, family)));
    Box::new(Correlation {
        features,
        tables: study.experiments.iter().map(|t| Table::new(t, set, order)).collect(),
    })
}

/// A mean of the values that are present.
struct Mean {
    sum: Lane,
    count: Lane,
}

impl Mean {
    const START: Self = Self { sum: Lane::ZERO, count: Lane::ZERO };

    #[inline(always)]
    fn add(&mut self, values: &Lane, gap: &Lane) {
        let present = |c| !(values[c] + gap[c]).is_nan();
        self.sum.update(|c, sum| sum + if present(c) { bounded(values[c]) } else { 0.0 });
        self.count.update(|c, count| count + f32::from(present(c)));
    }
}

impl Part for Correlation {
    fn features(&self) -> Vec<Feature> {
        self.features.clone()
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let prepare = |t: &'a Table| {
            let gaps =
                t.gaps.as_ref().map(|gaps| (gaps, gaps.each_ref().map(|vectors| vectors.panel(columns))));
            let whitened = t.whitened.as_ref().map(|vectors| (vectors, vectors.panel(columns)));
            (t, Lane::gather(&t.owners.0, columns), t.values.panel(columns), gaps, whitened)
        };
        let tables: Vec<_> = self.tables.iter().map(prepare).filter(|table| !table.2.is_empty()).collect();
        Box::new(move |rows, sink| {
            Kernel::best().run(
                #[inline(always)]
                |fused| {
                    for (row, &rank) in rows.iter().enumerate() {
                        if !tables.iter().any(|table| table.0.owners.has(rank)) {
                            continue;
                        }
                        let mut means = [Mean::START, Mean::START];
                        for (table, owners, values, gaps, whitened) in
                            tables.iter().filter(|t| t.0.owners.has(rank))
                        {
                            let (own, gap) = (table.values.row(rank), table.owners.comparable(rank, owners));
                            let mut pearson = values.dot(own, fused);
                            if let Some(([own_known, own_squares], [known, squares])) = gaps {
                                let own_known = own_known.row(rank);
                                let (n, x, y) = (
                                    known.dot(own_known, fused),
                                    known.dot(own, fused),
                                    values.dot(own_known, fused),
                                );
                                let (xx, yy) =
                                    (known.dot(own_squares.row(rank), fused), squares.dot(own_known, fused));
                                pearson.update(
                                    #[inline(always)]
                                    |c, xy| {
                                        let share = 1.0 / n[c];
                                        let (xx, yy) =
                                            (xx[c] - x[c] * x[c] * share, yy[c] - y[c] * y[c] * share);
                                        let defined =
                                            (n[c] >= FEWEST_SHARED as f32) & (xx > FLAT) & (yy > FLAT);
                                        when(defined, (xy - x[c] * y[c] * share) / (xx * yy).sqrt())
                                    },
                                );
                            }
                            means[0].add(&pearson, &gap);
                            if let Some((vectors, panel)) = whitened {
                                means[1].add(
                                    &panel.dot(vectors.row(rank), fused),
                                    &Lane::each(|c| gap[c] + 0.0 * pearson[c]),
                                );
                            }
                        }
                        for (feature, Mean { sum, count }) in
                            means.iter().enumerate().take(self.features.len())
                        {
                            sink.put(feature, row, &Lane::each(|c| sum[c] / count[c]));
                        }
                    }
                },
            );
        })
    }
}
