//! The four groups in which the report shows complexes: the paper's three, with the novel ones split in two.

use plexmap_core::evaluate::novelty::{Novelty, OverlapClass};
use plexmap_io::write::complexes::Row;
use plotters::style::RGBColor;

use super::chart::{BLUE, ORANGE, SKY, VERMILION};

/// The page's script and its filter know these by position.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Identical,
    Subset,
    Addition,
    New,
}

impl Standing {
    pub const ALL: [Self; 4] = [Self::Identical, Self::Subset, Self::Addition, Self::New];

    pub fn of(row: &Row) -> Self {
        match (row.novelty, row.overlap_class) {
            (Novelty::Identical, _) => Self::Identical,
            (Novelty::Subset, _) => Self::Subset,
            (Novelty::Novel, OverlapClass::Less) => Self::New,
            (Novelty::Novel, _) => Self::Addition,
        }
    }

    pub fn label(self) -> &'static str {
        ["identical", "subset", "novel: addition", "novel: new"][self as usize]
    }

    pub fn colour(self) -> RGBColor {
        [BLUE, SKY, ORANGE, VERMILION][self as usize]
    }

    pub fn rows(self, rows: &[Row]) -> impl Iterator<Item = &Row> {
        rows.iter().filter(move |row| Self::of(row) == self)
    }
}
