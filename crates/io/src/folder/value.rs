//! Stored values: a magic word, the kind and its format version, then postcard in a checksummed LZ4 frame.

use std::cmp::Ordering;
use std::fs;
use std::io::{self, BufWriter, Read};
use std::path::Path;

use lz4_flex::frame::{BlockSize, FrameDecoder, FrameEncoder, FrameInfo};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::atomic::{Sink, replace};
use crate::{Error, Result};

const MAGIC: &[u8] = b"plexmap\0";

/// What a stored file holds. Raise `version` whenever the stored type changes.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub name: &'static str,
    pub version: u32,
}

/// Stores `value` at `path`, whole or not at all.
pub fn save(path: &Path, kind: Kind, value: &impl Serialize) -> Result<()> {
    replace(path, |out| encode(out, kind, value)).map_err(|cause| Error::new(path, cause))
}

/// Reads what [`save`] stored.
pub fn load<T: DeserializeOwned>(path: &Path, kind: Kind) -> Result<T> {
    let bytes = fs::read(path).map_err(|cause| Error::new(path, cause))?;
    decode(&bytes, kind).map_err(|problem| Error::new(path, problem))
}

/// Writes what [`load`] reads.
pub fn encode(out: &mut Sink, kind: Kind, value: &impl Serialize) -> io::Result<()> {
    out.write_all(MAGIC)?;
    out.write_all(&postcard::to_stdvec(&(kind.name, kind.version)).map_err(io::Error::other)?)?;
    // postcard hides the cause of a failed write, such as a full disk, so it writes to memory.
    let info = FrameInfo::new().block_size(BlockSize::Max256KB).content_checksum(true);
    let mut frame = FrameEncoder::with_frame_info(info, Vec::new());
    postcard::to_io(value, BufWriter::new(&mut frame)).map_err(io::Error::other)?;
    out.write_all(&frame.finish()?)
}

fn decode<T: DeserializeOwned>(bytes: &[u8], kind: Kind) -> std::result::Result<T, String> {
    let wanted = kind.name;
    let damaged = || format!("the stored {wanted} file is damaged; repeat the command that made it");
    let bytes = bytes.strip_prefix(MAGIC).ok_or_else(|| {
        format!("is damaged, or is not a {wanted} file of plexmap; repeat the command that made it")
    })?;
    let ((name, version), frame) = postcard::take_from_bytes::<(&str, u32)>(bytes).map_err(|_| damaged())?;
    if name != wanted {
        return Err(format!("holds {name:?}, not {wanted:?}"));
    }
    let formats = format!("{wanted} format {version}; this one reads {}", kind.version);
    match version.cmp(&kind.version) {
        Ordering::Greater => return Err(format!("was made by a newer plexmap ({formats}); upgrade plexmap")),
        Ordering::Less => return Err(format!("was made by an older plexmap ({formats}); repeat the run")),
        Ordering::Equal => {}
    }
    let (mut decoder, mut plain) = (FrameDecoder::new(frame), Vec::new());
    decoder.read_to_end(&mut plain).map_err(|_| damaged())?;
    match postcard::take_from_bytes(&plain) {
        Ok((value, [])) => Ok(value),
        _ => Err(damaged()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const MODEL: Kind = Kind { name: "model", version: 2 };

    fn encoded(kind: Kind, value: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::new();
        encode(&mut bytes, kind, value).unwrap();
        bytes
    }

    #[test]
    fn other_versions_and_kinds_are_named() {
        let problem = |kind| decode::<u8>(&encoded(kind, &1u8), MODEL).unwrap_err();
        assert!(problem(Kind { version: 3, ..MODEL }).contains("newer plexmap"));
        assert!(problem(Kind { version: 1, ..MODEL }).contains("older plexmap"));
        assert!(problem(Kind { name: "map", ..MODEL }).contains("\"map\""));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn damage_never_gives_another_value(value: Vec<(u32, String)>, at: prop::sample::Index, bit in 0..8) {
            let mut bytes = encoded(MODEL, &value);
            prop_assert_eq!(decode(&bytes, MODEL), Ok(value.clone()));
            let at = at.index(bytes.len());
            bytes[at] ^= 1u8 << bit;
            for damaged in [&bytes[..at], &bytes[..]] {
                prop_assert!(decode::<Vec<(u32, String)>>(damaged, MODEL).ok().is_none_or(|read| read == value));
            }
        }
    }
}
