//! Tells how far a run is, and remembers what each stage took.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use plexmap_io::folder::Staged;
use serde::Serialize;

#[derive(Clone, Default, Serialize)]
pub struct Spent {
    /// The stages that were read from the folder.
    reused: Vec<&'static str>,
    seconds: BTreeMap<&'static str, f64>,
}

/// Is told the number of steps just done.
pub type Advance = dyn Fn(u64) + Sync;

/// Shows a stage of so many steps, or of unknown length if 0, until what it returns is dropped.
pub type Show = fn(&'static str, u64) -> Box<Advance>;

/// The default says nothing.
#[derive(Default)]
pub struct Progress {
    show: Option<Show>,
    logged: bool,
    spent: Mutex<Spent>,
}

impl Progress {
    /// Logs the time of each stage.
    pub fn new(show: Option<Show>) -> Self {
        Self { show, logged: true, ..Self::default() }
    }

    /// Runs a stage of `steps` steps; of unknown length if 0.
    pub fn stage<T>(&self, name: &'static str, steps: u64, work: impl FnOnce(&Advance) -> T) -> T {
        let advance = self.show.map(|show| show(name, steps));
        let start = Instant::now();
        let result = work(advance.as_deref().unwrap_or(&|_| ()));
        drop(advance);
        let seconds = start.elapsed().as_secs_f64();
        if self.logged {
            log::info!("{name:10} {seconds:6.1} s");
        }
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
