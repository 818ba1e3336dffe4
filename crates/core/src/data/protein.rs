//! Proteins as indices into one sorted list of names.

/// A position in [`Proteins`]. Ordering by index is ordering by name.
pub type Protein = u32;

/// The members of a complex, sorted and distinct.
pub type Members = Vec<Protein>;

/// Sorted, distinct names, so that indices do not depend on the order of any input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Proteins {
    names: Vec<String>,
}

impl Proteins {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn name(&self, protein: Protein) -> &str {
        &self.names[protein as usize]
    }

    pub fn all(&self) -> impl Iterator<Item = Protein> + use<> {
        0..self.len() as Protein
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn find(&self, name: &str) -> Option<Protein> {
        self.names.binary_search_by(|known| known.as_str().cmp(name)).ok().map(|at| at as Protein)
    }
}

impl<S: Into<String>> FromIterator<S> for Proteins {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut names: Vec<String> = names.into_iter().map(Into::into).collect();
        names.sort_unstable();
        names.dedup();
        Self { names }
    }
}

/// The distinct proteins among `all`, sorted, without sorting millions of repeats.
pub fn distinct(all: impl Iterator<Item = Protein>) -> Members {
    let mut seen = Vec::new();
    all.for_each(|protein| {
        if protein as usize >= seen.len() {
            seen.resize(protein as usize + 1, false);
        }
        seen[protein as usize] = true;
    });
    (0..).zip(seen).filter_map(|(protein, seen)| seen.then_some(protein)).collect()
}

/// Every pair of `members`, the earlier one first.
pub fn pairs_of(members: &[Protein]) -> impl Iterator<Item = (Protein, Protein)> + '_ {
    members.iter().enumerate().flat_map(move |(i, &a)| members[i + 1..].iter().map(move |&b| (a, b)))
}

/// An undirected scored pair, with `a < b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub a: Protein,
    pub b: Protein,
    pub score: f32,
}

impl Edge {
    pub fn new(a: Protein, b: Protein, score: f32) -> Self {
        Self { a: a.min(b), b: a.max(b), score }
    }
}
