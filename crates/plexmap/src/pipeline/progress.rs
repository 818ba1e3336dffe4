//! Tells how far a run is, and remembers what each stage took.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use plexmap_io::folder::Staged;
use serde::Serialize;

#[derive(Clone, Default, Serialize)]
pub struct Spent {
    /// The stages that were read from the folder.
    reused: Vec<&'static str>,
    seconds: BTreeMap<&'static str, f64>,
}

/// The default draws no bars.
#[derive(Default)]
pub struct Progress {
    shown: bool,
    spent: Mutex<Spent>,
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
        *self.lock().seconds.entry(name).or_default() += seconds;
        result
    }

    /// Takes a stage's value, noting whether it came from the folder.
    pub fn note<T>(&self, name: &'static str, staged: Staged<T>) -> T {
        if staged.reused {
            log::info!("{name:10} reused from the folder");
            self.lock().reused.push(name);
        }
        staged.value
    }

    pub fn spent(&self) -> Spent {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Spent> {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
