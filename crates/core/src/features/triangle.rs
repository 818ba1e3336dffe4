//! Walks all pairs of some proteins, tile by tile.

use super::lane::WIDTH;
use super::order::Rank;
use super::prepared::{Features, HEIGHT};
use super::sink::{BinnedTile, Binning};
use crate::data::protein::Protein;

/// All pairs of some proteins, in strips that can be worked on apart.
///
/// Proteins may be in groups. A tile then holds either the pairs between two groups, or only pairs with a protein
/// in none, so that different models can score different tiles.
pub struct Triangle<'a> {
    features: &'a Features,
    /// By rank. A *place* is a position in this list.
    proteins: Vec<Protein>,
    /// The places of each group, ascending; first those of no group.
    groups: Vec<Vec<usize>>,
    /// Each strip's position in `groups`, and its columns' places. The longest come first.
    strips: Vec<(usize, Vec<usize>)>,
}

/// The binned features of some pairs. Not every position holds a pair.
pub struct Tile<'a> {
    pub binned: &'a BinnedTile,
    /// The groups of its pairs' two proteins, if both have one.
    pub groups: Option<[usize; 2]>,
    proteins: &'a [Protein],
    rows: &'a [usize],
    columns: &'a [usize],
}

impl Tile<'_> {
    /// The pair at a row of the blocks, the lower index first.
    pub fn pair(&self, at: usize) -> Option<(Protein, Protein)> {
        let (&row, &column) = (self.rows.get(at / WIDTH)?, self.columns.get(at % WIDTH)?);
        let (a, b) = (self.proteins[row], self.proteins[column]);
        (column < row).then(|| (a.min(b), a.max(b)))
    }
}

impl<'a> Triangle<'a> {
    pub fn new(
        features: &'a Features,
        proteins: &[Protein],
        group_of: impl Fn(Protein) -> Option<usize>,
    ) -> Self {
        let mut proteins = proteins.to_vec();
        proteins.sort_by_key(|&protein| features.order.rank(protein));
        let mut groups = Vec::new();
        for (place, &protein) in proteins.iter().enumerate() {
            let group = group_of(protein).map_or(0, |group| group + 1);
            groups.resize(groups.len().max(group + 1), Vec::new());
            groups[group].push(place);
        }
        let mut strips: Vec<(usize, Vec<usize>)> = (groups.iter().enumerate())
            .flat_map(|(group, places)| places.chunks(WIDTH).map(move |columns| (group, columns.to_vec())))
            .collect();
        strips.sort_by_key(|(_, columns)| columns[0]);
        Self { features, proteins, groups, strips }
    }

    pub fn strips(&self) -> usize {
        self.strips.len()
    }

    pub fn pairs_in(&self, strip: usize) -> u64 {
        self.strips[strip].1.iter().map(|column| (self.proteins.len() - 1 - column) as u64).sum()
    }

    pub fn visit(&self, strip: usize, binning: &Binning, mut visit: impl FnMut(&Tile)) {
        let (own, columns) = &self.strips[strip];
        let ranks = |places: &[usize]| -> Vec<Rank> {
            places.iter().map(|&place| self.features.order.rank(self.proteins[place])).collect()
        };
        let (mut strip, mut binned) = (self.features.strip(&ranks(columns)), BinnedTile::new(binning));
        let mut walk = |rows: &[usize], groups| {
            for rows in rows.chunks(HEIGHT) {
                strip.bin(&ranks(rows), binning, &mut binned);
                visit(&Tile { binned: &binned, groups, proteins: &self.proteins, rows, columns });
            }
        };
        let Some(own) = own.checked_sub(1) else {
            return walk(&Vec::from_iter(columns[0] + 1..self.proteins.len()), None);
        };
        for (group, places) in self.groups.iter().enumerate() {
            let later = &places[places.partition_point(|&place| place <= columns[0])..];
            walk(later, group.checked_sub(1).map(|group| [own, group]));
        }
    }
}
