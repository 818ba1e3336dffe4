//! What runs and models store, in format 2, and how folders of format 1 open.
//!
//! Stored values have types of their own, with named fields, so that the types that the code computes with can
//! change freely. A field may be added to one with `#[serde(default)]`; any other change needs a migration.

mod format_1;
mod inputs;
mod model;
mod record;
mod results;
mod training;

use std::io;
use std::path::Path;

use plexmap_core::map::Map;
use plexmap_core::metrics::Metrics;
use plexmap_core::model::Model;
use plexmap_core::model::ranker::Rankers;
use plexmap_core::score::network::Network;
use plexmap_core::score::trained::Trained;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use self::record::{Open, Save};
pub use self::results::ShardScores;
use crate::folder::{self, Kind, Payload, Results, RunFolder, Sink, Staged};
use crate::write::complexes::Row;
use crate::{Error, Loaded, Result};

const FORMAT: u32 = 2;

/// A value that can be stored.
pub trait Stored: Sized {
    const KIND: Kind;
    type Record: Save<Self> + Open<Self> + Serialize + DeserializeOwned;
}

macro_rules! stored {
    ($($name:literal: $value:ty as $record:ty,)*) => {$(
        impl Stored for $value {
            const KIND: Kind = Kind { name: $name, version: FORMAT };
            type Record = $record;
        }
    )*};
}

/// A run's config and the digests of its inputs, as JSON. A config's keys are an interface already.
pub type JobText = String;

stored! {
    "job": JobText as String,
    "inputs": Loaded as inputs::Inputs,
    "model": Trained as training::Trained,
    "network": Network as results::Network,
    "rankers": Option<Rankers> as Option<model::Rankers>,
    "map": Map as results::Map,
    "metrics": Metrics as results::Metrics,
    "annotations": Vec<Row> as Vec<results::Row>,
    "shard": ShardScores as results::Shard,
    "portable model": Model as model::Model,
}

/// Gives a value the form of its record in serde.
struct Recorded<T>(T);

impl<T: Stored> Serialize for Recorded<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        T::Record::save(&self.0).serialize(serializer)
    }
}

impl<'de, T: Stored> Deserialize<'de> for Recorded<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        T::Record::deserialize(deserializer)?
            .open()
            .map(Self)
            .ok_or_else(|| serde::de::Error::custom("unsound"))
    }
}

/// See [`RunFolder::stage`].
pub fn stage<T: Stored, E: From<Error>>(
    folder: &RunFolder,
    key: &str,
    compute: impl FnOnce() -> std::result::Result<T, E>,
) -> std::result::Result<Staged<T>, E> {
    let Staged { value, reused } = folder.stage(T::KIND, key, || compute().map(Recorded))?;
    Ok(Staged { value: value.0, reused })
}

/// See [`RunFolder::store`].
pub fn store<T: Stored>(folder: &RunFolder, key: &str, value: &T) -> Result<()> {
    folder.store(T::KIND, key, &T::Record::save(value))
}

/// Writes a file that stands alone: a model or a shard.
pub fn write<T: Stored>(out: &mut Sink, value: &T) -> io::Result<()> {
    folder::encode(out, T::KIND, &T::Record::save(value))
}

/// Reads what [`write`] wrote.
pub fn read<T: Stored>(path: &Path) -> Result<T> {
    folder::load(path, T::KIND).map(|Recorded(value)| value)
}

/// As [`read`], from memory.
pub fn decode<T: Stored>(bytes: &[u8]) -> Result<T> {
    Payload::unpack(bytes, T::KIND)
        .and_then(|payload| payload.decode())
        .map(|Recorded(value)| value)
        .map_err(Error::plain)
}

/// A run's value in either format. `Old` is its type in format 1.
fn load<T: Stored, Old: DeserializeOwned>(
    results: &Results,
    migrate: impl FnOnce(Old) -> Option<T>,
) -> Result<T> {
    let path = results.stored(T::KIND)?;
    let payload = Payload::read(&path, T::KIND)?;
    let value = match payload.version {
        1 => format_1::decode(&payload.bytes).and_then(migrate).ok_or_else(|| folder::damaged(T::KIND)),
        _ => payload.decode().map(|Recorded(value)| value),
    };
    value.map_err(|problem| Error::new(&path, problem))
}

pub fn job(results: &Results) -> Result<JobText> {
    load(results, Some)
}

pub fn inputs(results: &Results) -> Result<Loaded> {
    load(results, format_1::Loaded::open)
}

/// Format 1 lacks what `loaded` and the `digests` of the files that were learned from tell.
pub fn trained(results: &Results, loaded: &Loaded, digests: Vec<String>) -> Result<Trained> {
    load(results, |old: format_1::Trained| old.migrate(&loaded.evidence, digests))
}

pub fn network(results: &Results) -> Result<Network> {
    load(results, format_1::Network::migrate)
}

/// `None` if the run has not stored what became of its rankers: it is unfinished, or of format 1.
pub fn rankers(results: &Results) -> Option<Result<Option<Rankers>>> {
    results.stored(<Option<Rankers>>::KIND).ok().map(|path| read(&path))
}

pub fn map(results: &Results) -> Result<Map> {
    load(results, format_1::Map::open)
}

pub fn metrics(results: &Results) -> Result<Metrics> {
    load(results, format_1::Metrics::migrate)
}

/// The rows of `complexes.tsv`, in the order of the map.
pub fn annotations(results: &Results, map: &Map) -> Result<Vec<Row>> {
    results.stored(<Vec<Row>>::KIND).map_or_else(|_| format_1::annotations(results, map), |path| read(&path))
}
