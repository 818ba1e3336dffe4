//! What readers read: a file, a pipe or any [`BufRead`].
//!
//! Readers go through an input more than once, to tell its layout and to take its digest. So what can be
//! read only once is first copied to a temporary file with no name.
//!
//! ```
//! use plexmap_io::{Input, read};
//!
//! let input = Input::new("scores", &b"LMNA\tEMD\t0.9\n"[..])?;
//! assert_eq!(read::edges(&input)?.names, ["LMNA", "EMD"]);
//! # Ok::<(), plexmap_io::Error>(())
//! ```

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::{Error, Result, limits};

type Shared = Arc<Mutex<File>>;
/// Each pipe has a lock of its own, so that waiting for one holds up no other.
type Copies = Mutex<BTreeMap<PathBuf, Arc<Mutex<Option<Shared>>>>>;

static COPIES: Mutex<Weak<Copies>> = Mutex::new(Weak::new());

/// Bytes with a name. A reference to any path converts into one.
#[derive(Clone, Debug)]
pub struct Input {
    name: PathBuf,
    /// `None` if `name` is the path of the bytes.
    copy: Option<Shared>,
}

/// While one of these lives, a pipe gives the same bytes each time that its path is read.
/// Hold one for the length of a command; after it, a named pipe can bring new bytes.
#[must_use = "the copies go when this is dropped"]
pub struct Pipes(Arc<Copies>);

impl Pipes {
    pub fn keep() -> Self {
        let mut current = lock(&COPIES);
        let copies = current.upgrade().unwrap_or_default();
        *current = Arc::downgrade(&copies);
        Self(copies)
    }

    fn copy(&self, path: &Path) -> io::Result<Shared> {
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let slot = lock(&self.0).entry(real).or_default().clone();
        let mut slot = lock(&slot);
        match &*slot {
            Some(copy) => Ok(copy.clone()),
            None => Ok(slot.insert(shared(spool(File::open(path)?, limits::FILE_BYTES)?)).clone()),
        }
    }
}

impl Input {
    /// Takes all that `reader` gives. Errors call it `name`.
    pub fn new(name: impl Into<PathBuf>, reader: impl BufRead) -> Result<Self> {
        let name = name.into();
        let copy = spool(reader, limits::FILE_BYTES).map_err(|cause| Error::new(&name, cause))?;
        Ok(Self { name, copy: Some(shared(copy)) })
    }

    /// Opens an input for a reader that goes through it more than once.
    pub fn open(input: impl Into<Self>) -> Result<Self> {
        let input = input.into();
        Ok(Self { copy: Some(input.file()?), ..input })
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Whether the name is the path of a plain file that holds the bytes.
    pub(crate) fn is_file(&self) -> bool {
        self.copy.is_none() && self.name.is_file()
    }

    /// The bytes from their start, as they came.
    pub fn bytes(&self) -> Result<impl Read + Send + use<>> {
        Ok(Bytes { file: self.file()?, at: 0 })
    }

    fn file(&self) -> Result<Shared> {
        let path = self.name();
        let opened = match &self.copy {
            Some(copy) => Ok(copy.clone()),
            None if path.is_dir() => {
                return Err(
                    Error::new(path, "this is a folder").fix("Name the files in it, as in folder/*.tsv")
                );
            }
            None if path.is_file() => File::open(path).map(shared),
            None => Pipes::keep().copy(path),
        };
        opened.map_err(|cause| Error::new(path, cause))
    }
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Input {
    fn from(path: &P) -> Self {
        Self { name: path.as_ref().into(), copy: None }
    }
}

impl From<&Self> for Input {
    fn from(input: &Self) -> Self {
        input.clone()
    }
}

/// One pass through a file that other passes share.
struct Bytes {
    file: Shared,
    at: u64,
}

impl Read for Bytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(self.at))?;
        file.read(buffer).inspect(|&read| self.at += read as u64)
    }
}

/// Whether a path such as `/dev/stdin` names one of the process's open files, and so lies in no folder of data.
pub fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdin", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|root| path.starts_with(root))
}

/// Copies a stream of up to `limit` bytes to a file with no name.
pub(crate) fn spool(stream: impl Read, limit: u64) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    if io::copy(&mut stream.take(limit + 1), &mut file)? > limit {
        return Err(io::Error::other(too_large(limit)));
    }
    file.rewind()?;
    Ok(file)
}

pub(crate) fn too_large(limit: u64) -> String {
    format!("unpacked, the file is larger than the limit of {} MiB", limit >> 20)
}

fn shared(file: File) -> Shared {
    Arc::new(Mutex::new(file))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_stream_stops_at_the_limit() {
        let limit = 1 << 20;
        assert!(spool(io::repeat(b'A').take(limit), limit).is_ok());
        assert!(spool(io::repeat(b'A'), limit).unwrap_err().to_string().contains("limit of 1 MiB"));
    }
}
