//! plexmap's side of `benchmarks/speed`: single stages, timed with their input already in memory.
//!
//! Tables are raw row-major `f32`, with NaN for absent. Each command prints one JSON object.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use fearless_simd::dispatch;
use plexmap::pipeline::opened::Opened;
use plexmap_core::cluster::cliques::{BUDGET, maximal_cliques};
use plexmap_core::data::evidence::{Evidence, Study};
use plexmap_core::data::protein::{Edge, Protein};
use plexmap_core::features::Triangle;
use plexmap_core::method::Learner;
use plexmap_core::model::Model;
use plexmap_core::model::schema::Gate;
use plexmap_core::score::trained::Trained;
use plexmap_core::sets::graph::Graph;
use plexmap_core::train::examples::{Example, Examples};
use plexmap_core::train::labels::Labels;

use plexmap_trees::{Blocks, Kernel, LANES, Matrix, Scale};
use rayon::prelude::*;
use serde_json::{Value, json};

/// The pairs of this many proteins, about 300,000, stand for all pairs when scoring is timed.
const SAMPLED_PROTEINS: usize = 775;
/// As many pairs as a run scores at a time.
const TILE: usize = 16 * LANES;
/// As many rows of each label as set the scales in a run.
const SCALE_ROWS: usize = 10_000;

#[derive(Parser)]
enum Command {
    /// Write a run's evidence, its training rows, and the features of test pairs and of sampled pairs
    Export { run: PathBuf, test_proteins: PathBuf, tables: PathBuf },
    /// Bin and fit the exported rows with the run's learner, and write the test pairs' scores
    Fit { run: PathBuf, tables: PathBuf, trees: usize, scores: PathBuf },
    /// Score the sampled pairs with the run's model
    Score { run: PathBuf, tables: PathBuf },
    /// Compute and bin the features of one strip of pairs in every few
    Features { run: PathBuf, every: usize },
    /// List, score and rank maximal cliques
    Cliques { edges: PathBuf },
}

fn main() -> Result<()> {
    let mut figures = match Command::parse() {
        Command::Export { run, test_proteins, tables } => {
            export(&Opened::new(&run)?, &test_proteins, &tables)
        }
        Command::Fit { run, tables, trees, scores } => fit(&trained(&run)?, &tables, trees, &scores),
        Command::Score { run, tables } => score(&trained(&run)?, &tables),
        Command::Features { run, every } => Ok(features(&Opened::new(&run)?, every)),
        Command::Cliques { edges } => cliques(&edges),
    }?;
    figures["kernel"] = Kernel::best().name().into();
    figures["kernels"] = Kernel::available().into_iter().map(Kernel::name).collect();
    Ok(writeln!(std::io::stdout(), "{figures}")?)
}

fn trained(run: &Path) -> Result<Trained> {
    Ok(Opened::new(run)?.trained)
}

fn scales(model: &Model) -> Vec<Scale> {
    model.schema.columns.iter().map(|column| column.scale).collect()
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (black_box(work()), start.elapsed().as_secs_f64())
}

/// Short stages are run three times, on both sides.
fn fastest<T>(work: impl Fn() -> T) -> f64 {
    (0..3).map(|_| timed(&work).1).fold(f64::INFINITY, f64::min)
}

fn write<T: bytemuck::Pod>(path: impl AsRef<Path>, values: &[T]) -> Result<()> {
    Ok(fs::write(path, bytemuck::cast_slice::<T, u8>(values))?)
}

fn indices(proteins: &[Protein]) -> Vec<u32> {
    proteins.iter().map(|protein| protein.index() as u32).collect()
}

fn read(path: PathBuf) -> Result<Vec<f32>> {
    let mut file = File::open(path)?;
    let mut values = vec![0.0; file.metadata()?.len() as usize / size_of::<f32>()];
    file.read_exact(bytemuck::cast_slice_mut(&mut values))?;
    Ok(values)
}

fn all_pairs(proteins: &[Protein]) -> Vec<(Protein, Protein)> {
    (0..).zip(proteins).flat_map(|(at, &a)| proteins[at + 1..].iter().map(move |&b| (a, b))).collect()
}

