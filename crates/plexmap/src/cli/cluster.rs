//! `plexmap cluster`: complexes from any list of scored pairs.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use plexmap_core::cluster::cliques::{BUDGET, maximal_cliques};
use plexmap_core::cluster::clusterone::ClusterOne;
use plexmap_core::cluster::mcl::{INFLATION, mcl};
use plexmap_core::cluster::refine::refine;
use plexmap_core::cluster::two_stage::TwoStage;
use plexmap_core::cluster::{Cluster, Top};
use plexmap_core::data::protein::{Edge, Proteins};
use plexmap_core::sets::graph::Graph;
use plexmap_io::folder::write_file;
use plexmap_io::write::complexes::write_spelt;
use plexmap_io::{Error, escape, read};

/// Cluster a list of scored pairs into complexes
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plexmap cluster map/pairs.tsv.gz --method cliques --threshold 0.87 --refine 0.85 --out cliques.txt"
)]
pub struct Args {
    /// Two proteins and, optionally, a score on each line
    edges: PathBuf,
    #[arg(long)]
    method: Method,
    /// Use the pairs that score at least this [default: every pair]
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = within(f64::MIN..=f64::MAX))]
    threshold: Option<f64>,
    /// Use the N best pairs, and all that tie with the last
    #[arg(long, value_name = "N", conflicts_with = "threshold")]
    top_pairs: Option<NonZeroUsize>,
    /// Where to write the complexes, one a line; - is standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Cliques: add the proteins that score at least this with every member
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = within(f64::MIN..=f64::MAX))]
    refine: Option<f64>,
    /// Cliques: stop past this many [default: 1000000]
    #[arg(long, value_name = "N")]
    max_cliques: Option<usize>,
    /// ClusterONE: the smallest complex [default: 3; two-stage: 2]
    #[arg(long, value_name = "N")]
    min_size: Option<usize>,
    /// ClusterONE: the lowest mean score of a complex's pairs [default: 0.3, or 0.5 to 0.6 without scores; two-stage: 0.2]
    #[arg(long, value_name = "D", value_parser = within(0.0..=f64::MAX))]
    min_density: Option<f64>,
    /// ClusterONE: merge complexes with this overlap score [default: 0.8; two-stage: 0.7]
    #[arg(long, value_name = "W", value_parser = within(0.0..=1.0))]
    max_overlap: Option<f64>,
    /// MCL: higher gives smaller complexes [default: 2; two-stage: 7]
    #[arg(long, value_name = "I", value_parser = within(1.1..=30.0))]
    inflation: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Method {
    /// Maximal cliques
    Cliques,
    /// Overlapping, cohesive groups
    Clusterone,
    /// Markov clustering
    Mcl,
    /// ClusterONE, then MCL inside each cluster, as in hu.MAP
    TwoStage,
}

/// A parser of numbers in `range`.
pub fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| match text.parse::<f64>() {
        Ok(number) if range.contains(&number) => Ok(number),
        Ok(number) if number < *range.start() && number.is_finite() => {
            Err(format!("the least is {}", range.start()))
        }
        Ok(number) if number.is_finite() => Err(format!("the most is {}", range.end())),
        _ => Err("expected a number, such as 0.5".into()),
    }
}

pub fn run(args: Args) -> Result<()> {
    if let Some(problem) = args.misuse() {
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, problem + "\n").exit();
    }
    let (proteins, edges) = read_network(&args.edges)?;
    let top = || Top::Count(args.top_pairs?.get()).threshold(&edges);
    let threshold = args.threshold.map(|t| t as f32).or_else(top).unwrap_or(f32::NEG_INFINITY);
    let graph = Graph::at_least(&edges, threshold);
    if args.method != Method::Cliques
        && let Some(edge) = graph.edges().find(|edge| edge.score < 0.0)
    {
        let (a, b) = (proteins.name(edge.a), proteins.name(edge.b));
        let cause = format!("{a} and {b} score {}, but this method needs scores of 0 or more", edge.score);
        return Err(Error::new(&args.edges, cause).fix("Leave such pairs out with --threshold 0").into());
    }
    let clusters = args.cluster(&graph, &edges)?;
    let members = clusters.iter().map(|cluster| &cluster.members);
    write_file(&args.out, std::slice::from_ref(&args.edges), |out| {
        write_spelt(out, members, |protein| proteins.name(protein).into())
    })?;
    log::info!("{} complexes from {} of {} pairs", clusters.len(), graph.edges().count(), edges.len());
    Ok(())
}

