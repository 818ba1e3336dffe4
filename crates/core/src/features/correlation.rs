//! Correlation of expression or location profiles, over the samples in which both proteins were measured.

mod gaps;

use fearless_simd::{Simd, dispatch};
use plexmap_trees::Kernel;
use rayon::prelude::*;

use self::gaps::{ColumnGaps, FEWEST_SHARED, Gaps, Measured};
use super::elution::ProfileIds;
use super::feature::{Family, Feature, FeatureSet};
use super::lane::{Lane, bounded, sums_of_products, when};
use super::order::{Order, Rank};
use super::part::{Filler, Outputs, Part};
use super::sink::Output;
use super::vectors::Vectors;
use super::whiten::Whitened;
use crate::data::evidence::{Kind, Profiles, Study};
use crate::ragged::Ragged;

const RIDGE: f32 = 0.5;
/// Rows that share each read of the columns' values.
const TOGETHER: usize = 3;

struct Table {
    samples: usize,
    profile_ids: ProfileIds,
    /// Empty for a protein without a profile.
    rows: Ragged<Measured>,
    gaps: Option<Gaps>,
    whitened: Whitened,
}

/// One table's profiles of a tile's columns.
struct Columns<'a> {
    table: &'a Table,
    /// For each sample: the values, and the whitened duals.
    lanes: Vec<[Lane; 2]>,
    gaps: Option<ColumnGaps<'a>>,
    profile_ids: Lane,
    offsets: Lane,
}

fn standardised(known: Vectors) -> Vectors {
    let mean =
        |row: &[(u32, f32)]| row.iter().map(|entry| f64::from(entry.1)).sum::<f64>() / row.len() as f64;
    let means: Vec<f64> = known.rows().map(|(_, row)| mean(row)).collect();
    known.map(|rank, (_, value)| (f64::from(value) - means[rank as usize]) as f32).unit_length()
}

impl Table {
    fn new(profiles: &Profiles, order: &Order) -> Self {
        let samples = profiles.columns.len();
        let (rows, profile_ids) = ProfileIds::select(profiles, order, |row| {
            let mut known = row.iter().filter(|value| !value.is_nan());
            known.clone().count() >= FEWEST_SHARED
                && known.next().is_some_and(|first| known.any(|v| v != first))
        });
        let known =
            rows.iter().map(|&(rank, row)| (rank, (0..).zip(row.iter().copied()).filter(|e| !e.1.is_nan())));
        let known = Vectors::new(order.len(), samples, known);
        // Amounts on a linear scale are dominated by their largest sample; roots tame that, and change little on
        // a logarithmic one.
        let signed = profiles.values.iter().any(|&value| value < 0.0);
        let tamed =
            standardised(known.clone().map(|_, (_, value)| if signed { value } else { value.sqrt().sqrt() }));
        let values = standardised(known);
        let dense = |(rank, values): (Rank, &[(u32, f32)])| {
            let mut row = vec![[0.0; 2]; if values.is_empty() { 0 } else { samples }];
            for (&(sample, value), tamed) in values.iter().zip(tamed.row(rank)) {
                row[sample as usize] = [value, tamed.1];
            }
            row
        };
        let rows = values.rows().map(dense).collect();
        Self { samples, profile_ids, rows, gaps: Gaps::new(&values), whitened: Whitened::new(&tamed, RIDGE) }
    }

    fn columns(&self, columns: &[Rank]) -> Option<Columns<'_>> {
        columns.iter().find(|&&rank| self.profile_ids.has(rank))?;
        let mut lanes = vec![[Lane::ZERO; 2]; self.samples];
        for (column, &rank) in columns.iter().enumerate() {
            lanes.iter_mut().zip(self.rows.row(rank)).for_each(|(lanes, own)| lanes[0].0[column] = own[0]);
        }
        let offsets = self.whitened.spread(columns, lanes.iter_mut().map(|[_, whitened]| whitened));
        let profile_ids = Lane::gather(&self.profile_ids.0, columns);
        let gaps = self
            .gaps
            .as_ref()
            .map(|gaps| gaps.columns(columns, &profile_ids, lanes.iter().map(|lanes| &lanes[0])));
        Some(Columns { table: self, lanes, gaps, profile_ids, offsets })
    }
}

