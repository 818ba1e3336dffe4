//! Stored values: a magic word, the kind and its format version, then a checksummed LZ4 frame. In it is
//! MessagePack with named fields, or in format 1 postcard.

use std::io::{self, BufWriter, Read};
use std::path::Path;

use lz4_flex::frame::{BlockSize, FrameDecoder, FrameEncoder, FrameInfo};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::atomic::{Sink, replace};
use crate::{Error, Input, Result, limits};

const MAGIC: &[u8] = b"plexmap\0";
const LONGEST_HEADER: u64 = 64;

/// What a stored file holds. Raise `version` when a release could misread what a later one stores.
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
    Payload::read(path, kind)?.decode().map_err(|problem| Error::new(path, problem))
}

/// Writes what [`load`] reads.
pub fn encode(out: &mut Sink, kind: Kind, value: &impl Serialize) -> io::Result<()> {
    out.write_all(MAGIC)?;
    out.write_all(&postcard::to_stdvec(&(kind.name, kind.version)).map_err(io::Error::other)?)?;
    // The serialiser hides the cause of a failed write, such as a full disk, so it writes to memory.
    let info = FrameInfo::new().block_size(BlockSize::Max256KB).content_checksum(true);
    let mut frame = FrameEncoder::with_frame_info(info, Vec::new());
    rmp_serde::encode::write_named(&mut BufWriter::new(&mut frame), value).map_err(io::Error::other)?;
    out.write_all(&frame.finish()?)
}

/// The checked bytes of a stored value, in the wanted format or an earlier one.
pub(crate) struct Payload {
    wanted: Kind,
    pub version: u32,
    pub bytes: Vec<u8>,
}

pub(crate) fn damaged(kind: Kind) -> String {
    format!("the {} file is damaged; repeat the command that made it", kind.name)
}

impl Payload {
    pub fn read(path: &Path, kind: Kind) -> Result<Self> {
        Self::unpack(Input::from(path).bytes()?, kind).map_err(|problem| Error::new(path, problem))
    }

    pub fn unpack(mut input: impl Read, kind: Kind) -> std::result::Result<Self, String> {
        let (wanted, mut start) = (kind.name, Vec::new());
        input.by_ref().take(LONGEST_HEADER).read_to_end(&mut start).map_err(|cause| cause.to_string())?;
        let start = start.strip_prefix(MAGIC).ok_or_else(|| {
            format!("is damaged, or is not a {wanted} file of plexmap; repeat the command that made it")
        })?;
        let ((name, version), rest) =
            postcard::take_from_bytes::<(&str, u32)>(start).map_err(|_| damaged(kind))?;
        if name != wanted {
            return Err(format!("is damaged, or is the wrong file: it holds {name:?}, not {wanted:?}"));
        }
        if version > kind.version {
            return Err(format!(
                "was made by a newer plexmap ({wanted} format {version}; this one reads {}); upgrade plexmap",
                kind.version
            ));
        }
        let (mut frame, mut bytes) =
            (FrameDecoder::new(rest.chain(input)).take(limits::FILE_BYTES), Vec::new());
        frame.read_to_end(&mut bytes).map_err(|_| damaged(kind))?;
        Ok(Self { wanted: kind, version, bytes })
    }

    pub fn decode<T: DeserializeOwned>(&self) -> std::result::Result<T, String> {
        if self.version < self.wanted.version {
            let Kind { name, version } = self.wanted;
            return Err(format!(
                "was made by an older plexmap ({name} format {}; this one reads {version}); make it again",
                self.version
            ));
        }
        rmp_serde::from_slice(&self.bytes).map_err(|_| damaged(self.wanted))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const MODEL: Kind = Kind { name: "model", version: 2 };

    fn decode<T: DeserializeOwned>(bytes: &[u8], kind: Kind) -> std::result::Result<T, String> {
        Payload::unpack(bytes, kind)?.decode()
    }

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
