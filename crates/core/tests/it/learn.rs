//! Labels, folds, calibration and the scan, on simulated data.

use plexmap_core::data::evidence::Evidence;
use plexmap_core::data::protein::{Edge, Protein, pairs_of};
use plexmap_core::data::reference::Reference;
use plexmap_core::draw::{Draws, draw};
use plexmap_core::features::Features;
use plexmap_core::method::{Preset, Split};
use plexmap_core::score::binding::Binding;
use plexmap_core::score::scan::{Scan, Shard};
use plexmap_core::score::scorer::Scorer;
use plexmap_core::simulate::{Settings, simulate};
use plexmap_core::train::examples::Examples;
use plexmap_core::train::folds::{Fold, Folds};
use plexmap_core::train::held_out::{HeldOut, Tested};
use plexmap_core::train::labels::{Labels, pair_count};
use plexmap_core::train::{calibrate, train};

fn simulated(proteins: usize) -> (Evidence, Reference) {
    let simulation = simulate(Settings { proteins, fractionations: 2, seed: 1 }).unwrap();
    (simulation.evidence, simulation.reference)
}

#[test]
fn a_pair_is_labelled_by_the_complexes_that_hold_it() {
    let (evidence, reference) = simulated(600);
    let labels = Labels::new(&reference, &evidence, Some(6)).unwrap();
    let (negatives, mut unlabelled) = (labels.negatives_where(|_, _| true), 0);
    for (a, b) in pairs_of(&labels.proteins) {
        let shared = reference
            .complexes
            .iter()
            .filter(|known| known.members.contains(&a) && known.members.contains(&b));
        let expected = shared
            .map(|known| known.members.len())
            .min()
            .map_or(Some(false), |size| (size <= 6).then_some(true));
        assert_eq!(labels.of(a, b), expected);
        assert_eq!(negatives.binary_search(&(a, b)).is_ok(), expected == Some(false));
        unlabelled += u64::from(expected.is_none());
    }
    assert_eq!(
        labels.negatives + labels.positives.len() as u64 + unlabelled,
        pair_count(labels.proteins.len())
    );
}

#[test]
fn folds_are_even_and_keep_most_positives_together() {
    let (evidence, reference) = simulated(4000);
    let labels = Labels::new(&reference, &evidence, None).unwrap();
    let folds = Folds::new(&labels, Split::Proteins, Draws::new(&evidence.proteins, 1));
    let sizes = [0, 1, 2, 3, 4]
        .map(|fold| labels.proteins.iter().filter(|&&p| folds.of(p) == Some(Fold(fold))).count());
    assert!(sizes.iter().all(|size| size.abs_diff(labels.proteins.len() / 5) <= 3), "{sizes:?}");
    let tested = labels.positives.iter().filter(|&&(a, b)| folds.testing(a, b).is_some()).count();
    assert!(tested * 10 > labels.positives.len() * 8);
}

#[test]
fn sampled_negatives_weigh_as_much_as_all() {
    let (evidence, reference) = simulated(6000);
    let (labels, method) =
        (Labels::new(&reference, &evidence, None).unwrap(), Preset::Paper.method(Some(20), 1));
    let features = Features::new(&evidence, method.features);
    let folds = Folds::new(&labels, method.split, Draws::new(&evidence.proteins, 1));
    let (examples, _) = Examples::sample(&evidence, &features, &labels, &folds, &method);
    let weights = examples.pairs.iter().filter(|pair| !pair.positive).map(|pair| f64::from(pair.weight));
    assert!((examples.pairs.len() as u64) < labels.negatives);
    assert!((weights.sum::<f64>() / labels.negatives as f64 - 1.0).abs() < 0.01);
}

#[test]
fn calibration_finds_planted_probabilities() {
    let truth = |score: f32, ms_evidence| if ms_evidence { score } else { score * score };
    let pair = |a| {
        let (score, ms_evidence) = (draw(1, a, 0), a % 2 == 0);
        Tested {
            edge: Edge { a: Protein::new(a as usize), b: Protein::new(a as usize + 1), score },
            positive: draw(2, a, 0) < truth(score, ms_evidence),
            ms_evidence,
        }
    };
    let calibration =
        calibrate::fit(&HeldOut { pairs: (0..100_000).map(pair).collect(), negative_weight: 1.0 });
    for score in [0.2, 0.5, 0.8] {
        assert!(
            [true, false]
                .iter()
                .all(|&ms| (calibration.probability(score, ms) - truth(score, ms)).abs() < 0.04)
        );
        let above = ((1.0 - score * score) / 2.0 + (1.0 - score.powi(3)) / 3.0) / 2.0 / (1.0 - score);
        assert!((calibration.precision.at(score) - above).abs() < 0.02);
    }
}

#[test]
fn the_scan_keeps_exactly_the_pairs_that_reach_the_floor() {
    let (evidence, reference) = simulated(300);
    let (labels, proteins) = (Labels::new(&reference, &evidence, None).unwrap(), evidence.covered(false));
    let pairs: Vec<_> = pairs_of(&proteins).collect();
    for preset in [Preset::Default, Preset::Paper, Preset::Humap] {
        let method = preset.method(Some(20), 1).with_fold_trees(5);
        let features = Features::new(&evidence, method.features);
        let (model, _) = train(&evidence, &features, &labels, method, &|| ());
        let binning = model.schema.binning(features.list(), (0..features.list().len()).map(Some));
        let ((bins, _), gate) = (features.bins(&pairs, &binning), model.schema.gate(method.needs));
        let scores = model.classifier.score(&bins, &bins.all_rows());
        let all = (pairs.iter().zip(scores).enumerate())
            .filter(|&(row, _)| gate.passes(|column| bins.row(row)[column]))
            .map(|(_, (&(a, b), score))| Edge { a, b, score });
        let scorer =
            Scorer::new(&model, &features, &Binding::new(&model, features.list(), &evidence).unwrap());
        let kept = Scan::new(&scorer, &proteins, Shard::WHOLE).keep(0.4, &|_| ());
        let edges: Vec<Edge> = kept.pairs.iter().map(|pair| pair.0).collect();
        assert!(edges.len() > 20);
        assert_eq!(edges, all.filter(|edge| edge.score >= 0.4).collect::<Vec<_>>());
        assert_eq!(kept.pairs_scored, pairs.len() as u64);
    }
}
