//! CompPASS scores of spectral counts (Sowa et al. 2009), as cRomppass computes them.

/// What the replicates of one bait saw of one prey.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub bait: u32,
    pub prey: u32,
    /// Over the replicates that have a row for the prey.
    pub mean: f32,
    /// Replicates with an amount above zero.
    pub replicates: u32,
    pub entropy: f32,
}

impl Sighting {
    pub fn new(bait: u32, prey: u32, amounts: impl ExactSizeIterator<Item = f32> + Clone) -> Self {
        let (count, total) = (amounts.len() as f32, amounts.clone().sum::<f32>());
        let surprise = |amount: f32| {
            let share = (amount + 1.0 / count) / (total + 1.0);
            -share * libm::log2f(share)
        };
        let entropy = if count > 1.0 { amounts.clone().map(surprise).sum() } else { 0.0 };
        let replicates = amounts.filter(|&amount| amount > 0.0).count() as u32;
        Self { bait, prey, mean: total / count, replicates, entropy }
    }
}

/// Z and the normalised weighted D score of each sighting. `sightings` are grouped by prey.
pub fn scores(sightings: &[Sighting], experiments: usize) -> Vec<[f32; 2]> {
    let experiments = experiments as f64;
    let mut scores: Vec<[f32; 2]> = Vec::with_capacity(sightings.len());
    for seen in sightings.chunk_by(|a, b| a.prey == b.prey) {
        // A bait's own abundance says nothing about how often it sticks to others.
        let amounts = seen.iter().filter(|s| s.bait != s.prey || seen.len() == 1).map(|s| f64::from(s.mean));
        let (frequency, mean) = (seen.len() as f64, amounts.clone().sum::<f64>() / experiments);
        let squares =
            amounts.map(|x| (x - mean).powi(2)).sum::<f64>() + (experiments - frequency) * mean * mean;
        let deviation = (squares / (experiments - 1.0)).sqrt();
        let specificity = experiments / frequency * deviation / mean;
        scores.extend(seen.iter().map(|sighting| {
            let amount = f64::from(sighting.mean);
            let weighted = (amount * libm::pow(specificity, sighting.replicates.into())).sqrt();
            let z = (amount - mean) / deviation;
            [if z.is_finite() { z as f32 } else { f32::NAN }, weighted.clamp(0.0, 1e30) as f32]
        }));
    }
    let norm = percentile_98(scores.iter().map(|[_, weighted]| *weighted).filter(|w| !w.is_nan()).collect());
    scores.iter_mut().for_each(|[_, weighted]| *weighted /= norm.max(1e-6));
    scores
}

fn percentile_98(mut values: Vec<f32>) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return f32::NAN };
    let position = 0.98 * last as f64;
    let [below, above] = [position.floor(), position.ceil()]
        .map(|at| *values.select_nth_unstable_by(at as usize, f32::total_cmp).1);
    below + (above - below) * position.fract() as f32
}
