//! Where a run's model comes from.

use std::path::Path;

use anyhow::{Result, bail};
use plexmap_core::method::{Method, Preset};
use plexmap_core::model::Model;
use plexmap_core::train::labels::Labels;
use plexmap_core::train::refine;
use plexmap_io::{Loaded, archive};

use crate::settings::Settings;

const BUILT_IN: &[u8] = include_bytes!("../../../../models/built-in.model");
/// Cross-validation on fewer positive pairs, or pairs of fewer proteins, cannot show a gain.
const FEWEST_POSITIVES: usize = 150;
const FEWEST_PROTEINS: usize = 100;

/// What the settings offer, before the inputs are read.
pub struct Offer {
    /// For training from nothing.
    pub method: Method,
    /// With its name.
    start: Option<(Model, String)>,
}

pub enum Learning {
    /// From nothing.
    Train(Method),
    /// On top of a model.
    Refine(Box<Model>, Method),
    Apply(Box<Model>),
}

impl Offer {
    /// It checks the settings, and reads the model that they name.
    pub fn new(settings: &Settings) -> Result<Self> {
        settings.check()?;
        let start: Option<(Model, _)> = match settings.model_file() {
            Some(file) => Some((archive::read(file)?, format!("model {}", file_name(file)))),
            None if settings.model.is_none() && settings.preset.unwrap_or_default() == Preset::Default => {
                Some((archive::decode(BUILT_IN)?, "built-in model".into()))
            }
            None => None,
        };
        let method = settings.method();
        settings.check_against(start.as_ref().map_or(&method, |(model, _)| &model.method))?;
        if let Some(asked) = settings.fold_trees.filter(|asked| method.fold_trees > asked.get()) {
            log::warn!(
                "each fold gets {} trees, since {asked} could not reach the final model's scale",
                method.fold_trees
            );
        }
        Ok(Self { method, start })
    }

    /// What to do with these inputs, whose files have `digests`, and why.
    pub fn decide(
        self,
        loaded: &Loaded,
        settings: &Settings,
        digests: &[String],
    ) -> Result<(Learning, String)> {
        let Loaded { evidence, reference, reports, .. } = loaded;
        let has_reference = reports.iter().any(|report| report.kind.is_reference());
        let has_ms = !(evidence.cfms.is_empty() && evidence.apms.is_empty() && evidence.pairs.is_empty());
        let from_nothing = |why: &str| {
            Ok((Learning::Train(self.method), format!("A model was trained on the reference alone{why}.")))
        };
        let Some((model, name)) = self.start.filter(|_| has_ms || settings.model.is_some()) else {
            if !has_reference {
                bail!(
                    "there is no reference to learn from: give --reference FILE. Only the default preset has a built-in model, for AP-MS and CF-MS"
                );
            }
            return from_nothing("");
        };
        let labels = Labels::new(reference, evidence, settings.max_complex_size).ok();
        let is_enough = |labels: Labels| {
            labels.positives.len() >= FEWEST_POSITIVES && labels.proteins.len() >= FEWEST_PROTEINS
        };
        let why = if !has_reference {
            "there is no reference"
        } else if !labels.is_some_and(is_enough) {
            "too little of the reference is in the data to learn from, so it only names the complexes"
        } else if model.classifier.booster().is_none() {
            "a forest cannot be added to, so the reference only names the complexes"
        } else if digests.iter().any(|digest| model.inputs.contains(digest)) {
            return from_nothing(&format!(", since the {name} learned from one of these inputs"));
        } else {
            let Method { split, seed, max_complex_size, .. } = self.method;
            let learner = refine::learner(settings.trees.map(usize::from), seed);
            let method = Method {
                learner,
                fold_trees: learner.trees(),
                split,
                seed,
                max_complex_size,
                ..model.method
            };
            return Ok((Learning::Refine(Box::new(model), method), format!("The {name} was the start.")));
        };
        if let idle @ [_, ..] = &settings.of_training()[..] {
            log::warn!("nothing is trained, so these have no effect: {}", idle.join(", "));
        }
        Ok((Learning::Apply(Box::new(model)), format!("The {name} was used as it is: {why}.")))
    }
}

/// Without its folder, which outputs do not depend on.
fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into()
}

impl Learning {
    pub fn method(&self) -> Method {
        match self {
            Self::Train(method) | Self::Refine(_, method) => *method,
            Self::Apply(model) => model.method,
        }
    }

    pub fn trains(&self) -> bool {
        !matches!(self, Self::Apply(_))
    }
}
