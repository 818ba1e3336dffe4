//! One value for each column of a tile. Loops over a lane compile to a few vector instructions.

pub const WIDTH: usize = 64;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lane(pub [f32; WIDTH]);

impl Lane {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    pub fn each(value: impl Fn(usize) -> f32) -> Self {
        let mut lane = Self::ZERO;
        for (column, slot) in lane.0.iter_mut().enumerate() {
            *slot = value(column);
        }
        lane
    }

    /// `values` at `columns`, and NaN past the last column.
    pub fn gather(values: &[f32], columns: &[u32]) -> Self {
        Self::each(|column| columns.get(column).map_or(f32::NAN, |&rank| values[rank as usize]))
    }

    #[inline(always)]
    pub fn update(&mut self, value: impl Fn(usize, f32) -> f32) {
        for (column, slot) in self.0.iter_mut().enumerate() {
            *slot = value(column, *slot);
        }
    }
}

impl std::ops::Index<usize> for Lane {
    type Output = f32;

    #[inline(always)]
    fn index(&self, column: usize) -> &f32 {
        &self.0[column]
    }
}

/// `value`, or absent.
#[inline(always)]
pub fn when(present: bool, value: f32) -> f32 {
    if present { value } else { f32::NAN }
}

/// `a` if it is the larger, so `b` if either is NaN: one instruction, where `f32::max` takes three.
#[inline(always)]
pub fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// Takes rounding error off a correlation. NaN stays.
#[inline(always)]
pub fn bounded(correlation: f32) -> f32 {
    larger(-1.0, smaller(1.0, correlation))
}
