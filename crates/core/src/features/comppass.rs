//! CompPASS scores of spectral counts (Sowa et al. 2009), as cRomppass computes them.

/// What the replicates of one bait saw of one prey.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub bait: u32,
    pub prey: u32,
    /// Over the bait's replicates.
    pub mean: f32,
    /// Replicates with an amount above zero.
    pub replicates: u32,
    pub entropy: f32,
}

impl Sighting {
    /// `amounts` are those above zero, of `runs` replicates.
    pub fn new(bait: u32, prey: u32, amounts: impl Iterator<Item = f32> + Clone, runs: usize) -> Self {
        let (seen, count, total) = (amounts.clone().count(), runs as f32, amounts.clone().sum::<f32>());
        let surprise = |amount: f32| {
            let share = (amount + 1.0 / count) / (total + 1.0);
            -share * libm::log2f(share)
        };
        let all = std::iter::repeat_n(0.0, runs - seen).chain(amounts);
        let entropy = if runs > 1 { all.map(surprise).sum() } else { 0.0 };
        Self { bait, prey, mean: total / count, replicates: seen as u32, entropy }
    }
}

#[derive(Clone, Copy)]
pub struct Scores {
    pub z: f32,
    /// The normalised weighted D score.
    pub nwd: f32,
}

/// The scores of each sighting. `sightings` are grouped by prey.
pub fn scores(sightings: &[Sighting], experiments: usize) -> Vec<Scores> {
    let experiments = experiments as f64;
    let mut scores: Vec<Scores> = Vec::with_capacity(sightings.len());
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
            Scores {
                z: if z.is_finite() { z as f32 } else { f32::NAN },
                nwd: weighted.clamp(0.0, 1e30) as f32,
            }
        }));
    }
    let norm = percentile_98(scores.iter().map(|scores| scores.nwd).filter(|w| !w.is_nan()).collect());
    scores.iter_mut().for_each(|scores| scores.nwd /= norm.max(1e-6));
    scores
}

fn percentile_98(mut values: Vec<f32>) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return f32::NAN };
    let position = 0.98 * last as f64;
    let [below, above] = [position.floor(), position.ceil()]
        .map(|at| *values.select_nth_unstable_by(at as usize, f32::total_cmp).1);
    below + (above - below) * position.fract() as f32
}
