//! Random forests and gradient boosting on byte-binned features.