fn export(run: &Opened, test_proteins: &Path, tables: &Path) -> Result<Value> {
    let Trained { model, proteins, validation, .. } = &run.trained;
    let (features, evidence) = (run.features(), &run.loaded.evidence);
    let labels = Labels::new(&run.loaded.reference, evidence, model.method.max_complex_size)?;
    let folds = &validation.as_ref().context("the run did not train")?.folds;
    let mut rows = Examples::sample(evidence, &features, &labels, folds, &model.method).0.pairs;
    rows.retain(|row| row.weight > 0.0);
    let column = |of: fn(&Example) -> f32| rows.iter().map(of).collect::<Vec<_>>();
    write(tables.join("labels.f32"), &column(|row| row.positive.into()))?;
    write(tables.join("weights.f32"), &column(|row| row.weight))?;
    let count = SAMPLED_PROTEINS.min(proteins.len());
    let sampled: Vec<Protein> = (0..count).map(|at| proteins[at * proteins.len() / count]).collect();
    for (name, pairs) in [
        ("train.f32", rows.iter().map(|row| (row.a, row.b)).collect()),
        ("test.f32", all_pairs(&run.loaded.resolver().find_all(&plexmap_io::read::proteins(test_proteins)?))),
        ("sample.f32", all_pairs(&sampled)),
    ] {
        write(tables.join(name), &features.values(&pairs))?;
    }
    write(tables.join("scored.u32"), &indices(proteins))?;
    let boosting = match model.method.learner {
        Learner::Boosting(b) => json!({
            "leaves": b.leaves, "learning_rate": b.learning_rate, "l2": b.l2, "min_hessian": b.min_hessian,
            "feature_share": b.feature_share, "rows_per_tree": b.rows_per_tree,
        }),
        Learner::Forest { .. } => Value::Null,
    };
    Ok(json!({
        "features": features.list().len(),
        "rows": rows.len(),
        "labelled": labels.positives.len() as u64 + labels.negatives,
        "trees": model.method.learner.trees(),
        "bins": plexmap_trees::BINS,
        "boosting": boosting,
        "evidence": export_evidence(evidence, tables)?,
    }))
}

/// Profiles as a list of proteins and a table, and the rest as `u32` rows of two indices.
fn export_evidence(evidence: &Evidence, tables: &Path) -> Result<Value> {
    let studies = |kind: &str, studies: &[Study]| {
        for (group, study) in studies.iter().enumerate() {
            for (at, table) in study.experiments.iter().enumerate() {
                write(tables.join(format!("{kind}-{group}-{at}.u32")), &indices(&table.proteins))?;
                write(tables.join(format!("{kind}-{group}-{at}.f32")), &table.values)?;
            }
        }
        anyhow::Ok(studies.iter().map(|study| study.experiments.len()).collect::<Vec<_>>())
    };
    for (at, screen) in evidence.apms.iter().enumerate() {
        let cells = screen.observations.iter().flat_map(|seen| [seen.prey, screen.baits[seen.run as usize]]);
        write(tables.join(format!("apms-{at}.u32")), &indices(&cells.collect::<Vec<_>>()))?;
    }
    for (at, source) in evidence.locations.iter().enumerate() {
        let cells = source
            .sets
            .iter()
            .flat_map(|(protein, set)| set.iter().flat_map(|&at| [protein.index() as u32, at]));
        write(tables.join(format!("locations-{at}.u32")), &cells.collect::<Vec<_>>())?;
    }
    Ok(json!({
        "proteins": evidence.proteins.len(),
        "cfms": studies("cfms", &evidence.cfms)?,
        "expression": studies("expression", &evidence.expression)?,
        "location_profiles": studies("location_profiles", &evidence.location_profiles)?,
        "apms": evidence.apms.len(),
        "locations": evidence.locations.len(),
    }))
}

fn binned(values: &[f32], scales: &[Scale]) -> Matrix {
    let mut bins = vec![0; values.len()];
    bins.par_chunks_mut(scales.len()).zip(values.par_chunks(scales.len())).for_each(|(bins, row)| {
        bins.iter_mut().zip(row).zip(scales).for_each(|((bin, &value), scale)| *bin = scale.bin(value));
    });
    Matrix::new(scales.len(), bins)
}

