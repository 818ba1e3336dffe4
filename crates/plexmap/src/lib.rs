//! Map protein complexes from AP-MS, CF-MS, co-expression and co-localisation.

#[doc(hidden)]
pub mod cli;
pub mod config;
mod fetch;
pub mod pipeline;
mod report;
pub mod settings;
#[doc(hidden)]
pub mod stored;
