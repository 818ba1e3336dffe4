//! From the network to the map, by the method's way of clustering.

use anyhow::{Result, ensure};
use plexmap_core::cluster::cliques::{BUDGET, maximal_cliques};
use plexmap_core::cluster::refine::{RELAXATION, refine};
use plexmap_core::cluster::two_stage::TwoStage;
use plexmap_core::cluster::{Cluster, Top};
use plexmap_core::evaluate::matching::Matching;
use plexmap_core::map::{Map, Pair};
use plexmap_core::method::{Clustering, Cut};
use plexmap_core::metrics::{ComplexMetrics, Metrics};
use plexmap_core::model::ranker::Rankers;
use plexmap_core::score::network::Network;
use plexmap_core::score::trained::Trained;
use plexmap_core::select;
use plexmap_core::sets::graph::Graph;
use plexmap_core::sets::overlap::Index;
use plexmap_core::train::{measure, rankers};
use serde::Serialize;

use super::stages::Stages;
use super::sweep;
use crate::settings::Settings;

/// Rankers of one study are less steady than a model's, so they must be better by this factor.
const CLEAR_GAIN: f64 = 1.2;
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
    let (rankers, clusters) = match method.clustering {
        Clustering::Ranked => ranked(&graph, trained, &reference)?,
        Clustering::Cliques => {
            let relaxed = cuts.refine.get_or_insert((threshold - RELAXATION).max(floor));
            (None, cliques(&graph, &at_least(*relaxed), settings)?)
        }
        Clustering::TwoStage => (None, TwoStage::default().cluster(&graph)),
    };
    let found = clusters.len();
    let clusters = match &trained.chance {
        Some(chance) => select::above_chance(clusters, &graph, chance),
        None if trained.validation.is_none() && method.clustering == Clustering::Ranked => {
            pairs_as_leads(clusters)
        }
        None => clusters,
    };
    let out_of_fold = method.out_of_fold && trained.validation.is_some();
    if out_of_fold || !stages.loaded.reference.complexes.is_empty() {
        let members: Vec<_> = clusters.iter().map(|cluster| &cluster.members).collect();
        let Matching { judged, mmr, matching_f } = Matching::new(&members, &reference, &Index::default());
        metrics.complexes = Some(ComplexMetrics { out_of_fold, judged, mmr, matching_f });
    }
    let mut map = Map::new(clusters, pairs);
    if method.clustering == Clustering::Ranked {
        map.nest();
        // A model from elsewhere may have learned this reference, which would flatter its hit rates.
        metrics.tiers = map.grade(&if out_of_fold { reference } else { Index::default() });
        if rankers.is_none() {
            metrics.method += " Too few reference complexes were found to learn a ranking, so the plain rule ranked the candidates.";
        }
    }
    let is_chance =
        found > 0 || trained.chance.as_ref().is_some_and(|chance| chance.at(1.0) > select::MOST_CHANCE);
    map.empty_because = map
        .complexes
        .is_empty()
        .then(|| if is_chance { AS_CHANCE.into() } else { why_empty(network, &graph, cuts, settings) });
    Ok(Mapped { map, metrics, cuts, rankers })
}

/// By the rankers that the model brought, or by those that the reference teaches if they match it better out of fold.
fn ranked(graph: &Graph, trained: &Trained, reference: &Index) -> Result<(Option<Rankers>, Vec<Cluster>)> {
    let (candidates, own) = (select::candidates(graph), &trained.model.rankers);
    let fitted = trained.validation.as_ref().and_then(|cv| rankers::fit(&candidates, reference, &cv.folds));
    let matching_f = |clusters: &[Cluster]| {
        let members: Vec<_> = clusters.iter().map(|cluster| &cluster.members).collect();
        Matching::new(&members, reference, &Index::default()).matching_f
    };
    let mut clusters = match fitted {
        Some((fitted, clusters)) if own.is_none() => return Ok((Some(fitted), clusters)),
        _ => select::choose(&candidates, own.as_ref())?,
    };
    if let Some((fitted, theirs)) =
        fitted.filter(|(_, theirs)| matching_f(theirs) > CLEAR_GAIN * matching_f(&clusters))
    {
        return Ok((Some(fitted), theirs));
    }
    if own.is_none() {
        // The plain rule gives a score of pairs, which says nothing until it is calibrated.
        clusters.iter_mut().for_each(|cluster| {
            cluster.score = cluster.score.min(trained.model.calibration.with_ms.at(cluster.score))
        });
    }
    Ok((own.clone(), clusters))
}

/// With neither labels nor decoys, nothing tells a bait's stray prey from its one partner.
fn pairs_as_leads(mut clusters: Vec<Cluster>) -> Vec<Cluster> {
    clusters
        .iter_mut()
        .filter(|cluster| cluster.members.len() == 2)
        .for_each(|cluster| cluster.score *= 0.49);
    clusters.sort_by(|a, b| b.score.total_cmp(&a.score));
    clusters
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
