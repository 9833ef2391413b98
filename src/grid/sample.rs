//! A block of points against a grid.
//!
//! It goes in two short loops rather than one long one: the first places every point, so that the second can
//! have the loads of many cells in flight at once.

use super::cell::{Blend, Corners, Fractions, Half};
use super::storage::{CUT, HeightGrid};
use super::surface::{Diagonal, Surface};
use crate::batch::{BLOCK, CLAMPED, Detail, Found, Points};
use crate::simd::{Engine, Floats, Ints, Lookups, Mask, NAN, Scratch, Simd, dispatch, prefetch, set_bits};

type Cells<'a> = Lookups<'a, 1, BLOCK>;

/// The lanes that pass from the first loop to the second. The first three borrow the room of the answers.
struct Placed<'a> {
    /// NaN where the grid does not cover the point, which makes the height NaN. Becomes the height.
    u: &'a mut [f32],
    /// Becomes the slope along x.
    v: &'a mut [f32],
    /// The bits of the cell's index, if there may be holes. Becomes the slope along z.
    cell: &'a mut [f32],
    /// The cell's near triangle, if triangles are asked for.
    triangle: Option<&'a mut [u32]>,
    /// The cell's widths, infinite along a clamped axis, if slopes need more than a constant.
    widths: Option<[&'a mut [f32]; 2]>,
    /// 1 for the anti diagonal, if it differs between cells.
    anti: Option<&'a mut [u32]>,
}

impl Placed<'_> {
    #[inline(always)]
    fn cut(self, len: usize) -> Self {
        Self { u: &mut self.u[..len], v: &mut self.v[..len], cell: &mut self.cell[..len], ..self }
    }
}

impl HeightGrid {
    /// A grid has one surface, so the ceiling plays no part.
    pub(crate) fn sample_block(&self, engine: Engine, points: &Points<'_>, found: &mut Found<'_>) {
        let (len, detail) = (points.x.len(), points.detail);
        let (x, z) = (points.x, &points.z[..len]);
        let sloped = matches!(detail, Detail::Slopes | Detail::Face);
        let uniform = self.lattice().is_uniform();
        let mixed =
            !matches!(self.surface, Surface::Bilinear | Surface::Triangles(Diagonal::Main | Diagonal::Anti));
        let (mut widths, mut anti) = (Scratch::<2, BLOCK>::new(), Scratch::<1, BLOCK>::new());
        let placed = Placed {
            u: found.height,
            v: found.slope_x,
            cell: found.slope_z,
            triangle: matches!(detail, Detail::Face | Detail::Smooth).then_some(found.triangle),
            widths: (sloped && !uniform).then(|| widths.lanes(len)),
            anti: mixed.then(|| anti.lanes(len)).map(|[lane]| bytemuck::must_cast_slice_mut(lane)),
        };
        let rims = dispatch!(engine, |s| {
            let mut placed = placed.cut(x.len());
            let mut cells = Cells::new(self.pairs.as_flattened());
            self.place_block(s, x, z, &mut placed, &mut cells);
            self.blend_block(s, x.len(), sloped, &mut placed, &cells)
        });
        if detail == Detail::Smooth {
            dispatch!(engine, |s| self.smooth_block(s, x, z, found));
        }
        if self.may_have_holes {
            for lane in rims
                .into_iter()
                .zip((0..).step_by(32))
                .flat_map(|(bits, at)| set_bits(bits).map(move |bit| at + bit))
            {
                found.set(lane, self.on_rim(x[lane], z[lane], detail));
            }
        }
    }

    #[inline(always)]
    fn place_block<S: Simd>(
        &self,
        s: S,
        x: &[f32],
        z: &[f32],
        placed: &mut Placed<'_>,
        cells: &mut Cells<'_>,
    ) {
        let (lattice, holes, z) = (self.lattice(), self.may_have_holes, &z[..x.len()]);
        let far = size_of_val(&self.pairs[..]) > S::NEAR_CACHE;
        s.each_vector(
            x.len(),
            #[inline(always)]
            |at| {
                let place = lattice.locate(s.load(x, at), s.load(z, at));
                let cell = place.z.cell * lattice.x.samples as u32 + place.x.cell;
                s.store(placed.u, at, place.covered.select(place.x.fraction, NAN));
                s.store(placed.v, at, place.z.fraction);
                cells.aim(s, at, cell << 1);
                if holes {
                    s.store(placed.cell, at, cell.as_float_bits());
                }
                if let Some(triangle) = &mut placed.triangle {
                    s.store_int(triangle, at, lattice.near_triangle(&place));
                }
                if let Some([along_x, along_z]) = &mut placed.widths {
                    s.store(along_x, at, place.x.inside.select(place.x.width, f32::INFINITY));
                    s.store(along_z, at, place.z.inside.select(place.z.width, f32::INFINITY));
                }
                if let Some(anti) = &mut placed.anti {
                    s.store_int(anti, at, self.anti(s, place.x.cell, place.z.cell).select(s.splat_int(1), 0));
                }
                // The caller's lanes are read in bursts too short for the CPU to run ahead by itself.
                prefetch(x, at + BLOCK);
                prefetch(z, at + BLOCK);
                if far {
                    cells.prefetch_before(s, at);
                }
            },
        );
    }

