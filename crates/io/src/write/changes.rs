//! `protein_changes.tsv` and `complex_changes.tsv`: how each condition differs from the baseline.

use std::io::{self, Write};

use plexmap_core::contrast::complexes::ComplexChange;
use plexmap_core::contrast::proteins::ProteinChange;
use plexmap_core::data::protein::Members;
use plexmap_core::peaks::Experiment;

use super::complexes::{exact, spaced, write_records};
use super::peaks::number;
use crate::{Loaded, escape};

const PROTEINS: [&str; 14] = [
    "protein",
    "condition",
    "score",
    "q_value",
    "log2_amount",
    "amount_q_value",
    "moved",
    "only_in",
    "peaks_lost",
    "peaks_gained",
    "kda_lost",
    "kda_gained",
    "experiments",
    "gene",
];
const COMPLEXES: [&str; 13] = [
    "name",
    "members",
    "condition",
    "score",
    "q_value",
    "change",
    "changed_members",
    "log2_amount",
    "apex_before",
    "apex_after",
    "kda_before",
    "kda_after",
    "id",
];

/// One condition against the baseline. Its lists have the surest changes first.
pub struct Comparison<'a> {
    /// The baseline first.
    pub conditions: [&'a str; 2],
    /// On whose columns the apexes lie.
    pub anchor: &'a Experiment<'a>,
    pub proteins: Vec<ProteinChange>,
    pub complexes: Vec<(Listed<'a>, ComplexChange)>,
}

#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub name: &'a str,
    pub members: &'a Members,
    /// Of a complex of the map; empty for a known one.
    pub id: &'a str,
}

pub fn proteins(out: &mut dyn Write, comparisons: &[Comparison], loaded: &Loaded) -> io::Result<()> {
    let columns = PROTEINS.len() - usize::from(loaded.genes.is_empty());
    let record = |Comparison { conditions, anchor, .. }: &Comparison, one: &ProteinChange| {
        let fractions = |apexes: &[f32]| {
            apexes.iter().map(|&apex| number(anchor.fraction(apex), 1)).collect::<Vec<_>>().join(" ")
        };
        let masses = |apexes: &[f32]| {
            apexes
                .iter()
                .filter_map(|&apex| Some(number(anchor.apparent_mass(apex)?, 0)))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let only_in =
            one.seen.iter().position(|&seen| seen == 0).map_or("", |lacking| conditions[1 - lacking]);
        let cells: [String; PROTEINS.len()] = [
            escape::name(loaded.evidence.proteins.name(one.protein)).into(),
            escape::text(conditions[1]).into(),
            number(one.score, 4),
            exact(one.q_value),
            number(one.log2_amount, 3),
            exact(one.amount_q_value),
            number(one.moved, 3),
            escape::text(only_in).into(),
            fractions(&one.lost),
            fractions(&one.gained),
            masses(&one.lost),
            masses(&one.gained),
            format!("{} {}", one.seen[0], one.seen[1]),
            loaded.genes.escaped(one.protein),
        ];
        cells.into_iter().take(columns)
    };
    let records = comparisons.iter().flat_map(|all| all.proteins.iter().map(|one| record(all, one)));
    write_records(out, PROTEINS.into_iter().take(columns), records)
}

pub fn complexes(out: &mut dyn Write, comparisons: &[Comparison], loaded: &Loaded) -> io::Result<()> {
    let record = |Comparison { conditions, anchor, .. }: &Comparison,
                  (listed, one): &(Listed, ComplexChange)| {
        let [before, after] = one.apexes.map(|apex| {
            [
                number(apex.map(|apex| anchor.fraction(apex)), 1),
                number(apex.and_then(|apex| anchor.apparent_mass(apex)), 0),
            ]
        });
        let ([apex_before, kda_before], [apex_after, kda_after]) = (before, after);
        [
            escape::text(listed.name).into(),
            spaced(listed.members, &loaded.evidence.proteins),
            escape::text(conditions[1]).into(),
            number(one.score, 4),
            exact(one.q_value),
            one.change.name().into(),
            spaced(&one.changed, &loaded.evidence.proteins),
            number(one.log2_amount, 3),
            apex_before,
            apex_after,
            kda_before,
            kda_after,
            listed.id.into(),
        ]
    };
    write_records(
        out,
        COMPLEXES,
        comparisons.iter().flat_map(|all| all.complexes.iter().map(|one| record(all, one))),
    )
}
