//! Random forests and gradient boosting on byte-binned features.
//!
//! Values become bytes ([`Scale`]), kept row by row in a [`Matrix`]. One grower builds the trees of both learners,
//! and it and the scoring kernels read column-major [`Blocks`]. Scores are sums of integers, so every kernel and
//! thread count gives the same ones.

mod bins;
mod blocks;
mod boosting;
mod forest;
mod grow;
mod kernel;
mod matrix;
mod rows;
mod rule;
mod split;

pub use bins::{ABSENT, BINS, Scale};
pub use blocks::{Blocks, LANES};
pub use boosting::margin::logistic;
pub use boosting::tree::{Step, Tree as BoostedTree};
pub use boosting::{Booster, Boosting};
pub use forest::Forest;
pub use forest::tree::{Node, Tree as ForestTree};
pub use kernel::{Kernel, ones, prefetch};
pub use matrix::Matrix;
