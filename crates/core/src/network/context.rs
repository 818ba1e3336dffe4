//! Scores the kept pairs again, knowing the network around them.
//!
//! A middling score means more between two proteins that have no better partner, or that share their other
//! partners. A pair that was a training label is scored, in both rounds, by models that never saw it, so that
//! known complexes look no better than new ones.

use plexmap_trees::{Boosting, Matrix, logistic};
use rayon::prelude::*;

use crate::graph::Graph;
use crate::labels::Labels;
use crate::learn::Model;
use crate::learn::classifier::{Classifiers, Gate, Learner, log_odds};
use crate::learn::examples::{Example, Examples, positive_weight};
use crate::protein::{Edge, Protein};

const BOOSTING: Boosting = Boosting {
    trees: 150,
    leaves: 6,
    learning_rate: 0.05,
    l2: 20.0,
    min_hessian: 5.0,
    feature_share: 0.25,
    rows_per_tree: 10_000,
    seed: 0,
};
/// With fewer positives among the kept pairs, a second round would only add noise.
const FEWEST_POSITIVES: usize = 500;
/// The partners of each protein that are looked at.
const NEAREST: usize = 64;
const FEATURES: usize = 19;

/// `edges` are sorted by proteins, and `known` holds their labels.
pub fn rescore(
    edges: &mut [Edge],
    bins: &Matrix,
    known: &[Option<bool>],
    floor: f32,
    model: &Model,
    labels: &Labels,
) {
    let hiding = |edge: &Edge, label: Option<bool>| label.map(|_| model.folds.hiding(edge.a, edge.b));
    let labelled: Vec<usize> = (0..edges.len()).filter(|&at| known[at].is_some()).collect();
    let scores = model
        .classifiers
        .score(&bins.select(labelled.iter().copied()), |row| hiding(&edges[labelled[row]], Some(true)));
    labelled.into_iter().zip(scores).for_each(|(at, score)| edges[at].score = score);
    // A pair that reached the floor only by having been trained on would give its label away.
    let reaching: Vec<usize> = (0..edges.len()).filter(|&at| edges[at].score >= floor).collect();
    let (network, known): (Vec<Edge>, Vec<Option<bool>>) =
        reaching.iter().map(|&at| (edges[at], known[at])).unzip();
    if known.iter().filter(|&&label| label == Some(true)).count() < FEWEST_POSITIVES {
        return;
    }
    let bins = Matrix::of_values(&describe(&network));
    let example = |(row, label): (usize, &Option<bool>)| {
        let (Edge { a, b, .. }, positive) = (network[row], (*label)?);
        Some((
            row,
            Example { a, b, positive, weight: if positive { positive_weight(labels, a, b) } else { 1.0 } },
        ))
    };
    let (rows, pairs): (Vec<usize>, _) = known.iter().enumerate().filter_map(example).unzip();
    let examples = Examples { pairs, bins: bins.select(rows) };
    let learner = Learner::Boosting(Boosting { seed: model.recipe.seed, ..BOOSTING });
    let classifiers =
        Classifiers::fit(learner, BOOSTING.trees, &examples, &model.folds, Gate::default(), &|| ());
    // Alone, the second round blurs small complexes into the modules around them; halfway is best.
    for (at, score) in
        reaching.into_iter().zip(classifiers.score(&bins, |row| hiding(&network[row], known[row])))
    {
        edges[at].score = logistic((log_odds(score) + log_odds(edges[at].score)) / 2.0);
    }
}

struct Neighbourhood {
    /// Strongest first.
    nearest: Vec<(Protein, f32)>,
    /// Every score, falling.
    scores: Vec<f32>,
    strength: f32,
    length: f32,
}

impl Neighbourhood {
    fn new(graph: &Graph, protein: Protein) -> Self {
        let mut nearest = graph.strongest_first(protein);
        let scores = nearest.iter().map(|link| link.1).collect();
        nearest.truncate(NEAREST);
        let length = nearest.iter().map(|link| link.1 * link.1).sum::<f32>().sqrt();
        Self { strength: graph.weights(protein).iter().sum(), length, nearest, scores }
    }

    /// A score's rank, its lead over the best other partner, its share, and how good the best partners are.
    fn standing(&self, score: f32) -> [f32; 5] {
        let rank = self.scores.partition_point(|&other| other > score);
        let nth = |at: usize| self.scores.get(at).copied().unwrap_or(0.0).max(1e-4);
        let rival = nth(usize::from(rank == 0));
        [rank as f32, log_odds(score) - log_odds(rival), score / self.strength, self.strength, nth(4)]
    }
}

fn describe(edges: &[Edge]) -> Vec<[f32; FEATURES]> {
    let graph = Graph::new(edges.iter().copied());
    let around: Vec<Neighbourhood> =
        graph.nodes().into_par_iter().map(|p| Neighbourhood::new(&graph, p)).collect();
    let closeness: [f32; NEAREST] = std::array::from_fn(|rank| 1.0 / (rank as f32 + 2.0));
    let from_one_protein = |near_a: &mut Vec<(f32, f32)>, edges: &[Edge]| {
        let a = &around[edges[0].a as usize];
        a.nearest.iter().zip(closeness).for_each(|(&(c, score), close)| near_a[c as usize] = (score, close));
        let describe = |edge: &Edge| {
            let (b, score) = (&around[edge.b as usize], edge.score);
            let (mut product, mut shared, mut bridge, mut close, mut count) = (0.0, 0.0, 0f32, 0.0, 0.0);
            for (&(c, to_b), close_to_b) in b.nearest.iter().zip(closeness) {
                let (to_a, close_to_a) = near_a[c as usize];
                let weaker = if to_a < to_b { to_a } else { to_b };
                (product, shared, count) =
                    (product + to_a * to_b, shared + weaker, count + f32::from(to_a > 0.0));
                (bridge, close) =
                    (if weaker > bridge { weaker } else { bridge }, close + close_to_a * close_to_b);
            }
            let (of_a, of_b) = (a.standing(score), b.standing(score));
            let mut row = [0.0; FEATURES];
            for (at, (a, b)) in of_a.into_iter().zip(of_b).enumerate() {
                (row[2 * at], row[2 * at + 1]) = (a.min(b), a.max(b));
            }
            row[10..].copy_from_slice(&[
                log_odds(score),
                log_odds(score) + (of_a[1] + of_b[1]) / 4.0,
                product,
                (product + score * (a.scores[0] + b.scores[0])) / (a.length * b.length),
                (shared + score) / (a.strength + b.strength - shared - score),
                (shared + score) / a.strength.min(b.strength),
                bridge,
                close,
                count,
            ]);
            row
        };
        let rows: Vec<_> = edges.iter().map(describe).collect();
        a.nearest.iter().for_each(|&(c, _)| near_a[c as usize] = (0.0, 0.0));
        rows
    };
    let by_protein = edges.par_chunk_by(|x, y| x.a == y.a);
    by_protein.map_init(|| vec![(0.0, 0.0); graph.len()], from_one_protein).flatten_iter().collect()
}
