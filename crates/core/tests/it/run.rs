//! A model trained on simulated data, and the steps that apply it.

use plexmap_core::data::evidence::Evidence;
use plexmap_core::data::protein::Edge;
use plexmap_core::data::reference::Reference;
use plexmap_core::features::Features;
use plexmap_core::method::Method;
use plexmap_core::model::Model;
use plexmap_core::score::binding::Binding;
use plexmap_core::score::scan::{Scan, Shard};
use plexmap_core::score::scorer::Scorer;
use plexmap_core::simulate::{Settings, Simulation, simulate};
use plexmap_core::train::cross_validation::CrossValidation;
use plexmap_core::train::labels::Labels;
use plexmap_core::train::train;

pub fn simulated(proteins: usize) -> Simulation {
    simulate(Settings { proteins, fractionations: 4, seed: 1 }).unwrap()
}

pub struct Run<'a> {
    pub evidence: &'a Evidence,
    pub features: Features,
    pub labels: Labels<'a>,
    pub model: Model,
    pub validation: CrossValidation,
}

impl<'a> Run<'a> {
    pub fn new(evidence: &'a Evidence, reference: &'a Reference, method: Method) -> Self {
        let features = Features::new(evidence, method.features);
        let labels = Labels::new(reference, evidence, method.max_complex_size).unwrap();
        let (model, validation) = train(evidence, &features, &labels, method, &|| ());
        Self { evidence, features, labels, model, validation }
    }

    pub fn scorer(&self) -> Scorer<'_> {
        let binding = Binding::new(&self.model, self.features.list(), self.evidence).unwrap();
        assert_eq!(binding.warnings, [""; 0]);
        Scorer::new(&self.model, &self.features, &binding)
    }

    pub fn out_of_fold(&self) -> Scorer<'_> {
        self.scorer().out_of_fold(&self.labels, &self.validation)
    }
}

/// The pairs that reach `floor`, sorted by proteins.
pub fn scan(scorer: &Scorer, evidence: &Evidence, floor: f32) -> Vec<Edge> {
    let kept = Scan::new(scorer, &evidence.covered(false), Shard::WHOLE).keep(floor, &|_| ());
    kept.pairs.into_iter().map(|(edge, _)| edge).collect()
}
