//! The cells of one grid around a site: the pieces that a search cuts them into, and the gaps beyond its borders.

use super::pairs::around;
use crate::batch::Site;
use crate::grid::HeightGrid;
use crate::terrain::{Layer, Layers, Rect, Transform};

/// A grid's cells, which go on beyond its borders, and a site in its own coordinates.
pub(super) struct Lattice<'a> {
    pub(super) grid: &'a HeightGrid,
    pub(super) layer: &'a Layer,
    pub(super) site: Site,
}

impl Lattice<'_> {
    /// The point in the grid's own coordinates at a column and a row, which may have fractions.
    fn point(&self, place: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.grid.axes()[axis].origin + place[axis] * self.grid.axes()[axis].spacing)
    }

    fn in_world(&self, [x, z]: [f32; 2]) -> [f32; 2] {
        let [x, _, z] = self.layer.transform.world_point([x, 0.0, z]);
        [x, z]
    }

    /// The lines around the site.
    pub(super) fn cells(&self) -> Rect {
        let (Rect { min, max }, axes) = (around(self.site), self.grid.axes());
        let place = |at: [f32; 2]| [0, 1].map(|axis| (at[axis] - axes[axis].origin) / axes[axis].spacing);
        Rect { min: place(min).map(f32::floor), max: place(max).map(|at| at.floor() + 1.0) }
    }

    /// A site in the world for the part of some cells that is around the site, unless a separating axis keeps them apart.
    pub(super) fn part(&self, cells: Rect, is_disc: bool) -> Option<Site> {
        let graze = self.grid.x.spacing.min(self.grid.z.spacing) / 1024.0;
        let site = Site { half: self.site.half.map(|half| (half - graze).max(0.0)), ..self.site };
        let rect = Rect { min: self.point(cells.min), max: self.point(cells.max) };
        let ([sin, cos], [x, z]) = (site.ahead, [0, 1].map(|axis| rect.centre()[axis] - site.centre[axis]));
        let [across, along] = Site { half: rect.sides().map(|side| side / 2.0), ..site }.reach();
        let [dx, dz] = [0, 1].map(|axis| rect.nearest_to(site.centre)[axis] - site.centre[axis]);
        let meets = match is_disc {
            true => dx * dx + dz * dz <= site.half[0] * site.half[0],
            false => {
                (x * cos - z * sin).abs() <= site.half[0] + across
                    && (x * sin + z * cos).abs() <= site.half[1] + along
            }
        };
        // A little less than the cells, so that rounding takes in no neighbour.
        let (inner, Transform { sin, cos, scale, .. }) =
            (rect.grown([-10.0 * graze; 2]), self.layer.transform);
        let part = Rect { min: inner.nearest_to(around(site).min), max: inner.nearest_to(around(site).max) };
        (meets && rect.meets(&around(site))).then(|| {
            Site::new(
                self.in_world(part.centre()),
                part.sides().map(|side| graze.max(side / 2.0) * scale),
                [sin, cos],
            )
        })
    }

    /// Whether any of a run of cells beyond a border has no other grid under it, but for one that `covers` the site alone. A
    /// neighbour is convex, so one that is under both ends is under all; failing that, the run is bisected.
    pub(super) fn has_gap(
        &self,
        layers: Layers<'_>,
        covers: &dyn Fn(&Layer) -> bool,
        border: usize,
        run: [f32; 2],
    ) -> bool {
        let ([first, last], counts) = (run, self.grid.axes().map(|axis| (axis.samples - 1) as f32));
        // A coarse cell's centre may be far from the site.
        let places = run.map(|along| {
            let mut cell = [along + 0.5; 2];
            cell[border / 2] = if border.is_multiple_of(2) { -0.5 } else { counts[border / 2] + 0.5 };
            self.in_world(around(self.site).nearest_to(self.point(cell)))
        });
        let holds = |other: &Layer| {
            let is_near = |&place: &[f32; 2]| other.is_near(other.transform.own_point(place));
            other.id() != self.layer.id() && places.iter().all(is_near) && !covers(other)
        };
        // The cells at the corners are most often another tile's.
        let middle = if first < 0.0 {
            first
        } else if last >= counts[1 - border / 2] {
            last - 1.0
        } else {
            first.midpoint(last).floor()
        };
        let halves = [[first, middle], [middle + 1.0, last]];
        !layers.grids_at(places[0]).any(holds)
            && (first == last || halves.into_iter().any(|half| self.has_gap(layers, covers, border, half)))
    }
}
