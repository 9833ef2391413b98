//! Sends a checked call to the kernels or to the reference. No other part of a query knows the reference.

use std::slice::from_ref;

use super::view::View;
use super::{pipeline, scan};
use crate::batch::{Area, LaneSet, Output, Probes, Scan, Site, Summary};
use crate::collide::{Prism, SphereMidphase};
use crate::grid::{HeightGrid, Outlines, Survey, Tiles};
use crate::mesh::TriangleMesh;
use crate::reference::exhaustive::Exhaustive;
use crate::reference::{area, lane};
use crate::simd::{
    Floats, MAX_WIDTH, Mask, Owners, Runner, SMALL, Scalar, Simd, dispatch, enter, set_bits, step,
};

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

    /// Gives `take` the number, the area and any runs beyond the borders of each site that is wanted, which is in its grid's coordinates.
    #[inline(always)]
    pub(super) fn survey<'a>(
        self,
        grids: impl Owners<'a, HeightGrid>,
        (sites, lanes, are_discs): (&[Site], LaneSet, bool),
        wants_slopes: bool,
        mut take: impl FnMut(usize, Area, Option<[[f32; 2]; 4]>),
    ) {
        let Self::Kernels(engine) = self else {
            return sites.iter().enumerate().filter(|&(row, _)| lanes.has(row)).for_each(|(row, site)| {
                let (tiles, site) = (
                    grids.of(row).tile().splat(Scalar),
                    Scalar.gather_records(bytemuck::must_cast_slice(from_ref(site)), Scalar.splat_int(0)),
                );
                let (area, beyond) = area::survey(grids.of(row), &Outlines::new(&tiles, site, are_discs));
                take(row, area, Some(beyond).filter(|runs| runs.iter().any(|[first, last]| first <= last)));
            });
        };
        dispatch!(engine, |s| for at in s.vectors(sites.len()) {
            let (rows, live) = (s.lane_numbers(at), s.live(at, sites.len()) & s.mask(lanes.bits(at)));
            let tiles = Tiles::of(s, grids, at);
            let outlines = step!(
                s,
                Outlines::new(
                    &tiles,
                    s.gather_records(bytemuck::must_cast_slice(sites), rows << 3),
                    are_discs
                )
            );
            let Survey { extremes, has_hole, beyond } = enter!(
                s,
                tiles.survey(s, &HeightGrid::of_lanes(s, grids, at), (&outlines, live), wants_slopes)
            );
            let (lowest, highest, steepness) =
                (s.spill(extremes[0]), s.spill(extremes[1]), s.spill(extremes[2]));
            let (mut runs, mut crosses) = ([[[0.0; MAX_WIDTH]; 2]; 4], 0);
            for (run, [first, last]) in runs.iter_mut().zip(beyond) {
                (*run, crosses) = ([s.spill(first), s.spill(last)], crosses | first.le(last).bits());
            }
            for row in set_bits(live.bits()) {
                let has_hole = has_hole.bits() >> row & 1 == 1;
                let area =
                    Area { lowest: lowest[row], highest: highest[row], steepness: steepness[row], has_hole };
                take(
                    at + row,
                    area,
                    (crosses >> row & 1 == 1).then(|| runs.map(|run| run.map(|ends| ends[row]))),
                );
            }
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
            Self::Reference if SMALL => unreachable!(),
            Self::Reference => &Exhaustive,
        }
    }
}
