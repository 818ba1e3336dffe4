//! Each condition of a run against its baseline.

use plexmap_core::contrast::{Contrast, Correction, MAX_Q_VALUE};
use plexmap_core::map::Map;
use plexmap_io::write::changes::{Comparison, Listed};
use plexmap_io::write::complexes::Row;
use serde::Serialize;

use super::elution::Elution;

/// A comparison, as `metrics.json` holds it.
#[derive(Serialize)]
pub struct Outcome {
    baseline: String,
    condition: String,
    replicates: usize,
    /// The experiment whose fractions the tables give.
    fractions_of: String,
    corrections: Vec<Correction>,
    proteins: usize,
    /// These three are at a q-value of 0.05, and absent with no replicates.
    changed_profiles: Option<usize>,
    changed_amounts: Option<usize>,
    changed_complexes: Option<usize>,
}

/// `rows` follow the map's complexes.
pub fn compare<'a>(
    elution: &'a Elution,
    map: &'a Map,
    rows: &'a [Row],
) -> (Vec<Comparison<'a>>, Vec<Outcome>) {
    let Elution { loaded, experiments } = elution;
    let known = loaded.reference.complexes.iter().map(|known| Listed {
        name: &known.name,
        members: &known.members,
        id: "",
    });
    // Most leads of two are chance, and would only repeat what their proteins show.
    let predicted = map
        .complexes
        .iter()
        .zip(rows)
        .filter(|(complex, _)| complex.tier != Some(3) || complex.members.len() > 2);
    let listed: Vec<Listed> = known
        .chain(predicted.map(|(complex, row)| Listed {
            name: &row.name,
            members: &complex.members,
            id: &row.id,
        }))
        .collect();
    let one = |condition: &'a String| {
        let conditions = [&*loaded.conditions[0], condition];
        let contrast = Contrast::new(experiments, conditions)?;
        let mut proteins = contrast.proteins();
        let changes = contrast.complexes(&Vec::from_iter(listed.iter().map(|one| one.members)), &proteins);
        let mut complexes: Vec<_> =
            listed.iter().zip(changes).filter_map(|(listed, change)| Some((*listed, change?))).collect();
        proteins.sort_by(|a, b| b.score.unwrap_or(f32::MIN).total_cmp(&a.score.unwrap_or(f32::MIN)));
        complexes.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        let count = |q_values: Vec<Option<f32>>| {
            (contrast.replicates() > 1)
                .then(|| q_values.into_iter().flatten().filter(|&q| q <= MAX_Q_VALUE).count())
        };
        let outcome = Outcome {
            baseline: conditions[0].into(),
            condition: condition.clone(),
            replicates: contrast.replicates(),
            fractions_of: contrast.anchor.name.clone(),
            corrections: contrast.corrections(),
            proteins: proteins.len(),
            changed_profiles: count(proteins.iter().map(|one| one.q_value).collect()),
            changed_amounts: count(proteins.iter().map(|one| one.amount_q_value).collect()),
            changed_complexes: count(complexes.iter().map(|one| one.1.q_value).collect()),
        };
        Some((Comparison { conditions, anchor: contrast.anchor, proteins, complexes }, outcome))
    };
    loaded.conditions.iter().skip(1).filter_map(one).unzip()
}

impl Outcome {
    /// In two sentences.
    pub fn findings(&self) -> [String; 2] {
        let Self { baseline, condition, replicates, proteins, corrections, .. } = self;
        let most =
            |of: fn(&Correction) -> f32| corrections.iter().map(|one| of(one).abs()).fold(0.0, f32::max);
        let found = match (self.changed_profiles, self.changed_amounts, self.changed_complexes) {
            (Some(profiles), Some(amounts), Some(complexes)) => format!(
                "in {replicates} replicates, {profiles} of {proteins} proteins change in profile and {amounts} in amount, and {complexes} complexes change, at q ≤ {MAX_Q_VALUE}"
            ),
            _ => format!(
                "{proteins} proteins are ranked, with no q-values, since those need two experiments of each condition"
            ),
        };
        [
            format!("{condition} against {baseline}: {found}."),
            format!(
                "Shifts of up to {:.1} fractions and loadings of up to {:.1}-fold were corrected.",
                most(|one| one.shift),
                most(|one| one.log2_loading).exp2()
            ),
        ]
    }
}
