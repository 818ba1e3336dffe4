//! Each feature against its definition, computed the obvious way.

use std::collections::HashSet;

use plexmap_core::data::evidence::{
    Evidence, Locations, Observation, PairScores, Profiles, Purifications, Quantity, Study,
};
use plexmap_core::data::protein::{Edge, Protein, pairs_of};
use plexmap_core::features::{Binning, Copies, FeatureSet, Features, Support, Triangle};
use plexmap_core::simulate::{Settings, simulate};
use plexmap_trees::Scale;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, Poisson};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::letters::pair;

const NAN: f32 = f32::NAN;
const PAPER: FeatureSet =
    FeatureSet { pooled: false, screen_correlations: true, context: true, standing: false };
const POOLED: FeatureSet = FeatureSet { pooled: true, ..PAPER };

fn evidence(proteins: usize) -> Evidence {
    Evidence { proteins: (0..proteins).map(|at| format!("P{at:03}")).collect(), ..Evidence::default() }
}

fn study(name: &str, tables: &[Vec<Vec<f32>>], counts: bool) -> Vec<Study> {
    let table = |(at, rows): (usize, &Vec<Vec<f32>>)| Profiles {
        name: format!("e{at}"),
        columns: (0..rows[0].len()).map(|column| column.to_string()).collect(),
        proteins: Protein::first(rows.len()).collect(),
        values: rows.concat(),
        counts,
        ..Profiles::default()
    };
    vec![Study { name: name.into(), experiments: tables.iter().enumerate().map(table).collect() }]
}

/// Runs such as `A9 B5`: a letter is a protein, the digits its count, and the first the bait.
fn screen(runs: &[&str]) -> Evidence {
    let protein = |word: &str| letter(word.as_bytes()[0]);
    let observations = (0..).zip(runs).flat_map(|(run, words)| {
        words.split(' ').map(move |word| Observation {
            run,
            prey: protein(word),
            amount: word[1..].parse().unwrap(),
        })
    });
    let screen = Purifications {
        name: "s".into(),
        quantity: Quantity::Counts,
        baits: runs.iter().map(|run| protein(run)).collect(),
        observations: observations.collect(),
        ..Purifications::default()
    };
    Evidence { apms: vec![screen], ..evidence(26) }
}

fn letter(letter: u8) -> Protein {
    Protein::new(usize::from(letter - b'A'))
}

fn letters(pair: &str) -> (Protein, Protein) {
    (letter(pair.as_bytes()[0]), letter(pair.as_bytes()[1]))
}

fn value(features: &Features, name: &str, pair: (Protein, Protein)) -> f32 {
    features.values(&[pair])[features.list().iter().position(|feature| feature.name == name).expect(name)]
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance || (found.is_nan() && expected.is_nan()),
        "{found} is not {expected}"
    );
}

fn pearson(x: &[f32], y: &[f32]) -> f32 {
    let centred =
        |v: &[f32]| v.iter().map(|a| a - v.iter().sum::<f32>() / v.len() as f32).collect::<Vec<_>>();
    cosine(&centred(x), &centred(y))
}

fn cosine(x: &[f32], y: &[f32]) -> f32 {
    let dot = |x: &[f32], y: &[f32]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f32>();
    dot(x, y) / (dot(x, x) * dot(y, y)).sqrt()
}

fn random_rows(seed: u64, rows: usize, columns: usize, missing: f64) -> Vec<Vec<f32>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut cell = || if rng.random_bool(missing) { NAN } else { rng.random_range(1.0..100.0) };
    (0..rows).map(|_| (0..columns).map(|_| cell()).collect()).collect()
}

fn zeroed(row: &[f32]) -> Vec<f32> {
    row.iter().map(|value| value.max(0.0)).collect()
}

/// Pairs in the first lane, across lanes and in the last, part-filled one.
fn some_pairs() -> Vec<(Protein, Protein)> {
    pairs_of(&[0, 1, 2, 30, 63, 64, 65, 68, 69].map(Protein::new)).collect()
}

const GOLDEN: [&str; 6] = ["A9 B5 C3 S1", "B8 A4 S2", "C7 A1 B2 S1", "D6 E4 S3", "E5 D2", "F4 S1 C1"];

