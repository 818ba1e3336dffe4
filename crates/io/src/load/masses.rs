//! Gives the masses of proteins, and the standards of a calibration, the names of the run.

use std::collections::BTreeMap;
use std::path::Path;

use plexmap_core::data::protein::Proteins;
use plexmap_core::data::reference::KnownComplex;
use plexmap_core::peaks::calibration::Standard;

use crate::read::keys::Keys;
use crate::read::masses::{self, RawStandard};
use crate::{Error, Identifiers, Resolver, Result, SourceReport};

/// In kDa, by name. It also holds proteins that no source has, for the sums of complexes.
pub type Masses = BTreeMap<String, f32>;

/// Of the isoforms or alleles of one name the heaviest is kept, whatever the order of the rows.
fn add(masses: &mut Masses, name: String, kda: f32) {
    masses.entry(name).and_modify(|kept| *kept = kept.max(kda)).or_insert(kda);
}

pub fn of_tables<'a>(keys: impl Iterator<Item = &'a Keys>, proteins: &Proteins) -> Masses {
    let mut masses = Masses::new();
    for (protein, kda) in
        keys.flat_map(|keys| keys.masses.iter().filter_map(|&(key, kda)| Some((keys.protein(key)?, kda))))
    {
        add(&mut masses, proteins.name(protein).into(), kda);
    }
    masses
}

/// With a note of what it covers.
pub fn of_file(path: &Path, proteins: &Proteins, identifiers: &Identifiers) -> Result<(Masses, String)> {
    let (mut masses, mut report) = (Masses::new(), SourceReport::default());
    for (name, kda) in masses::monomers(path, &mut report)? {
        identifiers.resolve(&name).into_iter().for_each(|name| add(&mut masses, name, kda));
    }
    let covered = proteins.names().iter().filter(|name| masses.contains_key(*name)).count();
    if covered == 0 {
        return Err(Error::new(path, "none of its proteins is in the data")
            .fix("If the two use different kinds of identifier, give a map with --ids"));
    }
    let empty: u64 = report.dropped.iter().map(|dropped| dropped.count).sum();
    Ok((
        masses,
        format!(
            "{} gives the masses of {covered} of the run's {} proteins; {empty} rows have none",
            path.display(),
            proteins.len()
        ),
    ))
}

pub fn standards(path: &Path, known: &[KnownComplex], resolver: &Resolver) -> Result<Vec<Standard>> {
    let resolve = |raw: RawStandard| {
        let named = known.iter().find(|known| known.name.eq_ignore_ascii_case(&raw.complex));
        let members = named.map_or_else(|| resolver.members(&raw.members()), |known| known.members.clone());
        if raw.fraction.is_none() && members.len() < 2 {
            let error =
                Error::new(path, "this is neither a complex of the reference nor two proteins of the data");
            return Err(error
                .line(raw.line)
                .value(&raw.complex)
                .fix("Give its fraction, or list its members"));
        }
        Ok(Standard {
            line: raw.line,
            kda: raw.kda,
            fraction: raw.fraction,
            members,
            experiment: raw.experiment,
        })
    };
    masses::standards(path)?.into_iter().map(resolve).collect()
}
