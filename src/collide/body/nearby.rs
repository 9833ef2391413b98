//! Gathers what is near one body, and again only when a test reaches beyond it.

use glam::Vec3;

use super::facets::for_each_facet;
use super::placed::{Placed, Relative};
use super::probes::{Cone, Cylinder, Floor, Surroundings, Wall};
use super::triangles::Triangles;
use crate::batch::Ray;
use crate::grid::HeightGrid;
use crate::ids::{LayerId, NO_INDEX};
use crate::mesh::bvh::tree::{FAN, Leaf};
use crate::shape::Shape;
use crate::simd::{Engine, dispatch};
use crate::terrain::{Kinds, View};

/// Takes a list of triangles that has filled up, or the last.
type Test<'a, 't> = &'t mut dyn FnMut(&Triangles<'a>);

/// A gentle grid under the origin, whose facets the list does without: a cone meets it only with its tip.
#[derive(Clone, Copy)]
pub(super) struct Omitted<'a> {
    pub(super) layer: Placed<'a>,
    /// The most that it rises for each unit of run, and that a height on it is out by.
    pub(super) slope: f32,
    pub(super) tolerance: f32,
}

pub(crate) struct Nearby<'a> {
    triangles: Triangles<'a>,
    pub(super) view: View<'a>,
    pub(super) engine: Engine,
    origin: Vec3,
    radius: f32,
    ignored: LayerId,
    /// Where the triangles were gathered from, and whether the list holds them all.
    region: Cylinder,
    is_whole: bool,
    pub(super) omitted: Option<Omitted<'a>>,
    expected: Option<Cylinder>,
    /// How much further than a test reaches it gathers, for the tests that follow.
    spare: f32,
}

impl<'a> Nearby<'a> {
    #[inline]
    pub(crate) fn new(view: View<'a>, engine: Engine) -> Self {
        let (triangles, region) = (Triangles::new(), Cylinder::around(Vec3::ZERO, Vec3::ZERO));
        Self {
            triangles,
            view,
            engine,
            origin: Vec3::ZERO,
            radius: 1.0,
            ignored: LayerId::NONE,
            region,
            is_whole: false,
            omitted: None,
            expected: None,
            spare: 0.0,
        }
    }

    /// Starts an empty list for a region.
    #[inline]
    pub(super) fn open(&mut self, region: Cylinder) {
        self.triangles.clear();
        (self.region, self.is_whole, self.omitted) = (region, true, None);
    }

    #[inline]
    pub(super) fn add_layer(&mut self, layer: Placed<'a>, test: Test<'a, '_>) -> Relative {
        self.make_room(None, test);
        self.triangles.push_layer(layer);
        layer.relative_to(self.origin)
    }