#[test]
fn the_matrix_model_gives_the_golden_values() {
    let ln2 = std::f32::consts::LN_2;
    let all =
        [("AB", 3, 2.995732), ("AC", 2, ln2), ("AS", 3, ln2), ("BC", 2, ln2), ("BS", 3, ln2), ("CF", 1, ln2)];
    let more = [("CS", 3, ln2), ("DE", 2, 2.70805), ("DS", 1, 0.0), ("ES", 1, 0.0), ("FS", 1, 0.182322)];
    let from_2 = [
        ("AB", 2, 1.609438),
        ("AC", 1, 0.510826),
        ("BC", 2, 1.609438),
        ("BS", 1, 0.223144),
        ("DS", 1, 0.510826),
    ];
    for (least, golden) in
        [(0.0, [&all[..], &more].concat()), (2.0, from_2.into()), (5.0, vec![("AB", 1, 0.916291)])]
    {
        let mut evidence = screen(&GOLDEN);
        evidence.apms[0].observations.retain(|seen| seen.amount >= least);
        let features = Features::new(&evidence, PAPER);
        for (pair, shared, surprise) in golden {
            assert_eq!(value(&features, "s:shared_purifications", letters(pair)), shared as f32);
            assert_near(value(&features, "s:matrix_model", letters(pair)), surprise, 1e-6);
        }
        assert!(value(&features, "s:matrix_model", letters("AD")).is_nan());
    }
}

#[test]
fn preys_correlate_across_baits_and_baits_across_preys() {
    let features = Features::new(&screen(&GOLDEN), PAPER);
    let preys = pearson(&[9., 4., 1., 0., 0., 0.], &[1., 2., 1., 3., 0., 1.]);
    assert_near(value(&features, "s:prey_pearson", letters("AS")), preys, 1e-5);
    let baits = pearson(&[9., 5., 3., 0., 0., 0., 1.], &[4., 8., 0., 0., 0., 0., 2.]);
    assert_near(value(&features, "s:bait_pearson", letters("AB")), baits, 1e-5);
    assert!(value(&features, "s:bait_pearson", letters("AS")).is_nan());
    assert_eq!(["AB", "AS"].map(|pair| value(&features, "s:bait_prey", letters(pair))), [2.0, 1.0]);
    assert!(features.values(&[letters("AA")]).iter().all(|value| value.is_nan()));
}

#[test]
fn comppass_follows_its_definition() {
    let features = Features::new(&screen(&["A9 X6", "A9 X2", "B9 X1 Y3", "C9", "D9"]), PAPER);
    // X has means 4 and 1 in 2 of 4 experiments; Y has 3 in one.
    let deviation = (((4f32 - 1.25).powi(2) + 0.25f32.powi(2) + 2.0 * 1.25f32.powi(2)) / 3.0).sqrt();
    assert_near(value(&features, "s:z", letters("AX")), 2.75 / deviation, 1e-5);
    let weighted = [(4.0 * (2.0 * deviation / 1.25).powi(2)).sqrt(), (3f32 * 4.0 * 1.5 / 0.75).sqrt()];
    let [x, y] = ["AX", "BY"].map(|pair| value(&features, "s:nwd", letters(pair)));
    assert_near(x / y, weighted[0] / weighted[1], 1e-5);
    let entropy = [6.5f32 / 9.0, 2.5 / 9.0].iter().map(|q| -q * q.log2()).sum();
    assert_near(value(&features, "s:entropy", letters("AX")), entropy, 1e-5);
}

