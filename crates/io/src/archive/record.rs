//! Conversions between a value and the record that stores it.

use bytemuck::Pod;
use plexmap_core::data::protein::Protein;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub trait Save<T> {
    fn save(value: &T) -> Self;
}

pub trait Open<T> {
    /// `None` if the record is not sound.
    fn open(self) -> Option<T>;
}

macro_rules! as_they_are {
    ($($plain:ty),*) => {$(
        impl Save<Self> for $plain {
            fn save(value: &Self) -> Self {
                Clone::clone(value)
            }
        }

        impl Open<Self> for $plain {
            fn open(self) -> Option<Self> {
                Some(self)
            }
        }
    )*};
}

as_they_are!(bool, u8, u32, u64, usize, f32, f64, [f32; 2], String, std::collections::BTreeMap<String, u64>, crate::Masses);

impl<T, R: Save<T>> Save<Vec<T>> for Vec<R> {
    fn save(values: &Vec<T>) -> Self {
        values.iter().map(R::save).collect()
    }
}

impl<T, R: Open<T>> Open<Vec<T>> for Vec<R> {
    fn open(self) -> Option<Vec<T>> {
        self.into_iter().map(R::open).collect()
    }
}

impl<T, R: Save<T>> Save<Option<T>> for Option<R> {
    fn save(value: &Option<T>) -> Self {
        value.as_ref().map(R::save)
    }
}

impl<T, R: Open<T>> Open<Option<T>> for Option<R> {
    fn open(self) -> Option<Option<T>> {
        self.map_or(Some(None), |record| record.open().map(Some))
    }
}

/// A long list of numbers, as one block of little-endian bytes.
pub struct Packed<T>(pub Vec<T>);

const _: () = assert!(cfg!(target_endian = "little"));

impl<T> Packed<T> {
    /// One field of each of `rows`.
    pub fn column<R>(rows: &[R], field: impl Fn(&R) -> T) -> Self {
        Self(rows.iter().map(field).collect())
    }

    pub fn get(&self, at: usize) -> Option<T>
    where
        T: Copy,
    {
        self.0.get(at).copied()
    }
}

impl<T: Pod> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.0))
    }
}

impl<'de, T: Pod> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(bytemuck::pod_collect_to_vec(<&[u8]>::deserialize(deserializer)?)))
    }
}

impl<T: Clone> Save<Vec<T>> for Packed<T> {
    fn save(values: &Vec<T>) -> Self {
        Self(values.clone())
    }
}

impl<T> Open<Vec<T>> for Packed<T> {
    fn open(self) -> Option<Vec<T>> {
        Some(self.0)
    }
}

/// Declares records whose fields or variants have the names of the value's own.
///
/// `else` gives the value that any fields not stored are taken from. An `old` record is only ever opened.
macro_rules! records {
    () => {};
    (old $name:ident for $value:path { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? } $(else $rest:expr)?; $($more:tt)*) => {
        #[derive(serde::Deserialize)]
        pub struct $name { $($(#[$note])* pub $field: $kind),* }
        records!(@open $name $value { $($field)* } $($rest)?);
        records!($($more)*);
    };
    (struct $name:ident for $value:path { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? } $(else $rest:expr)?; $($more:tt)*) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name { $($(#[$note])* pub $field: $kind),* }
        impl Save<$value> for $name {
            fn save(value: &$value) -> Self {
                Self { $($field: Save::save(&value.$field)),* }
            }
        }
        records!(@open $name $value { $($field)* } $($rest)?);
        records!($($more)*);
    };
    (@open $name:ident $value:path { $($field:ident)* } $($rest:expr)?) => {
        impl Open<$value> for $name {
            fn open(self) -> Option<$value> {
                type Value = $value;
                Some(Value { $($field: self.$field.open()?,)* $(..$rest)? })
            }
        }
    };
    (enum $name:ident for $value:path { $($variant:ident),* $(,)? }; $($more:tt)*) => {
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($variant),* }
        impl Save<$value> for $name {
            fn save(value: &$value) -> Self {
                type Value = $value;
                match value { $(Value::$variant => Self::$variant),* }
            }
        }
        impl Open<$value> for $name {
            fn open(self) -> Option<$value> {
                type Value = $value;
                Some(match self { $(Self::$variant => Value::$variant),* })
            }
        }
        records!($($more)*);
    };
}

pub(super) use records;

/// Implements [`Save`] and [`Open`] for a record that differs in shape from its value.
macro_rules! convert {
    ($record:ty, $value:ty, save: |$saved:pat_param| $save:expr, open: |$opened:pat_param| $open:expr $(,)?) => {
        impl Save<$value> for $record {
            fn save($saved: &$value) -> Self {
                $save
            }
        }

        impl Open<$value> for $record {
            fn open(self) -> Option<$value> {
                let $opened = self;
                $open
            }
        }
    };
}

pub(super) use convert;

convert!(u32, Protein, save: |protein| protein.index() as u32, open: |index| Some(Protein::new(index as usize)));
convert!(Packed<u32>, Vec<Protein>,
    save: |all| Self::column(all, u32::save),
    open: |all| Some(all.0.into_iter().map(|index| Protein::new(index as usize)).collect()),
);
