//! Map protein complexes from AP-MS, CF-MS, co-expression and co-localisation.

#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod stored;
