//! The features that are computed together, from one source or from several.

use super::feature::Feature;
use super::order::Rank;
use super::sink::{Output, Sink};

/// Writes a part's features of some rows against the columns that it was made for.
pub type Filler<'a> = Box<dyn FnMut(&[Rank], &mut Sink) + 'a>;

pub trait Part: Send + Sync {
    fn outputs(&self) -> &Outputs;

    /// `columns` ascend, and are at most a lane's width.
    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a>;
}

pub type Parts = Vec<Box<dyn Part>>;

/// The features that a part has declared.
#[derive(Default)]
pub struct Outputs(Vec<Feature>);

impl Outputs {
    /// Declares a feature, and gives the handle by which its values are written.
    pub fn add(&mut self, feature: Feature) -> Output {
        self.0.push(feature);
        Output(self.0.len() - 1)
    }

    pub fn features(&self) -> &[Feature] {
        &self.0
    }
}
