//! Random forests and gradient boosting on byte-binned features.
//!
//! Values become bytes ([`Scale`]), one grower builds the trees of both learners from a row-major
//! [`Matrix`], and vector kernels score column-major [`Blocks`]. Scores are sums of integers, so every
//! kernel and thread count gives the same ones.

mod bins;
mod boosting;
mod forest;
mod grow;
mod kernel;
mod matrix;
mod split;

pub use bins::{ABSENT, BINS, Scale};
pub use boosting::{Booster, Boosting, logistic};
pub use forest::Forest;
pub use kernel::Kernel;
pub use matrix::{Blocks, LANES, Matrix};