#[test]
fn co_elution_follows_its_definitions_with_missing_as_zero() {
    let rows = random_rows(1, 70, 20, 0.4);
    let features = Features::new(
        &Evidence { cfms: study("c", std::slice::from_ref(&rows), false), ..evidence(70) },
        PAPER,
    );
    let rows: Vec<Vec<f32>> = rows.iter().map(|row| zeroed(row)).collect();
    let shares = |row: &[f32]| {
        let scaled: Vec<f32> =
            (0..20).map(|at| row[at] / rows.iter().map(|row| row[at]).sum::<f32>()).collect();
        scaled.iter().map(|share| share / scaled.iter().sum::<f32>()).collect::<Vec<_>>()
    };
    let apex = |row: &[f32]| (0..20).max_by(|&a, &b| row[a].total_cmp(&row[b]));
    for pair in some_pairs() {
        let (x, y) = (&rows[pair.0.index()], &rows[pair.1.index()]);
        let distance = shares(x).iter().zip(shares(y)).map(|(x, y)| (x - y).powi(2)).sum::<f32>().sqrt();
        assert_near(value(&features, "c:e0:pearson", pair), pearson(x, y), 1e-5);
        assert_near(value(&features, "c:e0:cross_correlation", pair), cosine(x, y), 1e-5);
        assert_near(value(&features, "c:e0:distance", pair), 1.0 - distance, 1e-5);
        assert_eq!(value(&features, "c:e0:co_apex", pair), f32::from(apex(x) == apex(y)));
    }
}

#[test]
fn the_closed_form_is_near_the_mean_over_poisson_draws() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let peak = |at: usize, height: f32| {
        (0..30).map(move |f| (height * (-(f as f32 - at as f32).powi(2) / 8.0).exp()).round())
    };
    let rows: Vec<Vec<f32>> =
        (0..300).map(|at| peak(at / 10, 2.0 + 3.0 * (at % 10) as f32).collect()).collect();
    let features = Features::new(
        &Evidence { cfms: study("c", std::slice::from_ref(&rows), true), ..evidence(300) },
        PAPER,
    );
    let totals: Vec<f32> = (0..30).map(|at| rows.iter().map(|row| row[at] + 1.0 / 30.0).sum()).collect();
    for pair in [pair(150, 151), pair(150, 169), pair(153, 174), pair(159, 250)] {
        let mut noisy = |protein: Protein| -> Vec<f32> {
            let rates = rows[protein.index()].iter().map(|count| Poisson::new(count + 1.0 / 30.0).unwrap());
            rates.zip(&totals).map(|(rate, total)| rate.sample(&mut rng) / total).collect()
        };
        let drawn =
            (0..2000).map(|_| pearson(&noisy(pair.0), &noisy(pair.1))).filter(|r| !r.is_nan()).sum::<f32>();
        assert_near(value(&features, "c:e0:pearson", pair), drawn / 2000.0, 0.05);
    }
}

#[test]
fn pooled_features_summarise_the_experiments() {
    let tables: Vec<_> = (0..5).map(|seed| random_rows(seed, 70 - 2 * seed as usize, 12, 0.3)).collect();
    let features = Features::new(&Evidence { cfms: study("c", &tables, false), ..evidence(70) }, POOLED);
    for pair in some_pairs() {
        let both = |rows: &Vec<Vec<f32>>| {
            Some(pearson(&zeroed(rows.get(pair.0.index())?), &zeroed(rows.get(pair.1.index())?)))
        };
        let mut each: Vec<f32> = tables.iter().filter_map(both).collect();
        each.sort_by(|a, b| b.total_cmp(a));
        assert_eq!(value(&features, "c:shared", pair), each.len() as f32);
        assert_near(
            value(&features, "c:pearson_mean", pair),
            each.iter().sum::<f32>() / (each.len() + 2) as f32,
            1e-5,
        );
        assert_near(value(&features, "c:pearson_best", pair), each[0], 1e-5);
        assert_near(
            value(&features, "c:pearson_third_best", pair),
            each.get(2).copied().unwrap_or(NAN),
            1e-5,
        );
    }
}

#[test]
fn expression_correlates_over_at_least_five_shared_samples() {
    for missing in [0.0, 0.01, 0.15, 0.4] {
        let rows = random_rows(2, 70, 14, missing);
        let features = Features::new(
            &Evidence { expression: study("x", std::slice::from_ref(&rows), false), ..evidence(70) },
            PAPER,
        );
        for pair in some_pairs() {
            let both =
                rows[pair.0.index()].iter().zip(&rows[pair.1.index()]).filter(|(x, y)| !(*x + *y).is_nan());
            let (x, y): (Vec<f32>, Vec<f32>) = both.unzip();
            assert_near(
                value(&features, "x:pearson", pair),
                if x.len() < 5 { NAN } else { pearson(&x, &y) },
                1e-4,
            );
        }
    }
}

