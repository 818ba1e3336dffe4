//! Features made of one number for each of the two proteins.

use fearless_simd::dispatch;
use plexmap_trees::Kernel;

use super::feature::Feature;
use super::lane::{Lane, larger, smaller};
use super::order::{Order, Rank};
use super::part::{Filler, Outputs, Part};
use super::pooled::over_all;
use super::sink::Output;
use crate::data::evidence::{Profiles, Study};
use crate::data::protein::Protein;

/// The lower and the higher of two proteins' values, and their difference. NaN is absent.
pub struct PerProtein {
    outputs: Outputs,
    lower: Output,
    higher: Output,
    difference: Output,
    values: Vec<f32>,
}

impl PerProtein {
    /// `feature` makes one from the name of its measure.
    pub fn part(name: &str, feature: impl Fn(&str) -> Feature, values: Vec<f32>) -> Box<dyn Part> {
        let mut outputs = Outputs::default();
        let mut add = |which| outputs.add(feature(&format!("{name}_{which}")));
        Box::new(Self {
            lower: add("lower"),
            higher: add("higher"),
            difference: add("difference"),
            outputs,
            values,
        })
    }
}

impl Part for PerProtein {
    fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let others = Lane::gather(&self.values, columns);
        Box::new(move |rows, sink| {
            dispatch!(Kernel::best().level(), simd => {
                for (row, own) in rows.iter().map(|&rank| self.values[rank as usize]).enumerate() {
                    if !own.is_nan() {
                        sink.put(simd, self.lower, row, &Lane::each(|c| smaller(own, others[c])));
                        sink.put(simd, self.higher, row, &Lane::each(|c| larger(own, others[c])));
                        sink.put(simd, self.difference, row, &Lane::each(|c| (own - others[c]).abs()));
                    }
                }
            })
        })
    }
}

/// Abundance: a protein's percentile by total signal, averaged over the fractionations, with 0 where it was
/// not seen. Subunits of a complex are about equally abundant, and abundant proteins are better measured.
pub fn abundance(studies: &[Study], order: &Order) -> Option<Box<dyn Part>> {
    let tables: Vec<_> = studies.iter().flat_map(|study| &study.experiments).collect();
    let values = abundances(&tables, order.len(), |protein| order.rank(protein) as usize);
    (!tables.is_empty()).then(|| PerProtein::part("abundance", |measure| over_all(studies, measure), values))
}

/// See [`abundance`]. `place` gives a protein's position among `count`.
pub fn abundances(tables: &[&Profiles], count: usize, place: impl Fn(Protein) -> usize) -> Vec<f32> {
    let mut values = vec![0.0; count];
    for table in tables {
        let total = |row: &[f32]| row.iter().filter(|value| !value.is_nan()).sum::<f32>();
        let mut totals: Vec<(f32, usize)> = table.rows().map(|(p, row)| (total(row), place(p))).collect();
        totals.retain(|&(total, _)| total > 0.0);
        totals.sort_by(|a, b| a.0.total_cmp(&b.0));
        for &(total, at) in &totals {
            let below = totals.partition_point(|other| other.0 <= total);
            values[at] += below as f32 / (totals.len() * tables.len()) as f32;
        }
    }
    values
}
