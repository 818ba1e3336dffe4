//! The map as JSON for the page's script, cut to a size that a browser opens at once. `data.js` has its types.

use plexmap_core::data::protein::Protein;
use plexmap_core::map::Map;
use plexmap_io::Loaded;
use plexmap_io::write::complexes::Row;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::count::grouped;
use super::listing::Listing;
use super::standing::Standing;
use super::{elution, pairs};

/// Bytes of JSON. It leaves the whole page under 25 MB.
pub const BUDGET: usize = 20_000_000;
/// No pair takes fewer bytes.
const SMALLEST_PAIR: usize = 32;

pub struct Payload {
    /// Safe inside a script element.
    pub json: String,
    /// What the report had no room for.
    pub left_out: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    proteins: Box<RawValue>,
    genes: Box<RawValue>,
    aliases: Box<RawValue>,
    standings: [Value; 4],
    #[serde(flatten)]
    listing: Listing,
    pairs: Vec<Box<RawValue>>,
    screens: Vec<&'a str>,
    other_evidence: [&'a str; 4],
    fractionations: Vec<elution::Fractionation>,
    elutions: Vec<Vec<usize>>,
    levels: &'a str,
}

impl Payload {
    /// Of the `budget` that the names leave, the complexes may take a half, their pairs a half of the rest, and
    /// their profiles what remains. Better complexes come first in each.
    pub fn new(loaded: &Loaded, map: &Map, rows: &[Row], budget: usize) -> serde_json::Result<Self> {
        let evidence = &loaded.evidence;
        let names = evidence.proteins.names();
        let aliases: Vec<String> =
            names.iter().map(|name| loaded.identifiers.aliases(name).join("|")).collect();
        let (proteins, aliases) = (to_raw_value(names)?, to_raw_value(&aliases)?);
        let genes: Vec<String> = evidence.proteins.all().map(|protein| loaded.genes.label(protein)).collect();
        let genes = to_raw_value(&genes)?;
        let mut budget =
            budget.saturating_sub(proteins.get().len() + genes.get().len() + aliases.get().len());

        let (listing, spent) = Listing::new(loaded, map, rows, budget / 2)?;
        budget -= spent;
        let listed: Vec<&[Protein]> =
            map.groups().take(listing.len()).map(|complex| &complex.members[..]).collect();

        let inside = pairs::inside(&listed, budget / 2 / SMALLEST_PAIR);
        let elutions = elution::Judged::new(evidence, &listed, &inside.pairs);
        let mut pairs = pairs::describe(evidence, map, &inside.pairs, &elutions.tallies)?;
        let mut room = budget / 2;
        let fitting =
            pairs.iter().map_while(|pair| room.checked_sub(pair.get().len() + 1).map(|left| room = left));
        pairs.truncate(fitting.count());
        budget -= budget / 2 - room;
        let detailed = inside.ends.partition_point(|&end| end <= pairs.len());

        let (fractionations, elutions) = elutions.embed(&listed, budget);
        let data = Data {
            proteins,
            genes,
            aliases,
            standings: Standing::ALL.map(|standing| {
                let plotters::style::RGBColor(red, green, blue) = standing.colour();
                json!({"label": standing.label(), "colour": format!("rgb({red} {green} {blue})")})
            }),
            listing,
            pairs,
            screens: evidence.apms.iter().map(|screen| screen.name.as_str()).collect(),
            other_evidence: pairs::OTHER_EVIDENCE,
            fractionations,
            elutions,
            levels: elution::LEVELS,
        };
        let json = serde_json::to_string(&data)?.replace('<', "\\u003c");
        Ok(Self { json, left_out: left_out(rows.len(), listed.len(), detailed) })
    }
}

fn left_out(all: usize, listed: usize, detailed: usize) -> Option<String> {
    let cuts = [
        (listed < all).then(|| format!("lists only the best {}", grouped(listed))),
        (detailed < listed)
            .then(|| format!("is sure to have the pairs of only the best {}", grouped(detailed))),
    ];
    let cuts = cuts.into_iter().flatten().collect::<Vec<_>>().join(" and ");
    (!cuts.is_empty()).then(|| {
        let all = grouped(all);
        format!(
            "Of {all} complexes, this report {cuts}, to stay small. complexes.tsv and pairs.tsv.gz have all."
        )
    })
}

#[cfg(test)]
mod tests {
    use plexmap_core::map::Complex;
    use plexmap_core::simulate::{Settings, simulate};

    use super::*;
    use crate::pipeline::annotate::annotate;

    #[test]
    fn a_map_too_large_is_cut_to_the_budget_and_says_so() {
        let simulation = simulate(Settings::default()).unwrap();
        let overlapping = (0..1000).map(|first| Complex {
            members: (first..first + 20).map(Protein::new).collect(),
            score: 0.9,
            support: vec![0.9; 20],
            ..Complex::default()
        });
        let map = Map { complexes: overlapping.collect(), ..Map::default() };
        let (evidence, reference) = (simulation.evidence, simulation.reference);
        let rows: Vec<Row> = annotate(&map, &evidence.proteins, &reference, None).rows();
        let loaded = Loaded { evidence, reference, ..Loaded::default() };
        let payload = |budget| Payload::new(&loaded, &map, &rows, budget).unwrap();

        assert_eq!(payload(BUDGET).left_out, None);
        for (budget, words) in
            [(1_000_000, "report is sure to have the pairs"), (200_000, "report lists only")]
        {
            let Payload { json, left_out } = payload(budget);
            assert!(
                (budget * 2 / 3..budget + 5000).contains(&json.len()),
                "{} of {budget} bytes",
                json.len()
            );
            assert!(left_out.as_ref().is_some_and(|note| note.contains(words)), "{left_out:?}");
        }
    }
}
