//! Reading a published run.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::layout::{Contents, Layout, Manifest};
use super::value::{Kind, load};
use crate::{Error, Result};

/// The last run published in a folder. Reading needs no lock, so any number of commands can do it at once,
/// and in a read-only folder.
#[derive(Clone, Debug)]
pub struct Results {
    pub(super) layout: Layout,
    pub(super) manifest: Manifest,
}

impl Results {
    pub fn open(dir: &Path) -> Result<Self> {
        let layout = Layout::of(dir);
        if layout.ready.exists() {
            let _lock = layout.lock()?;
            layout.finish_publishing()?;
        }
        let problem = match layout.manifest()? {
            Some(manifest) if manifest.contents() == Contents::Simulation => {
                return Err(Contents::Simulation.in_the_way(dir));
            }
            Some(manifest) => return Ok(Self { layout, manifest }),
            None if layout.store.exists() => "holds a run that has not finished; repeat it, and it resumes",
            None if dir.exists() => "holds no results of plexmap; give the --out folder of `plexmap run`",
            None => "no such folder; give the --out folder of `plexmap run`",
        };
        Err(Error::new(dir, problem))
    }

    /// The value that the run stored under `kind`.
    pub fn load<T: DeserializeOwned>(&self, kind: Kind) -> Result<T> {
        load(&self.stored(kind)?, kind)
    }

    /// The file of that value.
    pub fn stored(&self, kind: Kind) -> Result<PathBuf> {
        let absent =
            || Error::new(&self.layout.root, format!("holds no {}; finish the run first", kind.name));
        Ok(self.layout.store.join(self.manifest.stored.get(kind.name).ok_or_else(absent)?))
    }

    /// The path of the output `name`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.layout.root.join(name)
    }

    /// Every file of the run: the inputs of a command that reads it.
    pub fn files(&self) -> Vec<PathBuf> {
        let stored = self.manifest.stored.values().map(|file| self.layout.store.join(file));
        self.manifest.outputs.iter().map(|name| self.path(name)).chain(stored).collect()
    }
}
