//! Writing one file so that it is never seen half-written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::guard::{refuse_input, refuse_store};
use crate::input::is_descriptor;
use crate::{Error, Result};

/// Where a writer puts its bytes. It is buffered.
pub type Sink<'a> = dyn Write + Send + 'a;

/// Writes `path` whole or not at all, unless it is one of `inputs` or in a run's store.
///
/// A name that ends in `.gz` is compressed. `-`, pipes and devices are written to directly.
pub fn write_file(
    path: &Path,
    inputs: &[PathBuf],
    fill: impl FnOnce(&mut Sink) -> io::Result<()>,
) -> Result<()> {
    refuse_store(path)?;
    let fill = |out: &mut Sink| {
        if path.extension().is_none_or(|extension| extension != "gz") {
            return fill(out);
        }
        let mut encoder = GzEncoder::new(out, Compression::default());
        buffered(&mut encoder, fill)?;
        encoder.try_finish()
    };
    let written = if path == Path::new("-") || path == Path::new("/dev/stdout") {
        buffered(io::stdout(), fill)
    } else if path.is_dir() {
        return Err(Error::new(path, "is a folder; give the name of a file"));
    } else if is_stream(path) {
        File::options().append(true).open(path).and_then(|stream| buffered(stream, fill))
    } else {
        refuse_input(path, inputs)?;
        // A link keeps pointing at the file that it names.
        replace(&path.canonicalize().unwrap_or_else(|_| path.into()), fill)
    };
    match written {
        // A reader such as `head` has seen enough.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.map_err(|cause| Error::new(path, cause)),
    }
}

/// Descriptors count even when the shell has pointed them at a file.
fn is_stream(path: &Path) -> bool {
    is_descriptor(path) || path.metadata().is_ok_and(|found| !found.is_file())
}

/// Fills a file beside `path`, syncs it, and renames it to `path`.
pub(super) fn replace(path: &Path, fill: impl FnOnce(&mut Sink) -> io::Result<()>) -> io::Result<()> {
    let parent = path.parent().filter(|parent| !parent.is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(parent)?;
    // tempfile's own files are private to their owner; these get the usual permissions.
    let mut partial = tempfile::Builder::new()
        .prefix(".plexmap-")
        .suffix(".partial")
        .make_in(parent, |name| File::create_new(name))?;
    if let Ok(old) = path.metadata() {
        unless_unsupported(partial.as_file().set_permissions(old.permissions()))?;
    }
    buffered(partial.as_file_mut(), fill)?;
    sync(partial.as_file())?;
    partial.persist(path)?;
    Ok(())
}

/// Waits until a file is on its disk, where the file system can tell.
pub fn sync(file: &File) -> io::Result<()> {
    unless_unsupported(file.sync_all())
}

/// Network shares refuse some calls, each in its own way. A full disk or a failed write is still an error.
fn unless_unsupported(call: io::Result<()>) -> io::Result<()> {
    // macOS's ENOTSUP, and Windows's ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    let codes: &[i32] = if cfg!(windows) {
        &[1, 50]
    } else if cfg!(target_os = "macos") {
        &[45]
    } else {
        &[]
    };
    call.or_else(|cause| match cause.kind() {
        io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput => Ok(()),
        _ if cause.raw_os_error().is_some_and(|code| codes.contains(&code)) => Ok(()),
        _ => Err(cause),
    })
}

fn buffered(out: impl Write + Send, fill: impl FnOnce(&mut Sink) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    fill(&mut out)?;
    out.flush()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_fsync_is_no_error_but_a_full_one_is() {
        let device = File::open("/dev/null").unwrap();
        assert!(device.sync_all().is_err() && sync(&device).is_ok());
        let passes = |code| unless_unsupported(Err(io::Error::from_raw_os_error(code))).is_ok();
        // EOPNOTSUPP, ENOSYS, ENOSPC and EIO.
        assert_eq!([95, 38, 28, 5].map(passes), [true, true, false, false]);
    }
}