fn fit(Trained { model, .. }: &Trained, tables: &Path, trees: usize, scores: &Path) -> Result<Value> {
    let (values, width) = (read(tables.join("train.f32"))?, model.schema.columns.len());
    let labelled = read(tables.join("labels.f32"))?.into_iter().zip(read(tables.join("weights.f32"))?);
    let pairs: Vec<Example> = labelled
        .map(|(label, weight)| Example {
            tested: None,
            a: Protein::default(),
            b: Protein::default(),
            ms_evidence: true,
            positive: label > 0.0,
            weight,
        })
        .collect();
    let ((classifier, scales), seconds) = timed(|| {
        let positives = pairs.partition_point(|pair| pair.positive);
        let thinned = |rows: std::ops::Range<usize>| rows.clone().step_by(rows.len().div_ceil(SCALE_ROWS));
        let scale = |feature| {
            let rows = thinned(0..positives).chain(thinned(positives..pairs.len()));
            Scale::fit(rows.map(|row| values[row * width + feature]))
        };
        let scales: Vec<Scale> = (0..width).into_par_iter().map(scale).collect();
        let examples = Examples { bins: binned(&values, &scales), pairs, start: None };
        (examples.fit(model.method.learner.with_trees(trees), None, &Gate::default(), &|| ()), scales)
    });
    drop(values);
    let test = binned(&read(tables.join("test.f32"))?, &scales);
    write(scores, &classifier.score(&test, &test.all_rows()))?;
    Ok(json!({ "fit": seconds }))
}

fn score(Trained { model, floor, .. }: &Trained, tables: &Path) -> Result<Value> {
    let (rows, width) = (read(tables.join("sample.f32"))?, model.schema.columns.len());
    // Column by column, as the features are computed in a run.
    let columns = |tile: &[f32]| -> Vec<[f32; 64]> {
        let column = |feature| {
            tile.chunks(64 * width).map(move |rows| std::array::from_fn(|row| rows[row * width + feature]))
        };
        (0..width).flat_map(column).collect()
    };
    let tiles: Vec<Vec<[f32; 64]>> = rows.chunks_exact(TILE * width).map(columns).collect();
    let scales = scales(model);
    let bin = |tile: &[[f32; 64]], blocks: &mut Blocks| {
        dispatch!(Kernel::best().level(), simd => {
            for (feature, (scale, column)) in scales.iter().zip(tile.chunks(TILE / 64)).enumerate() {
                for (block, values) in column.iter().enumerate() {
                    *blocks.block_mut(block, feature) = scale.bins(simd, values);
                }
            }
        });
    };
    let least = model.classifier.raw_floor(*floor);
    let scratch = || Blocks::new(width, TILE);
    let kept = |blocks: &Blocks| {
        model.classifier.raw(blocks, *floor).into_iter().filter(|&raw| raw >= least).count()
    };
    let from_floats = |blocks: &mut Blocks, tile: &Vec<[f32; 64]>| {
        bin(tile, blocks);
        kept(blocks)
    };
    let mut blocks = vec![scratch(); tiles.len()];
    tiles.iter().zip(&mut blocks).for_each(|(tile, blocks)| bin(tile, blocks));
    let (pairs, share) = ((tiles.len() * TILE) as f64, tiles.len().div_ceil(rayon::current_num_threads()));
    let floats = || tiles.par_iter().with_min_len(share / 2).map_init(scratch, from_floats).sum::<usize>();
    Ok(json!({
        "per_pair": fastest(floats) / pairs,
        "per_binned_pair": fastest(|| blocks.par_iter().map(kept).sum::<usize>()) / pairs,
    }))
}

fn features(run: &Opened, every: usize) -> Value {
    let (features, prepare) = timed(|| run.features());
    let triangle = Triangle::new(&features, &run.trained.proteins, |_| None);
    let schema = &run.trained.model.schema;
    let binning = schema.binning(features.list(), (0..schema.columns.len()).map(Some));
    let strips = (every / 2..triangle.strips()).step_by(every);
    let visit = |strip| {
        triangle.visit(strip, &binning, |tile| _ = black_box(&tile.binned.blocks));
        triangle.pairs_in(strip)
    };
    let (pairs, seconds) = timed(|| strips.par_bridge().map(visit).sum::<u64>());
    json!({ "prepare": prepare, "per_pair": seconds / pairs as f64, "pairs": pairs })
}

fn cliques(path: &Path) -> Result<Value> {
    let listed = plexmap_io::read::edges(path)?.edges;
    let graph =
        Graph::new(listed.iter().map(|&(a, b, score)| {
            Edge::new(Protein::new(a as usize), Protein::new(b as usize), score as f32)
        }));
    let count = maximal_cliques(&graph, BUDGET)?.len();
    Ok(json!({ "seconds": fastest(|| maximal_cliques(&graph, BUDGET)), "cliques": count }))
}
