//! SHA-256, by which a run knows its inputs.

use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::{Error, Input, Result};

/// In lower-case hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

/// The digest of each file as it lies on disk or comes through its pipe, in the order given.
pub fn sha256_files(paths: &[PathBuf]) -> Result<Vec<String>> {
    // Collected first, so that the error is that of the first bad file at any thread count.
    let digests: Vec<_> = (paths.par_iter().with_max_len(1))
        .map(|path| sha256_stream(Input::from(path).bytes()?).map_err(|cause| Error::new(path, cause)))
        .collect();
    digests.into_iter().collect()
}

fn sha256_stream(bytes: impl Read) -> io::Result<String> {
    let mut file = BufReader::with_capacity(1 << 18, bytes);
    let mut hasher = Sha256::new();
    while let block @ [_, ..] = file.fill_buf()? {
        let length = block.len();
        hasher.update(block);
        file.consume(length);
    }
    Ok(hexadecimal(&hasher.finalize()))
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
