//! The complexes as the page's tables show them.

use plexmap_core::data::protein::Protein;
use plexmap_core::data::reference::KnownComplex;
use plexmap_core::map::{Complex, Map, PartKind};
use plexmap_io::Loaded;
use plexmap_io::write::complexes::{Row, rounded, spaced};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::standing::Standing;

/// Complexes share known matches and GO terms, so each of those is written once.
#[derive(Default, Serialize)]
pub struct Listing {
    complexes: Vec<Box<RawValue>>,
    known: Vec<Box<RawValue>>,
    terms: Vec<Box<RawValue>>,
}

#[derive(Serialize)]
struct Listed<'a> {
    id: &'a str,
    members: &'a [Protein],
    support: Vec<u8>,
    standing: usize,
    #[serde(flatten)]
    figures: serde_json::Map<String, Value>,
}

impl Listing {
    /// As many of the best complexes as fit in `budget` bytes, and the bytes that they take.
    pub fn new(loaded: &Loaded, map: &Map, rows: &[Row], budget: usize) -> serde_json::Result<(Self, usize)> {
        let proteins = &loaded.evidence.proteins;
        let reference: FxHashMap<String, &KnownComplex> = loaded
            .reference
            .complexes
            .iter()
            .map(|known| (spaced(&known.members, proteins), known))
            .collect();
        let (mut listing, mut spent) = (Self::default(), 0);
        let (mut known_at, mut terms_at) = (FxHashMap::default(), FxHashMap::default());
        for (complex, row) in map.groups().zip(rows) {
            let mut cost = 0;
            let mut push = |list: &mut Vec<Box<RawValue>>, value: serde_json::Result<Box<RawValue>>| {
                let value = value?;
                cost += value.get().len() + 1;
                list.push(value);
                serde_json::Result::Ok(list.len() - 1)
            };
            let (members, terms) = (row.best_match_members.as_str(), row.go_terms.as_str());
            if let Some(known) = reference.get(members).filter(|_| !known_at.contains_key(members)) {
                known_at.insert(
                    members,
                    push(
                        &mut listing.known,
                        to_raw_value(&json!({"name": known.name, "members": known.members})),
                    )?,
                );
            }
            if !terms.is_empty() && !terms_at.contains_key(terms) {
                terms_at.insert(terms, push(&mut listing.terms, to_raw_value(&terms.replace("); ", ")\n")))?);
            }
            let listed = describe(complex, row, known_at.get(members), terms_at.get(terms));
            push(&mut listing.complexes, to_raw_value(&listed))?;
            if spent + cost > budget {
                listing.complexes.pop();
                break;
            }
            spent += cost;
        }
        Ok((listing, spent))
    }

    pub fn len(&self) -> usize {
        self.complexes.len()
    }
}

fn describe<'a>(
    complex: &'a Complex,
    row: &'a Row,
    known: Option<&usize>,
    terms: Option<&usize>,
) -> Listed<'a> {
    // As complexes.tsv rounds them.
    let short = |value: f32| rounded(value).parse::<f64>().ok();
    let tiny = |p: f64| format!("{p:.3e}").parse::<f64>().ok();
    let cautions = [
        (complex.no_ms_evidence, "No pair of its members has MS evidence."),
        (complex.copied_profile, "Its members are one protein group, whose profile was copied to each."),
    ];
    let cautions: Vec<&str> =
        cautions.iter().filter_map(|&(applies, text)| applies.then_some(text)).collect();
    let added: Vec<String> = (row.added_members.iter().zip(&row.added_string_support))
        .filter_map(|(name, &support)| Some(format!("{name} {:.2}", short(support)?)))
        .collect();
    let figures = [
        ("score", json!(short(complex.score))),
        ("tier", json!(complex.tier)),
        ("hitRate", json!(complex.tier_hit_rate.and_then(short))),
        ("name", json!(Some(&row.name).filter(|name| !name.is_empty()))),
        ("parent", json!(row.parent)),
        ("kind", json!(row.kind.map(PartKind::name))),
        ("peripheral", json!(Some(complex.peripheral()).filter(|members| !members.is_empty()))),
        ("inside", json!(row.inside)),
        ("cautions", json!((!cautions.is_empty()).then_some(cautions))),
        ("known", json!(known)),
        ("overlap", json!(known.and(short(row.overlap_score)))),
        ("addedSupport", json!((!added.is_empty()).then(|| added.join(", ")))),
        ("terms", json!(terms)),
        ("goP", json!(row.go_p.and_then(tiny))),
        ("goEmpiricalP", json!(row.go_empirical_p.and_then(tiny))),
        ("stringScore", json!(row.string_score.and_then(short))),
        ("minCoelution", json!(row.min_coelution.and_then(short))),
    ];
    Listed {
        id: &row.id,
        members: &complex.members,
        support: complex.support.iter().map(|support| (support * 100.0).round() as u8).collect(),
        standing: Standing::of(row) as usize,
        figures: (figures.into_iter().filter(|(_, value)| !value.is_null()))
            .map(|(name, value)| (name.into(), value))
            .collect(),
    }
}
