//! Features made of one number for each of the two proteins.

use fearless_simd::dispatch;
use plexmap_trees::Kernel;

use super::lane::{Lane, larger, smaller};
use super::pooled::POOLED;
use super::{Family, Feature, Filler, Kind, Order, Part, Rank};
use crate::data::evidence::Study;

/// The lower and the higher of two proteins' values, and their difference. NaN is absent.
pub struct PerProtein {
    pub feature: Feature,
    pub values: Vec<f32>,
}

impl Part for PerProtein {
    fn features(&self) -> Vec<Feature> {
        let named = |part| Feature { name: format!("{}_{part}", self.feature.name), ..self.feature.clone() };
        ["lower", "higher", "difference"].map(named).to_vec()
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let others = Lane::gather(&self.values, columns);
        Box::new(move |rows, sink| {
            dispatch!(Kernel::best().level(), simd => {
                for (row, own) in rows.iter().map(|&rank| self.values[rank as usize]).enumerate() {
                    if !own.is_nan() {
                        sink.put(simd, 0, row, &Lane::each(|c| smaller(own, others[c])));
                        sink.put(simd, 1, row, &Lane::each(|c| larger(own, others[c])));
                        sink.put(simd, 2, row, &Lane::each(|c| (own - others[c]).abs()));
                    }
                }
            })
        })
    }
}

/// Abundance: a protein's percentile by total signal, averaged over the fractionations, with 0 where it was
/// not seen. Subunits of a complex are about equally abundant, and abundant proteins are better measured.
pub fn part(studies: &[Study], order: &Order) -> Option<Box<dyn Part>> {
    let tables: Vec<_> = studies.iter().flat_map(|study| &study.experiments).collect();
    let mut values = vec![0.0; order.len()];
    for table in &tables {
        let total = |row: &[f32]| row.iter().filter(|value| !value.is_nan()).sum::<f32>();
        let mut totals: Vec<(f32, Rank)> = table.rows().map(|(p, row)| (total(row), order.rank(p))).collect();
        totals.retain(|&(total, _)| total > 0.0);
        totals.sort_by(|a, b| a.0.total_cmp(&b.0));
        for &(total, rank) in &totals {
            let below = totals.partition_point(|other| other.0 <= total);
            values[rank as usize] += below as f32 / (totals.len() * tables.len()) as f32;
        }
    }
    let source = if let [only] = studies { &only.name } else { POOLED };
    let feature = Feature::new(source, "abundance", Kind::Cfms, Family::OwnScores);
    (!tables.is_empty()).then(|| Box::new(PerProtein { feature, values }) as Box<dyn Part>)
}
