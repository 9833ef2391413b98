//! Puts layers into the index and takes them out, closing the cracks that rounding leaves between grid tiles.
//!
//! Where two grids' borders all but meet, the one on the low side reaches up to the other, with its border's
//! heights. A border with no neighbour stays exactly where it is.

use super::layer::Layer;
use super::plan::Rect;
use super::storage::Terrain;

impl Layer {
    /// How far along x and z rounding may have moved a grid's borders from where they were meant to be.
    pub(super) fn slack(&self) -> [f32; 2] {
        let (Some(grid), [x, z]) = (self.grid(), self.rounding()) else { return [0.0; 2] };
        // Near zero, a border still carries the rounding of the larger numbers that it was worked out from.
        [x.max(grid.x.spacing / 2048.0), z.max(grid.z.spacing / 2048.0)]
    }

    /// A few roundings of a grid's x and z in the world.
    fn rounding(&self) -> [f32; 2] {
        let Some(grid) = self.grid() else { return [0.0; 2] };
        [(&grid.x, self.offset[0]), (&grid.z, self.offset[2])].map(|(axis, offset)| {
            (axis.origin.abs().max(axis.end.abs()) + offset.abs()) * (2.0 * f32::EPSILON)
        })
    }

    /// Two grids adjoin, or overlap, if these rectangles meet.
    fn surroundings(&self) -> Rect {
        let cover @ Rect { min, max } = self.cover();
        // A ground can lie wholly between two floats, and still stop rays.
        let ordered = if cover == Rect::EMPTY { cover } else { cover.union(Rect { min: max, max: min }) };
        ordered.grown(self.slack())
    }
}

impl Terrain {
    /// Lets queries find a layer, if it is enabled.
    pub(super) fn place(&mut self, slot: u32) {
        let layer = self.at(slot);
        if !layer.enabled {
            return;
        }
        let (clamps, mesh) = (layer.clamps(), layer.mesh());
        let faceted = mesh.is_some_and(|mesh| !mesh.has_smooth_normals());
        let rayless = mesh.is_some_and(|mesh| mesh.bvh.is_none());
        self.clamping.extend(clamps.then_some(slot));
        self.faceted.extend(faceted.then_some(slot));
        self.rayless.extend(rayless.then_some(slot));
        self.list(slot, self.borders_of(slot));
        self.mend_seams_around(slot);
    }

    /// Hides a layer from queries.
    pub(super) fn lift(&mut self, slot: u32) {
        for slots in [&mut self.clamping, &mut self.faceted, &mut self.rayless] {
            slots.remove(&slot);
        }
        self.index.remove(slot);
        self.mend_seams_around(slot);
    }

    fn list(&mut self, slot: u32, (reach, seams): (Rect, [f32; 2])) {
        let layer = self.at_mut(slot);
        (layer.reach, layer.seams) = (reach, seams);
        let rect = layer.surroundings().union(reach).grown([2.0 * (seams[0] + seams[1]); 2]);
        self.index.insert(slot, rect, reach);
    }

    fn mend_seams_around(&mut self, slot: u32) {
        for other in self.neighbours(slot) {
            let borders = self.borders_of(other);
            if borders != (self.at(other).reach, self.at(other).seams) {
                self.index.remove(other);
                self.list(other, borders);
            }
        }
    }

    /// A layer's reach and seams. Grids that touch only at a corner count too, or four tiles could leave a
    /// pinhole between them.
    fn borders_of(&self, slot: u32) -> (Rect, [f32; 2]) {
        let (layer, cover) = (self.at(slot), self.at(slot).cover());
        let (mut reach, mut seams) = (cover, [0.0_f32; 2]);
        for other in self.neighbours(slot).into_iter().map(|other| self.at(other)) {
            for (axis, start) in other.cover().min.into_iter().enumerate() {
                reach.max[axis] = reach.max[axis].max(start.next_down());
                let apart = (start - cover.max[axis]).abs();
                if start > cover.max[axis] || apart <= layer.slack()[axis] + other.slack()[axis] {
                    seams[axis] = seams[axis].max(apart + layer.rounding()[axis] + other.rounding()[axis]);
                }
            }
        }
        (reach, seams)
    }

    /// The other listed grids that a grid adjoins or overlaps.
    fn neighbours(&self, slot: u32) -> Vec<u32> {
        if self.at(slot).grid().is_none() {
            return Vec::new();
        }
        let around = self.at(slot).surroundings();
        let adjoins = |layer: &Layer| layer.grid().is_some() && layer.surroundings().meets(&around);
        let mut slots = self.index.meeting(&around);
        slots.retain(|&other| other != slot && adjoins(self.at(other)));
        slots
    }
}
