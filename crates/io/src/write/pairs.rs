//! `pairs.tsv.gz`: the kept pairs, best first.

use std::borrow::Cow;
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use plexmap_core::data::protein::Proteins;
use plexmap_core::map::Pair;
use rayon::prelude::*;

use crate::{GeneNames, escape};

const HEADER: [&str; 8] =
    ["protein_a", "protein_b", "score", "probability", "precision", "training_label", "evidence", "flags"];
pub(super) const GENE_COLUMNS: [&str; 2] = ["gene_a", "gene_b"];

/// Rows in one gzip member. It is fixed, so that the bytes do not depend on the number of threads.
const CHUNK: usize = 1 << 15;

pub fn write(out: &mut dyn Write, pairs: &[Pair], proteins: &Proteins, genes: &GeneNames) -> io::Result<()> {
    let names: Vec<_> = proteins.names().iter().map(|name| escape::name(name)).collect();
    let genes: Option<Vec<_>> =
        (!genes.is_empty()).then(|| proteins.all().map(|protein| genes.escaped(protein)).collect());
    let members: io::Result<Vec<_>> = (0..pairs.len().div_ceil(CHUNK).max(1))
        .into_par_iter()
        .map(|at| {
            member(&pairs[at * CHUNK..pairs.len().min((at + 1) * CHUNK)], &names, genes.as_deref(), at == 0)
        })
        .collect();
    members?.iter().try_for_each(|member| out.write_all(member))
}

fn member(pairs: &[Pair], names: &[Cow<str>], genes: Option<&[String]>, first: bool) -> io::Result<Vec<u8>> {
    let mut table = csv::WriterBuilder::new().delimiter(b'\t').has_headers(false).from_writer(Vec::new());
    if first {
        table.write_record(HEADER.iter().chain(GENE_COLUMNS.iter().filter(|_| genes.is_some())))?;
    }
    let mut evidence = String::new();
    for pair in pairs {
        evidence.clear();
        evidence.extend(pair.support.names().flat_map(|name| [",", name]).skip(1));
        let (a, b) = (pair.edge.a.index(), pair.edge.b.index());
        let cells = (
            &*names[a],
            &*names[b],
            pair.edge.score,
            estimate(pair.probability),
            estimate(pair.precision),
            pair.label.map(u8::from),
            &evidence,
            if pair.copied_profile { "copied_profile" } else { "" },
        );
        match genes {
            Some(genes) => table.serialize((cells, &genes[a], &genes[b]))?,
            None => table.serialize(cells)?,
        }
    }
    gzip_member(table)
}

/// Members that follow each other are one gzip file, so that threads can compress its parts.
pub(super) fn gzip_member(table: csv::Writer<Vec<u8>>) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
    encoder.write_all(&table.into_inner().map_err(|failure| failure.into_error())?)?;
    encoder.finish()
}

/// Four decimals, or nothing where there is no estimate.
fn estimate(value: f32) -> Option<f32> {
    value.is_finite().then(|| (value * 1e4).round() / 1e4)
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use plexmap_core::data::protein::{Edge, Protein};
    use plexmap_core::features::Support;

    use super::*;

    fn text(pairs: &[Pair]) -> String {
        let (mut bytes, mut text) = (Vec::new(), String::new());
        write(&mut bytes, pairs, &["A", "B"].into_iter().collect(), &GeneNames::default()).unwrap();
        flate2::read::MultiGzDecoder::new(&bytes[..]).read_to_string(&mut text).unwrap();
        text
    }

    #[test]
    fn chunks_join_into_one_table() {
        let pair = Pair {
            edge: Edge::new(Protein::new(1), Protein::new(0), 0.75),
            probability: 0.123_456,
            precision: f32::NAN,
            label: Some(true),
            support: Support { apms: true, location: true, ..Support::default() },
            copied_profile: true,
        };
        let header = HEADER.join("\t") + "\n";
        let row = "A\tB\t0.75\t0.1235\t\t1\tapms,location\tcopied_profile\n";
        for rows in [0, 1, CHUNK, 2 * CHUNK + 1] {
            assert!(text(&vec![pair; rows]) == header.clone() + &row.repeat(rows), "{rows} rows");
        }
    }
}
