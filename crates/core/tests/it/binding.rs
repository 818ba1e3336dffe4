//! A model applied to evidence other than its own.

use plexmap_core::data::evidence::{Evidence, Quantity};
use plexmap_core::data::protein::Edge;
use plexmap_core::evaluate::held_out::score_pairs;
use plexmap_core::features::Features;
use plexmap_core::method::Preset;
use plexmap_core::model::Model;
use plexmap_core::score::binding::{Binding, NothingToBind};
use plexmap_core::score::scorer::Scorer;
use plexmap_core::simulate::{Settings, Simulation, simulate};

use crate::run::{Run, scan, simulated};

const FLOOR: f32 = 0.3;

fn trained(preset: Preset, keep: impl Fn(&str) -> bool) -> (Model, Evidence) {
    let Simulation { evidence, reference, .. } = simulated(300);
    let model = Run::new(&evidence.only(keep), &reference, preset.method(Some(20), 1)).model;
    (model, evidence)
}

/// The kept pairs, and the warnings.
fn apply(model: &Model, evidence: &Evidence) -> Result<(Vec<Edge>, Vec<String>), NothingToBind> {
    let features = Features::new(evidence, model.method.features);
    let binding = Binding::new(model, features.list(), evidence)?;
    Ok((scan(&Scorer::new(model, &features, &binding), evidence, FLOOR), binding.warnings))
}

#[track_caller]
fn assert_warns(model: &Model, evidence: &Evidence, starts: &[&str]) {
    let (edges, warnings) = apply(model, evidence).unwrap();
    assert!(!edges.is_empty());
    assert_eq!(warnings.len(), starts.len(), "{warnings:#?}");
    assert!(warnings.iter().zip(starts).all(|(warning, start)| warning.starts_with(start)), "{warnings:#?}");
}

#[test]
fn a_model_gives_its_own_scores_under_other_names() {
    for preset in [Preset::Default, Preset::Paper, Preset::Humap] {
        let (model, mut evidence) = trained(preset, |_| true);
        let (own, _) = apply(&model, &evidence).unwrap();
        assert!(own.len() > 100);
        let Evidence { apms, cfms, expression, locations, .. } = &mut evidence;
        for study in cfms.iter_mut().chain(expression) {
            study.name.insert_str(0, "my ");
            study.experiments.iter_mut().for_each(|table| table.name.insert_str(0, "my "));
        }
        (apms[0].name, locations[0].name) = ("screen".into(), "atlas".into());
        let (renamed, warnings) = apply(&model, &evidence).unwrap();
        assert!(renamed == own, "{preset:?}");
        // Only the two studies could have been taken for each other.
        let stand_ins: Vec<_> = warnings.iter().filter(|warning| warning.contains("stands in")).collect();
        assert_eq!(stand_ins.len(), 2, "{warnings:#?}");
        assert!(stand_ins[0].starts_with("my sec (CF-MS) stands in for the model's sec."), "{warnings:#?}");
    }
}

#[test]
fn sources_and_experiments_are_bound_by_name_in_any_order() {
    let (model, mut evidence) = trained(Preset::Paper, |_| true);
    let own = apply(&model, &evidence).unwrap();
    evidence.cfms.reverse();
    evidence.cfms[0].experiments.reverse();
    assert!(apply(&model, &evidence).unwrap() == own);
}

#[test]
fn evidence_that_the_model_needs_and_does_not_get_is_named() {
    let (model, mut evidence) = trained(Preset::Default, |_| true);
    let without = |name| evidence.only(|source| source != name);
    assert_warns(&model, &without("tissues"), &["the model needs tissues (expression), which gave"]);
    assert_warns(
        &model,
        &without("iex"),
        &["the model needs iex (CF-MS)", "the model was trained on 4 fractionations and is given 2, so"],
    );
    evidence.apms[0].quantity = Quantity::Intensities;
    assert_warns(&model, &evidence, &["the model needs pulldowns:entropy, which gave"]);
}

#[test]
fn evidence_that_the_model_gets_and_cannot_use_is_named() {
    let (model, mut evidence) = trained(Preset::Default, |source| source != "imaging");
    assert_warns(&model, &evidence, &["the model cannot use imaging (location)"]);
    evidence.locations.clear();
    let screen = &mut evidence.apms[0];
    (screen.score_names, screen.scores) = (vec!["saint".into()], vec![1.0; screen.observations.len()]);
    assert_warns(&model, &evidence, &["the model cannot use pulldowns:saint"]);
}

#[test]
fn evidence_of_which_the_model_can_use_nothing_is_refused() {
    let (model, evidence) = trained(Preset::Default, |source| source == "sec");
    let refusal = apply(&model, &evidence.only(|source| source == "pulldowns")).unwrap_err().to_string();
    assert!(refusal.ends_with("trained on sec (CF-MS), and is given pulldowns (AP-MS)"), "{refusal}");
}

#[test]
fn a_model_finds_the_complexes_of_another_study_with_more_experiments() {
    let (model, _) = trained(Preset::Default, |_| true);
    let other = simulate(Settings { proteins: 400, fractionations: 7, seed: 2 }).unwrap();
    let (edges, warnings) = apply(&model, &other.evidence).unwrap();
    assert_eq!(warnings, ["the model was trained on 4 fractionations and is given 7"]);
    let found = score_pairs(&edges, &other.hidden, &other.known);
    assert!(found.ap > Some(0.7) && found.prevalence < 0.1, "{:?} against {}", found.ap, found.prevalence);
}
