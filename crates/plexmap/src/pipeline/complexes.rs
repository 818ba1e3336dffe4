//! From the network to the map, by the preset's way of clustering.

use anyhow::{Result, ensure};
use plexmap_core::cluster::cliques::{BUDGET, maximal_cliques};
use plexmap_core::cluster::refine::{RELAXATION, refine};
use plexmap_core::cluster::two_stage::TwoStage;
use plexmap_core::cluster::{Cluster, Top};
use plexmap_core::evaluate::matching::Matching;
use plexmap_core::map::{Map, Pair};
use plexmap_core::metrics::{ComplexMetrics, Metrics};
use plexmap_core::model::Preset;
use plexmap_core::score::network::Network;
use plexmap_core::select::assemble;
use plexmap_core::sets::graph::Graph;
use plexmap_core::sets::overlap::Index;
use serde::Serialize;

use super::stages::{Stages, Trained};
use super::sweep;
use crate::settings::Settings;

const PAPER_PERCENT: f64 = 0.02;
/// hu.MAP 1.0 has 64,000 pairs inside complexes, about four for each protein that it measured.
const HUMAP_PAIRS_PER_PROTEIN: usize = 4;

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
}

/// A map of the network's pairs and no complexes.
pub fn unclustered(trained: &Trained, network: &Network, reason: String) -> Mapped {
    let map = Map { empty_because: Some(reason), ..Map::new(Vec::new(), network.pairs.clone()) };
    Mapped { map, metrics: network.metrics.clone(), cuts: Cuts { floor: trained.floor, ..Cuts::default() } }
}

pub fn map(stages: &Stages, trained: &Trained, network: &Network, settings: &Settings) -> Result<Mapped> {
    let Trained { model, floor, .. } = trained;
    let precise = |pair: &&Pair| settings.precision.is_none_or(|least| pair.precision >= least);
    let pairs: Vec<Pair> = network.pairs.iter().filter(precise).copied().collect();
    let at_least = |cut| Graph::at_least(pairs.iter().map(|pair| &pair.edge), cut);
    let reference = Index::new(stages.reference.complexes.iter().map(|complex| &complex.members));
    let mut cuts = cuts(stages, trained, network, &reference, settings)?;
    let graph = at_least(cuts.threshold.unwrap_or(*floor));
    let mut metrics = network.metrics.clone();
    let clusters = match model.recipe.preset {
        Preset::Default => {
            let assembly = assemble(&graph, &reference, &model.folds, model.recipe.seed);
            if !assembly.learned {
                metrics.method += " Too few reference complexes were found to learn a ranking, so the plain rule ranked the candidates.";
            }
            assembly.clusters
        }
        Preset::Paper => {
            let relaxed =
                cuts.refine.get_or_insert((cuts.threshold.unwrap_or(*floor) - RELAXATION).max(*floor));
            cliques(&graph, &at_least(*relaxed), settings)?
        }
        Preset::Humap => TwoStage::default().cluster(&graph),
    };
    let members: Vec<_> = clusters.iter().map(|cluster| &cluster.members).collect();
    let Matching { judged, mmr, matching_f } = Matching::new(&members, &reference, &Index::default());
    let out_of_fold = model.recipe.preset == Preset::Default;
    metrics.complexes = Some(ComplexMetrics { out_of_fold, judged, mmr, matching_f });
    let mut map = Map::new(clusters, pairs);
    if model.recipe.preset == Preset::Default {
        map.nest();
        metrics.tiers = map.grade(&reference);
    }
    map.empty_because = map.complexes.is_empty().then(|| why_empty(network, &graph, cuts, settings));
    Ok(Mapped { map, metrics, cuts })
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
    let preset = trained.model.recipe.preset;
    let asked =
        asked.or((preset == Preset::Paper && settings.threshold.is_none()).then(|| share(PAPER_PERCENT)));
    let at_most = Top::Count(HUMAP_PAIRS_PER_PROTEIN * trained.proteins.len());
    let top = asked.or((preset == Preset::Humap).then_some(at_most));
    let mut cuts = Cuts {
        floor,
        threshold: settings.threshold.or_else(|| top?.threshold(&network.edges())),
        refine: settings.refine,
    };
    if settings.tune
        && let Some((threshold, refine)) = sweep::tune(stages, trained, network, reference)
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
