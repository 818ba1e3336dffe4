//! Tries the paper's grids of t and t' on scores that are already there.

use anyhow::{Context, Result};
use plexmap_core::cluster::Top;
use plexmap_core::cluster::cliques::{BUDGET, maximal_cliques};
use plexmap_core::cluster::refine::{RELAXATION, refine};
use plexmap_core::data::protein::{Edge, Members};
use plexmap_core::evaluate::matching::Matching;
use plexmap_core::score::network::Network;
use plexmap_core::score::scan::{HIGHEST_FLOOR, Scan, Shard};
use plexmap_core::score::trained::Trained;
use plexmap_core::sets::graph::Graph;
use plexmap_core::sets::overlap::Index;

use super::stages::Stages;

const PERCENTS: [f64; 6] = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05];
const REFINE_STEP: f32 = 0.05;

pub struct Point<T> {
    pub percent: f64,
    pub threshold: f32,
    pub refine: f32,
    pub complexes: usize,
    pub mean_size: f64,
    pub quality: T,
}

/// Clusters `edges` at each cut of `network`, and has `judge` score the result. Cuts that give too many
/// cliques are left out.
pub fn grid<T>(
    network: &Network,
    floor: f32,
    edges: &[Edge],
    judge: impl Fn(&[Members]) -> T,
) -> Vec<Point<T>> {
    let (all, mut points) = (network.edges(), Vec::new());
    for percent in PERCENTS {
        let top = Top::Share { share: percent / 100.0, of: network.pairs_scored };
        let Some(threshold) = top.threshold(&all).filter(|_| top.count() <= all.len()) else {
            log::warn!("the top {percent}% and all larger shares reach under the floor, and are left out");
            break;
        };
        let Ok(cliques) = maximal_cliques(&Graph::at_least(edges, threshold), BUDGET) else {
            log::warn!("the top {percent}% and all larger shares have too many cliques, and are left out");
            break;
        };
        let paper = (0..)
            .map(|step| HIGHEST_FLOOR + step as f32 * REFINE_STEP)
            .take_while(|&t| t < threshold - RELAXATION);
        for relaxed in paper.chain([threshold - RELAXATION, threshold]).filter(|&relaxed| relaxed >= floor) {
            let refined = refine(&cliques, &Graph::at_least(edges, relaxed));
            let members: Vec<Members> = refined.into_iter().map(|cluster| cluster.members).collect();
            let mean_size = members.iter().map(Vec::len).sum::<usize>() as f64 / members.len().max(1) as f64;
            points.push(Point {
                percent,
                threshold,
                refine: relaxed,
                complexes: members.len(),
                mean_size,
                quality: judge(&members),
            });
        }
    }
    points
}

/// The pairs of reference proteins, each scored by the folds that did not train on it.
pub fn out_of_fold_edges(stages: &Stages, trained: &Trained) -> Result<Vec<Edge>> {
    let labels =
        stages.labels.as_ref().context("this run applied a model, so it has no folds: give --gold")?;
    let scorer = stages.bind(trained, true)?;
    let scanned = Scan::new(&scorer, &labels.proteins, Shard::WHOLE).keep(trained.floor, &|_| ());
    Ok(scanned.pairs.into_iter().map(|(edge, _)| edge).collect())
}

/// The t and t' whose out-of-fold complexes match the reference best.
pub fn tune(
    stages: &Stages,
    trained: &Trained,
    network: &Network,
    reference: &Index,
) -> Result<Option<(f32, f32)>> {
    let judge = |members: &[Members]| Matching::new(members, reference, &Index::default()).matching_f;
    let points = grid(network, trained.floor, &out_of_fold_edges(stages, trained)?, judge);
    Ok(points.iter().max_by(|a, b| a.quality.total_cmp(&b.quality)).map(|best| (best.threshold, best.refine)))
}