/// The cosines of rows, once folded, centred and whitened with a `ridge`, by Cholesky's factor.
fn whitened(rows: &[Vec<f32>], ridge: f32) -> impl Fn((Protein, Protein)) -> f32 + use<> {
    let fold = rows[0].len().div_ceil(512);
    let rows: Vec<Vec<f32>> =
        rows.iter().map(|row| row.chunks(fold).map(|near| near.iter().sum()).collect()).collect();
    let width = rows[0].len();
    let mean: Vec<f32> =
        (0..width).map(|at| rows.iter().map(|row| row[at]).sum::<f32>() / rows.len() as f32).collect();
    let mut rows: Vec<Vec<f32>> =
        rows.iter().map(|row| (0..width).map(|at| row[at] - mean[at]).collect()).collect();
    let covariance = |a: usize, b: usize| rows.iter().map(|row| row[a] * row[b]).sum::<f32>();
    let added = ridge * (0..width).map(|at| covariance(at, at)).sum::<f32>() / width as f32;
    let mut lower = vec![vec![0.0; width]; width];
    for (a, b) in (0..width).flat_map(|a| (0..=a).map(move |b| (a, b))) {
        let rest = covariance(a, b) - (0..b).map(|k| lower[a][k] * lower[b][k]).sum::<f32>();
        lower[a][b] = if a == b { (rest + added).sqrt() } else { rest / lower[b][b] };
    }
    for row in &mut rows {
        for a in 0..width {
            row[a] = (row[a] - (0..a).map(|k| lower[a][k] * row[k]).sum::<f32>()) / lower[a][a];
        }
    }
    move |(a, b)| cosine(&rows[a.index()], &rows[b.index()])
}

fn unit(row: Vec<f32>) -> Vec<f32> {
    let length = row.iter().map(|value| value * value).sum::<f32>().sqrt();
    row.iter().map(|value| value / length).collect()
}

#[test]
fn whitened_cosines_are_those_of_whitening_both_profiles() {
    for (columns, missing) in [(19, 0.0), (19, 0.1), (40, 0.5), (600, 0.3)] {
        let tables = [random_rows(3, 70, columns, missing)];
        let (cfms, expression) = (study("c", &tables, false), study("x", &tables, false));
        let features = Features::new(&Evidence { cfms, expression, ..evidence(70) }, POOLED);
        let roots: Vec<_> =
            tables[0].iter().map(|row| unit(zeroed(row).iter().map(|v| v.sqrt()).collect())).collect();
        let tame = |row: &Vec<f32>| {
            let known = || row.iter().filter(|value| !value.is_nan()).map(|value| value.powf(0.25));
            let mean = known().sum::<f32>() / known().count() as f32;
            unit(row.iter().map(|value| if value.is_nan() { 0.0 } else { value.powf(0.25) - mean }).collect())
        };
        let tamed: Vec<_> = tables[0].iter().map(tame).collect();
        let (elution, expression) = (whitened(&roots, 1.0), whitened(&tamed, 0.5));
        for pair in some_pairs() {
            let (x, y) = (&roots[pair.0.index()], &roots[pair.1.index()]);
            assert_near(value(&features, "c:root_cosine_best", pair), cosine(x, y), 1e-5);
            assert_near(value(&features, "c:whitened_best", pair), elution(pair), 1e-4);
            let defined = 0.0 * value(&features, "x:pearson", pair);
            assert_near(value(&features, "x:whitened", pair), expression(pair) + defined, 1e-4);
        }
    }
}

#[test]
fn a_source_of_several_tables_gives_the_mean_of_those_that_have_the_pair() {
    let tables = [random_rows(4, 70, 9, 0.0), random_rows(5, 64, 12, 0.0), random_rows(6, 2, 7, 0.0)];
    let features = Features::new(&Evidence { expression: study("x", &tables, false), ..evidence(70) }, PAPER);
    let pairs = some_pairs();
    for (&(a, b), found) in pairs.iter().zip(features.values(&pairs)) {
        let both = |rows: &Vec<Vec<f32>>| Some(pearson(rows.get(a.index())?, rows.get(b.index())?));
        let each: Vec<f32> = tables.iter().filter_map(both).collect();
        assert_near(found, each.iter().sum::<f32>() / each.len() as f32, 1e-5);
    }
}