impl Args {
    fn misuse(&self) -> Option<String> {
        use Method::{Cliques, Clusterone, Mcl, TwoStage};
        let flags: [(&str, bool, &[Method]); 6] = [
            ("refine", self.refine.is_some(), &[Cliques]),
            ("max-cliques", self.max_cliques.is_some(), &[Cliques]),
            ("min-size", self.min_size.is_some(), &[Clusterone, TwoStage]),
            ("min-density", self.min_density.is_some(), &[Clusterone, TwoStage]),
            ("max-overlap", self.max_overlap.is_some(), &[Clusterone, TwoStage]),
            ("inflation", self.inflation.is_some(), &[Mcl, TwoStage]),
        ];
        let stray = flags.iter().find(|(_, given, methods)| *given && !methods.contains(&self.method));
        let too_high = self.top_pairs.is_none() && self.refine.is_some() && self.refine > self.threshold;
        (stray.map(|(flag, ..)| format!("--{flag} does not apply to this --method")))
            .or_else(|| too_high.then(|| "--refine needs a --threshold that is at least as high".into()))
    }

    fn cluster(&self, graph: &Graph, edges: &[Edge]) -> Result<Vec<Cluster>> {
        let clusterone = |default: ClusterOne| ClusterOne {
            min_size: self.min_size.unwrap_or(default.min_size),
            min_density: self.min_density.map(|density| density as f32).or(default.min_density),
            max_overlap: self.max_overlap.unwrap_or(default.max_overlap),
            ..default
        };
        let inflation = |default| self.inflation.map_or(default, |inflation| inflation as f32);
        Ok(match self.method {
            Method::Cliques => {
                let cliques = maximal_cliques(graph, self.max_cliques.unwrap_or(BUDGET))?;
                match self.refine {
                    Some(lower) => refine(&cliques, &Graph::at_least(edges, lower as f32)),
                    None => cliques,
                }
            }
            Method::Clusterone => clusterone(ClusterOne::default()).cluster(graph),
            Method::Mcl => mcl(graph, inflation(INFLATION)),
            Method::TwoStage => {
                let default = TwoStage::default();
                TwoStage {
                    clusterone: clusterone(default.clusterone),
                    inflation: inflation(default.inflation),
                }
                .cluster(graph)
            }
        })
    }
}

/// Distinct pairs of different proteins, with names as written, but escaped.
fn read_network(path: &Path) -> Result<(Proteins, Vec<Edge>)> {
    let list = read::edges(path)?;
    let names: Vec<_> = list.names.iter().map(|name| escape::listed(name)).collect();
    let proteins: Proteins = names.iter().cloned().collect();
    let places: Vec<_> = names.iter().filter_map(|name| proteins.find(name)).collect();
    let rows = list
        .edges
        .iter()
        .map(|&(a, b, score)| Edge::new(places[a as usize], places[b as usize], score as f32));
    let edges: Vec<Edge> = Graph::new(rows).edges().collect();
    let loops = list.edges.iter().filter(|&&(a, b, _)| places[a as usize] == places[b as usize]).count();
    for (count, what) in [
        (list.unscored as usize, "have no score, and are left out"),
        (loops, "pair a protein with itself, and are left out"),
        (list.edges.len() - loops - edges.len(), "repeat a pair, which keeps its highest score"),
    ] {
        if count > 0 {
            log::warn!("{}: {count} rows {what}", path.display());
        }
    }
    Ok((proteins, edges))
}
