//! What the readers give, of whichever kind.

use crate::SourceReport;
use crate::read::apms::RawScreen;
use crate::read::complexes::RawComplexes;
use crate::read::keys::Keys;
use crate::read::locations::RawLocations;
use crate::read::pairs::RawPairs;
use crate::read::profiles::RawProfiles;

/// A source's files as read, with their names as written.
pub enum Raw {
    Apms(Vec<RawScreen>),
    Profiles(Vec<RawProfiles>),
    Locations(Vec<RawLocations>),
    Pairs(Vec<RawPairs>),
    Complexes(Vec<RawComplexes>),
    Labels(Vec<RawPairs>),
}

impl Raw {
    pub fn keys(&mut self) -> Vec<&mut Keys> {
        match self {
            Self::Apms(files) => {
                files.iter_mut().flat_map(|file| [&mut file.baits, &mut file.preys]).collect()
            }
            Self::Profiles(files) => files.iter_mut().map(|file| &mut file.keys).collect(),
            Self::Locations(files) => files.iter_mut().map(|file| &mut file.keys).collect(),
            Self::Pairs(files) | Self::Labels(files) => files.iter_mut().map(|file| &mut file.keys).collect(),
            Self::Complexes(files) => files.iter_mut().map(|file| &mut file.keys).collect(),
        }
    }

    pub fn reports(&self) -> Vec<&SourceReport> {
        match self {
            Self::Apms(files) => files.iter().map(|file| &file.report).collect(),
            Self::Profiles(files) => files.iter().map(|file| &file.report).collect(),
            Self::Locations(files) => files.iter().map(|file| &file.report).collect(),
            Self::Pairs(files) | Self::Labels(files) => files.iter().map(|file| &file.report).collect(),
            Self::Complexes(files) => files.iter().map(|file| &file.report).collect(),
        }
    }
}
