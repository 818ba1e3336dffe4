//! Readers and writers of plexmap's file formats.

pub mod archive;
mod error;
pub mod folder;
mod identifiers;
pub mod input;
pub mod limits;
mod load;
pub mod read;
mod resolver;
pub mod sources;
pub mod summary;
pub mod table;
pub mod text;
pub mod validation;
pub mod write;

pub use error::{Error, Result};
pub use identifiers::{GeneNames, Identifiers, escape};
pub use input::Input;
pub use load::{Loaded, Masses, Tables, load, load_tables};
pub use resolver::Resolver;
pub use sources::Sources;
pub use summary::{ExperimentReport, SourceKind, SourceReport};
