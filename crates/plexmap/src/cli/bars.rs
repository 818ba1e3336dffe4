//! Progress bars on standard error, if that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::pipeline::progress::{Advance, Progress};

pub fn progress() -> Progress {
    Progress::new(Some(bar))
}

fn bar(name: &'static str, steps: u64) -> Box<Advance> {
    let template = if steps > 0 { "{msg:10} {wide_bar} {percent:>3}% {eta:>4} left" } else { "{msg}..." };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.set_message(name);
    Box::new(move |done| bar.inc(done))
}
