//! Smooth normals for the lanes that ended on grids, with another grid in each lane.
//!
//! An outermost cell lacks some of the samples around it, which come from the tiles across its seams.

use super::collector::Collector;
use crate::batch::{BLOCK, CLAMPED, LaneSet};
use crate::grid::{Ring, first_word, read_corners};
use crate::simd::{Floats, Ints, MAX_WIDTH, Mask, NAN, Scratch, Simd, Tables, by, dispatch, set_bits, step};
use crate::terrain::layers::layer::MESH;

/// The lanes that are located, and have their samples on the way, before the first is blended.
const LEAD: usize = 2 * MAX_WIDTH;

/// The samples beyond the borders of the cells that were seen last, by slot and index. A sea may be one cell.
type Recent = [([u32; 2], Ring<f32>); 8];

impl Collector<'_, '_> {
    #[inline(never)]
    pub(super) fn smooth_grids(&mut self) {
        let (mut room, mut irregular) = (Scratch::<5, BLOCK>::new(), LaneSet::default());
        let mut located = room.lanes(self.len());
        let recent = &mut [([0; 2], Ring::default()); 8];
        let turned = self.layers.terrain.grids.index.tiers.iter().any(|tier| tier.turned > 0);
        dispatch!(self.engine, |s| for at in s.vectors(self.len() + LEAD) {
            if at < self.len() {
                irregular.add(at, step!(s, self.locate_rings(s, (at, turned), &mut located)).bits());
            }
            if let Some(at) = at.checked_sub(LEAD) {
                step!(s, self.blend_normals(s, (at, turned), &located, recent));
            }
        });
        irregular.iter().for_each(|lane| {
            let layer = self.layers.terrain.at(self.found.layer[lane]);
            let own = layer.transform.own_point(self.point(lane));
            self.found.set(lane, Some(self.layers.smoothed(layer, own, self.found.get(lane))));
        });
    }

    /// Notes each lane's slot, cell, fractions and flags, and prefetches the rows before and after its cell. Gives the
    /// lanes whose ground is not that of the cell that they fall in: clamped, or on a hole's rim.
    #[inline(always)]
    fn locate_rings<S: Simd>(
        &self,
        s: S,
        (at, turned): (usize, bool),
        located: &mut [&mut [f32]; 5],
    ) -> S::M {
        let (surface, slots) = (self.found.load(s, at), s.load_int(self.found.layer, at));
        let on_grid = surface.height.is_number()
            & !slots.has(MESH)
            & s.live(at, self.len())
            & !s.mask(self.doubtful.bits(at));
        let (tiles, frame) =
            step!(s, self.layers.terrain.grids.index.tiles_if(s, on_grid.select(slots, 0), turned));
        let (mut cells, indices) = step!(s, tiles.locate(frame.own_point(self.points(s, at), turned)));
        let regular = on_grid
            & (surface.triangle >> 1).eq(cells.near_triangle >> 1)
            & !surface.triangle.equals(CLAMPED);
        let (slots, indices) = (regular.select(slots, 0), regular.select(indices, 0));
        let packing @ (_, row) = tiles.packing();
        let (before, own, after) = (
            first_word(packing, indices - row),
            first_word(packing, indices),
            first_word(packing, indices + row),
        );
        let words = [before, before + 3, own - 2, own + 5, after, after + 3];
        self.layers.terrain.grids.layers.prefetch_tables(s, slots, words);
        if (regular & cells.flagged()).any() {
            let (flags, _) = self.consult_layers(&s.spill_int(slots)[..S::WIDTH], &s.spill_int(indices));
            cells.flags = cells.flags | s.load_int(&flags, 0);
        }
        let flags = cells.flags | tiles.outermost(&cells, indices);
        let row = [
            slots.as_float_bits(),
            indices.as_float_bits(),
            cells.fractions[0],
            cells.fractions[1],
            flags.as_float_bits(),
        ];
        crate::math::vector::store(s, located, at, row);
        on_grid & !regular
    }

    #[inline(always)]
    fn blend_normals<S: Simd>(
        &mut self,
        s: S,
        (at, turned): (usize, bool),
        located: &[&mut [f32]; 5],
        recent: &mut Recent,
    ) {
        let [slots, indices, u, v, flags] = crate::math::vector::load(s, located, at);
        let (slots, indices, flags) = (slots.to_bits(), indices.to_bits(), flags.to_bits());
        let (live, grids, lanes) = (!slots.equals(0), &self.layers.terrain.grids, s.spill_int(slots));
        if !live.any() {
            return;
        }
        let mut beyond = [[[[NAN; MAX_WIDTH]; 2]; 2]; 2];
        let cells = s.spill_int(indices);
        for lane in set_bits(if self.layers.has_seams() {
            (live & crate::grid::is_outermost(flags)).bits()
        } else {
            0
        }) {
            let ring = self.ring_beyond([lanes[lane], cells[lane]], recent);
            let columns = beyond.as_flattened_mut().as_flattened_mut();
            columns
                .iter_mut()
                .zip(ring.as_flattened().as_flattened())
                .for_each(|(column, &height)| column[lane] = height);
        }
        let (tiles, frame) = grids.index.tiles_if(s, slots, turned);
        let surface = self.found.load(s, at);
        let tables = Tables::new(s, by(|_| self.layers.terrain), 0, grids.layers.tables(s, slots));
        let slopes = tiles.smooth_slopes(
            s,
            (indices, [u, v], flags, surface.triangle),
            &beyond,
            #[inline(always)]
            |cells| {
                read_corners(
                    s,
                    tiles.packing(),
                    cells,
                    #[inline(always)]
                    |index| tables.quads(s, index),
                )
            },
        );
        let slopes = if turned { frame.world_slopes(slopes) } else { slopes };
        s.store(self.found.slope_x, at, live.select(slopes.x, surface.slopes.x));
        s.store(self.found.slope_z, at, live.select(slopes.z, surface.slopes.z));
    }

    #[inline(never)]
    fn ring_beyond(&self, key @ [slot, index]: [u32; 2], recent: &mut Recent) -> Ring<f32> {
        let (known, ring) = &mut recent[(slot ^ index) as usize % 8];
        let layer = self.layers.terrain.at(slot);
        if let Some(grid) = layer.grid().filter(|_| *known != key) {
            let cell =
                [index % grid.columns() as u32, index / grid.columns() as u32].map(|line| line as usize);
            (*known, *ring) = (key, grid.ring_beyond(cell, &self.layers.beyond(layer, grid)));
        }
        *ring
    }
}
