//! Finds the features that a model asks for in evidence whose sources may have other names.
//!
//! Pooled features need no name. A source is matched by its kind and name. One that is left over stands in for a
//! missing one of its kind, and the fractionations of a study are matched in the same way.

use std::collections::HashMap;

use crate::data::evidence::{Evidence, Kind};
use crate::features::{Feature, FeatureId, Scope};
use crate::model::Model;

/// A message lists at most this many names.
const EXAMPLES: usize = 6;

#[derive(Debug, thiserror::Error)]
#[error("the model can use none of this evidence: it was trained on {needed}, and is given {given}")]
pub struct NothingToBind {
    needed: String,
    given: String,
}

pub struct Binding {
    /// For each column of the model, a position among the features.
    pub places: Vec<Option<usize>>,
    /// What the model needs and does not get, gets and cannot use, or takes for something else.
    pub warnings: Vec<String>,
}

type Source<'a> = (Kind, &'a str);

impl Binding {
    pub fn new(model: &Model, features: &[Feature], evidence: &Evidence) -> Result<Self, NothingToBind> {
        let wanted: Vec<&FeatureId> = model.schema.columns.iter().map(|column| &column.id).collect();
        let given: Vec<&FeatureId> = features.iter().map(|feature| &feature.id).collect();
        let sources = match_sources(&wanted, &given);
        let scopes = match_scopes(&wanted, &given, &sources);
        let by_id: HashMap<(&Scope, &str), usize> =
            given.iter().map(|id| (&id.scope, &*id.measure)).zip(0..).collect();
        let place = |id: &&FeatureId| by_id.get(&(scopes.get(&id.scope)?, &*id.measure)).copied();
        let places: Vec<Option<usize>> = wanted.iter().map(place).collect();
        if places.iter().all(Option::is_none) {
            let needed = listed(sources_of(&wanted).into_iter().map(describe));
            return Err(NothingToBind { needed, given: listed(evidence.sources().map(describe)) });
        }
        let mut warnings = stand_ins(&sources, &wanted, &given);
        let is_general = model.schema.is_general();
        warnings.extend(missing(model, &places).into_iter().filter(|_| !is_general));
        warnings.extend(unused(features, &places, evidence, is_general));
        let (then, now) = (model.schema.fractionations, evidence.fractionations().count());
        if then != now && then.min(now) > 0 {
            let fewer = if now < then { ", so scores may be lower" } else { "" };
            warnings
                .push(format!("the model was trained on {then} fractionations and is given {now}{fewer}"));
        }
        Ok(Self { places, warnings })
    }
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

fn sources_of<'a>(ids: &[&'a FeatureId]) -> Vec<Source<'a>> {
    distinct(ids.iter().filter_map(|id| id.scope.source()))
}

/// Pairs equal items. Then each other wanted one, in order, takes the first of the rest that is most like it.
fn pair_up<T: Copy + PartialEq>(wanted: &[T], given: &[T], likeness: impl Fn(T, T) -> usize) -> Vec<(T, T)> {
    let mut free: Vec<T> = given.iter().copied().filter(|one| !wanted.contains(one)).collect();
    let pair = |&one: &T| {
        if given.contains(&one) {
            return Some((one, one));
        }
        let (best, at) = free
            .iter()
            .map(|&other| likeness(one, other))
            .zip(0..free.len())
            .rev()
            .max_by_key(|found| found.0)?;
        (best > 0).then(|| (one, free.remove(at)))
    };
    wanted.iter().filter_map(pair).collect()
}

fn match_sources<'a>(wanted: &[&'a FeatureId], given: &[&'a FeatureId]) -> Vec<(Source<'a>, Source<'a>)> {
    let measures = |ids: &[&'a FeatureId], source| {
        distinct(ids.iter().filter(|id| id.scope.source() == Some(source)).map(|id| &id.measure))
    };
    pair_up(&sources_of(wanted), &sources_of(given), |one, other| {
        let theirs = if one.0 == other.0 { measures(given, other) } else { Vec::new() };
        measures(wanted, one).iter().filter(|measure| theirs.contains(measure)).count()
    })
}

