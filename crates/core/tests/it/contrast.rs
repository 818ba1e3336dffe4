//! Comparisons of conditions, on planted changes.

use plexmap_core::contrast::complexes::Change;
use plexmap_core::contrast::{Contrast, MAX_Q_VALUE};
use plexmap_core::data::protein::{Members, Protein};
use plexmap_core::peaks::Experiment;
use plexmap_core::simulate::{CONDITIONS, Settings, Simulation, comparison};

use crate::peaks::experiment;

/// Over some simulations: how many were called, how many of those are true, and how many there were to find.
#[derive(Default)]
struct Tally([usize; 3]);

impl Tally {
    fn add(&mut self, q_value: Option<f32>, is_true: bool) {
        let is_called = q_value.is_some_and(|q_value| q_value <= MAX_Q_VALUE);
        self.0
            .iter_mut()
            .zip([is_called, is_called && is_true, is_true])
            .for_each(|(count, is)| *count += usize::from(is));
    }

    /// The false discovery rate, and the power.
    fn rates(&self) -> [f32; 2] {
        let [called, right, all] = self.0.map(|count| count as f32);
        [(called - right) / called.max(1.0), right / all]
    }
}

#[test]
fn error_rates_hold_with_batch_effects_and_shifts() {
    for (replicates, counts) in [(2, false), (3, false), (5, false), (2, true), (3, true), (5, true)] {
        let [mut profiles, mut amounts, mut complexes] = [(); 3].map(|()| Tally::default());
        let (mut named, mut called) = (0, 0);
        for seed in 1..=6 {
            let settings = Settings { proteins: 3000, seed, ..Settings::default() };
            let Simulation { evidence, known, hidden, changes, .. } =
                comparison(settings, replicates, counts).unwrap();
            let experiments: Vec<Experiment> = evidence.fractionations().map(experiment).collect();
            let contrast = Contrast::new(&experiments, CONDITIONS).unwrap();
            let moves = |protein: &Protein| changes.iter().any(|one| one.moved.contains(protein));
            let grows = |protein: &Protein| {
                changes.iter().any(|one| one.change == Change::Amount && one.members.contains(protein))
            };
            let proteins = contrast.proteins();
            for one in &proteins {
                profiles.add(one.q_value, moves(&one.protein));
                amounts.add(one.amount_q_value, grows(&one.protein));
            }
            let planted: Vec<&Members> = known.iter().chain(&hidden).collect();
            for (members, found) in planted.iter().zip(contrast.complexes(&planted, &proteins)) {
                complexes.add(
                    found.as_ref().and_then(|found| found.q_value),
                    members.iter().any(|one| moves(one) || grows(one)),
                );
                let truth = changes.iter().find(|one| one.members == **members);
                if let Some((truth, found)) = truth.zip(found.filter(|found| found.change != Change::None)) {
                    (named, called) = (named + usize::from(truth.change == found.change), called + 1);
                }
            }
        }
        let rates = [profiles, amounts, complexes].map(|tally| tally.rates());
        println!(
            "{replicates} replicates, counts {counts}: profiles, amounts, complexes {rates:.3?}; {named} of {called} named rightly"
        );
        assert!(
            rates.iter().all(|&[errors, power]| errors <= 0.07 && power > 0.5) && 10 * named > 8 * called
        );
    }
}

#[test]
fn shifts_and_loading_are_corrected_and_one_replicate_gives_no_q_value() {
    let Simulation { evidence, .. } = comparison(Settings::default(), 1, false).unwrap();
    let before = &evidence.cfms[0].experiments[0];
    let mut after = before.clone();
    after.condition = Some(CONDITIONS[1].into());
    after.values.iter_mut().for_each(|value| *value *= 4.0);
    after.values.chunks_mut(before.columns.len()).for_each(|row| row.rotate_right(2));
    let experiments = [before, &after].map(experiment);
    let contrast = Contrast::new(&experiments, CONDITIONS).unwrap();
    let correction = &contrast.corrections()[1];
    assert!(
        (correction.shift - 2.0).abs() < 0.1 && (correction.log2_loading - 2.0).abs() < 0.01,
        "{correction:?}"
    );
    let proteins = contrast.proteins();
    assert!(proteins.iter().all(|one| one.q_value.is_none() && one.amount_q_value.is_none()));
    assert!(20 * proteins.iter().filter(|one| one.moved > Some(0.05)).count() < proteins.len());
}
