//! Co-elution summarised over fractionations, so that their number changes neither the number of features
//! nor how much the model must learn.

use plexmap_trees::Kernel;
use rayon::prelude::*;

use super::elution::{Elution, Owners};
use super::lane::{Lane, larger, smaller, when};
use super::vectors::{Standardised, Vectors};
use super::whiten::whiten;
use super::{Family, Feature, Filler, Kind, Link, Order, Part, Rank};
use crate::evidence::Study;

pub const POOLED: &str = "all fractionations";
const MEASURES: [&str; 3] = ["pearson", "root_cosine", "whitened"];
const SUMMARIES: [&str; 4] = ["mean", "best", "third_best", "strong"];
/// Past this many studies, neighbours share a mean.
const MOST_GROUPS: usize = 16;
const RIDGE: f32 = 1.0;

struct Experiment {
    owners: Owners,
    pearson: Standardised,
    roots: Vectors,
    whitened: Vectors,
}

impl Experiment {
    fn new(elution: Elution, ranks: usize) -> Self {
        let Elution { fractions, counts, amounts, owners } = elution;
        // The variance of a count is the count.
        let noise = |row: &[(u32, f32)]| {
            if counts { row.iter().map(|e| f64::from(e.1)).sum::<f64>() + 1.0 } else { 0.0 }
        };
        let roots = amounts.map(|_, (_, amount)| amount.abs().sqrt().copysign(amount)).unit_length();
        let whitened = whiten(&roots, ranks, fractions, RIDGE);
        Self { owners, pearson: Standardised::new(&amounts, fractions, noise), roots, whitened }
    }
}

struct Pooled {
    groups: Vec<(String, Vec<Experiment>)>,
    /// In how many experiments each protein has a profile.
    detections: Vec<f32>,
}

pub fn part(studies: &[Study], order: &Order) -> Option<Box<dyn Part>> {
    let group = |studies: &[Study]| {
        let names: Vec<&str> = studies.iter().map(|study| study.name.as_str()).collect();
        let tables = studies.par_iter().flat_map(|study| &study.experiments);
        (
            names.join("+"),
            tables.map(|table| Experiment::new(Elution::new(table, order), order.len())).collect(),
        )
    };
    let groups: Vec<(String, Vec<Experiment>)> =
        studies.par_chunks(studies.len().div_ceil(MOST_GROUPS).max(1)).map(group).collect();
    let seen = |rank| groups.iter().flat_map(|group| &group.1).filter(|e| e.owners.has(rank)).count() as f32;
    let detections = (0..order.len() as Rank).map(seen).collect();
    (!groups.is_empty()).then(|| Box::new(Pooled { groups, detections }) as Box<dyn Part>)
}

/// One row's running summaries of one measure.
#[derive(Clone, Copy)]
struct Running {
    group_sum: Lane,
    sum: Lane,
    strong: Lane,
    best: [Lane; 3],
}

impl Running {
    const NONE: f32 = -2.0;
    const START: Self = Self {
        group_sum: Lane::ZERO,
        sum: Lane::ZERO,
        strong: Lane::ZERO,
        best: [Lane([Self::NONE; 64]); 3],
    };

    #[inline(always)]
    fn add(&mut self, values: &Lane, gap: &Lane) {
        let [first, second, third] = &mut self.best;
        for c in 0..values.0.len() {
            let value = larger(values[c] + gap[c], Self::NONE);
            let positive = larger(value, 0.0);
            self.group_sum.0[c] += if gap[c] == 0.0 { larger(value, -1.0) } else { 0.0 };
            self.strong.0[c] += (positive * positive) * (positive * positive);
            third.0[c] = larger(third[c], smaller(second[c], value));
            second.0[c] = larger(second[c], smaller(first[c], value));
            first.0[c] = larger(first[c], value);
        }
    }
}

#[derive(Clone, Copy)]
struct Row {
    measures: [Running; MEASURES.len()],
    group_shared: Lane,
    shared: Lane,
}

impl Row {
    const START: Self = Self { measures: [Running::START; _], group_shared: Lane::ZERO, shared: Lane::ZERO };
}