    #[inline(never)]
    pub(super) fn add_leaf(
        &mut self,
        (layer, relative): (Placed<'a>, &Relative),
        leaf: &Leaf,
        test: Test<'a, '_>,
    ) {
        self.make_room(Some(layer), test);
        let is_grid = matches!(layer.shape, Shape::Grid(_));
        dispatch!(self.engine, |s| self.triangles.push_leaf(
            s,
            leaf,
            (relative, is_grid),
            self.region.bounds()
        ));
    }

    /// Packs the facets into leaves, which are placed and culled a vector at a time.
    #[inline(never)]
    pub(super) fn add_cells(
        &mut self,
        placed @ (layer, relative): (Placed<'a>, &Relative),
        grid: &HeightGrid,
        test: Test<'a, '_>,
    ) {
        let (near, radius) = (relative.own_box(&self.region), self.radius / layer.transform.scale);
        let (mut leaf, mut len) = (Leaf { coordinates: [[[0.0; FAN]; 3]; 3], triangles: [NO_INDEX; FAN] }, 0);
        let columns = grid.x.cell_at(near.min[0])..grid.x.cell_at(near.max[0]) + 1;
        for row in grid.z.cell_at(near.min[2])..grid.z.cell_at(near.max[2]) + 1 {
            for column in columns.clone() {
                for_each_facet(
                    grid,
                    [column, row],
                    (&near, radius),
                    #[inline(always)]
                    |number, corners: [[f32; 3]; 3]| {
                        for (index, corner) in corners.into_iter().enumerate() {
                            let [x, y, z] = &mut leaf.coordinates;
                            [x[index][len], y[index][len], z[index][len]] = corner;
                        }
                        (leaf.triangles[len], len) = (number, (len + 1) % FAN);
                        if len == 0 {
                            self.add_leaf(placed, &leaf, test);
                        }
                    },
                );
            }
        }
        if len > 0 {
            leaf.triangles[len..].fill(NO_INDEX);
            self.add_leaf(placed, &leaf, test);
        }
    }

    /// Tests and empties a full list, so that no density of triangles can overflow it.
    #[inline(always)]
    fn make_room(&mut self, current: Option<Placed<'a>>, test: Test<'a, '_>) {
        if self.triangles.is_full() {
            test(&self.triangles);
            self.triangles.clear();
            // Each test then gathers no more than it needs.
            (self.is_whole, self.expected, self.spare) = (false, None, 0.0);
            current.into_iter().for_each(|layer| self.triangles.push_layer(layer));
        }
    }

    /// Drops the list if the grid that it omits may come into a cylinder.
    #[inline(always)]
    fn require_grid(&mut self, within: &Cylinder) {
        self.is_whole &= self.omitted.as_ref().is_none_or(|grid| grid.is_under(self.origin, within));
    }

    /// [`wall`](Surroundings::wall), but it may pass over the [`Omitted`] grid.
    #[inline(always)]
    pub(super) fn listed_wall(&mut self, within: &Cylinder, chamfer: f32) -> Option<Wall<'a>> {
        let (engine, mut nearest) = (self.engine, None);
        self.pass(within, |triangles| triangles.wall(engine, (within, chamfer), false, &mut nearest));
        nearest
    }

    /// Gives `test` at least the triangles within a cylinder, and those of grids above it.
    #[inline(always)]
    fn pass(&mut self, within: &Cylinder, mut test: impl FnMut(&Triangles<'a>)) {
        if !(self.is_whole && self.region.holds(within)) {
            self.gather(within, &mut test);
        }
        test(&self.triangles);
    }

    #[inline(never)]
    fn gather(&mut self, within: &Cylinder, test: Test<'a, '_>) {
        let (Cylinder { centre, radius, low, high }, spare) = (*within, self.spare);
        let grown = Cylinder { centre, radius: radius + spare, low: low - spare, high: high + spare };
        self.open(self.expected.filter(|expected| expected.holds(within)).unwrap_or(grown));
        let (engine, region) = (self.engine, self.region);
        match self.view {
            View::Shape(shape) => self.add_whole(shape.into(), test),
            View::Terrain(layers) => {
                let ([from, to], radius) = region.as_segment(self.origin);
                layers.along(&engine, Kinds::All, &Ray::between(from, to).radius(radius), |layer| {
                    if layer.id != self.ignored {
                        self.add_whole(layer.into(), test);
                    }
                    f32::INFINITY
                });
            }
        }
    }

    fn add_whole(&mut self, layer: Placed<'a>, test: Test<'a, '_>) {
        let relative = self.add_layer(layer, test);
        match layer.shape {
            Shape::Grid(grid) => self.add_cells((layer, &relative), grid, test),
            Shape::Mesh(mesh) => mesh.for_each_leaf(self.engine, &relative.own_box(&self.region), |leaf| {
                self.add_leaf((layer, &relative), leaf, test)
            }),
        }
    }
}

impl<'a> Surroundings<'a> for Nearby<'a> {
    #[inline]
    fn restart(&mut self, origin: Vec3, radius: f32, ignored: LayerId) {
        (self.origin, self.radius, self.ignored, self.is_whole) = (origin, radius, ignored, false);
        (self.expected, self.spare) = (None, radius * 0.5);
    }

    #[inline]
    fn expect(&mut self, region: Cylinder) {
        self.expected = Some(region);
    }

    fn wall_to_head(&mut self, within: Cylinder, chamfer: f32) -> Option<Wall<'a>> {
        self.require_grid(&within);
        self.listed_wall(&within, chamfer)
    }

    fn grid_above(&mut self, within: Cylinder) -> Option<Wall<'a>> {
        let (engine, mut nearest) = (self.engine, None);
        self.pass(&Cylinder { high: within.low, ..within }, |triangles| {
            if triangles.grid_top >= within.low {
                let endless = Cylinder { high: f32::INFINITY, ..within };
                triangles.wall(engine, (&endless, 0.0), true, &mut nearest);
            }
        });
        nearest
    }

    fn floor(&mut self, within: &Cylinder, cone: &Cone, floor: &mut Floor<'a>) {
        let (engine, origin) = (self.engine, self.origin);
        self.pass(
            within,
            #[inline(always)]
            |triangles| {
                triangles.layers().for_each(|layer| floor.offer(layer.under_tip(origin, within, cone)));
                triangles.floor(engine, within, cone, floor);
            },
        );
    }

    fn cast(&mut self, from: Vec3, to: Vec3) -> f32 {
        let (engine, mut first) = (self.engine, f32::INFINITY);
        let within = Cylinder::around(from, to);
        self.require_grid(&within);
        self.pass(&within, |triangles| triangles.cast(engine, from, to, &mut first));
        first
    }
}

/// One copy of each pass for each back end, whoever calls it.
impl<'a> Triangles<'a> {
    #[inline(never)]
    fn wall(
        &self,
        engine: Engine,
        within: (&Cylinder, f32),
        grids_only: bool,
        nearest: &mut Option<Wall<'a>>,
    ) {
        dispatch!(engine, |s| self.find_wall(s, within, grids_only, nearest));
    }

    #[inline(never)]
    fn floor(&self, engine: Engine, within: &Cylinder, cone: &Cone, floor: &mut Floor<'a>) {
        dispatch!(engine, |s| self.drop_cone(s, within, cone, floor));
    }

    #[inline(never)]
    fn cast(&self, engine: Engine, from: Vec3, to: Vec3, first: &mut f32) {
        dispatch!(engine, |s| self.pierce(s, from, to, first));
    }
}

impl Omitted<'_> {
    /// Whether it stays out of a cylinder. That fails where a body is pushed or flies uphill, but a bare axis is always tested
    /// from the ground up.
    #[inline(always)]
    fn is_under(&self, origin: Vec3, within: &Cylinder) -> bool {
        let limit = within.low - self.slope * within.radius - 2.0 * self.tolerance;
        within.radius == 0.0
            || self.slope * within.centre.length() + self.tolerance < limit
            || self.layer.surface(origin, within.centre).is_some_and(|(height, ..)| height < limit)
    }
}
