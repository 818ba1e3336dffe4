//! Tells how far a run is, and times its stages.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};

/// The default shows nothing.
#[derive(Default)]
pub struct Progress {
    shown: bool,
    seconds: Mutex<BTreeMap<&'static str, f64>>,
}

impl Progress {
    /// With bars on standard error, if that is a terminal.
    pub fn shown() -> Self {
        Self { shown: true, ..Self::default() }
    }

    /// Runs a stage of `steps` steps; of unknown length if 0.
    pub fn stage<T>(&self, name: &'static str, steps: u64, work: impl FnOnce(&ProgressBar) -> T) -> T {
        let bar = if self.shown { ProgressBar::new(steps) } else { ProgressBar::hidden() };
        let template = if steps > 0 { "{msg:10} {wide_bar} {percent:>3}% {eta:>4} left" } else { "{msg}..." };
        bar.set_style(
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
        );
        bar.set_message(name);
        let start = Instant::now();
        let result = work(&bar);
        bar.finish_and_clear();
        let seconds = start.elapsed().as_secs_f64();
        log::info!("{name:10} {seconds:6.1} s");
        *self.seconds.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_default() += seconds;
        result
    }

    pub fn seconds(&self) -> BTreeMap<&'static str, f64> {
        self.seconds.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
