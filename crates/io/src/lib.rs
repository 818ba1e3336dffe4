//! Readers and writers of plexmap's file formats.

mod error;
pub mod folder;
pub mod limits;
pub mod table;
pub mod text;
pub mod validation;
pub mod write;

pub use error::{Error, Result};
