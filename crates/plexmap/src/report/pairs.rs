//! The pairs inside the report's complexes, with their scores and the screens that saw them.

use plexmap_core::data::evidence::{Evidence, Purifications};
use plexmap_core::data::protein::{Protein, pairs_of};
use plexmap_core::features::Support;
use plexmap_core::map::Map;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

/// No one can read the network of a larger complex.
const LARGEST_DRAWN: usize = 300;

/// What the bits of [`Described::o`] stand for.
pub const OTHER_EVIDENCE: [&str; 4] =
    ["ready-made score", "co-expression", "same location", "caution: one protein group's copied profile"];

/// There are many, so the names are short. `data.js` explains them.
#[derive(Serialize)]
struct Described {
    a: Protein,
    b: Protein,
    #[serde(skip_serializing_if = "Option::is_none")]
    s: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    p: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    l: Option<bool>,
    o: u8,
    n: u32,
    c: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    m: Vec<[usize; 3]>,
}

pub struct Inside {
    /// Distinct, in the order of the complexes.
    pub pairs: Vec<(Protein, Protein)>,
    /// For each complex reached, how many of `pairs` hold all of its own.
    pub ends: Vec<usize>,
}

/// The pairs of the best complexes, stopping soon after `most`.
pub fn inside(complexes: &[&[Protein]], most: usize) -> Inside {
    let (mut seen, mut pairs, mut ends) = (FxHashSet::default(), Vec::new(), Vec::new());
    for members in complexes {
        if pairs.len() >= most {
            break;
        }
        if members.len() <= LARGEST_DRAWN {
            pairs.extend(pairs_of(members).filter(|&pair| seen.insert(pair)));
        }
        ends.push(pairs.len());
    }
    Inside { pairs, ends }
}

/// `tallies` are the fractionations' counts for each of `pairs`.
pub fn describe(
    evidence: &Evidence,
    map: &Map,
    pairs: &[(Protein, Protein)],
    tallies: &[[u32; 2]],
) -> serde_json::Result<Vec<Box<RawValue>>> {
    let wanted: FxHashSet<_> = pairs.iter().collect();
    let kept: FxHashMap<_, _> = (map.pairs.par_iter().map(|pair| ((pair.edge.a, pair.edge.b), pair)))
        .filter(|(key, _)| wanted.contains(key))
        .collect();
    let screens: Vec<_> =
        evidence.apms.par_iter().map(|screen| baits_of(screen, evidence.proteins.len())).collect();
    let rounded = |value: f32| value.is_finite().then(|| (value * 100.0).round() / 100.0);
    (pairs.par_iter().zip(tallies))
        .map(|(&(a, b), &[n, c])| {
            let kept = kept.get(&(a, b));
            let Support { pairs, expression, location, .. } =
                kept.map(|pair| pair.support).unwrap_or_default();
            let other = [pairs, expression, location, kept.is_some_and(|pair| pair.copied_profile)];
            to_raw_value(&Described {
                a,
                b,
                s: kept.and_then(|pair| rounded(pair.edge.score)),
                p: kept.and_then(|pair| rounded(pair.probability)),
                l: kept.and_then(|pair| pair.label),
                o: other.iter().rev().fold(0, |bits, &bit| bits << 1 | u8::from(bit)),
                n,
                c,
                m: screens.iter().enumerate().filter_map(|(at, baits)| sighting(at, baits, a, b)).collect(),
            })
        })
        .collect()
}

/// For each protein, the other baits that brought it down, sorted.
fn baits_of(screen: &Purifications, proteins: usize) -> Vec<Vec<Protein>> {
    let mut baits = vec![Vec::new(); proteins];
    for seen in screen.observations.iter().filter(|seen| seen.amount > 0.0) {
        let (bait, of_prey) = (screen.baits[seen.run as usize], &mut baits[seen.prey.index()]);
        if bait != seen.prey && of_prey.last() != Some(&bait) {
            of_prey.push(bait);
        }
    }
    baits
}

/// The screen, whether one protein brought down the other, and how many baits brought down both.
fn sighting(screen: usize, baits: &[Vec<Protein>], a: Protein, b: Protein) -> Option<[usize; 3]> {
    let (of_a, of_b) = (&baits[a.index()], &baits[b.index()]);
    let direct = of_a.binary_search(&b).is_ok() || of_b.binary_search(&a).is_ok();
    let (few, many) = if of_a.len() < of_b.len() { (of_a, of_b) } else { (of_b, of_a) };
    let shared = few.iter().filter(|bait| many.binary_search(bait).is_ok()).count();
    (direct || shared > 0).then_some([screen, direct.into(), shared])
}

#[cfg(test)]
mod tests {
    use plexmap_core::data::evidence::Observation;

    use super::*;

    #[test]
    fn replicates_of_a_bait_count_once_and_a_zero_is_no_sighting() {
        let [bait, b, c, d] = [0, 1, 2, 3].map(Protein::new);
        let rows = [(0, 0, 9.0), (0, 1, 3.0), (0, 2, 1.0), (1, 1, 2.0), (1, 2, 2.0), (1, 3, 0.0)];
        let observations =
            rows.map(|(run, prey, amount)| Observation { run, prey: Protein::new(prey), amount }).into();
        let baits =
            baits_of(&Purifications { baits: vec![bait, bait], observations, ..Purifications::default() }, 4);
        assert_eq!(sighting(7, &baits, bait, b), Some([7, 1, 0]));
        assert_eq!(sighting(7, &baits, b, c), Some([7, 0, 1]));
        assert_eq!(sighting(7, &baits, bait, d), None);
    }
}
