//! Applies a model to evidence: from binding its features to the network of pairs worth keeping.

pub mod binding;
pub mod decoy;
pub mod network;
pub mod scan;
pub mod scorer;
pub mod trained;
