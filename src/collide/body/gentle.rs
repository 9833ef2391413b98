//! Judges the ground under a vector of moves. Where all that a move can reach is gentle, a body's cone rests on its tip
//! throughout, so the move needs no triangle.

use crate::batch::{Detail, SurfaceVector};
use crate::grid::{Grids, HeightGrid, Tiles};
use crate::mesh::Grades;
use crate::simd::{Floats, Ints, Mask, Owners, Simd, step};
use crate::terrain::{Frame, Transforms};

/// A move that covers more cells than this along an axis is not tried.
const MAX_CELLS: f32 = 64.0;
/// Ground is gentle up to this share of a body's limit, which leaves room for rounding.
pub(super) const GENTLE_SHARE: f32 = 0.98;
/// The share of a body's tolerance by which the two sides of a seam may differ. Rounding has the rest.
pub(super) const SEAM_SHARE: f32 = 0.5;

/// A vector of moves: the feet, and the steepest ground that is gentle; the move in plan, and the radius and bottom of its
/// region; and the region's top, and how near feet must be to the ground to be on it, which rounding must not exceed.
pub(super) type Courses<F> = [[F; 4]; 3];

/// The column and row of a first cell and of a last.
type Span<I> = [[I; 2]; 2];

/// What a vector of grids is to their moves.
pub(super) struct Verdicts<F: Floats> {
    /// Some of it may be within the cylinder, or above it.
    pub(super) is_near: F::M,
    /// How far it is above the feet there, at the least.
    pub(super) clearance: F,
    /// It is gentle, whole and under the feet; or it is so as far as a border, which may be a seam.
    pub(super) is_gentle: F::M,
    pub(super) has_seam: F::M,
    /// 1 if it is gentle and the feet begin on it, 0 if they begin beyond its seam, and else 2.
    pub(super) tally: F::I,
    /// The move ends on it, clear of its border.
    pub(super) holds_end: F::M,
    /// At the end of the move, in the world.
    pub(super) surface: SurfaceVector<F>,
}

/// The first and the last cell that each move reaches, and the middle and the radius of its region in the grid's units.
#[inline(always)]
fn cells<F: Floats>(
    tiles: &Tiles<F>,
    frame: &Frame<F>,
    [[x, _, z, _], [dx, dz, reach, _], _]: Courses<F>,
) -> (Span<F::I>, [F; 3]) {
    let [own_x, own_z] = frame.own_point([x + dx * 0.5, z + dz * 0.5], true);
    let reach = (reach + (x.abs() + z.abs() + reach) * (2.0 * f32::EPSILON)) / frame.scale;
    let reach = reach + (own_x.abs() + own_z.abs()) * (4.0 * f32::EPSILON);
    (
        [tiles.cell_at([own_x - reach, own_z - reach]), tiles.cell_at([own_x + reach, own_z + reach])],
        [own_x, own_z, reach],
    )
}

/// Asks for the corners of each move's cells, so that the cache misses of many moves overlap.
#[inline(always)]
pub(super) fn prefetch<'a, S: Simd>(
    s: S,
    (tiles, frame, _): &(Tiles<S::F>, Frame<S::F>, S::F),
    grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
    courses: Courses<S::F>,
) {
    let ([[west, north], [east, south]], _) = step!(s, cells(tiles, frame, courses));
    for cell in [[west, north], [east + 1, north], [west, south], [east + 1, south]] {
        tiles.prefetch(s, grids, cell);
    }
}

