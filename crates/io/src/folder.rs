//! Output that is whole or absent: single files, stored values, and the folder of a run.
//!
//! ```text
//! DIR/complexes.txt, …               the outputs, beside any files of the user's
//! DIR/plexmap-store/lock             held by the one command that may write
//! DIR/plexmap-store/manifest.json    the outputs and stored values that make the published run
//! DIR/plexmap-store/model-KEY.bin    a finished stage, published or not
//! DIR/plexmap-store/staging/         outputs being written; dropped after a failure
//! DIR/plexmap-store/ready/           outputs all written; moved into place even after a failure
//! ```

mod atomic;
mod digest;
mod guard;
mod layout;
mod results;
mod run;
mod value;

pub use atomic::{Sink, sync, write_file};
pub use digest::{sha256, sha256_files};
pub use guard::create;
pub(crate) use layout::SIMULATION_CONFIG;
pub use results::Results;
pub use run::{RunFolder, Staged};
pub use value::{Kind, encode, load, save};
pub(crate) use value::{Payload, damaged};
