//! Where a run's model comes from.

use anyhow::Result;
use plexmap_core::method::Method;
use plexmap_core::model::Model;
use plexmap_io::archive;

use crate::settings::Settings;

pub enum Learning {
    Train(Method),
    Apply(Box<Model>),
}

impl Learning {
    /// It checks the settings, and reads the model that they name.
    pub fn new(settings: &Settings) -> Result<Self> {
        settings.check()?;
        let learning = match &settings.model {
            Some(file) => Self::Apply(Box::new(archive::read(file)?)),
            None => Self::Train(settings.method()),
        };
        settings.check_against(&learning.method())?;
        match (&learning, settings.fold_trees) {
            (Self::Apply(_), _) if let idle @ [_, ..] = &settings.of_training()[..] => {
                log::warn!("the model is trained already, so these have no effect: {}", idle.join(", "));
            }
            (Self::Train(method), Some(asked)) if method.fold_trees > asked.get() => {
                log::warn!(
                    "each fold gets {} trees, since {asked} could not reach the final model's scale",
                    method.fold_trees
                );
            }
            _ => {}
        }
        Ok(learning)
    }

    pub fn method(&self) -> Method {
        match self {
            Self::Train(method) => *method,
            Self::Apply(model) => model.method,
        }
    }

    pub fn trains(&self) -> bool {
        matches!(self, Self::Train(_))
    }
}
