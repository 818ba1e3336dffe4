//! hu.MAP's clustering (Drew 2017): ClusterONE, then MCL inside each of its clusters.

use rayon::prelude::*;

use super::clusterone::ClusterOne;
use super::mcl::mcl;
use super::{Cluster, ranked};
use crate::sets::graph::Graph;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwoStage {
    pub clusterone: ClusterOne,
    pub inflation: f32,
}

/// The settings of hu.MAP 1.0's MCL run.
impl Default for TwoStage {
    fn default() -> Self {
        let clusterone =
            ClusterOne { min_size: 2, min_density: Some(0.2), max_overlap: 0.7, ..ClusterOne::default() };
        Self { clusterone, inflation: 7.0 }
    }
}

impl TwoStage {
    /// Weights must not be negative.
    pub fn cluster(&self, graph: &Graph) -> Vec<Cluster> {
        let split = |whole: Cluster| {
            let mut parts = mcl(&Graph::new(graph.edges_within(&whole.members)), self.inflation);
            let places = parts.iter_mut().flat_map(|part| &mut part.members);
            places.for_each(|place| *place = whole.members[place.index()]);
            parts
        };
        ranked(self.clusterone.cluster(graph).into_par_iter().flat_map_iter(split).collect())
    }
}
