//! The paths of a run folder, its manifest, its lock, and the steps that put a finished run in place.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

pub const MANIFEST: &str = "manifest.json";
const STORE: &str = "plexmap-store";
const LOCK: &str = "lock";
/// The output by which a simulation is known.
pub const SIMULATION_CONFIG: &str = "config.toml";

/// What plexmap can publish in a folder. Neither ever replaces the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contents {
    Run,
    Simulation,
}

impl Contents {
    /// The error for a command that came to `dir` for the other kind.
    pub fn in_the_way(self, dir: &Path) -> Error {
        let cause = match self {
            Self::Run => "holds a run, which simulated files would replace; choose another --out",
            Self::Simulation => "holds the simulated inputs of `plexmap demo`; a run needs another folder",
        };
        Error::new(dir, cause)
    }
}

/// Whether `dir` is named like a store, in any letter case, or is one that a link of that name points to.
pub fn is_store(dir: &Path) -> bool {
    dir.file_name().is_some_and(|name| name.eq_ignore_ascii_case(STORE))
        || dir.join(LOCK).is_file() && matches!(Manifest::read(&dir.join(MANIFEST)), Ok(Some(_)))
}

fn is_stored_value(file: &str) -> bool {
    file.ends_with(".bin")
}

/// What one run published. Only the files named here are ours to replace.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Manifest {
    /// Relative to the folder.
    pub outputs: BTreeSet<String>,
    /// The file in the store for each kind of value.
    pub stored: BTreeMap<String, String>,
}

impl Manifest {
    /// Every run stores values. This tells the two apart in the folders of all releases.
    pub fn contents(&self) -> Contents {
        let is_simulation = self.stored.is_empty() && self.outputs.contains(SIMULATION_CONFIG);
        if is_simulation { Contents::Simulation } else { Contents::Run }
    }

    pub fn read(path: &Path) -> Result<Option<Self>> {
        let bytes = match fs::read(path) {
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            other => other.map_err(|cause| Error::new(path, cause))?,
        };
        let inside =
            |name: &String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        match serde_json::from_slice::<Self>(&bytes) {
            Ok(found) if found.outputs.iter().chain(found.stored.values()).all(inside) => Ok(Some(found)),
            _ => Err(Error::new(path, "is damaged, or from a newer plexmap; run again into another folder")),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub root: PathBuf,
    pub store: PathBuf,
    pub staging: PathBuf,
    pub ready: PathBuf,
}

impl Layout {
    pub fn of(root: &Path) -> Self {
        let store = root.join(STORE);
        Self { root: root.into(), staging: store.join("staging"), ready: store.join("ready"), store }
    }

    pub fn manifest(&self) -> Result<Option<Manifest>> {
        Manifest::read(&self.store.join(MANIFEST))
    }

    /// What the folder holds, if anything. The stages of an unfinished run count. Call it under the lock.
    pub fn contents(&self) -> Result<Option<Contents>> {
        if let Some(manifest) = self.manifest()? {
            return Ok(Some(manifest.contents()));
        }
        let mut files = fs::read_dir(&self.store).map_err(|cause| Error::new(&self.store, cause))?.flatten();
        Ok(files.any(|file| is_stored_value(&file.file_name().to_string_lossy())).then_some(Contents::Run))
    }

    /// The system frees the lock when the file is closed, however its process ends.
    pub fn lock(&self) -> Result<File> {
        if self.root.exists() && !self.root.is_dir() {
            return Err(Error::new(&self.root, "is a file; give the name of a folder"));
        }
        let file = fs::create_dir_all(&self.store)
            .and_then(|()| File::options().create(true).append(true).read(true).open(self.store.join(LOCK)))
            .map_err(|cause| Error::new(&self.root, cause))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                let advice = "is in use by another plexmap command; wait for it, or choose another folder";
                return Err(Error::new(&self.root, advice));
            }
            // Some cluster file systems are mounted without locks.
            Err(TryLockError::Error(cause)) => {
                log::warn!(
                    "{} cannot be locked ({cause}); use it for one run at a time",
                    self.root.display()
                );
            }
        }
        Ok(file)
    }

    /// Moves a run from `ready` into place. Call it under the lock.
    ///
    /// Every old output goes before any new one comes, so that the folder never shows two runs. Each step can
    /// be repeated, so whoever opens the folder after a kill finishes the move.
    pub fn finish_publishing(&self) -> Result<()> {
        if !self.ready.exists() {
            return Ok(());
        }
        let failed = |cause| Error::new(&self.root, cause);
        if let Some(new) = Manifest::read(&self.ready.join(MANIFEST))? {
            for name in self.manifest()?.unwrap_or_default().outputs.iter().rev() {
                if !new.outputs.contains(name) || self.ready.join(name).exists() {
                    let path = self.root.join(name);
                    unless_absent(fs::remove_file(&path)).map_err(|cause| Error::new(&path, cause))?;
                }
            }
            fs::rename(self.ready.join(MANIFEST), self.store.join(MANIFEST)).map_err(failed)?;
        }
        let manifest = self.manifest()?.unwrap_or_default();
        for name in manifest.outputs.iter().filter(|name| self.ready.join(name).exists()) {
            let path = self.root.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&self.root))
                .and_then(|()| fs::rename(self.ready.join(name), &path))
                .map_err(|cause| Error::new(&path, cause))?;
        }
        self.sweep(|file| is_stored_value(file) && !manifest.stored.values().any(|kept| kept == file))?;
        fs::remove_dir_all(&self.ready).map_err(failed)
    }

    /// Deletes the files of the store whose names are `unwanted`.
    pub fn sweep(&self, unwanted: impl Fn(&str) -> bool) -> Result<()> {
        let sweep = || -> io::Result<()> {
            for entry in fs::read_dir(&self.store)? {
                let entry = entry?;
                if entry.file_name().to_str().is_some_and(&unwanted) {
                    unless_absent(fs::remove_file(entry.path()))?;
                }
            }
            Ok(())
        };
        sweep().map_err(|cause| Error::new(&self.store, cause))
    }
}

pub fn unless_absent(removal: io::Result<()>) -> io::Result<()> {
    match removal {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
