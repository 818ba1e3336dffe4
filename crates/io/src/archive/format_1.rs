//! The migration from format 1, which plexmap 0.1.0 and 0.1.1 wrote.
//!
//! That format knows fields and variants only by position. Where one of its types has the fields of a record of
//! format 2, the record serves here too: copy it to this module before you change it.

mod annotations;
mod data;
mod model;

pub use annotations::annotations;
pub use data::{Loaded, Map, Metrics, Network};
pub use model::Trained;
use serde::de::DeserializeOwned;

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::take_from_bytes(bytes).ok().filter(|(_, rest)| rest.is_empty()).map(|(value, _)| value)
}
