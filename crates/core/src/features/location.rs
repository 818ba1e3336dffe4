//! The paper's four comparisons of two sets of compartments. They are absent unless both proteins are
//! annotated.

use fearless_simd::dispatch;
use plexmap_trees::Kernel;

use super::lane::{Lane, smaller, when};
use super::products::Products;
use super::vectors::Vectors;
use super::{Family, Feature, Filler, Kind, Order, Part, Rank};
use crate::data::evidence::Locations;

struct Sets {
    source: String,
    members: Products,
    sizes: Vec<f32>,
}

pub fn part(locations: &Locations, order: &Order) -> Box<dyn Part> {
    let cells = locations
        .sets
        .iter()
        .flat_map(|(protein, set)| set.iter().map(|&at| (order.rank(*protein), at, 1.0)));
    let members = Vectors::from_cells(order.len(), locations.compartments.len(), cells);
    let sizes = members.summarise(|set| when(!set.is_empty(), set.len() as f32));
    Box::new(Sets { source: locations.name.clone(), members: Products::new(members), sizes })
}

impl Part for Sets {
    fn features(&self) -> Vec<Feature> {
        let feature = |measure| Feature::new(&self.source, measure, Kind::Location, Family::CoLocalisation);
        vec![feature("overlap"), feature("equal"), feature("jaccard").supporting(0.5), feature("inclusion")]
    }

    fn filler<'a>(&'a self, columns: &[Rank]) -> Filler<'a> {
        let (mut panel, sizes) = (self.members.panel(columns), Lane::gather(&self.sizes, columns));
        Box::new(move |rows, sink| {
            dispatch!(Kernel::best().level(), simd => {
                for (row, &rank) in
                    rows.iter().enumerate().filter(|&(_, &rank)| self.sizes[rank as usize] > 0.0)
                {
                    let (own, shared) =
                        (self.sizes[rank as usize], panel.dot(simd, rank));
                    let union = Lane::each(|c| own + sizes[c] - shared[c]);
                    let both = |c: usize, value| when(sizes[c] > 0.0, value);
                    sink.put(simd, 0, row, &Lane::each(|c| both(c, shared[c])));
                    sink.put(simd, 1, row, &Lane::each(|c| both(c, f32::from(shared[c] == union[c]))));
                    sink.put(simd, 2, row, &Lane::each(|c| shared[c] / union[c]));
                    sink.put(
                        simd,
                        3,
                        row,
                        &Lane::each(|c| both(c, f32::from(shared[c] == smaller(own, sizes[c])))),
                    );
                }
            })
        })
    }
}
