//! Readers and writers of plexmap's file formats.

mod error;
pub mod limits;
pub mod table;
pub mod text;

pub use error::{Error, Result};