impl Columns<'_> {
    /// Each row's two sums of products with the columns, as if nothing were missing.
    #[inline(always)]
    fn products<S: Simd>(&self, simd: S, ranks: [Rank; TOGETHER]) -> [Lane; 2 * TOGETHER] {
        let rows = &self.table.rows;
        let (a, b, c) = (rows.walk(ranks[0]), rows.walk(ranks[1]), rows.walk(ranks[2]));
        sums_of_products(
            simd,
            self.lanes.iter().zip(a).zip(b).zip(c),
            #[inline(always)]
            |((([values, duals], a), b), c)| {
                [(values, a[0]), (duals, a[1]), (values, b[0]), (duals, b[1]), (values, c[0]), (duals, c[1])]
            },
        )
    }

    /// Pearson and the whitened cosine of a row with each column, both absent or both present.
    #[inline(always)]
    fn correlations<S: Simd>(&self, simd: S, rank: Rank, [products, whitened]: &[Lane; 2]) -> [Lane; 2] {
        let table = self.table;
        let mut pearson = match &self.gaps {
            Some(gaps) => gaps.shared(simd, rank, table.rows.row(rank)).pearson(products),
            None => *products,
        };
        let (gap, scale) =
            (table.profile_ids.comparable(rank, &self.profile_ids), table.whitened.scales[rank as usize]);
        pearson.update(|c, pearson| bounded(pearson + gap[c]));
        [
            pearson,
            Lane::each(|c| when(!pearson[c].is_nan(), bounded((whitened[c] - self.offsets[c]) * scale))),
        ]
    }
}

struct Correlation {
    outputs: Outputs,
    pearson: Output,
    whitened: Option<Output>,
    tables: Vec<Table>,
}

/// The mean over the study's tables.
pub fn part(study: &Study, kind: Kind, set: FeatureSet, order: &Order) -> Box<dyn Part> {
    let family = if kind == Kind::Expression { Family::CoExpression } else { Family::CoLocalisation };
    let (mut outputs, feature) =
        (Outputs::default(), |measure| Feature::new(&study.name, measure, kind, family));
    let pearson = outputs.add(feature("pearson").supporting(0.7));
    let whitened = set.pooled.then(|| outputs.add(feature("whitened")));
    let tables = study.experiments.par_iter().map(|table| Table::new(table, order)).collect();
    Box::new(Correlation { outputs, pearson, whitened, tables })
}

/// The means of both measures over the tables that have them.
#[derive(Clone, Copy)]
struct Means {
    sums: [Lane; 2],
    count: Lane,
}

impl Means {
    const START: Self = Self { sums: [Lane::ZERO; 2], count: Lane::ZERO };

    #[inline(always)]
    fn add(&mut self, measures: &[Lane; 2]) {
        self.count.update(|c, count| count + f32::from(!measures[0][c].is_nan()));
        for (sum, values) in self.sums.iter_mut().zip(measures) {
            sum.update(|c, sum| sum + if values[c].is_nan() { 0.0 } else { values[c] });
        }
    }
}

impl Part for Correlation {
    fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let tables: Vec<Columns> = self.tables.iter().filter_map(|table| table.columns(columns)).collect();
        Box::new(move |rows, sink| {
            let having =
                |&(_, rank): &(usize, Rank)| tables.iter().any(|columns| columns.table.profile_ids.has(rank));
            let rows: Vec<(usize, Rank)> = rows.iter().copied().enumerate().filter(having).collect();
            dispatch!(Kernel::best().level(), simd => {
                for rows in rows.chunks(TOGETHER) {
                    let mut means = [Means::START; TOGETHER];
                    for columns in &tables {
                        let own = |at: usize| Some(rows.get(at)?.1).filter(|&rank| columns.table.profile_ids.has(rank));
                        let ranks: [_; TOGETHER] = std::array::from_fn(own);
                        let Some(any) = ranks.into_iter().flatten().next() else { continue };
                        let products = columns.products(simd, ranks.map(|rank| rank.unwrap_or(any)));
                        for ((means, rank), products) in means.iter_mut().zip(ranks).zip(products.as_chunks().0) {
                            if let Some(rank) = rank {
                                means.add(&columns.correlations(simd, rank, products));
                            }
                        }
                    }
                    for (&(row, _), Means { sums: [pearson, whitened], count }) in rows.iter().zip(&means) {
                        sink.put(simd, self.pearson, row, &Lane::each(|c| pearson[c] / count[c]));
                        if let Some(output) = self.whitened {
                            sink.put(simd, output, row, &Lane::each(|c| whitened[c] / count[c]));
                        }
                    }
                }
            })
        })
    }
}
