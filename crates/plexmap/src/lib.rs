//! Map protein complexes from AP-MS, CF-MS, co-expression and co-localisation.
//!
//! Put experiments and some known complexes in [`Tables`], and [`map`] them. This runs the stages of
//! `plexmap run` in memory, so the same data and [`Settings`] give the same map. Progress goes to the `log`
//! crate, and the work to rayon's current thread pool.
//!
//! ```
#![doc = include_str!("../examples/in_memory.rs")]
//! ```

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod config;
#[cfg(feature = "cli")]
mod fetch;
mod library;
mod outputs;
// Reached by the example that the benchmarks time.
#[doc(hidden)]
pub mod pipeline;
mod report;
mod settings;

pub use library::{Complex, Error, Map, Pair, map};
pub use plexmap_core::method::{Preset, Split};
pub use plexmap_io::Tables;
pub use settings::Settings;
