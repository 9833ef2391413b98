//! Sends a checked call to the kernels or to the reference. No other part of a query knows the reference.

use super::view::View;
use super::{pipeline, scan};
use crate::batch::{Area, AreaColumns, LaneSet, Output, Probes, Scan, SiteColumns, Summary};
use crate::collide::{Prism, SphereMidphase};
use crate::grid::{HeightGrid, Outlines, Survey, Tiles};
use crate::math::vector::load;
use crate::mesh::TriangleMesh;
use crate::reference::exhaustive::Exhaustive;
use crate::reference::{area, lane};
use crate::simd::{Floats, Mask, Owners, Runner, SMALL, Scalar, Simd, dispatch, enter, set_bits, step};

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

    /// Fills the empty `areas` of the sites that are wanted, which are in their grids' coordinates. `is_gap` judges the runs
    /// beyond the borders, of a site that has any and no other hole.
    pub(super) fn survey<'a>(
        self,
        grids: impl Owners<'a, HeightGrid>,
        (sites, lanes, are_discs): (&SiteColumns, LaneSet, bool),
        (areas, wants_slopes): (&mut AreaColumns, bool),
        is_gap: &dyn Fn(usize, [[f32; 2]; 4]) -> bool,
    ) {
        let Self::Kernels(engine) = self.compiled() else {
            return (0..sites.len).filter(|&row| lanes.has(row)).for_each(|row| {
                let outlines = Outlines::new(
                    &grids.of(row).tile().splat(Scalar),
                    load(Scalar, &sites.columns, row),
                    are_discs,
                );
                let (area, beyond) = area::survey(grids.of(row), &outlines);
                let has_hole = area.has_hole
                    || (beyond.iter().any(|[first, last]| first <= last) && is_gap(row, beyond));
                areas.set(row, Area { has_hole, ..area });
            });
        };
        dispatch!(engine, |s| for at in s.vectors(sites.len) {
            let (tiles, live) = (Tiles::of(s, grids, at), s.live(at, sites.len) & s.mask(lanes.bits(at)));
            let outlines = step!(s, Outlines::new(&tiles, load(s, &sites.columns, at), are_discs));
            let mut found = Survey::empty(s);
            enter!(
                s,
                tiles.survey(
                    s,
                    &HeightGrid::of_lanes(s, grids, at),
                    (&outlines, live),
                    wants_slopes,
                    &mut found
                )
            );
            let mut crosses = s.mask(0);
            for [first, last] in found.beyond {
                crosses = crosses | first.le(last);
            }
            for (column, extreme) in areas.extremes.iter_mut().zip(found.extremes) {
                s.store(column, at, extreme);
            }
            areas.holes.add(at, found.has_hole.bits());
            for row in set_bits((crosses & !found.has_hole).bits()) {
                areas.holes.add(at + row, is_gap(at + row, step!(s, lane_of(s, &found.beyond, row))).into());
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

#[inline(always)]
fn lane_of<S: Simd>(s: S, runs: &[[S::F; 2]; 4], lane: usize) -> [[f32; 2]; 4] {
    let mut own = [[0.0; 2]; 4];
    for (end, ends) in own.as_flattened_mut().iter_mut().zip(runs.as_flattened()) {
        *end = s.spill(*ends)[lane];
    }
    own
}
