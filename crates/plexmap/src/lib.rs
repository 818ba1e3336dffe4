//! Map protein complexes from AP-MS, CF-MS, co-expression and co-localisation.
//!
//! Put experiments and some known complexes in [`Tables`], and [`map`] them. This runs the stages of
//! `plexmap run` in memory, so the same data and [`Settings`] give the same map. Progress goes to the `log`
//! crate, and the work to rayon's current thread pool.
//!
//! ```
#![doc = include_str!("../examples/in_memory.rs")]
//! ```

#[doc(hidden)]
pub mod cli;
mod config;
mod fetch;
mod library;
// This and `stored` are reached by the example that the benchmarks time.
#[doc(hidden)]
pub mod pipeline;
mod report;
mod settings;
#[doc(hidden)]
pub mod stored;

pub use library::{Complex, Error, Map, Pair, map};
pub use plexmap_core::model::Preset;
pub use plexmap_core::train::folds::Split;
pub use plexmap_io::Tables;
pub use settings::Settings;
