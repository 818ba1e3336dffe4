//! From the network to the map, by the method's way of clustering.

use anyhow::{Result, ensure};
use plexmap_core::cluster::cliques::{BUDGET, maximal_cliques};
use plexmap_core::cluster::refine::{RELAXATION, refine};
use plexmap_core::cluster::two_stage::TwoStage;
use plexmap_core::cluster::{Cluster, Top};
use plexmap_core::evaluate::matching::Matching;
use plexmap_core::map::{Assembly, Map, Pair};
use plexmap_core::method::{Clustering, Cut};
use plexmap_core::metrics::{ComplexMetrics, Metrics};
use plexmap_core::model::ranker::Rankers;
use plexmap_core::score::decoy;
use plexmap_core::score::network::Network;
use plexmap_core::score::trained::Trained;
use plexmap_core::select::trust::{self, Discount};
use plexmap_core::select::{self, Candidates, conditional};
use plexmap_core::sets::graph::Graph;
use plexmap_core::sets::overlap::Index;
use plexmap_core::train::{measure, rankers};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::stages::Stages;
use super::sweep;
use crate::settings::Settings;

const AS_CHANCE: &str = "proteins co-elute no better than decoys, whose profiles were moved at random. See with `plexmap check` that the columns are fractions in their order; more proteins, finer fractions or a replicate would help";

/// The scores at which the network was cut.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Cuts {
    pub floor: f32,
    pub threshold: Option<f32>,
    pub refine: Option<f32>,
}

pub struct Mapped {
    pub map: Map,
    pub metrics: Metrics,
    pub cuts: Cuts,
    /// Those that chose the complexes.
    pub rankers: Option<Rankers>,
}

/// A map of the network's pairs and no complexes.
pub fn unclustered(stages: &Stages, trained: &Trained, network: &Network, reason: String) -> Mapped {
    let map = Map { empty_because: Some(reason), ..Map::new(Vec::new(), network.pairs.clone()) };
    let cuts = Cuts { floor: trained.floor, ..Cuts::default() };
    Mapped { map, metrics: pair_metrics(stages, trained), cuts, rankers: None }
}

fn pair_metrics(stages: &Stages, Trained { model, validation, origin, .. }: &Trained) -> Metrics {
    let metrics = match (validation, &stages.labels) {
        (Some(validation), Some(labels)) => validation.metrics(model, labels),
        _ => Metrics {
            method: "Nothing was cross-validated on these data: probabilities and precisions were measured in other studies, among proteins of known complexes.".into(),
            importance: measure::importance(model),
            ..Metrics::default() }, };
    Metrics { method: format!("{origin} {}", metrics.method).trim_start().into(), ..metrics }
}

pub fn map(stages: &Stages, trained: &Trained, network: &Network, settings: &Settings) -> Result<Mapped> {
    let (method, floor) = (trained.model.method, trained.floor);
    let precise = |pair: &&Pair| settings.precision.is_none_or(|least| pair.precision >= least);
    let pairs: Vec<Pair> = network.pairs.iter().filter(precise).copied().collect();
    let at_least = |cut| Graph::at_least(pairs.iter().map(|pair| &pair.edge), cut);
    let reference = Index::new(stages.loaded.measured_complexes());
    let mut cuts = cuts(stages, trained, network, &reference, settings)?;
    let threshold = cuts.threshold.unwrap_or(floor);
    let (graph, mut metrics) = rayon::join(|| at_least(threshold), || pair_metrics(stages, trained));
    let plain = |clusters: Vec<Cluster>| (None, clusters.into_iter().map(Assembly::from).collect());
    let (rankers, mut assemblies) = match method.clustering {
        Clustering::Ranked => ranked(stages, &graph, trained, &reference)?,
        Clustering::Cliques => {
            let relaxed = cuts.refine.get_or_insert((threshold - RELAXATION).max(floor));
            plain(cliques(&graph, &at_least(*relaxed), settings)?)
        }
        Clustering::TwoStage => plain(TwoStage::default().cluster(&graph)),
    };
    let is_chance = trained.chance.as_ref().is_some_and(decoy::explains_all);
    assemblies.retain(|_| !is_chance);
    let out_of_fold = method.out_of_fold && trained.validation.is_some();
    if out_of_fold || !stages.loaded.reference.complexes.is_empty() {
        let members: Vec<_> = assemblies.iter().map(|assembly| &assembly.whole.members).collect();
        let Matching { judged, mmr, matching_f, member_f } =
            Matching::new(&members, &reference, &Index::default());
        metrics.complexes =
            Some(ComplexMetrics { out_of_fold, judged, mmr, matching_f, member_f: Some(member_f) });
    }
    let mut map = Map::new(assemblies, pairs);
    if method.clustering == Clustering::Ranked {
        map.credit(&stages.loaded.evidence, stages.features());
        // A model from elsewhere may have learned this reference, which would flatter its hit rates.
        metrics.tiers = map.grade(&if out_of_fold { reference } else { Index::default() });
        if rankers.is_none() {
            metrics.method += " Too few reference complexes were found to learn a ranking, so the plain rule ranked the candidates.";
        }
    }

    map.empty_because = map
        .complexes
        .is_empty()
        .then(|| if is_chance { AS_CHANCE.into() } else { why_empty(network, &graph, cuts, settings) });
    Ok(Mapped { map, metrics, cuts, rankers })
}

