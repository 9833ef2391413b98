//! A block of spheres against one grid or mesh. Each lane is a pair already.

use super::exact::sphere::Sphere;
use super::filter::Filter;
use super::mesh_pairs::{Paths, Shortlists};
use crate::batch::{Hit, LaneSet, RayBlock, chunks};
use crate::geometry::PACKET;
use crate::grid::HeightGrid;
use crate::mesh::bvh::visits::Room;
use crate::shape::Shape;
use crate::simd::{Engine, Mask, Simd, dispatch, enter, set_bits};

impl Shape<'_> {
    /// Gives `take` the hit of each of the `lanes` that has one. They must be valid spheres, moving or at rest.
    #[inline(never)]
    pub(crate) fn touch_block(
        self,
        engine: Engine,
        (rays, lanes): (&RayBlock<'_>, LaneSet),
        room: &mut Room,
        take: &mut dyn FnMut(usize, &Hit),
    ) {
        let mut shortlists = Shortlists::new();
        for window in chunks(rays.len(), PACKET).filter(|window| lanes.bits(window.start) != 0) {
            let start = window.start;
            for row in set_bits(
                lanes.bits(start) & !self.filter(engine, &rays.lanes(window), (&mut shortlists, room)),
            ) {
                let sphere = Sphere::along(&rays.lane(start + row));
                if let Some(contact) = self.contact(&engine, sphere, shortlists.get(row)) {
                    take(start + row, &self.sphere_hit(&sphere, &contact));
                }
            }
        }
    }

    /// A bit for each of up to a packet of paths whose sphere surely touches nothing.
    fn filter(self, engine: Engine, rays: &RayBlock<'_>, shortlists: (&mut Shortlists, &mut Room)) -> u32 {
        let (Some(extent), mut clear) = (self.bounds().map(|bounds| bounds.magnitude()), 0) else { return 0 };
        match self {
            Self::Grid(grid) => dispatch!(engine, |s| for at in s.vectors(rays.len()) {
                let ((filter, sound), owners) =
                    (Filter::of_rays(s, rays, at), &HeightGrid::of_lanes(s, grid, at));
                clear |= enter!(s, grid.tile().splat(s).clears(s, owners, &filter, s.splat(extent), sound))
                    .bits()
                    << at;
            }),
            Self::Mesh(mesh) => dispatch!(engine, |s| {
                let mut paths = Paths::default();
                for at in s.vectors(rays.len()) {
                    enter!(
                        s,
                        paths.set(s, at, Filter::of_rays(s, rays, at), s.splat(extent), [s.splat(1.0); 3])
                    );
                }
                clear = paths.filter(s, mesh, rays.len(), shortlists);
            }),
        }
        clear
    }
}
