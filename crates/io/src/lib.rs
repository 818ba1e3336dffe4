//! Readers and writers of plexmap's file formats.
