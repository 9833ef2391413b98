//! Spheres through a ground: a packet through the filter, and those that remain through the exact search.

use super::view::View;
use crate::batch::{Hit, Ray, Rays, SurfacePoint};
use crate::geometry::ray::{Intersections, Line, PACKET};
use crate::geometry::sphere::{Search, Sphere};
use crate::grid::{Axis, HeightGrid};
use crate::mesh::{Shortlist, Shortlists};
use crate::simd::{Engine, Runner};
use crate::terrain::{BroadPhase, Shape};

/// Answers a batch of spheres, a packet at a time.
pub(crate) struct Sweeper<'a> {
    view: View<'a>,
    runner: Runner,
    shortlists: Shortlists,
}

impl<'a> Sweeper<'a> {
    #[inline]
    pub(crate) fn new(view: View<'a>, runner: Runner) -> Self {
        Self { view, runner, shortlists: Shortlists::new() }
    }

    /// Starts on up to a packet of paths, and gives a bit for each whose sphere surely touches nothing. A line
    /// between a point and itself is a sphere at rest.
    pub(crate) fn filter(&mut self, paths: &Rays<'_>) -> u32 {
        match (self.runner, self.view) {
            (Runner::Kernels(engine), View::Shape(Shape::Grid(grid))) => grid.filter_spheres(engine, paths),
            (Runner::Kernels(engine), View::Shape(Shape::Mesh(mesh))) => {
                mesh.filter_spheres(engine, paths, &mut self.shortlists)
            }
            (Runner::Kernels(engine), View::Terrain(layers)) => match self.view.lone_grid() {
                Some((grid, _, offset)) => filter_moved(engine, grid, offset, paths),
                None => layers.filter_spheres(paths),
            },
            (Runner::Reference, _) => 0,
        }
    }

    /// The answer for a lane of that packet.
    pub(super) fn hit(&self, lane: usize, sphere: Sphere) -> Hit {
        let broad = self.runner.broad_phase();
        match self.shortlists.get(lane) {
            Some(shortlist) => self.view.sphere_hit(&Filtered { shortlist, broad }, sphere),
            None => self.view.sphere_hit(broad, sphere),
        }
    }
}

/// Filters paths over a grid that is moved by `offset`. The radii grow by the rounding of that move.
fn filter_moved(engine: Engine, grid: &HeightGrid, offset: [f32; 3], paths: &Rays<'_>) -> u32 {
    if offset == [0.0; 3] {
        return grid.filter_spheres(engine, paths);
    }
    let (mut ends, mut radii, mut over) = ([[[0.0; PACKET]; 3]; 2], [0.0; PACKET], 0);
    for lane in 0..paths.len() {
        let (Ray { origin, aim, radius, .. }, mut size) = (paths.lane(lane), 0.0);
        for axis in 0..3 {
            ends[0][axis][lane] = origin[axis] - offset[axis];
            ends[1][axis][lane] = aim[axis] - if paths.ends_at_aim { offset[axis] } else { 0.0 };
            size += origin[axis].abs()
                + offset[axis].abs()
                + if paths.ends_at_aim { aim[axis].abs() } else { 0.0 };
        }
        radii[lane] = if radius >= 0.0 { radius + 8.0 * f32::EPSILON * size } else { radius };
        // A layer reaches a rounding further than its grid, so a centre there may be buried.
        let is_over = |lines: &Axis, axis: usize| (lines.origin..=lines.end).contains(&ends[0][axis][lane]);
        over |= u32::from(is_over(&grid.x, 0) & is_over(&grid.z, 2)) << lane;
    }
    let [origin, aim] = ends.each_ref().map(|end| end.each_ref().map(|column| &column[..paths.len()]));
    over & grid.filter_spheres(engine, &Rays { origin, aim, ..paths.radii(&radii[..paths.len()]) })
}

/// The broad phase of a sphere that has been through a mesh's tree already.
struct Filtered<'a> {
    shortlist: &'a Shortlist,
    broad: &'a dyn BroadPhase,
}

impl BroadPhase for Filtered<'_> {
    fn sweep_sphere(&self, shape: Shape<'_>, search: &mut Search) {
        match shape {
            Shape::Mesh(mesh) => mesh.offer_shortlist(self.shortlist, search),
            Shape::Grid(_) => self.broad.sweep_sphere(shape, search),
        }
    }

    fn cast_line(&self, shape: Shape<'_>, line: &Line, intersections: &mut Intersections<'_>) {
        self.broad.cast_line(shape, line, intersections);
    }

    fn surface_at(&self, grid: &HeightGrid, x: f32, z: f32) -> Option<SurfacePoint> {
        self.broad.surface_at(grid, x, z)
    }

    fn culls_layers(&self) -> bool {
        self.broad.culls_layers()
    }
}

impl View<'_> {
    /// The nearest contact of an upright capsule, as [`Ground::overlap`](crate::Ground::overlap) gives a sphere's.
    pub(crate) fn capsule_hit(self, runner: Runner, bottom: [f32; 3], top: f32, radius: f32) -> Hit {
        self.sphere_hit(runner.broad_phase(), Sphere::capsule(bottom, top, radius))
    }

    /// The answer for a sphere that moves or rests.
    pub(super) fn sphere_hit(self, broad: &dyn BroadPhase, sphere: Sphere) -> Hit {
        match self {
            Self::Terrain(layers) => layers.sphere_hit(broad, sphere),
            Self::Shape(shape) => (shape.contact(broad, sphere))
                .map_or(Hit::MISS, |contact| shape.sphere_hit(&sphere, &contact)),
        }
    }
}
