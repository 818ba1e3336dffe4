//! Complexes as one file gives them.

use crate::SourceReport;
use crate::read::keys::{Key, Keys};

pub struct RawComplexes {
    pub keys: Keys,
    /// Each one's name, and its members from all columns of identifiers.
    pub complexes: Vec<(String, Vec<Key>)>,
    pub report: SourceReport,
}
