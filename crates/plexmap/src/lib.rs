//! Map protein complexes from AP-MS, CF-MS, co-expression and co-localisation.

#[doc(hidden)]
pub mod cli;
pub mod pipeline;
#[doc(hidden)]
pub mod stored;
