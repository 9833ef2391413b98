//! Puts layers into the index and takes them out, closing the cracks that rounding leaves between grid tiles.
//!
//! Where two grids' borders all but meet, the one on the low side reaches up to the other, with its border's
//! heights. A border with no neighbour stays exactly where it is.

use super::plan::Rect;
use super::{Layer, Terrain};

impl Layer {
    /// How far along x and z rounding may have moved a grid's borders from where they were meant to be.
    pub(super) fn slack(&self) -> [f32; 2] {
        let Some(grid) = self.grid() else { return [0.0; 2] };
        [(&grid.x, self.offset[0]), (&grid.z, self.offset[2])].map(|(axis, offset)| {
            let magnitude = axis.origin.abs().max(axis.end.abs()) + offset.abs();
            // Near zero, a border still carries the rounding of the larger numbers that it was worked out from.
            (magnitude * (2.0 * f32::EPSILON)).max(axis.spacing / 2048.0)
        })
    }

    /// Two grids adjoin, or overlap, if these rectangles meet.
    fn surroundings(&self) -> Rect {
        self.cover().grown(self.slack())
    }
}

impl Terrain {
    /// Lets queries find a layer, if it is enabled.
    pub(super) fn place(&mut self, slot: u32) {
        let layer = self.at(slot);
        if !layer.enabled {
            return;
        }
        if layer.clamps() {
            self.clamping.insert(slot);
        } else if layer.mesh().is_some_and(|mesh| !mesh.has_smooth_normals()) {
            self.faceted.insert(slot);
        }
        self.list(slot, self.reach_of(slot));
        self.mend_seams_around(slot);
    }

    /// Hides a layer from queries.
    pub(super) fn lift(&mut self, slot: u32) {
        self.clamping.remove(&slot);
        self.faceted.remove(&slot);
        self.index.remove(slot);
        self.mend_seams_around(slot);
    }

    fn list(&mut self, slot: u32, reach: Rect) {
        let layer = self.at_mut(slot);
        layer.reach = reach;
        let Rect { min, max } = layer.surroundings();
        self.index.insert(slot, Rect { min, max: [0, 1].map(|axis| max[axis].max(reach.max[axis])) });
    }

    fn mend_seams_around(&mut self, slot: u32) {
        for other in self.neighbours(slot) {
            let reach = self.reach_of(other);
            if reach != self.at(other).reach {
                self.index.remove(other);
                self.list(other, reach);
            }
        }
    }

    /// Grids that touch only at a corner count too, or four tiles could leave a pinhole between them.
    fn reach_of(&self, slot: u32) -> Rect {
        let mut reach = self.at(slot).cover();
        for other in self.neighbours(slot) {
            let start = self.at(other).cover().min;
            reach.max = [0, 1].map(|axis| reach.max[axis].max(start[axis].next_down()));
        }
        reach
    }

    /// The other listed grids that a grid adjoins or overlaps.
    fn neighbours(&self, slot: u32) -> Vec<u32> {
        if self.at(slot).grid().is_none() {
            return Vec::new();
        }
        let around = self.at(slot).surroundings();
        let adjoins = |layer: &Layer| layer.grid().is_some() && layer.surroundings().meets(&around);
        self.index
            .meeting(&around)
            .into_iter()
            .filter(|&other| other != slot && adjoins(self.at(other)))
            .collect()
    }
}
