//! What a [`Block`] has found for one lane.

use std::iter::successors;

use glam::{Vec2, Vec3};

use super::block::{Block, CELLS, GENTLE, Piece, Underfoot};
use super::gentle::{GENTLE_SHARE, SEAM_SHARE};
use super::nearby::{Nearby, Omitted};
use super::placed::Placed;
use super::probes::{Cylinder, Surroundings};
use super::seams::are_joined;
use crate::ids::LayerId;
use crate::math::lesser;
use crate::shape::Shape;
use crate::simd::prefetch_whole;
use crate::terrain::{Layer, View};

const MOST_CYLINDERS: f32 = 16.0;

impl<'a> Block<'a> {
    /// Whether a lane that [`search`](Self::search) did not give is on open ground after all, as no triangle of the leaves
    /// near it is within its reach.
    #[inline]
    pub(crate) fn is_open(&mut self, lane: usize) -> bool {
        self.standing.has(lane) && self.is_clear(lane, self.courses[2][lane][3])
    }

    /// Whether no listed triangle over some height is within a lane's reach of its straight path. A row of cylinders holds a long
    /// path much closer than one.
    #[inline(always)]
    fn is_clear(&mut self, lane: usize, low: f32) -> bool {
        let ((feet, region), size) = (self.region(lane), self.measures[0][lane]);
        let (half, mut radius) = (region.centre.length(), self.courses[2][lane][2]);
        let count = lesser(2.0 * half / size, MOST_CYLINDERS - 1.0) as u32 + 1;
        let share = 1.0 / count as f32;
        radius -= half * (1.0 - share);
        let near = self.surroundings(lane, feet, size);
        (0..count).all(|number| {
            let centre = region.centre * ((2 * number + 1) as f32 * share);
            near.listed_wall(&Cylinder { centre, radius, low, ..region }, 0.0).is_none()
        })
    }

    /// Whether a lane is in the air throughout its move: over a gentle grid or none, and with no triangle within its reach,
    /// nor within `margin` under it.
    #[inline]
    pub(crate) fn is_aloft(&mut self, lane: usize, margin: f32) -> bool {
        let ((feet, _), dip) = (self.region(lane), self.courses[2][lane][3]);
        let (low, mut grids, mut has_leaves) = (lesser(self.moves[4][lane], 0.0) + dip, 0, false);
        for piece in list(&self.pieces, self.heads[lane]) {
            // The block keeps one grid's height, at the end of the move.
            match piece.leaf {
                GENTLE if grids == 0 && self.ends[1][lane] < feet.y + low => grids += 1,
                GENTLE | CELLS => return false,
                _ => has_leaves = true,
            }
        }
        // Ground that a grid extends beyond its border is in no list.
        let is_listed = !self.unlisted.has(lane) && (grids > 0 || !self.nearby.view.clamps());
        is_listed && (!has_leaves || self.is_clear(lane, low - margin))
    }

    pub(super) fn has_gentle_grid(&self, lane: usize) -> bool {
        list(&self.pieces, self.heads[lane]).any(|piece| piece.leaf == GENTLE)
    }

    /// Whether the grids whose borders are near a lane meet in seams that it would not notice, and that a height query closes.
    #[inline(never)]
    pub(super) fn is_on_one_surface(&self, lane: usize) -> bool {
        let (feet, region) = self.region(lane);
        let (limit, tolerance) = (self.courses[0][lane][3], self.courses[2][lane][1] * SEAM_SHARE);
        let tiles = || {
            list(&self.pieces, self.heads[lane]).filter(|piece| piece.leaf == CELLS).map(|piece| piece.layer)
        };
        let width = |tile: &Layer| lesser(tile.tolerances[0], tile.tolerances[1]) * tile.transform.scale;
        let gap = tiles().fold(tolerance, |gap, tile| lesser(tile.map_or(0.0, width) * 0.5, gap));
        are_joined(tiles().filter_map(|tile| self.placed(tile)), (feet, &region), |one, other| {
            let Vec3 { x, y, z } = (one - other).abs();
            x + z <= gap && y + (x + z) * limit <= tolerance
        })
    }

    /// The layer and the material where a lane on open ground ends.
    #[inline]
    pub(crate) fn ground(&self, lane: usize) -> (LayerId, u8) {
        match self.grounds[lane] {
            Underfoot::Triangle(layer, triangle) => self
                .placed(layer)
                .map_or((LayerId::NONE, 0), |layer| (layer.id, layer.shape.material(triangle))),
            Underfoot::Named(layer, material) => (layer, material),
        }
    }

    /// A lane's feet, and its region relative to them.
    #[inline(always)]
    fn region(&self, lane: usize) -> (Vec3, Cylinder) {
        let ([x, y, z, _], [dx, dz, radius, low], [high, ..]) =
            (self.courses[0][lane], self.courses[1][lane], self.courses[2][lane]);
        (Vec3::new(x, y, z), Cylinder { centre: Vec2::new(dx, dz) * 0.5, radius, low, high })
    }

    /// Lists a lane's triangles.
    #[inline(never)]
    pub(crate) fn surroundings(&mut self, lane: usize, feet: Vec3, radius: f32) -> &mut Nearby<'a> {
        if std::mem::replace(&mut self.listed, lane) == lane {
            return &mut self.nearby;
        }
        self.nearby.restart(feet, radius, LayerId::NONE);
        if self.unlisted.has(lane) {
            return &mut self.nearby;
        }
        self.nearby.open(self.region(lane).1);
        // A list that overflows is dropped, and each test then gathers its own.
        let (mut last, overflow) = (None, &mut |_: &_| {});
        for piece in list(&self.pieces, self.heads[lane]) {
            let Some(layer) = self.placed(piece.layer) else { continue };
            let (_, relative) = match &last {
                Some(known @ (id, _)) if *id == layer.id => known,
                _ => last.insert((layer.id, self.nearby.add_layer(layer, overflow))),
            };
            match (layer.shape, piece.leaf) {
                (Shape::Grid(grid), GENTLE) if self.nearby.omitted.is_none() => {
                    prefetch_whole(grid);
                    let (slope, tolerance) =
                        (self.courses[0][lane][3] * GENTLE_SHARE, self.courses[2][lane][1]);
                    self.nearby.omitted = Some(Omitted { layer, slope, tolerance });
                }
                (Shape::Grid(grid), _) => self.nearby.add_cells((layer, relative), grid, overflow),
                (Shape::Mesh(mesh), leaf) => {
                    self.nearby.add_leaf((layer, relative), &mesh.leaves()[leaf as usize], overflow)
                }
            }
        }
        &mut self.nearby
    }

    #[inline(always)]
    fn placed(&self, layer: Option<&'a Layer>) -> Option<Placed<'a>> {
        match self.nearby.view {
            View::Shape(shape) => Some(shape.into()),
            View::Terrain(_) => layer.map(Placed::from),
        }
    }
}

#[inline(always)]
fn list<'a>(pieces: &[Piece<'a>], head: u16) -> impl Iterator<Item = Piece<'a>> {
    successors(pieces.get(head as usize), |piece| pieces.get(piece.next as usize)).copied()
}
