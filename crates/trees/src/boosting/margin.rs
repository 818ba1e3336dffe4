//! The log odds that boosting adds up.

/// Margins are 16-bit fixed-point log odds with this many steps to the unit.
pub const UNIT: f32 = 1024.0;

pub fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}