impl Part for Pooled {
    fn features(&self) -> Vec<Feature> {
        let feature =
            |source: &str, measure: &str| Feature::new(source, measure, Kind::Cfms, Family::OwnScores);
        let pooled = if let [(only, _)] = &self.groups[..] { only } else { POOLED };
        let mut features =
            vec![feature(pooled, "shared").linking(Link::Fractionation), feature(pooled, "jaccard")];
        for measure in MEASURES {
            features.extend(SUMMARIES.map(|summary| feature(pooled, &format!("{measure}_{summary}"))));
        }
        features[3].supports_from = Some(0.7);
        features
            .extend(self.groups.iter().flat_map(|(name, _)| MEASURES.map(|measure| feature(name, measure))));
        features
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let prepare = |e: &'a Experiment| {
            (
                e,
                Lane::gather(&e.owners.0, columns),
                e.pearson.panel(columns),
                e.roots.panel(columns),
                e.whitened.panel(columns),
            )
        };
        let present = |e: &&Experiment| columns.iter().any(|&rank| e.owners.has(rank));
        let groups: Vec<Vec<_>> =
            self.groups.iter().map(|g| g.1.iter().filter(present).map(prepare).collect()).collect();
        let (detections, mut states) = (Lane::gather(&self.detections, columns), Vec::new());
        Box::new(move |rows, sink| {
            let rows: Vec<(usize, Rank)> = rows
                .iter()
                .copied()
                .enumerate()
                .filter(|&(_, rank)| self.detections[rank as usize] > 0.0)
                .collect();
            states.clear();
            states.resize(rows.len(), Row::START);
            Kernel::best().run(
                #[inline(always)]
                |fused| {
                    for (group, experiments) in groups.iter().enumerate() {
                        let mut touched = vec![false; rows.len()];
                        for (e, owners, correlator, roots, whitened) in experiments {
                            for (at, &(_, rank)) in
                                rows.iter().enumerate().filter(|(_, row)| e.owners.has(row.1))
                            {
                                let (state, gap) = (&mut states[at], e.owners.comparable(rank, owners));
                                state.measures[0].add(&correlator.pearson(rank, fused), &gap);
                                state.measures[1].add(&roots.dot(e.roots.row(rank), fused), &gap);
                                state.measures[2].add(&whitened.dot(e.whitened.row(rank), fused), &gap);
                                state.group_shared.update(|c, shared| shared + f32::from(gap[c] == 0.0));
                                touched[at] = true;
                            }
                        }
                        let first = 2 + MEASURES.len() * (SUMMARIES.len() + group);
                        for (at, &(row, _)) in rows.iter().enumerate().filter(|&(at, _)| touched[at]) {
                            let Row { measures, group_shared, shared } = &mut states[at];
                            let weight =
                                Lane::each(|c| when(group_shared[c] > 0.0, 1.0 / (group_shared[c] + 0.5)));
                            for (measure, Running { group_sum, sum, .. }) in measures.iter_mut().enumerate() {
                                sink.put(first + measure, row, &Lane::each(|c| group_sum[c] * weight[c]));
                                sum.update(|c, sum| sum + group_sum[c]);
                                *group_sum = Lane::ZERO;
                            }
                            shared.update(|c, shared| shared + group_shared[c]);
                            *group_shared = Lane::ZERO;
                        }
                    }
                    for (&(row, rank), Row { measures, shared, .. }) in rows.iter().zip(&states) {
                        let own = self.detections[rank as usize];
                        sink.put(0, row, &Lane::each(|c| when(shared[c] > 0.0, shared[c])));
                        sink.put(
                            1,
                            row,
                            &Lane::each(|c| {
                                when(shared[c] > 0.0, shared[c] / (own + detections[c] - shared[c]))
                            }),
                        );
                        // Shrunk toward zero, since one agreement in one experiment is often chance.
                        let weight = Lane::each(|c| when(shared[c] > 0.0, 1.0 / (shared[c] + 2.0)));
                        for (measure, Running { sum, strong, best: [best, _, third], .. }) in
                            measures.iter().enumerate()
                        {
                            let first = 2 + measure * SUMMARIES.len();
                            sink.put(first, row, &Lane::each(|c| sum[c] * weight[c]));
                            sink.put(first + 1, row, &Lane::each(|c| when(best[c] > Running::NONE, best[c])));
                            sink.put(
                                first + 2,
                                row,
                                &Lane::each(|c| when(third[c] > Running::NONE, third[c])),
                            );
                            sink.put(first + 3, row, &Lane::each(|c| strong[c] * weight[c]));
                        }
                    }
                },
            );
        })
    }
}
