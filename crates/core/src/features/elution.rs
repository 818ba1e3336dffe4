//! The profiles of one experiment that can be compared, and which of them are copies of one another.

use rustc_hash::FxHashMap;

use super::lane::Lane;
use super::order::{Order, Rank};
use super::vectors::Vectors;
use crate::data::evidence::{Evidence, Profiles};
use crate::data::protein::Protein;

/// Sparser profiles of counts are often equal by chance.
pub const DISTINCTIVE_COUNTS: usize = 6;

/// The first protein with the same values as each row. Tables list the genes of a protein group with one
/// profile each, and those agree perfectly without being evidence of anything.
fn originals(profiles: &Profiles) -> impl Iterator<Item = Protein> {
    let mut first: FxHashMap<&[u32], Protein> = FxHashMap::default();
    profiles.rows().map(move |(protein, row)| {
        let signals = row.iter().filter(|value| value.abs() > 0.0).count();
        let distinctive = signals >= if profiles.counts { DISTINCTIVE_COUNTS } else { 2 };
        if distinctive { *first.entry(bytemuck::cast_slice(row)).or_insert(protein) } else { protein }
    })
}

/// Which pairs share one profile in some fractionation.
pub struct Copies {
    /// For each protein with a copy: the experiment, and the first protein with that profile there.
    groups: FxHashMap<Protein, Vec<(usize, Protein)>>,
}

impl Copies {
    pub fn new(evidence: &Evidence) -> Self {
        let mut groups: FxHashMap<Protein, Vec<_>> = FxHashMap::default();
        for (at, profiles) in evidence.fractionations().enumerate() {
            for (&copy, original) in
                profiles.proteins.iter().zip(originals(profiles)).filter(|(a, b)| *a != b)
            {
                [copy, original].into_iter().for_each(|p| groups.entry(p).or_default().push((at, original)));
            }
        }
        Self { groups }
    }

    pub fn joins(&self, a: Protein, b: Protein) -> bool {
        let both = self.groups.get(&a).and_then(|a| Some((a, self.groups.get(&b)?)));
        both.is_some_and(|(a, b)| a.iter().any(|group| b.binary_search(group).is_ok()))
    }
}

/// Which profile each protein has in an experiment. Copies share a value, and a protein without a profile has NaN.
pub struct ProfileIds(pub Vec<f32>);

impl ProfileIds {
    /// The rows that are `usable`, by rank, and their ids.
    pub fn select<'a>(
        profiles: &'a Profiles,
        order: &Order,
        usable: impl Fn(&[f32]) -> bool,
    ) -> (Vec<(Rank, &'a [f32])>, Self) {
        let (mut rows, mut profile_ids) = (Vec::new(), vec![f32::NAN; order.len()]);
        for ((protein, row), original) in
            profiles.rows().zip(originals(profiles)).filter(|((_, row), _)| usable(row))
        {
            rows.push((order.rank(protein), row));
            profile_ids[order.rank(protein) as usize] = original.index() as f32;
        }
        rows.sort_unstable_by_key(|&(rank, _)| rank);
        (rows, Self(profile_ids))
    }

    #[inline(always)]
    pub fn has(&self, rank: Rank) -> bool {
        !self.0[rank as usize].is_nan()
    }

    /// 0 where a row and a column each have a profile of their own, else NaN: add it to a value.
    #[inline(always)]
    pub fn comparable(&self, rank: Rank, columns: &Lane) -> Lane {
        Self::gap(self.0[rank as usize], columns)
    }

    /// As [`Self::comparable`], from the row's id.
    #[inline(always)]
    pub fn gap(own: f32, columns: &Lane) -> Lane {
        Lane::each(|column| super::lane::when((columns[column] - own).abs() > 0.0, 0.0))
    }
}

/// A fractionation's profiles that have signal in two fractions or more and are not flat. Missing is zero.
pub struct Elution {
    pub fractions: usize,
    pub counts: bool,
    pub amounts: Vectors,
    pub profile_ids: ProfileIds,
}

impl Elution {
    pub fn new(profiles: &Profiles, order: &Order) -> Self {
        let amount = |value: f32| if value.is_nan() { 0.0 } else { value };
        let (rows, profile_ids) = ProfileIds::select(profiles, order, |row| {
            row.iter().filter(|&&value| amount(value) != 0.0).count() >= 2
                && row.iter().any(|&value| amount(value) != amount(row[0]))
        });
        let rows = rows
            .into_iter()
            .map(|(rank, row)| (rank, (0..).zip(row.iter().copied()).filter(|e| e.1.abs() > 0.0)));
        let fractions = profiles.columns.len();
        Self {
            fractions,
            counts: profiles.counts,
            amounts: Vectors::new(order.len(), fractions, rows),
            profile_ids,
        }
    }

    /// The summed amounts of each fraction.
    pub fn totals(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.fractions];
        for &(fraction, amount) in self.amounts.rows().flat_map(|(_, row)| row) {
            totals[fraction as usize] += f64::from(amount.abs());
        }
        totals
    }
}
