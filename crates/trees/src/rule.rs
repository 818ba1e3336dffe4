//! How a node divides its rows, and their summed gradients.

#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(8))]
pub struct Sum {
    pub gradient: f32,
    pub hessian: f32,
}

impl std::ops::AddAssign for Sum {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = Self { gradient: self.gradient + other.gradient, hessian: self.hessian + other.hessian };
    }
}

impl std::ops::Sub for Sum {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { gradient: self.gradient - other.gradient, hessian: self.hessian - other.hessian }
    }
}

/// Rows whose bin is above `threshold` go right.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub feature: u16,
    pub threshold: u8,
    pub gain: f32,
    pub left: Sum,
}
