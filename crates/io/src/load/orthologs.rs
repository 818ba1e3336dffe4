//! Carries a reference over from another organism, by rewriting its names before any is resolved.

mod direction;
mod names;
mod translation;

use direction::Direction;
use names::Measured;
use translation::Translation;

use super::raw::Raw;
use crate::read::keys::{Key, Keys};
use crate::read::orthologs::RawOrthologs;
use crate::{Error, Identifiers, Result};

pub fn carry(table: &RawOrthologs, raws: &mut [Raw], identifiers: &Identifiers) -> Result<()> {
    let (references, mut evidence): (Vec<_>, Vec<_>) =
        raws.iter_mut().partition(|raw| matches!(raw, Raw::Complexes(_) | Raw::Labels(_)));
    if references.is_empty() {
        return Err(Error::new(&table.path, "there is no reference for these orthologs to carry over")
            .fix("Give the other organism's complexes with --reference, or leave out --orthologs"));
    }
    let evidence: Vec<&Keys> = evidence.iter_mut().flat_map(|raw| raw.keys()).map(|keys| &*keys).collect();
    let measured = Measured::new(&evidence, identifiers);
    let translate = |keys: &Keys| {
        Direction::find(table, keys, &measured).map(|way| Translation::new(table, &way, keys, &measured))
    };
    for raw in references {
        match raw {
            Raw::Complexes(files) => {
                for file in files {
                    let translation = translate(&file.keys)?;
                    file.keys = translation.start(&file.keys, &mut file.report);
                    let mut complexes = Vec::new();
                    for (name, members) in std::mem::take(&mut file.complexes) {
                        let mut carried: Vec<_> = members.iter().map(|&key| translation.of(key)).collect();
                        carried.retain(|orthologs| !orthologs.is_empty());
                        // The orthologs of one protein are paralogs, which need not bind each other.
                        if carried.iter().all(|orthologs| *orthologs == carried[0]) {
                            file.report.drop("complex with orthologs for fewer than two members", 1, &name);
                            continue;
                        }
                        let keys = carried.into_iter().flatten().map(|name| file.keys.add(name, &table.path));
                        complexes.push((name, keys.collect::<Result<Vec<Key>>>()?));
                    }
                    file.complexes = complexes;
                }
            }
            Raw::Labels(files) => {
                for file in files {
                    let translation = translate(&file.keys)?;
                    file.keys = translation.start(&file.keys, &mut file.report);
                    for (a, b, label) in std::mem::take(&mut file.pairs) {
                        let (a, b) = (translation.of(a), translation.of(b));
                        if a.is_empty() || b.is_empty() || a == b {
                            file.report.drop("pair without an ortholog of its own for each protein", 1, "");
                            continue;
                        }
                        for (a, b) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
                            let mut key = |name| file.keys.add(name, &table.path);
                            file.pairs.push((key(a)?, key(b)?, label));
                        }
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}
