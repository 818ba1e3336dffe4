//! A model written to a file and read again, whole or damaged.

use std::fs;

use plexmap_core::data::evidence::Evidence;
use plexmap_core::data::protein::{Edge, Protein};
use plexmap_core::features::Features;
use plexmap_core::method::Preset;
use plexmap_core::model::Model;
use plexmap_core::score::binding::Binding;
use plexmap_core::score::scan::{Scan, Shard};
use plexmap_core::score::scorer::Scorer;
use plexmap_core::select;
use plexmap_core::sets::graph::Graph;
use plexmap_core::sets::overlap::Index;
use plexmap_core::simulate::{Settings, Simulation, simulate};
use plexmap_core::train::labels::Labels;
use plexmap_core::train::{rankers, train};
use plexmap_io::Result;
use plexmap_io::archive::{self, Stored};

fn network(model: &Model, evidence: &Evidence) -> Vec<Edge> {
    let features = Features::new(evidence, model.method.features);
    let scorer = Scorer::new(model, &features, &Binding::new(model, features.list(), evidence).unwrap());
    let proteins: Vec<Protein> = evidence.covered(false);
    Scan::new(&scorer, &proteins, Shard::WHOLE).keep(0.05, &|_| ()).pairs.iter().map(|pair| pair.0).collect()
}

fn trained(preset: Preset, proteins: usize, trees: usize) -> (Model, Evidence) {
    let Simulation { evidence, reference, .. } =
        simulate(Settings { proteins, fractionations: 2, seed: 1 }).unwrap();
    let (method, labels) = (preset.method(Some(trees), 1), Labels::new(&reference, &evidence, None).unwrap());
    let (mut model, validation) =
        train(&evidence, &Features::new(&evidence, method.features), &labels, method, &|| ());
    let graph = Graph::new(network(&model, &evidence));
    let candidates = select::Candidates::new(&graph, &[]);
    let known = Index::new(reference.complexes.iter().map(|complex| &complex.members));
    model.rankers = rankers::fit(&candidates, &known, &validation.folds).map(|fitted| fitted.0);
    model.inputs = vec!["ab".repeat(32)];
    (model, evidence)
}

fn written(value: &impl Stored) -> Vec<u8> {
    let mut bytes = Vec::new();
    archive::write(&mut bytes, value).unwrap();
    bytes
}

fn read(bytes: &[u8]) -> Result<Model> {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("lab.model");
    fs::write(&path, bytes).unwrap();
    archive::read(&path)
}

#[test]
fn a_model_read_back_gives_the_same_scores_and_complexes() {
    for (preset, proteins) in [(Preset::Default, 2400), (Preset::Paper, 300), (Preset::Humap, 300)] {
        let (model, evidence) = trained(preset, proteins, 20);
        assert_eq!(model.rankers.is_some(), preset == Preset::Default);
        let copy = read(&written(&model)).unwrap();
        let plain = |m: &Model| {
            format!("{:?}", (m.method, &m.schema, &m.calibration, &m.inputs, m.classifier.gains()))
        };
        assert_eq!(plain(&copy), plain(&model));
        let edges = network(&model, &evidence);
        assert!(network(&copy, &evidence) == edges);
        let graph = Graph::new(edges);
        let candidates = select::Candidates::new(&graph, &[]);
        let [own, copied] = [&model, &copy]
            .map(|m| m.rankers.as_ref().map(|rankers| select::choose(&candidates, rankers, None).unwrap()));
        assert!(own.as_ref().is_none_or(|own| own.len() > 10) && own == copied);
    }
}

#[track_caller]
fn assert_refused(bytes: &[u8], case: &str) {
    let message = read(bytes).err().unwrap_or_else(|| panic!("{case} is accepted")).to_string();
    let says_why = ["damaged", "newer plexmap", "older plexmap"].iter().any(|why| message.contains(why));
    assert!(says_why && message.contains("lab.model"), "{case}: {message}");
}

#[test]
fn a_truncated_model_is_refused() {
    let bytes = written(&trained(Preset::Default, 200, 2).0);
    for length in (0..bytes.len()).filter(|&at| at < 64 || at + 16 > bytes.len() || at % 13 == 0) {
        assert_refused(&bytes[..length], &format!("{length} of {} bytes", bytes.len()));
    }
}

#[test]
fn a_flipped_bit_never_gives_another_model() {
    let bytes = written(&trained(Preset::Default, 200, 2).0);
    let bits = 8 * bytes.len();
    for bit in (0..bits).filter(|&bit| bit < 8 * 48 || bit + 8 * 12 > bits || bit % 37 == 0) {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        // A changed offset in the compressed stream can point at equal bytes.
        if !read(&damaged).is_ok_and(|model| written(&model) == bytes) {
            assert_refused(&damaged, &format!("bit {bit} of {bits}"));
        }
    }
}

#[test]
fn a_model_whose_parts_disagree_is_refused() {
    for preset in [Preset::Default, Preset::Paper] {
        let (mut model, _) = trained(preset, 200, 2);
        model.schema.columns.pop();
        assert_refused(&written(&model), "a missing column");
    }
}
