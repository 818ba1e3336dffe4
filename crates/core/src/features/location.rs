//! The paper's four comparisons of two sets of compartments. They are absent unless both proteins are
//! annotated.

use fearless_simd::dispatch;
use plexmap_trees::Kernel;

use super::feature::{Family, Feature};
use super::lane::{Lane, smaller, when};
use super::order::{Order, Rank};
use super::part::{Filler, Outputs, Part};
use super::products::Products;
use super::sink::Output;
use super::vectors::Vectors;
use crate::data::evidence::{Kind, Locations};

struct Sets {
    outputs: Outputs,
    overlap: Output,
    equal: Output,
    jaccard: Output,
    inclusion: Output,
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
    let feature = |measure| Feature::new(&locations.name, measure, Kind::Location, Family::CoLocalisation);
    let mut outputs = Outputs::default();
    Box::new(Sets {
        overlap: outputs.add(feature("overlap")),
        equal: outputs.add(feature("equal")),
        jaccard: outputs.add(feature("jaccard").supporting(0.5)),
        inclusion: outputs.add(feature("inclusion")),
        outputs,
        members: Products::new(members),
        sizes,
    })
}

impl Part for Sets {
    fn outputs(&self) -> &Outputs {
        &self.outputs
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
                    sink.put(simd, self.overlap, row, &Lane::each(|c| both(c, shared[c])));
                    sink.put(simd, self.equal, row, &Lane::each(|c| both(c, f32::from(shared[c] == union[c]))));
                    sink.put(simd, self.jaccard, row, &Lane::each(|c| shared[c] / union[c]));
                    sink.put(
                        simd,
                        self.inclusion,
                        row,
                        &Lane::each(|c| both(c, f32::from(shared[c] == smaller(own, sizes[c])))),
                    );
                }
            })
        })
    }
}
