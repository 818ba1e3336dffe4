//! Whether values are logarithms. Fractions are turned back into amounts; samples stay as they are.

use super::raw::RawProfiles;
use crate::SourceKind;
use crate::sources::Scale;
use crate::table::words;

/// No logarithm of an intensity is larger.
const LARGEST_LOG: f32 = 50.0;

/// `by_format` tells that the program which wrote the table takes logarithms to base 2.
pub fn settle(raw: &mut RawProfiles, set: Option<Scale>, by_format: bool, kind: SourceKind) {
    let all = || raw.experiments.iter().flat_map(|experiment| &experiment.values).copied();
    let mut signal: Vec<f32> = all().filter(|value| value.abs() > 0.0).collect();
    if signal.is_empty() {
        return;
    }
    let count = signal.len();
    let mut ranked = |at: usize| *signal.select_nth_unstable_by(at, f32::total_cmp).1;
    let [least, low, middle, most] = [0, count / 100, count / 2, count - 1].map(&mut ranked);
    let is_small = most < LARGEST_LOG && least > -LARGEST_LOG;
    // Amounts span orders of magnitude, and reach down towards zero. Their logarithms do neither.
    let is_narrow = low >= 1.5 && middle >= 4.0 && low * 10.0 > most;
    let is_signed = low < -1.0;
    let stated = by_headers(raw).or(by_format.then_some(Scale::Log2)).filter(|_| is_small);
    let are_whole = signal.iter().filter(|value| value.fract() != 0.0).count() * 20 < count;
    let by_values = (is_small && count >= 50 && !are_whole && raw.stated_counts != Some(true))
        .then_some(if is_narrow && most < 12.0 { Scale::Log10 } else { Scale::Log2 })
        .filter(|_| is_narrow || is_signed);
    let scale = set.or(stated).or(by_values).unwrap_or(Scale::Linear);
    let Some(base) = scale.base() else { return };
    let is_cfms = kind == SourceKind::Cfms;
    let zeros_are_gaps = (is_narrow || is_cfms && least > 0.0) && all().any(|value| value == 0.0);
    raw.stated_counts = Some(false);
    if zeros_are_gaps {
        raw.report.note("zeros among logarithms were read as missing; set `scale = \"linear\"` to keep them");
    }
    if is_cfms {
        let scale = format!("{scale:?}").to_lowercase();
        raw.report.note(format!(
            "values were read as {scale} and turned into amounts; set `scale` if they are not"
        ));
    }
    for experiment in &mut raw.experiments {
        experiment.logarithms = true;
        for value in &mut experiment.values {
            if zeros_are_gaps && *value == 0.0 {
                *value = f32::NAN;
            } else if is_cfms {
                *value = base.powf(f64::from(*value)).clamp(0.0, f32::MAX.into()) as f32;
            }
        }
    }
}

fn by_headers(raw: &RawProfiles) -> Option<Scale> {
    let says = |header: &String| {
        words(header).iter().find_map(|word| match word.as_str() {
            word if word.starts_with("log10") => Some(Scale::Log10),
            word if word.starts_with("log2") => Some(Scale::Log2),
            "ln" => Some(Scale::Ln),
            _ => None,
        })
    };
    let headers = &raw.experiments.first()?.headers;
    let first = headers
        .first()
        .and_then(says)
        .filter(|&first| headers.iter().all(|header| says(header) == Some(first)));
    first.or_else(|| says(raw.report.quantity.as_ref()?))
}
