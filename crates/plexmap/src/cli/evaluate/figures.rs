//! How figures are printed.

use std::io::{self, Write};

use serde::Serialize;

pub trait Figures: Serialize {
    fn print(&self, out: &mut dyn Write) -> io::Result<()>;
}

pub fn show(figures: &impl Figures, json: bool) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    Ok(if json { writeln!(out, "{}", serde_json::to_string(figures)?) } else { figures.print(&mut out) }?)
}

/// Counts, then scores, each with its name.
pub fn print_rows(
    out: &mut dyn Write,
    counts: &[(&str, u64)],
    scores: &[(&str, Option<f64>)],
) -> io::Result<()> {
    counts.iter().try_for_each(|(name, count)| writeln!(out, "{name:<36}{count:>9}"))?;
    let text = |score: &Option<f64>| score.map_or("none".into(), |score| format!("{score:.4}"));
    scores.iter().try_for_each(|(name, score)| writeln!(out, "{name:<36}{:>9}", text(score)))
}
