//! Which kinds of evidence speak for a pair, whatever a model makes of them.

use crate::data::evidence::Kind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Support {
    pub apms: bool,
    pub cfms: bool,
    pub pairs: bool,
    pub expression: bool,
    pub location: bool,
}

impl Support {
    pub fn new(has: impl Fn(Kind) -> bool) -> Self {
        let [apms, cfms, pairs, expression, location] = Kind::ALL.map(has);
        Self { apms, cfms, pairs, expression, location }
    }

    pub fn has_ms(self) -> bool {
        self.apms || self.cfms || self.pairs
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let Self { apms, cfms, pairs, expression, location } = self;
        [(apms, "apms"), (cfms, "cfms"), (pairs, "pairs"), (expression, "expression"), (location, "location")]
            .into_iter()
            .filter_map(|(present, name)| present.then_some(name))
    }
}