    /// Gives a bit for each lane that may be on a rim.
    #[inline(always)]
    fn blend_block<S: Simd>(
        &self,
        s: S,
        len: usize,
        sloped: bool,
        placed: &mut Placed<'_>,
        cells: &Cells<'_>,
    ) -> [u32; BLOCK / 32] {
        let (lattice, holes) = (self.lattice(), self.may_have_holes);
        let triangles = self.surface != Surface::Bilinear;
        let all_anti = s.mask(if self.surface == Surface::Triangles(Diagonal::Anti) { u32::MAX } else { 0 });
        let mut rims = [0; BLOCK / 32];
        s.each_vector(
            len,
            #[inline(always)]
            |at| {
                let fractions = Fractions { u: s.load(placed.u, at), v: s.load(placed.v, at) };
                let [[c00, c01, c10, c11]] = cells.read(s, at);
                let corners = Corners { c00, c01, c10, c11 };
                let half = match &placed.anti {
                    _ if !triangles => None,
                    Some(anti) => Some(fractions.half(s.load_int(anti, at).equals(1))),
                    None => Some(fractions.half(all_anti)),
                };
                let mut height = fractions.blend(corners, half);
                if holes {
                    let cell = s.load(placed.cell, at).to_bits();
                    let (solid, rim) = self.beside_holes(s, cell, fractions, corners, half, height);
                    height.value = solid.select(height.value, NAN);
                    rims[at / 32] |= (rim & s.live(at, len)).bits() << (at % 32);
                }
                s.store(placed.u, at, height.value);
                if let Some([along_x, along_z]) = &placed.widths {
                    s.store(placed.v, at, height.rise_x / s.load(along_x, at));
                    s.store(placed.cell, at, height.rise_z / s.load(along_z, at));
                } else if sloped {
                    s.store(placed.v, at, height.rise_x * lattice.x.per_unit);
                    s.store(placed.cell, at, height.rise_z * lattice.z.per_unit);
                }
                if let (Some(triangle), Some(half)) = (&mut placed.triangle, half) {
                    let near = s.load_int(triangle, at);
                    s.store_int(triangle, at, (half.far & !near.equals(CLAMPED)).select(near + 1, near));
                }
            },
        );
        rims
    }

    /// Where there is ground; and where the point may be on the edge of a hole, so that this is not the last
    /// word, which takes an exact look at more than one cell.
    #[inline(always)]
    pub(super) fn beside_holes<S: Simd>(
        &self,
        s: S,
        cell: S::I,
        fractions: Fractions<S::F>,
        corners: Corners<S::F>,
        half: Option<Half<S::M>>,
        height: Blend<S::F>,
    ) -> (S::M, S::M) {
        let Fractions { u, v } = fractions;
        let uncut = !self.flags(s, cell).has(CUT);
        let whole = uncut & (corners.c00 + corners.c01 + corners.c10 + corners.c11).is_number();
        let mut on_edge = u.eq(s.splat(0.0)) | v.eq(s.splat(0.0));
        if let Some(half) = half {
            // Each fraction is within three roundings of its true value.
            on_edge = on_edge | (v - fractions.diagonal(half.anti)).abs().lt(s.splat(1e-6));
        }
        (uncut & (height.rise_x + height.rise_z).is_number(), u.is_number() & on_edge & !whole)
    }

    #[inline(always)]
    fn smooth_block<S: Simd>(&self, s: S, x: &[f32], z: &[f32], found: &mut Found<'_>) {
        for at in s.vectors(x.len()) {
            let place = self.locate(s.load(x, at), s.load(z, at));
            let slopes = place.level_outside(self.smooth_slopes(s, &place, self.half(s, &place)));
            s.store(found.slope_x, at, slopes.x);
            s.store(found.slope_z, at, slopes.z);
        }
    }
}
