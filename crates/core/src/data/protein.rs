//! Proteins as indices into one sorted list of names.

/// A position in [`Proteins`]. Ordering by index is ordering by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(transparent)]
#[repr(transparent)]
pub struct Protein(u32);

impl Protein {
    /// `index` must fit in 32 bits.
    #[inline(always)]
    pub const fn new(index: usize) -> Self {
        debug_assert!(index <= u32::MAX as usize);
        Self(index as u32)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The first `count`, in order.
    pub fn first(count: usize) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        (0..count).map(Self::new)
    }
}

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
        &self.names[protein.index()]
    }

    pub fn all(&self) -> impl Iterator<Item = Protein> + use<> {
        Protein::first(self.len())
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn find(&self, name: &str) -> Option<Protein> {
        self.names.binary_search_by(|known| known.as_str().cmp(name)).ok().map(Protein::new)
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
        if protein.index() >= seen.len() {
            seen.resize(protein.index() + 1, false);
        }
        seen[protein.index()] = true;
    });
    Protein::first(seen.len()).zip(seen).filter_map(|(protein, seen)| seen.then_some(protein)).collect()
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
