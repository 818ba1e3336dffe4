//! `plexmap sweep`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use plexmap_core::data::protein::{Members, Proteins, distinct};
use plexmap_core::evaluate::kclique::KClique;
use plexmap_core::evaluate::matching::Matching;
use plexmap_core::sets::overlap::Index;
use plexmap_io::read::NamedComplex;

use crate::pipeline::opened::Opened;
use crate::pipeline::sweep::{self, Point};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plexmap sweep map\n  plexmap sweep map --gold held_out_complexes.txt")]
pub struct Args {
    /// The folder of a run
    dir: PathBuf,
    /// Judge the run's own scores against these complexes, instead of out-of-fold scores against its reference
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
}

fn gold(run: &Opened, file: &Path) -> Result<Vec<Members>> {
    let organism = run.job.config.sources.organism.as_deref();
    let resolver = run.loaded.resolver();
    let listed = plexmap_io::read::complexes(file, organism, |name| resolver.find(name).is_some())?;
    let names: Proteins = listed.iter().flat_map(|complex| &complex.members).cloned().collect();
    let proteins = resolver.find_all(names.names());
    let members = |complex: &NamedComplex| {
        distinct(complex.members.iter().filter_map(|name| Some(proteins[names.find(name)?.index()])))
    };
    Ok(listed.iter().map(members).filter(|members| members.len() > 1).collect())
}

pub fn run(args: Args) -> Result<()> {
    let (run, progress) = (Opened::new(&args.dir)?, super::bars::progress());
    let network = run.network()?;
    let reference: Vec<Members> = run.loaded.measured_complexes().into_iter().cloned().collect();
    let (edges, gold, train) = match &args.gold {
        Some(file) => (network.edges(), gold(&run, file)?, Index::new(&reference)),
        None => {
            (sweep::out_of_fold_edges(&run.stages(&progress)?, &run.trained)?, reference, Index::default())
        }
    };
    let index = Index::new(&gold);
    let judge = |members: &[Members]| {
        (KClique::new(members, &gold, &[]).f_weighted, Matching::new(members, &index, &train))
    };
    let mut out = std::io::stdout().lock();
    writeln!(out, "top_percent\tthreshold\trefine\tcomplexes\tmean_size\tf_weighted\tmmr\tmatching_f")?;
    for point in sweep::grid(&network, run.trained.floor, &edges, judge) {
        let Point { percent, threshold, refine, complexes, mean_size, quality: (f_weighted, matching) } =
            point;
        let Matching { mmr, matching_f, .. } = matching;
        writeln!(
            out,
            "{percent}\t{threshold}\t{refine}\t{complexes}\t{mean_size:.1}\t{f_weighted:.4}\t{mmr:.4}\t{matching_f:.4}"
        )?;
    }
    Ok(())
}
