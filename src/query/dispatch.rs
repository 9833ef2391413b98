//! Sends a checked call to the kernels or to the reference. No other part of a query knows the reference.

use super::view::View;
use super::{pipeline, scan};
use crate::batch::{Area, Output, Probes, Scan, Summary};
use crate::collide::{Prism, SphereMidphase};
use crate::grid::{HeightGrid, Outline};
use crate::mesh::TriangleMesh;
use crate::reference::exhaustive::Exhaustive;
use crate::reference::{area, lane};
use crate::simd::{Runner, dispatch};

impl Runner {
    #[inline(always)]
    pub(super) fn sample(self, view: View<'_>, probes: &Probes<'_>, output: &mut Output<'_>) -> Summary {
        match (self, view) {
            (Self::Kernels(engine), _) => pipeline::run(view, engine, probes, output),
            (Self::Reference, View::Shape(shape)) => lane::sample(&shape, probes, output),
            (Self::Reference, View::Terrain(layers)) => lane::sample(&layers, probes, output),
        }
    }

    pub(super) fn scan(self, view: View<'_>, scan: &Scan<'_>, heights: &mut [f32]) -> Summary {
        match (self, view) {
            (Self::Kernels(engine), _) => scan::run(view, engine, scan, heights),
            (Self::Reference, View::Shape(shape)) => lane::scan(&shape, scan, heights),
            (Self::Reference, View::Terrain(layers)) => lane::scan(&layers, scan, heights),
        }
    }

    /// The area of each outline on its grid.
    pub(super) fn survey(self, pairs: &[(&HeightGrid, Outline)], wants_slopes: bool, areas: &mut [Area]) {
        let Self::Kernels(engine) = self else {
            return pairs
                .iter()
                .zip(areas)
                .for_each(|((grid, outline), area)| *area = area::survey(grid, outline));
        };
        dispatch!(engine, |s| for (at, (grid, outline)) in pairs.iter().enumerate() {
            pairs.get(at + 1).iter().for_each(|(grid, outline)| grid.prefetch_area(outline));
            areas[at] = grid.survey(s, outline, wants_slopes);
        });
    }

    pub(super) fn touches(self, prism: &Prism<'_>, mesh: &TriangleMesh) -> bool {
        match self {
            Self::Kernels(engine) => prism.touches_mesh(engine, mesh),
            Self::Reference => mesh.records.iter().any(|record| prism.touches(record.corners())),
        }
    }

    #[inline]
    pub(super) fn midphase(&self) -> &dyn SphereMidphase {
        match self {
            Self::Kernels(engine) => engine,
            Self::Reference => &Exhaustive,
        }
    }
}
