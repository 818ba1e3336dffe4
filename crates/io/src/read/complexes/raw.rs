//! Complexes as one file gives them.

use crate::SourceReport;
use crate::read::keys::{Key, Keys};

#[derive(Default)]
pub struct RawComplexes {
    pub keys: Keys,
    /// Each one's name, and its members from all columns of identifiers.
    pub complexes: Vec<(String, Vec<Key>)>,
    pub margins: Margins,
    pub report: SourceReport,
}

/// What may still stand among the members, since only the other inputs can tell.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Margins {
    #[default]
    None,
    /// Ids, notes or scores at either end of each line.
    Labels,
    /// GMT's description, before the members.
    Description,
}
