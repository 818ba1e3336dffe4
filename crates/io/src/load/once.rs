//! A file that is named twice is read once. Read twice, it would seem to confirm itself.

use std::collections::HashMap;

use std::path::PathBuf;

use crate::read::apms::files::sort_files;
use crate::sources::{Files, identity};
use crate::{Result, Sources};

/// Leaves each file to the first source of its kind that names it, unless a later one has other keys for it.
pub fn without_repeats(mut sources: Sources) -> Result<Sources> {
    let Sources { apms, cfms, expression, location, location_profiles, pairs, .. } = &mut sources;
    once(apms, |source| (&mut source.name, &mut source.file))?;
    for list in [cfms, expression, location_profiles] {
        once(list, |source| (&mut source.name, &mut source.file))?;
    }
    once(location, |source| (&mut source.name, &mut source.file))?;
    once(pairs, |source| (&mut source.name, &mut source.file))?;
    Ok(sources)
}

fn once<S: Clone + Default + PartialEq>(
    list: &mut Vec<S>,
    parts: fn(&mut S) -> (&mut Option<String>, &mut Files),
) -> Result<()> {
    let mut readings = HashMap::<_, Vec<S>>::new();
    for mut source in std::mem::take(list) {
        let mut keys = source.clone();
        let (name, files) = parts(&mut keys);
        *name = None;
        let (repeated, new): (Vec<_>, _) = std::mem::take(files).expand()?.into_iter().partition(|file| {
            readings
                .get(&identity(file))
                .is_some_and(|earlier| keys == S::default() || earlier.contains(&keys))
        });
        new.iter().for_each(|file| readings.entry(identity(file)).or_default().push(keys.clone()));
        if repeated.is_empty() || describe_runs(&repeated, &new) {
            list.push(source);
            continue;
        }
        repeated.iter().for_each(|file| log::info!("{} is named twice, and is read once", file.display()));
        if !new.is_empty() {
            *parts(&mut source).1 = Files(new);
            list.push(source);
        }
    }
    Ok(())
}

/// SAINT's bait file and MiST's keys may describe several tables.
fn describe_runs(repeated: &[PathBuf], new: &[PathBuf]) -> bool {
    !new.is_empty()
        && sort_files([repeated, new].concat(), None)
            .is_ok_and(|(_, keys)| repeated.iter().all(|file| keys.contains(file)))
}
