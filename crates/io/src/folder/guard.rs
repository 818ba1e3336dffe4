//! The places where no output may land: on an input, and in a run's store.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::layout::is_store;
use crate::{Error, Result};

/// Makes a folder for output, unless it would be in a run's store.
pub fn create(dir: &Path) -> Result<()> {
    refuse_store(dir)?;
    fs::create_dir_all(dir).map_err(|cause| Error::new(dir, cause))
}

pub fn refuse_input(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Ok(real) = path.canonicalize() else { return Ok(()) };
    if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real)) {
        return Err(Error::new(path, "is an input, and would be overwritten; choose another --out"));
    }
    Ok(())
}

/// Refuses a path that leads into a store, or through one. It need not exist.
pub fn refuse_store(path: &Path) -> Result<()> {
    // Links are followed a step at a time, since a whole path can be resolved only once it exists.
    let mut reached = PathBuf::new();
    for part in
        std::path::absolute(Path::new(".").join(path)).map_err(|cause| Error::new(path, cause))?.components()
    {
        if part == Component::ParentDir {
            reached.pop();
        } else {
            reached.push(part);
        }
        let real = reached.canonicalize().unwrap_or_else(|_| reached.clone());
        if is_store(&reached) || real.ancestors().any(is_store) {
            let cause = "leads into a plexmap-store, where a run keeps its own files; choose another --out";
            return Err(Error::new(path, cause));
        }
        reached = real;
    }
    Ok(())
}