#[test]
fn flat_lone_empty_and_copied_profiles_are_no_evidence() {
    let normal = vec![1.0, 5.0, 9.0, 4.0, 2.0, 1.0];
    let lone = vec![NAN, NAN, 7.0, NAN, NAN, NAN];
    let tables =
        [vec![normal.clone(), normal, vec![3.0; 6], vec![NAN; 6], lone, vec![2.0, 4.0, 8.0, 5.0, 1.0, 1.0]]];
    let evidence =
        Evidence { cfms: study("c", &tables, false), expression: study("x", &tables, false), ..evidence(6) };
    for set in [PAPER, POOLED] {
        let features = Features::new(&evidence, set);
        let measured = |(a, b)| {
            let values = features.list().iter().zip(features.values(&[pair(a, b)]));
            values.filter(|(feature, value)| !value.is_nan() && !feature.name.contains("abundance")).count()
        };
        assert_eq!([(0, 1), (0, 2), (0, 3), (0, 4), (0, 99)].map(measured), [0; 5]);
        assert!(measured((0, 5)) >= 5 && measured((1, 5)) >= 5);
    }
    assert_eq!([pair(0, 1), pair(0, 5)].map(|(a, b)| Copies::new(&evidence).joins(a, b)), [true, false]);
}

#[test]
fn location_sets_compare_only_when_both_are_annotated() {
    let sets = Protein::first(4).zip([vec![0, 1], vec![0, 1], vec![1], vec![1, 2]]).collect();
    let locations = vec![Locations { name: "l".into(), compartments: vec![String::new(); 3], sets }];
    let features = Features::new(&Evidence { locations, ..evidence(6) }, PAPER);
    assert_eq!(
        features.values(&[pair(0, 1), pair(0, 2), pair(3, 0)]),
        [2., 1., 1., 1., 1., 0., 0.5, 1., 1., 0., 1. / 3., 0.]
    );
    assert!(features.values(&[pair(0, 4), pair(4, 5)]).iter().all(|value| value.is_nan()));
}

#[test]
fn training_and_scoring_see_the_same_bins() {
    let evidence = simulate(Settings { proteins: 200, fractionations: 3, seed: 1 }).unwrap().evidence;
    let proteins: Vec<Protein> = evidence.proteins.all().collect();
    for set in [PAPER, POOLED] {
        let features = Features::new(&evidence, set);
        let (width, listed): (_, Vec<_>) = (features.list().len(), pairs_of(&proteins).step_by(7).collect());
        let values = features.values(&listed);
        let scales: Vec<Scale> =
            (0..width).map(|f| Scale::fit(values[f..].iter().copied().step_by(width))).collect();
        let binning = Binning::new(features.list(), (0..width).map(Some).zip(scales.iter().copied()));
        let (bins, supports) = features.bins(&listed, &binning);
        let group = |protein: Protein| (protein.index() % 3).checked_sub(1);
        let (triangle, mut seen) = (Triangle::new(&features, &proteins, group), Vec::new());
        for strip in 0..triangle.strips() {
            triangle.visit(strip, &binning, |tile| {
                for (at, pair) in (0..tile.binned.blocks.rows()).filter_map(|at| Some((at, tile.pair(at)?))) {
                    seen.push(pair);
                    let Ok(row) = listed.binary_search(&pair) else { continue };
                    assert_eq!(tile.binned.support(at), supports[row]);
                    assert!(tile.binned.blocks.row(at).eq(bins.row(row).iter().copied()));
                    assert!(
                        tile.binned
                            .blocks
                            .row(at)
                            .eq((0..width).map(|f| scales[f].bin(values[row * width + f])))
                    );
                }
            });
        }
        seen.sort_unstable();
        assert!(seen.iter().copied().eq(pairs_of(&proteins)));
        assert_eq!(
            (0..triangle.strips()).map(|strip| triangle.pairs_in(strip)).sum::<u64>(),
            seen.len() as u64
        );
    }
}