/// Whether a grid comes near each course, whether all its cells there are gentle, and whether they are clear of its edge; their
/// [clearance](Verdicts::clearance); and those cells. Within `border` of the edge, a tile's ground may be its neighbour's. It also
/// keeps the corners of two of the cells, at the indices `ends`.
#[inline(always)]
fn judge_cells<'a, S: Simd>(
    s: S,
    (tiles, frame, border): &(Tiles<S::F>, Frame<S::F>, S::F),
    grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
    courses @ [[x, y, z, limit], [_, _, reach, low], [_, tolerance, ..]]: Courses<S::F>,
    (ends, kept): ([S::I; 2], &mut [[S::F; 4]; 2]),
) -> ([S::M; 3], S::F, Span<S::I>) {
    let ([first, last], [middle @ .., own_reach]) = step!(s, cells(tiles, frame, courses));
    let (size, own_size) = (x.abs() + z.abs() + reach, middle[0].abs() + middle[1].abs());
    let more = [(last[0] - first[0]).to_float(), (last[1] - first[1]).to_float()];
    let is_small = more[0].max(more[1]).lt(s.splat(MAX_CELLS));
    let [along_x, along_z] = &tiles.axes;
    let per_run = [s.splat(1.0) / along_x.spacing, s.splat(1.0) / along_z.spacing];
    let (mut steepest, mut highest, mut lowest, mut sum) =
        (s.splat(0.0), s.splat(f32::MIN), s.splat(f32::MAX), s.splat(0.0));
    let counts =
        [s.greatest(is_small.select(more[0], 0.0)) as u32, s.greatest(is_small.select(more[1], 0.0)) as u32];
    for row in 0..=counts[1] {
        let row = more[1].gt(s.splat(row as f32)).select(first[1] + row, last[1]);
        for column in 0..=counts[0] {
            let column = more[0].gt(s.splat(column as f32)).select(first[0] + column, last[0]);
            let corners @ [c00, c01, c10, c11] = step!(s, tiles.corners(s, grids, [column, row]));
            for (kept, end) in kept.iter_mut().zip(ends) {
                let is_end = end.eq(row * tiles.row_length() + column);
                for (kept, corner) in kept.iter_mut().zip(corners) {
                    *kept = is_end.select(corner, *kept);
                }
            }
            // A patch's slope along each axis is greatest on one of its sides.
            let slope_x = (c10 - c00).abs().max((c11 - c01).abs()) * per_run[0];
            let slope_z = (c01 - c00).abs().max((c11 - c10).abs()) * per_run[1];
            steepest = (slope_x * slope_x + slope_z * slope_z).max(steepest);
            (highest, lowest) =
                (c00.max(c01.max(c10.max(c11.max(highest)))), c00.min(c01.min(c10.min(c11.min(lowest)))));
            sum = sum + (c00 + c01) + (c10 + c11);
        }
    }
    let (slope, heights) = (steepest.sqrt(), highest.abs().max(lowest.abs()) * frame.scale + y.abs());
    let rounding = ((size * 0.5 + own_size * frame.scale) * slope + heights * 1.5) * f32::EPSILON;
    let is_under = is_small & (frame.world_height(highest) + rounding * 4.0 + tolerance).lt(y + low);
    // The box around a turned tile holds much of its neighbours.
    let (depth, margin) = (tiles.depth(middle), own_reach + *border);
    let (is_near, is_within) = (!(is_under | depth.lt(-margin)), depth.gt(margin));
    let is_gentle = is_small
        & sum.is_number()
        & slope.le(limit * GENTLE_SHARE)
        & rounding.le(is_within.select(tolerance, tolerance * (1.0 - SEAM_SHARE)))
        & (own_size * (128.0 * f32::EPSILON)).le(along_x.spacing.min(along_z.spacing));
    let clearance = is_small.select(frame.world_height(lowest) - rounding * 4.0 - y, 0.0);
    ([is_near, is_gentle, is_within], clearance, [first, last])
}

#[inline(always)]
pub(super) fn judge<'a, S: Simd>(
    s: S,
    tile: &(Tiles<S::F>, Frame<S::F>, S::F),
    grids: &Grids<'a, impl Owners<'a, HeightGrid>>,
    courses @ [[x, y, z, limit], [dx, dz, ..], [_, tolerance, ..]]: Courses<S::F>,
) -> Verdicts<S::F> {
    let ((tiles, frame, border), mut corners) = (tile, [[x; 4]; 2]);
    let places = [frame.own_point([x, z], true), frame.own_point([x + dx, z + dz], true)];
    let (start, end) = (step!(s, tiles.locate(places[0])), step!(s, tiles.locate(places[1])));
    let ([is_near, is_gentle, is_within], clearance, cells) =
        step!(s, judge_cells(s, tile, grids, courses, ([start.1, end.1], &mut corners)));
    let is_gentle = is_gentle & !step!(s, tiles.have_cuts(s, grids, cells, is_gentle));
    let above = y - frame
        .world_height(step!(s, Tiles::surface(s, grids, start, (corners[0], Detail::Height))).height);
    let own = step!(s, Tiles::surface(s, grids, end, (corners[1], Detail::Face)));
    let ([first, last], border) = ([tiles.depth(places[0]), tiles.depth(places[1])], *border);
    // From feet that are beyond a seam, the ground may rise on the way to it.
    let is_gentle = is_gentle & above.ge(first.min(s.splat(0.0)) * frame.scale * limit * 1.5 - tolerance);
    let is_sure = is_gentle & first.abs().gt(border) & last.abs().gt(border);
    let tally = (is_sure & above.le(tolerance)).select(s.splat_int(1), 2);
    Verdicts {
        is_near,
        clearance,
        is_gentle: is_gentle & is_within,
        has_seam: is_gentle & !is_within,
        tally: (is_sure & first.lt(border)).select(s.splat_int(0), tally),
        holds_end: last.gt(border),
        surface: SurfaceVector {
            height: frame.world_height(own.height),
            slopes: frame.world_slopes(own.slopes),
            ..own
        },
    }
}

/// The top of what must be gentle on a mesh, over the feet. A sheet that comes into the region is under it at the feet.
#[inline(always)]
pub(super) fn headroom<F: Floats>([[.., limit], [dx, dz, ..], [high, _, radius, _]]: Courses<F>) -> F {
    high + limit * (radius + (dx.abs() + dz.abs()) * 0.5)
}

/// What [`Grades::steep`] takes for each move, on a mesh whose own `up` this is. A tilted one has no grade that is gentle.
#[inline(always)]
pub(super) fn allowances<F: Floats>(
    (transforms, up): (&Transforms<F>, [F; 3]),
    [[x, y, z, limit], _, [_, tolerance, ..]]: Courses<F>,
) -> [F; 2] {
    let ([wide, high, deep], zero) = (transforms.stretch, x.splat(0.0));
    let is_upright = up[0].eq(zero) & up[2].eq(zero) & up[1].min(high).gt(zero);
    let steepest = (limit * wide.abs().min(deep.abs()) * (GENTLE_SHARE * Grades::A_SLOPE)).clamp(0.0, 254.0);
    let own = (x.abs() + z.abs()) * limit * 0.5 + y.abs() * 1.5;
    [is_upright.select(steepest, 0.0), (tolerance / f32::EPSILON - own) * transforms.per_unit]
}
