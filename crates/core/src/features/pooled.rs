//! Co-elution summarised over fractionations, so that their number changes neither the number of features
//! nor how much the model must learn.

pub(super) mod fractionations;

use fearless_simd::{Simd, dispatch};
use plexmap_trees::Kernel;

use self::fractionations::{Columns, Fractionations, MEASURES};
use super::feature::{Family, Feature, Link, Scope};
use super::lane::{Lane, WIDTH, larger, smaller, when};
use super::order::{Order, Rank};
use super::part::{Filler, Outputs, Part};
use super::sink::{Output, Sink};
use crate::data::evidence::{Kind, Study};
use crate::pearson::COELUTION;

/// Past this many studies, neighbours share a mean.
const MOST_GROUPS: usize = 16;

struct Pooled {
    fractionations: Fractionations,
    /// The group of studies that each experiment is in.
    groups: Vec<usize>,
    outputs: Outputs,
    shared: Output,
    jaccard: Output,
    summaries: [Summaries; MEASURES.len()],
    /// For each group, the mean of each measure.
    means: Vec<[Output; MEASURES.len()]>,
}

/// The features of one measure over all experiments.
struct Summaries {
    mean: Output,
    best: Output,
    third_best: Output,
    strong: Output,
}

/// A feature of all fractionations together, which is credited to the study if there is only one.
pub fn over_all(studies: &[Study], measure: &str) -> Feature {
    let source = if let [only] = studies { &only.name } else { "all fractionations" };
    Feature::new(source, measure, Kind::Cfms, Family::OwnScores).over(Scope::Fractionations)
}

pub fn part(studies: &[Study], order: &Order) -> Option<Box<dyn Part>> {
    studies.first()?;
    let grouped = || studies.chunks(studies.len().div_ceil(MOST_GROUPS));
    let (groups, tables): (Vec<_>, Vec<_>) = (grouped().enumerate())
        .flat_map(|(group, studies)| {
            studies.iter().flat_map(|s| &s.experiments).map(move |table| (group, table))
        })
        .unzip();
    let mut outputs = Outputs::default();
    let shared = outputs.add(over_all(studies, "shared").linking(Link::Fractionation));
    let jaccard = outputs.add(over_all(studies, "jaccard"));
    let summaries = MEASURES.map(|measure| {
        let feature = |summary| over_all(studies, &format!("{measure}_{summary}"));
        let best = if measure == "pearson" { feature("best").supporting(COELUTION) } else { feature("best") };
        Summaries {
            mean: outputs.add(feature("mean")),
            best: outputs.add(best),
            third_best: outputs.add(feature("third_best")),
            strong: outputs.add(feature("strong")),
        }
    });
    let means = |group: &[Study]| {
        let name = group.iter().map(|study| study.name.as_str()).collect::<Vec<_>>().join("+");
        MEASURES.map(|measure| outputs.add(Feature::new(&name, measure, Kind::Cfms, Family::OwnScores)))
    };
    let (means, fractionations) = (grouped().map(means).collect(), Fractionations::new(&tables, order));
    Some(Box::new(Pooled { fractionations, groups, outputs, shared, jaccard, summaries, means }))
}

/// One row's running summaries of one measure.
#[derive(Clone, Copy)]
struct Summary {
    sum: Lane,
    strong: Lane,
    best: [Lane; 3],
}

impl Summary {
    const NONE: f32 = -2.0;
    const START: Self = Self { sum: Lane::ZERO, strong: Lane::ZERO, best: [Lane([Self::NONE; WIDTH]); 3] };

    #[inline(always)]
    fn add(&mut self, group_sum: &mut Lane, values: &Lane, gap: &Lane) {
        let [first, second, third] = &mut self.best;
        for c in 0..WIDTH {
            let value = larger(values[c] + gap[c], Self::NONE);
            let positive = larger(value, 0.0);
            group_sum.0[c] += if gap[c] == 0.0 { larger(value, -1.0) } else { 0.0 };
            self.strong.0[c] += (positive * positive) * (positive * positive);
            third.0[c] = larger(third[c], smaller(second[c], value));
            second.0[c] = larger(second[c], smaller(first[c], value));
            first.0[c] = larger(first[c], value);
        }
    }
}

impl Pooled {
    #[inline(always)]
    fn fill<S: Simd>(
        &self,
        simd: S,
        (row, rank): (usize, Rank),
        columns: &[Option<Columns>],
        detections: &Lane,
        sink: &mut Sink,
    ) {
        let (mut summaries, mut shared) = ([Summary::START; MEASURES.len()], Lane::ZERO);
        let mut profiles = self.fractionations.profiles(rank).peekable();
        while let Some(at) = profiles.peek().map(|next| self.groups[next.0.experiment as usize]) {
            let (mut sums, mut count) = ([Lane::ZERO; MEASURES.len()], Lane::ZERO);
            while let Some((own, signals)) =
                profiles.next_if(|next| self.groups[next.0.experiment as usize] == at)
            {
                let Some(columns) = &columns[own.experiment as usize] else { continue };
                let (measures, gap) = columns.measure(simd, own, signals);
                summaries[0].add(&mut sums[0], &measures[0], &gap);
                summaries[1].add(&mut sums[1], &measures[1], &gap);
                summaries[2].add(&mut sums[2], &measures[2], &gap);
                count.update(|c, count| count + f32::from(gap[c] == 0.0));
            }
            let weight = Lane::each(|c| when(count[c] > 0.0, 1.0 / (count[c] + 0.5)));
            for ((summary, sum), &mean) in summaries.iter_mut().zip(&sums).zip(&self.means[at]) {
                sink.put(simd, mean, row, &Lane::each(|c| sum[c] * weight[c]));
                summary.sum.update(|c, all| all + sum[c]);
            }
            shared.update(|c, shared| shared + count[c]);
        }
        let own = self.fractionations.detections(rank) as f32;
        shared.update(|_, shared| when(shared > 0.0, shared));
        sink.put(simd, self.shared, row, &shared);
        sink.put(simd, self.jaccard, row, &Lane::each(|c| shared[c] / (own + detections[c] - shared[c])));
        // Shrunk toward zero, since one agreement in one experiment is often chance.
        let weight = Lane::each(|c| 1.0 / (shared[c] + 2.0));
        for (Summary { sum, strong, best: [best, _, third] }, outputs) in
            summaries.iter().zip(&self.summaries)
        {
            sink.put(simd, outputs.mean, row, &Lane::each(|c| sum[c] * weight[c]));
            sink.put(simd, outputs.best, row, &Lane::each(|c| when(best[c] > Summary::NONE, best[c])));
            sink.put(
                simd,
                outputs.third_best,
                row,
                &Lane::each(|c| when(third[c] > Summary::NONE, third[c])),
            );
            sink.put(simd, outputs.strong, row, &Lane::each(|c| strong[c] * weight[c]));
        }
    }
}

impl Part for Pooled {
    fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let detections = |rank| self.fractionations.detections(rank);
        let others = Lane::each(|c| columns.get(c).map_or(0, |&rank| detections(rank)) as f32);
        let columns = self.fractionations.columns(columns);
        Box::new(move |rows, sink| {
            dispatch!(Kernel::best().level(), simd => {
                for row in rows.iter().copied().enumerate().filter(|row| detections(row.1) > 0) {
                    self.fill(simd, row, &columns, &others, sink);
                }
            })
        })
    }
}
