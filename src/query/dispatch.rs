//! Sends a checked call to the kernels or to the reference. No other part of a query knows the reference.

use super::view::View;
use super::{pipeline, scan};
use crate::batch::{Output, Probes, Scan, Summary};
use crate::collide::SphereMidphase;
use crate::reference::exhaustive::Exhaustive;
use crate::reference::lane;
use crate::simd::{Runner, SMALL};

impl Runner {
    #[inline(always)]
    pub(super) fn sample(self, view: View<'_>, probes: &Probes<'_>, output: &mut Output<'_>) -> Summary {
        match (self.compiled(), view) {
            (Self::Kernels(engine), _) => pipeline::run(view, engine, probes, output),
            (Self::Reference, View::Shape(shape)) => lane::sample(&shape, probes, output),
            (Self::Reference, View::Terrain(layers)) => lane::sample(&layers, probes, output),
        }
    }

    pub(super) fn scan(self, view: View<'_>, scan: &Scan<'_>, heights: &mut [f32]) -> Summary {
        match (self.compiled(), view) {
            (Self::Kernels(engine), _) => scan::run(view, engine, scan, heights),
            (Self::Reference, View::Shape(shape)) => lane::scan(&shape, scan, heights),
            (Self::Reference, View::Terrain(layers)) => lane::scan(&layers, scan, heights),
        }
    }

    #[inline]
    pub(super) fn midphase(&self) -> &dyn SphereMidphase {
        match self {
            Self::Kernels(engine) => engine,
            Self::Reference if SMALL => unreachable!(),
            Self::Reference => &Exhaustive,
        }
    }
}