/// By the rankers that the model brought, or else by those that the reference teaches, or else by the plain rule.
fn ranked(
    stages: &Stages,
    graph: &Graph,
    trained: &Trained,
    reference: &Index,
) -> Result<(Option<Rankers>, Vec<Assembly>)> {
    let screened = stages.loaded.evidence.screened();
    let (candidates, Trained { model, validation, chance, .. }) =
        (Candidates::new(graph, &screened), trained);
    let (rankers, chosen) = if let Some(rankers) = &model.rankers {
        (Some(rankers.clone()), select::choose(&candidates, rankers, None)?)
    } else {
        let fitted = validation.as_ref().and_then(|cv| rankers::fit(&candidates, reference, &cv.folds));
        fitted.map_or_else(|| (None, select::plain(&candidates)), |(rankers, chosen)| (Some(rankers), chosen))
    };
    let is_unchanged = model.rankers.is_some() && model.method.learner.trees() == 0;
    let discount = stages
        .labels
        .as_ref()
        .filter(|_| !is_unchanged)
        .map(|labels| Discount::new(&stages.loaded.evidence, graph, labels));
    // What the model knew before it saw the reference needs no discount for that, so a reference only adds trust.
    let general = |group: &Cluster| trust::carried_over(group, chance.is_some());
    let mut before = FxHashMap::default();
    if let Some((rankers, start)) = model.rankers.as_ref().zip(stages.scorer(trained)?.before_refining(graph))
    {
        for Assembly { whole, parts } in select::choose(&candidates, rankers, Some(&start))? {
            let groups = parts.into_iter().map(|part| part.1).chain([whole]);
            before.extend(groups.map(|group| (group.members.clone(), general(&group))));
        }
    }
    let confidence = |group: &Cluster| {
        let own = discount.as_ref().map_or_else(|| general(group), |discount| discount.confidence(group));
        let confidence = own.max(before.get(&group.members).copied().unwrap_or(0.0));
        // The plain rule gives a score of pairs, which says nothing until it is calibrated.
        let calibrated = rankers.is_none().then(|| model.calibration.with_ms.at(group.score));
        let checked = chance.as_ref().map(|chance| select::above_chance(group, graph, chance));
        calibrated.into_iter().chain(checked).fold(confidence, f32::min)
    };
    let mut chosen = select::finish(chosen, confidence);
    if let (Some(rankers), conditions @ [_, _, ..]) = (&rankers, &stages.loaded.conditions[..]) {
        for condition in conditions {
            let found =
                conditional::find(&stages.network_in(condition, trained)?, graph, &screened, rankers)?;
            chosen = conditional::add(chosen, found);
        }
    }
    Ok((rankers, chosen))
}

/// The paper's Algorithms 1 and 2.
fn cliques(graph: &Graph, relaxed: &Graph, settings: &Settings) -> Result<Vec<Cluster>> {
    Ok(refine(&maximal_cliques(graph, settings.max_cliques.map_or(BUDGET, usize::from))?, relaxed))
}

fn cuts(
    stages: &Stages,
    trained: &Trained,
    network: &Network,
    reference: &Index,
    settings: &Settings,
) -> Result<Cuts> {
    let floor = trained.floor;
    let share = |percent: f64| Top::Share { share: percent / 100.0, of: network.pairs_scored };
    let asked = settings.top_percent.map(share).or(settings.top_pairs.map(|count| Top::Count(count.get())));
    let (asked, top) = match trained.model.method.cut.filter(|_| settings.cuts() == 0 || settings.tune) {
        Some(Cut::TopPercent(percent)) => (Some(share(percent)), Some(share(percent))),
        Some(Cut::PairsPerProtein(most)) => (None, Some(Top::Count(most * trained.proteins.len()))),
        None => (asked, asked),
    };
    let mut cuts = Cuts {
        floor,
        threshold: settings.threshold.or_else(|| top?.threshold(&network.edges())),
        refine: settings.refine,
    };
    if settings.tune
        && let Some((threshold, refine)) = sweep::tune(stages, trained, network, reference)?
    {
        (cuts.threshold, cuts.refine) = (Some(threshold), Some(refine));
    }
    let complete = floor <= f32::MIN_POSITIVE;
    let reaches = asked.is_none_or(|top| top.count() <= network.pairs.len())
        && [settings.threshold, settings.refine].into_iter().flatten().all(|cut| cut >= floor);
    ensure!(
        complete || reaches,
        "that cut lies under the floor of {floor}, down to which pairs were kept: give a lower --floor"
    );
    ensure!(
        cuts.refine.is_none_or(|refine| cuts.threshold.is_none_or(|t| refine <= t)),
        "--refine must not be above the threshold, which is {}",
        cuts.threshold.unwrap_or(floor)
    );
    Ok(cuts)
}

fn why_empty(network: &Network, graph: &Graph, cuts: Cuts, settings: &Settings) -> String {
    let best = |of: fn(&Pair) -> f32| network.pairs.iter().map(of).fold(0.0, f32::max);
    match (settings.precision, cuts.threshold) {
        _ if !graph.is_empty() => "no group of proteins stands out from the network".into(),
        (Some(wanted), _) if best(|pair| pair.precision) < wanted => {
            format!(
                "no pair reaches a precision of {wanted}; the best reach {:.2}",
                best(|pair| pair.precision)
            )
        }
        (_, Some(threshold)) => {
            format!("no pair scores {threshold} or more; the best scores {:.3}", best(|pair| pair.edge.score))
        }
        _ => format!("no pair reaches the floor of {}", cuts.floor),
    }
}
