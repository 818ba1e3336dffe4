//! From a score to a probability and a precision.

/// Straight lines through points of `(score, value)` by falling score, level beyond the ends.
#[derive(Clone, Debug)]
pub struct Curve(pub Vec<(f32, f32)>);

impl Curve {
    pub fn at(&self, score: f32) -> f32 {
        let below = self.0.partition_point(|point| point.0 > score);
        match (below.checked_sub(1).map(|above| self.0[above]), self.0.get(below)) {
            (Some(high), Some(low)) => low.1 + (high.1 - low.1) * (score - low.0) / (high.0 - low.0),
            (Some((_, value)), None) | (None, Some(&(_, value))) => value,
            (None, None) => score,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Calibration {
    /// The probability of a pair with MS evidence.
    pub with_ms: Curve,
    pub without_ms: Curve,
    pub precision: Curve,
}

impl Calibration {
    pub fn probability(&self, score: f32, ms_evidence: bool) -> f32 {
        if ms_evidence { &self.with_ms } else { &self.without_ms }.at(score)
    }
}
