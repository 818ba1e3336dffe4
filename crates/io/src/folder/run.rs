//! Writing a run: its stages as they finish, and its outputs all at once.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::atomic::{Sink, replace};
use super::digest::sha256;
use super::guard::{refuse_input, refuse_store};
use super::layout::{Contents, Layout, MANIFEST, Manifest, SIMULATION_CONFIG, unless_absent};
use super::results::Results;
use super::value::{Kind, load, save};
use crate::{Error, Result};

/// A folder that this process alone may write to. The earlier run stays whole until [`Self::publish`].
#[derive(Debug)]
pub struct RunFolder {
    earlier: Results,
    inputs: Vec<PathBuf>,
    next: Mutex<Manifest>,
    _lock: File,
}

/// The value of a stage.
#[derive(Debug)]
pub struct Staged<T> {
    pub value: T,
    /// It was read from the folder, not computed.
    pub reused: bool,
}

impl RunFolder {
    /// Takes `dir`, making it if need be, for a run that replaces the one in it.
    ///
    /// It fails at once if one of `outputs` would overwrite an input or a file that plexmap did not write,
    /// if `dir` holds a simulation, and if it is in another run's store.
    pub fn take(dir: &Path, inputs: &[PathBuf], outputs: &[&str]) -> Result<Self> {
        Self::take_for(Contents::Run, dir, inputs, outputs)
    }

    /// Takes `dir` for a simulation, which replaces only a simulation.
    pub(crate) fn take_for_simulation(dir: &Path) -> Result<Self> {
        Self::take_for(Contents::Simulation, dir, &[], &[SIMULATION_CONFIG])
    }

    fn take_for(contents: Contents, dir: &Path, inputs: &[PathBuf], outputs: &[&str]) -> Result<Self> {
        refuse_store(dir)?;
        let layout = Layout::of(dir);
        let lock = layout.lock()?;
        layout.finish_publishing()?;
        if let Some(other) = layout.contents()?.filter(|&held| held != contents) {
            return Err(other.in_the_way(dir));
        }
        unless_absent(fs::remove_dir_all(&layout.staging)).map_err(|cause| Error::new(dir, cause))?;
        layout.sweep(|file| file.ends_with(".partial"))?;
        let earlier = Results { manifest: layout.manifest()?.unwrap_or_default(), layout };
        let folder = Self { earlier, inputs: inputs.to_vec(), next: Mutex::default(), _lock: lock };
        outputs.iter().try_for_each(|name| folder.check_ours(name))?;
        Ok(folder)
    }

    /// Takes `dir` to change some outputs of its run. The others, and the stored values, stay.
    pub fn amend(dir: &Path, inputs: &[PathBuf]) -> Result<Self> {
        Results::open(dir)?;
        let folder = Self::take(dir, inputs, &[])?;
        *folder.next() = folder.earlier.manifest.clone();
        Ok(folder)
    }

    /// The run that the folder held when it was taken.
    pub fn earlier(&self) -> &Results {
        &self.earlier
    }

    /// The value stored under `kind` and `key`; failing that, `compute`'s, which is stored at once.
    ///
    /// `key` must cover everything that the value depends on, except plexmap's version. The value is published
    /// with the outputs.
    pub fn stage<T: Serialize + DeserializeOwned, E: From<Error>>(
        &self,
        kind: Kind,
        key: &str,
        compute: impl FnOnce() -> std::result::Result<T, E>,
    ) -> std::result::Result<Staged<T>, E> {
        let file = file_name(kind, key);
        let path = self.earlier.layout.store.join(&file);
        if path.exists() {
            match load(&path, kind) {
                Ok(value) => {
                    self.next().stored.insert(kind.name.into(), file);
                    return Ok(Staged { value, reused: true });
                }
                Err(_) => log::warn!("{} cannot be read, and is made again", path.display()),
            }
        }
        let value = compute()?;
        self.store(kind, key, &value)?;
        Ok(Staged { value, reused: false })
    }

    /// Stores a value as [`Self::stage`] does, without looking for an earlier one.
    pub fn store(&self, kind: Kind, key: &str, value: &impl Serialize) -> Result<()> {
        let Results { layout, manifest } = &self.earlier;
        // What failed runs left of this kind would otherwise pile up.
        layout.sweep(|file| {
            file.rsplit_once('-').is_some_and(|(name, _)| name == kind.name)
                && manifest.stored.get(kind.name).is_none_or(|published| published != file)
        })?;
        let file = file_name(kind, key);
        save(&layout.store.join(&file), kind, value)?;
        self.next().stored.insert(kind.name.into(), file);
        Ok(())
    }

    /// Writes the output `name`, such as `figures/sizes.svg`, out of sight until [`Self::publish`].
    pub fn write(&self, name: &str, fill: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<()> {
        self.check_ours(name)?;
        replace(&self.earlier.layout.staging.join(name), fill)
            .map_err(|cause| Error::new(self.earlier.path(name), cause))?;
        self.next().outputs.insert(name.into());
        Ok(())
    }

    /// Leaves out of an amended run the outputs whose names start with `prefix`, unless they are written again.
    pub fn withdraw(&self, prefix: &str) {
        self.next().outputs.retain(|name| !name.starts_with(prefix));
    }

    /// Replaces the earlier run by what was written and staged.
    pub fn publish(self) -> Result<()> {
        self.commit()?;
        self.earlier.layout.finish_publishing()
    }

    /// Its one rename is the moment at which the new run replaces the old.
    fn commit(&self) -> Result<()> {
        let (layout, next) = (&self.earlier.layout, self.next());
        for name in self.earlier.manifest.outputs.difference(&next.outputs) {
            self.check_ours(name)?;
        }
        replace(&layout.staging.join(MANIFEST), |out| Ok(serde_json::to_writer_pretty(out, &*next)?))
            .and_then(|()| fs::rename(&layout.staging, &layout.ready))
            .map_err(|cause| Error::new(&layout.root, cause))
    }

    fn check_ours(&self, name: &str) -> Result<()> {
        let path = self.earlier.path(name);
        refuse_store(&path)?;
        refuse_input(&path, &self.inputs)?;
        let ours = self.earlier.manifest.outputs.contains(name) && !path.is_dir();
        let in_the_way = match path.parent() {
            Some(parent) if parent.is_file() => parent,
            _ if path.symlink_metadata().is_ok() && !ours => &path,
            _ => return Ok(()),
        };
        Err(Error::new(
            in_the_way,
            "was not written by plexmap, and is in the way; move it, or choose another --out",
        ))
    }

    fn next(&self) -> MutexGuard<'_, Manifest> {
        self.next.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for RunFolder {
    fn drop(&mut self) {
        // Frees a full disk. If it fails, the next run clears the place.
        let _ = fs::remove_dir_all(&self.earlier.layout.staging);
    }
}

fn file_name(kind: Kind, key: &str) -> String {
    let digest = sha256(format!("{} {} {key}", env!("CARGO_PKG_VERSION"), kind.version));
    format!("{}-{}.bin", kind.name, &digest[..24])
}
