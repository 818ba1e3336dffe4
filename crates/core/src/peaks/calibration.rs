//! From fraction to mass, by a straight line through the logarithms of the standards' masses.

use serde::Serialize;

use crate::data::protein::Members;

const FEWEST: usize = 3;

/// A row of the user's table.
#[derive(Clone, Debug, PartialEq)]
pub struct Standard {
    pub line: u64,
    pub kda: f32,
    /// If absent, it is where `members` co-elute.
    pub fraction: Option<f32>,
    pub members: Members,
    /// `None` is every experiment that has no standards of its own.
    pub experiment: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Calibration {
    pub standards: usize,
    /// log10 kDa = intercept + slope × fraction.
    pub intercept: f32,
    pub slope: f32,
    pub r_squared: f32,
    /// The first and the last standard's.
    pub fractions: [f32; 2],
}

/// Each has the line of the standard at fault.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("there are {1} standards, and at least {FEWEST} are needed")]
    TooFew(u64, usize),
    #[error(
        "mass must only fall or only rise with the fraction, and this standard is out of order with line {1}"
    )]
    OutOfOrder(u64, u64),
}

impl Fault {
    pub fn line(&self) -> u64 {
        let (Self::TooFew(line, _) | Self::OutOfOrder(line, _)) = self;
        *line
    }
}

impl Calibration {
    /// Each point is a standard's fraction, and the standard.
    pub fn fit(mut points: Vec<(f32, &Standard)>) -> Result<Self, Fault> {
        if points.len() < FEWEST {
            return Err(Fault::TooFew(points.last().map_or(1, |last| last.1.line), points.len()));
        }
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let step = |a: &(f32, &Standard), b: &(f32, &Standard)| (b.1.kda - a.1.kda) * (b.0 - a.0);
        let steps = || points.iter().flat_map(|a| points.iter().map(move |b| step(a, b)));
        let rises = steps().filter(|&step| step > 0.0).count() > steps().filter(|&step| step < 0.0).count();
        let clashes = |at: usize| {
            let is_clash = |other: &usize| {
                *other != at && step(&points[at], &points[*other]) * if rises { 1.0 } else { -1.0 } <= 0.0
            };
            Vec::from_iter((0..points.len()).filter(is_clash))
        };
        // The standard that disagrees with most others is the likely typing error.
        let worst = (0..points.len()).max_by_key(|&at| clashes(at).len()).unwrap_or(0);
        if let Some(&other) = clashes(worst).first() {
            return Err(Fault::OutOfOrder(points[worst].1.line, points[other].1.line));
        }
        let mean = |value: &dyn Fn(f32, f32) -> f32| {
            points.iter().map(|(x, standard)| value(*x, libm::log10f(standard.kda))).sum::<f32>()
                / points.len() as f32
        };
        let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
        let covariance = mean(&|x, y| (x - mean_x) * (y - mean_y));
        let slope = covariance / mean(&|x, _| (x - mean_x).powi(2));
        Ok(Self {
            standards: points.len(),
            intercept: mean_y - slope * mean_x,
            slope,
            r_squared: slope * covariance / mean(&|_, y| (y - mean_y).powi(2)),
            fractions: [points[0].0, points[points.len() - 1].0],
        })
    }

    /// In kDa.
    pub fn mass(&self, fraction: f32) -> f32 {
        libm::exp10f(self.intercept + self.slope * fraction)
    }

    pub fn covers(&self, fraction: f32) -> bool {
        (self.fractions[0]..=self.fractions[1]).contains(&fraction)
    }
}
