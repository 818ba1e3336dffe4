//! A simulation as the ordinary files that a lab would have, with a config that names them.

use std::io;
use std::path::{Path, PathBuf};

use plexmap_core::data::evidence::{Profiles, Study};
use plexmap_core::data::protein::{Members, Proteins};
use plexmap_core::simulate::{Simulation, Term};
use rayon::prelude::*;

use super::complexes::spaced;
use crate::Result;
use crate::folder::{RunFolder, SIMULATION_CONFIG, Sink};

/// Replaces any simulation in `dir`, and no other file. Returns the path of the config.
pub fn write(dir: &Path, simulation: &Simulation) -> Result<PathBuf> {
    let Simulation { evidence, reference, known, hidden, terms, links, independent, changes } = simulation;
    let proteins = &evidence.proteins;
    let folder = RunFolder::take_for_simulation(dir)?;
    folder.write(SIMULATION_CONFIG, |out| config(out, simulation))?;

    let studies = evidence.cfms.iter().chain(&evidence.expression);
    let tables: Vec<_> = studies.flat_map(|study| &study.experiments).chain([independent]).collect();
    tables.par_iter().try_for_each(|table| {
        folder.write(&format!("{}.tsv", table.name), |out| profiles(out, table, proteins))
    })?;
    for screen in &evidence.apms {
        folder.write(&format!("{}.tsv", screen.name), |out| {
            writeln!(out, "run\tbait\tprey\tcount")?;
            screen.observations.iter().try_for_each(|seen| {
                let (bait, prey) = (proteins.name(screen.baits[seen.run as usize]), proteins.name(seen.prey));
                writeln!(out, "run{}\t{bait}\t{prey}\t{}", seen.run + 1, seen.amount)
            })
        })?;
    }
    for source in &evidence.locations {
        folder.write(&format!("{}.tsv", source.name), |out| {
            writeln!(out, "protein\tlocation")?;
            for (protein, set) in &source.sets {
                for &at in set {
                    writeln!(out, "{}\t{}", proteins.name(*protein), source.compartments[at as usize])?;
                }
            }
            Ok(())
        })?;
    }

    let line = |members: &Members| {
        members.iter().map(|&member| proteins.name(member)).collect::<Vec<_>>().join("\t")
    };
    folder.write("reference.gmt", |out| {
        (reference.complexes.iter())
            .try_for_each(|complex| writeln!(out, "{}\tsimulated\t{}", complex.name, line(&complex.members)))
    })?;
    for (name, complexes) in [("planted_known.txt", known), ("planted_hidden.txt", hidden)] {
        folder
            .write(name, |out| complexes.iter().try_for_each(|members| writeln!(out, "{}", line(members))))?;
    }
    if !changes.is_empty() {
        folder.write("design.tsv", |out| {
            writeln!(out, "file\tcondition\tbatch")?;
            evidence.fractionations().try_for_each(|table| {
                let [condition, batch] =
                    [&table.condition, &table.batch].map(|label| label.as_deref().unwrap_or_default());
                writeln!(out, "{}.tsv\t{condition}\t{batch}", table.name)
            })
        })?;
        folder.write("planted_changes.tsv", |out| {
            writeln!(out, "change\tmembers\tmoved")?;
            changes.iter().try_for_each(|one| {
                writeln!(
                    out,
                    "{}\t{}\t{}",
                    one.change.name(),
                    spaced(&one.members, proteins),
                    spaced(&one.moved, proteins)
                )
            })
        })?;
    }
    folder.write("ontology.obo", |out| ontology(out, terms))?;
    folder.write("annotations.gaf", |out| annotations(out, terms, proteins))?;
    folder.write("links.txt", |out| {
        writeln!(out, "protein1 protein2 experimental")?;
        links.iter().try_for_each(|link| {
            writeln!(out, "{} {} {:.0}", proteins.name(link.a), proteins.name(link.b), 1000.0 * link.score)
        })
    })?;
    folder.publish()?;
    Ok(dir.join(SIMULATION_CONFIG))
}

fn config(out: &mut Sink, Simulation { evidence, independent, changes, .. }: &Simulation) -> io::Result<()> {
    writeln!(out, "# Simulated by `plexmap demo`: no protein, term or score here is real.")?;
    writeln!(out, "# Paths are relative to this file.\n\nreference = \"reference.gmt\"")?;
    if !changes.is_empty() {
        writeln!(out, "design = \"design.tsv\"")?;
    }
    let mut source = |kind: &str, name: &str, wildcard: &str| {
        writeln!(out, "\n[[{kind}]]\nname = \"{name}\"\nfile = \"{name}{wildcard}.tsv\"")
    };
    evidence.apms.iter().try_for_each(|screen| source("apms", &screen.name, ""))?;
    evidence.cfms.iter().try_for_each(|Study { name, .. }| source("cfms", name, "_*"))?;
    evidence.expression.iter().try_for_each(|Study { name, .. }| source("expression", name, ""))?;
    evidence.locations.iter().try_for_each(|locations| source("location", &locations.name, ""))?;
    writeln!(out, "\n[validation]\nontology = \"ontology.obo\"\nannotations = \"annotations.gaf\"")?;
    writeln!(out, "string = \"links.txt\"\ncoelution = \"{}.tsv\"", independent.name)
}

fn profiles(out: &mut Sink, table: &Profiles, proteins: &Proteins) -> io::Result<()> {
    writeln!(out, "protein\t{}", table.columns.join("\t"))?;
    for (protein, row) in table.rows() {
        write!(out, "{}", proteins.name(protein))?;
        for value in row {
            if value.is_nan() { write!(out, "\tNA") } else { write!(out, "\t{value}") }?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Far above the numbers of real terms.
fn accession(term: usize) -> String {
    format!("GO:{}", 9_000_000 + term)
}

fn ontology(out: &mut Sink, terms: &[Term]) -> io::Result<()> {
    writeln!(out, "format-version: 1.2\nontology: simulated")?;
    for (at, Term { name, parent, .. }) in terms.iter().enumerate() {
        writeln!(out, "\n[Term]\nid: {}\nname: {name}\nnamespace: biological_process", accession(at))?;
        parent.map_or(Ok(()), |parent| writeln!(out, "is_a: {}", accession(parent)))?;
    }
    Ok(())
}

fn annotations(out: &mut Sink, terms: &[Term], proteins: &Proteins) -> io::Result<()> {
    writeln!(out, "!gaf-version: 2.2")?;
    for (at, term) in terms.iter().enumerate() {
        for name in term.proteins.iter().map(|&protein| proteins.name(protein)) {
            write!(out, "SIM\t{name}\t{name}\tinvolved_in\t{}\tSIM:1\tIDA\t\tP\t\t\t", accession(at))?;
            writeln!(out, "protein\ttaxon:32644\t20000101\tSIM\t\t")?;
        }
    }
    Ok(())
}
