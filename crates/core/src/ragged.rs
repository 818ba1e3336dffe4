//! Rows of different lengths, one after another in memory.

/// In bytes: far enough to hide the wait for main memory.
const AHEAD: usize = 4096;

#[derive(Clone)]
pub struct Ragged<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T> Ragged<T> {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn row(&self, row: u32) -> &[T] {
        &self.items[self.starts[row as usize]..self.starts[row as usize + 1]]
    }

    /// As [`Self::row`], for a walk down the rows: it has as much again fetched from a little further on.
    #[inline(always)]
    pub fn walk(&self, row: u32) -> &[T] {
        let (own, ahead) = (self.row(row), self.starts[row as usize] + AHEAD / size_of::<T>());
        plexmap_trees::prefetch(self.items.get(ahead..ahead + own.len()).unwrap_or(&[]));
        own
    }

    pub fn rows(&self) -> impl Iterator<Item = (u32, &[T])> + Clone {
        (0..self.len() as u32).map(|row| (row, self.row(row)))
    }

    pub fn update(&mut self, change: impl Fn(u32, &mut T)) {
        for (row, ends) in (0..).zip(self.starts.windows(2)) {
            self.items[ends[0]..ends[1]].iter_mut().for_each(|item| change(row, item));
        }
    }
}

impl<T: Copy + Default> Ragged<T> {
    /// Deals out `items` to the rows that they name, keeping their order.
    pub fn sorting(rows: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // A row's count goes two places on, so that dealing moves its start to where it belongs.
        let mut starts = vec![0; rows + 2];
        items.clone().for_each(|(row, _)| starts[row as usize + 2] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut sorted = vec![T::default(); total];
        items.for_each(|(row, item)| {
            let next = &mut starts[row as usize + 1];
            sorted[*next] = item;
            *next += 1;
        });
        starts.pop();
        Self { starts, items: sorted }
    }
}

impl<T, R: IntoIterator<Item = T>> FromIterator<R> for Ragged<T> {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let (mut starts, mut items) = (vec![0], Vec::new());
        for row in rows {
            items.extend(row);
            starts.push(items.len());
        }
        items.shrink_to_fit();
        Self { starts, items }
    }
}