/// With one scale for every feature.
fn supports(features: &Features, scale: Scale, pairs: &[(Protein, Protein)]) -> Vec<Support> {
    let columns = (0..features.list().len()).map(|at| (Some(at), scale));
    features.bins(pairs, &Binning::new(features.list(), columns)).1
}

#[test]
fn support_is_judged_on_values_that_the_bins_cannot_tell_apart() {
    let tables = [random_rows(7, 70, 6, 0.0)];
    let (cfms, expression) = (study("c", &tables, false), study("x", &tables, false));
    let evidence = Evidence { cfms, expression, ..evidence(70) };
    let agree = |&(a, b): &(Protein, Protein)| pearson(&tables[0][a.index()], &tables[0][b.index()]) >= 0.7;
    let pairs: Vec<_> = pairs_of(&Vec::from_iter(evidence.proteins.all())).collect();
    let expected: Vec<_> = pairs
        .iter()
        .map(|pair| Support { cfms: agree(pair), expression: agree(pair), ..Support::default() })
        .collect();
    assert!(pairs.iter().any(agree) && !pairs.iter().all(agree));
    for set in [PAPER, POOLED] {
        // Every correlation falls in the last bin of the first scale, and in the first bin of the second.
        for scale in [Scale::fit([-3.0, -2.0]), Scale::fit([2.0, 3.0])] {
            assert_eq!(scale.bin(-1.0), scale.bin(1.0));
            assert!(supports(&Features::new(&evidence, set), scale, &pairs) == expected);
        }
    }
}

#[test]
fn a_listed_pair_is_supported_by_a_score_above_zero_or_a_low_error_rate() {
    let pairs = [pair(0, 1), pair(2, 3), pair(4, 5), pair(6, 7)];
    let edges: Vec<Edge> =
        pairs.iter().zip([0.0, 0.01, 0.9]).map(|(&(a, b), score)| Edge { a, b, score }).collect();
    for (error_rates, expected) in [(false, [false, true, true, false]), (true, [true, true, false, false])] {
        let listed = PairScores { name: "p".into(), edges: edges.clone(), error_rates };
        let features = Features::new(&Evidence { pairs: vec![listed], ..evidence(8) }, POOLED);
        let found = supports(&features, Scale::fit([0.0, 1.0]), &pairs);
        assert_eq!(Vec::from_iter(found.iter().map(|support| support.has_ms())), expected);
        assert_eq!(pairs.map(|pair| value(&features, "all screens:weight", pair) > 0.0), expected);
    }
}

#[test]
fn of_two_directions_the_lower_p_value_and_the_higher_logarithm_are_kept() {
    let mut evidence = screen(&["A9 B5", "B9 A5"]);
    evidence.apms[0].score_names = vec!["pvalue".into(), "-log10 pvalue".into()];
    evidence.apms[0].scores = vec![NAN, NAN, 0.001, 3.0, NAN, NAN, 0.1, 1.0];
    let features = Features::new(&evidence, PAPER);
    assert_eq!(
        ["s:pvalue", "s:-log10 pvalue"].map(|name| value(&features, name, letters("AB"))),
        [0.001, 3.0]
    );
}

#[test]
fn no_two_features_share_a_name_or_an_id() {
    let tables = [random_rows(8, 26, 8, 0.0)];
    let mut evidence = Evidence {
        cfms: study("s", &tables, false),
        expression: [study("s", &tables, false), study("s:e0", &tables, false)].concat(),
        location_profiles: study("s", &tables, false),
        ..screen(&GOLDEN)
    };
    let own = &mut evidence.apms[0];
    own.score_names = ["z", "z_2", "pearson"].map(String::from).into();
    own.scores = [7.0, 8.0, 9.0].repeat(own.observations.len());
    for set in [PAPER, POOLED] {
        let features = Features::new(&evidence, set);
        let (names, ids): (HashSet<_>, HashSet<_>) =
            features.list().iter().map(|feature| (&feature.name, &feature.id)).unzip();
        assert_eq!([names.len(), ids.len()], [features.list().len(); 2]);
        let computed = value(&Features::new(&screen(&GOLDEN), set), "s:z", letters("AB"));
        assert_eq!(["s:z", "s:z_2"].map(|name| value(&features, name, letters("AB"))), [computed, 7.0]);
    }
}