/// For each of the model's scopes, that of the evidence.
fn match_scopes<'a>(
    wanted: &[&'a FeatureId],
    given: &[&'a FeatureId],
    sources: &[(Source, Source)],
) -> HashMap<Scope, Scope> {
    let mut scopes =
        HashMap::from([Scope::Fractionations, Scope::Screens].map(|pooled| (pooled.clone(), pooled)));
    let experiments = |ids: &[&'a FeatureId], source| {
        distinct(ids.iter().filter(|id| id.scope.source() == Some(source)).filter_map(|id| match &id.scope {
            Scope::Experiment { name, .. } => Some(name.as_str()),
            _ => None,
        }))
    };
    for &(one, other) in sources {
        let [from, to] = [one, other].map(|(kind, name)| Scope::Source { kind, name: name.into() });
        scopes.insert(from, to);
        for (own, theirs) in pair_up(&experiments(wanted, one), &experiments(given, other), |_, _| 1) {
            let [from, to] = [(one.1, own), (other.1, theirs)]
                .map(|(study, name)| Scope::Experiment { study: study.into(), name: name.into() });
            scopes.insert(from, to);
        }
    }
    scopes
}

fn describe((kind, name): Source) -> String {
    format!("{name} ({kind})")
}

fn listed(names: impl Iterator<Item = String>) -> String {
    let names: Vec<String> = names.collect();
    let more =
        names.len().checked_sub(EXAMPLES).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
    names[..names.len().min(EXAMPLES)].join(", ") + &more.unwrap_or_default()
}

/// Where a kind has one source on each side, there is no choice to warn of.
fn stand_ins(sources: &[(Source, Source)], wanted: &[&FeatureId], given: &[&FeatureId]) -> Vec<String> {
    let sides = [sources_of(wanted), sources_of(given)];
    let had_a_choice =
        |kind| sides.iter().any(|side| side.iter().filter(|source| source.0 == kind).count() > 1);
    (sources.iter().filter(|(one, other)| one != other && had_a_choice(one.0)))
        .map(|&(one, other)| {
            format!(
                "{} stands in for the model's {}. To choose, give it a `name` that the model has",
                describe(other),
                one.1
            )
        })
        .collect()
}

fn missing(model: &Model, places: &[Option<usize>]) -> Vec<String> {
    let columns = || model.schema.columns.iter().zip(model.gain_shares()).zip(places);
    let warn = |source: &String| {
        let own = || columns().filter(|((column, _), _)| column.source == *source);
        let lacking = || own().filter(|(_, place)| place.is_none()).map(|(column, _)| column);
        let (first, _) = lacking().next()?;
        let what = match (&first.id.scope, own().count() == lacking().count()) {
            (_, false) => listed(lacking().map(|(column, _)| column.name.clone())),
            (Scope::Fractionations, true) => describe((Kind::Cfms, source)),
            (scope, true) => describe(scope.source().unwrap_or((Kind::Apms, source))),
        };
        let share = 100.0 * lacking().map(|(_, share)| share).sum::<f64>();
        Some(format!("the model needs {what}, which gave {share:.0}% of its gain, and does not get it"))
    };
    distinct(model.schema.columns.iter().map(|column| &column.source)).into_iter().filter_map(warn).collect()
}

fn unused(
    features: &[Feature],
    places: &[Option<usize>],
    evidence: &Evidence,
    is_general: bool,
) -> Vec<String> {
    let mut used = vec![false; features.len()];
    places.iter().flatten().for_each(|&at| used[at] = true);
    let is_pooled =
        |scope: Scope| features.iter().zip(&used).any(|(feature, &used)| used && feature.id.scope == scope);
    let (fractionations, screens) = (is_pooled(Scope::Fractionations), is_pooled(Scope::Screens));
    let warn = |source: Source| {
        let own =
            || features.iter().zip(&used).filter(|(feature, _)| feature.id.scope.source() == Some(source));
        let spare = || own().filter(|(_, used)| !**used).map(|(feature, _)| feature.name.clone());
        let name = describe(source);
        match (source.0, own().any(|(_, &used)| used)) {
            (Kind::Cfms, _) if fractionations => None,
            (Kind::Apms | Kind::Pairs, _) if is_general => None,
            (_, true) => spare().next().map(|_| format!("the model cannot use {}", listed(spare()))),
            (Kind::Apms | Kind::Pairs, false) if screens => {
                Some(format!("the model uses {name} only as part of one graph of all screens"))
            }
            (_, false) => Some(format!("the model cannot use {name}")),
        }
    };
    evidence.sources().filter_map(warn).collect()
}
