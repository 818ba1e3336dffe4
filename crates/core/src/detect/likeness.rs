//! How surprising it is that two proteins co-elute as well as they do.
//!
//! Profiles are compared by the whitened cosine of their roots. That is then ranked among each protein's likeness to
//! others, so that a crowded peak counts for little.

use rayon::prelude::*;

use crate::data::protein::{Protein, distinct};
use crate::features::{DISTINCTIVE_COUNTS, Vectors, Whitened, smoothed};
use crate::peaks::Experiment;
use crate::pearson::signal;

const RIDGE: f32 = 0.3;
/// A protein is ranked against about this many others.
const YARDSTICK: usize = 400;

pub struct Likeness<'a> {
    views: Vec<View<'a>>,
    /// For each protein, its experiments and its row in each, rising.
    rows: Vec<Vec<(usize, u32)>>,
    /// For each protein that may be asked about, its cosines with some others, rising.
    ranks: Vec<Vec<f32>>,
}

struct View<'a> {
    experiment: &'a Experiment<'a>,
    roots: Vectors,
    whitened: Whitened,
}

impl<'a> Likeness<'a> {
    /// For pairs among `pool` and `listed`. A protein that has a `monomer` mass loses its peaks at that mass.
    pub fn new(
        experiments: &'a [Experiment],
        monomer: &(dyn Fn(Protein) -> Option<f32> + Sync),
        pool: &[Protein],
        listed: &[Protein],
    ) -> Self {
        let views: Vec<View> =
            experiments.par_iter().with_max_len(1).map(|one| View::new(one, monomer)).collect();
        let asked = distinct(pool.iter().chain(listed).copied());
        let mut rows = vec![Vec::new(); asked.last().map_or(0, |last| last.index() + 1)];
        for (at, view) in views.iter().enumerate() {
            for (row, protein) in
                (0..).zip(&view.experiment.table.proteins).filter(|(row, _)| !view.roots.row(*row).is_empty())
            {
                rows.get_mut(protein.index()).into_iter().for_each(|own| own.push((at, row)));
            }
        }
        let unranked = Self { views, rows, ranks: Vec::new() };
        let rank = |protein: Protein| {
            let others =
                pool.iter().step_by(pool.len().div_ceil(YARDSTICK)).filter(|&&other| other != protein);
            let mut cosines: Vec<f32> =
                others.map(|&other| unranked.cosine(protein, other).unwrap_or(0.0)).collect();
            cosines.sort_unstable_by(f32::total_cmp);
            cosines
        };
        let ranks = (0..unranked.rows.len())
            .into_par_iter()
            .map(Protein::new)
            .map(|protein| asked.binary_search(&protein).map_or_default(|_| rank(protein)));
        Self { ranks: ranks.collect(), ..unranked }
    }

    /// An experiment that has only one of the two counts against them. `None` if none compares them.
    fn cosine(&self, a: Protein, b: Protein) -> Option<f32> {
        let (own, theirs) = (&self.rows[a.index()], &self.rows[b.index()]);
        let mut others = theirs.iter().peekable();
        let cosines = own.iter().filter_map(|&(at, x)| {
            while others.next_if(|other| other.0 < at).is_some() {}
            self.views[at].cosine(x, others.next_if(|other| other.0 == at)?.1)
        });
        Some(cosines.reduce(|sum, cosine| sum + cosine)? / ((own.len() * theirs.len()) as f32).sqrt())
    }

    /// −ln of the share of proteins that are as near, as the mean over the two. About 1 by chance.
    pub fn surprise(&self, a: Protein, b: Protein) -> f32 {
        let of = |protein: Protein, cosine: f32| {
            let others = &self.ranks[protein.index()];
            let nearer = others.len() - others.partition_point(|&other| other < cosine);
            -libm::logf((nearer + 1) as f32 / (others.len() + 1) as f32)
        };
        self.cosine(a.min(b), a.max(b)).map_or(0.0, |cosine| of(a, cosine).midpoint(of(b, cosine)))
    }
}

impl<'a> View<'a> {
    fn new(experiment: &'a Experiment, monomer: &(dyn Fn(Protein) -> Option<f32> + Sync)) -> Self {
        let roots = |(row, ((protein, profile), peaks)): (u32, ((Protein, &[f32]), &Vec<_>))| {
            let mut values = if signal(profile).nth(1).is_some() { smoothed(profile) } else { Vec::new() };
            let calls = || peaks.iter().map(|peak| (peak, experiment.is_assembled(peak, monomer(protein))));
            if calls().any(|call| call.1 == Some(false)) {
                let is_kept =
                    |at| calls().any(|(peak, call)| call == Some(true) && peak.columns.contains(&at));
                values
                    .iter_mut()
                    .enumerate()
                    .filter(|(at, _)| !is_kept(*at))
                    .for_each(|(_, value)| *value = 0.0);
            }
            (row, (0..).zip(values).filter(|entry| entry.1 > 0.0).map(|(at, value)| (at, value.sqrt())))
        };
        let (table, rows) = (experiment.table, experiment.table.rows().zip(&experiment.peaks));
        let roots =
            Vectors::new(table.proteins.len(), table.columns.len(), (0..).zip(rows).map(roots)).unit_length();
        Self { experiment, whitened: Whitened::new(&roots, RIDGE), roots }
    }

    /// `None` for one protein group written twice.
    fn cosine(&self, x: u32, y: u32) -> Option<f32> {
        let is_copy = || {
            let table = self.experiment.table;
            let [one, other] =
                [x, y].map(|row| &table.values[row as usize * table.columns.len()..][..table.columns.len()]);
            signal(one).eq(signal(other)) && (!table.counts || signal(one).count() >= DISTINCTIVE_COUNTS)
        };
        self.whitened.cosine(&self.roots, x, y).filter(|&cosine| cosine < 0.999 || !is_copy())
    }
}
