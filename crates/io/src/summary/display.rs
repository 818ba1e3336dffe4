//! A source's report as text.

use std::cmp::Reverse;
use std::fmt;

use super::{ExperimentReport, FileOverlap, OrthologReport, SourceKind, SourceReport, some_of};

impl SourceReport {
    /// What the source holds, as in `5043 proteins, 120 fractions in 3 experiments`.
    pub fn size(&self) -> String {
        let carried = self.orthologs.map_or_default(|OrthologReport { carried, one_to_many, many_to_one, lost }| {
            format!(
                "; orthologs for {carried} proteins ({one_to_many} one-to-many, {many_to_one} many-to-one), none for {lost}"
            )
        });
        self.counts() + &carried
    }

    fn counts(&self) -> String {
        let Self { proteins, columns, experiments, .. } = self;
        if let (Some(baits), Some(controls)) = (self.baits, self.control_runs) {
            return format!("{proteins} proteins, {columns} runs of {baits} baits, {controls} control runs");
        }
        let unit = match self.kind {
            SourceKind::Apms => "runs",
            SourceKind::Cfms | SourceKind::LocationProfiles => "fractions",
            SourceKind::Expression => "samples",
            SourceKind::Location => "compartments",
            SourceKind::Reference => "complexes",
            SourceKind::Pairs | SourceKind::ReferencePairs => {
                return format!("{proteins} proteins, {} pairs", self.matched - self.merged);
            }
        };
        let within = if *experiments > 1 { format!(" in {experiments} experiments") } else { String::new() };
        format!("{proteins} proteins, {columns} {unit}{within}")
    }
}

impl fmt::Display for SourceReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} ({}): {}", self.name, self.kind, self.size())?;
        let mut line =
            |label: &str, text: String| writeln!(f, "  {label:<10} {}", text.replace(char::is_control, " "));
        let more =
            if self.files.len() > 1 { format!(" and {} more", self.files.len() - 1) } else { String::new() };
        line("file", format!("{}{more}", self.files.first().map_or_default(String::as_str)))?;
        line("layout", self.layout.clone())?;
        let kinds: Vec<String> =
            self.identifier_kinds.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
        line("names", format!("from column {}: {}", self.identifier_columns.join(", "), kinds.join(", ")))?;
        line("rows", format!("{} read, {} used, {} of those merged", self.rows, self.matched, self.merged))?;
        for (experiment, columns) in self.experiment_reports.iter().zip(&self.column_names) {
            let ExperimentReport { name, condition, batch, scale, proteins, .. } = experiment;
            let mut text = format!("{name}: {proteins} proteins, {} columns, {scale}", columns.len());
            text.extend(condition.iter().map(|condition| format!(", condition {condition}")));
            text.extend(batch.iter().map(|batch| format!(", batch {batch}")));
            line("experiment", text)?;
            line("  columns", in_order(columns))?;
        }
        for left in &self.left_out {
            line("left out", format!("{}: {}", left.reason, some_of(&left.columns, 8)))?;
        }
        for FileOverlap { file, proteins, shared } in &self.file_overlaps {
            line(
                "overlap",
                format!("{shared} of {proteins} proteins of {file} are in the study's other files"),
            )?;
        }
        for dropped in &self.dropped {
            let examples = if dropped.examples.is_empty() {
                String::new()
            } else {
                format!(" ({})", dropped.examples.join(", "))
            };
            line("dropped", format!("{} × {}{examples}", dropped.count, dropped.reason))?;
        }
        // The overlap with the reference matters most.
        let mut overlaps: Vec<_> = self.overlaps.iter().collect();
        overlaps.sort_by_key(|overlap| (!overlap.source.starts_with("reference"), Reverse(overlap.proteins)));
        let shared: Vec<String> =
            overlaps.iter().map(|overlap| format!("{} with {}", overlap.proteins, overlap.source)).collect();
        if !shared.is_empty() {
            line("shares", some_of(&shared, 6))?;
        }
        self.notes.iter().try_for_each(|note| line("note", note.clone()))?;
        self.warnings.iter().try_for_each(|warning| line("WARNING", warning.clone()))
    }
}

/// Every header, with what all of them start and end with written once: `Intensity F{1, 2, 10}`.
fn in_order(headers: &[String]) -> String {
    let [first, _, _, ..] = headers else { return headers.join(", ") };
    let is_cut = |at: usize| first.is_char_boundary(at);
    let shortest = headers.iter().map(String::len).min().unwrap_or(0);
    let starts_all = |&at: &usize| {
        is_cut(at)
            && !first[..at].ends_with(char::is_numeric)
            && headers.iter().all(|header| header.starts_with(&first[..at]))
    };
    let start = (0..shortest).rfind(starts_all).filter(|&start| start > 1).unwrap_or(0);
    let ends_all = |&at: &usize| {
        is_cut(at)
            && !first[at..].starts_with(char::is_numeric)
            && headers.iter().all(|header| header.ends_with(&first[at..]))
    };
    let end =
        &first[(first.len() + start + 1 - shortest..first.len()).find(ends_all).unwrap_or(first.len())..];
    if start + end.len() < 4 {
        return headers.join(", ");
    }
    let middles: Vec<&str> = headers.iter().map(|header| &header[start..header.len() - end.len()]).collect();
    let follows = |a: &&str, b: &&str| a.parse::<u32>().is_ok_and(|a| b.parse() == Ok(u64::from(a) + 1));
    let shown = middles.chunk_by(follows).map(|run| match run {
        [first, _, _, _, .., last] => format!("{first} to {last}"),
        _ => run.join(", "),
    });
    format!("{}{{{}}}{end}", &first[..start], shown.collect::<Vec<_>>().join(", "))
}
