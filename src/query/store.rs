//! The store stage: turns what the surface found into the outputs that were asked for.

use std::array::from_mut;

use super::load::{PerLane, Units};
use super::view::View;
use crate::batch::{BLOCK, CLAMPED, Coded, Found, Output, Status, SurfaceVector};
use crate::ids::{LayerId, NO_INDEX};
use crate::math::trig::atan;
use crate::math::vector;
use crate::simd::{
    ColumnMut, Engine, Floats, Ints, Mask, Scalar, Scratch, Simd, Staging, Window, dispatch, step,
};

/// The output for a height that was found, or is NaN. The offset and the fallback must be
/// [`canonical`](Floats::canonical), so that the output is.
#[inline(always)]
pub(super) fn height<F: Floats>(found: F, offset: F, fallback: F) -> F {
    found.is_number().select(found + offset, fallback)
}

/// Each lane's [`Status`], as its number.
#[inline(always)]
pub(super) fn status<F: Floats>(surface: SurfaceVector<F>, [x, z]: [F; 2], ceiling: Option<F>) -> F::I {
    let code = surface.triangle.splat(Status::Hit as u32);
    let mut code = (!surface.triangle.equals(CLAMPED)).select(code, Status::Clamped as u32);
    if let Some(ceiling) = ceiling {
        code = (!surface.height.gt(ceiling)).select(code, Status::Buried as u32);
    }
    let code = surface.height.is_number().select(code, Status::Miss as u32);
    (x.is_finite() & z.is_finite()).select(code, Status::Invalid as u32)
}

#[inline(always)]
pub(super) fn triangle<F: Floats>(surface: SurfaceVector<F>) -> F::I {
    (surface.height.is_number() & !surface.triangle.equals(CLAMPED)).select(surface.triangle, NO_INDEX)
}

#[inline(always)]
pub(super) fn narrow(codes: &[u32], statuses: &mut [Status]) {
    statuses.iter_mut().zip(codes).for_each(|(status, &code)| *status = Status::from_code(code));
}

/// Writes status, triangle, layer, object and material.
pub(super) fn identity(
    engine: Engine,
    view: View<'_>,
    units: &Units<'_>,
    found: &mut Found<'_>,
    output: &mut Output<'_>,
) {
    if let Some(statuses) = &mut output.status {
        let mut room = Scratch::<1, BLOCK>::new();
        let [codes] = room.integers(units.len());
        dispatch!(engine, |s| {
            let (len, x, ceiling) =
                (units.len(), units.x, PerLane { each: units.ceiling, all: f32::INFINITY });
            let (found, z, codes) = (found.lanes(0..len), &units.z[..len], &mut codes[..len]);
            s.each_vector(
                len,
                #[inline(always)]
                |at| {
                    s.store_int(
                        codes,
                        at,
                        status(found.load(s, at), [s.load(x, at), s.load(z, at)], Some(ceiling.load(s, at))),
                    )
                },
            );
            match statuses {
                Coded::Values(statuses) => narrow(codes, &mut statuses[units.lanes.clone()]),
                Coded::Numbers(numbers) => {
                    numbers.fill(units.lanes.clone(), codes.iter().map(|&code| code as u8));
                }
            }
        });
    }
    let lanes = || units.lanes.clone();
    if let Some(triangles) = &mut output.triangle {
        let found = (0..units.len()).map(|lane| found.get(lane).splat(Scalar));
        triangles.fill(lanes(), found.map(|surface| triangle(surface).0));
    }
    let owner = |lane: usize| (!found.height[lane].is_nan()).then(|| view.owner(found.layer[lane]));
    if let Some(layers) = &mut output.layer {
        for (own, lane) in lanes().enumerate() {
            let layer = owner(own).map_or(LayerId::NONE, |(layer, _)| layer);
            layers.set(lane, layer, layer.number());
        }
    }
    if let Some(objects) = &mut output.object {
        let object = |lane| owner(lane).map_or(NO_INDEX, |(_, shape)| shape.object(found.triangle[lane]));
        objects.fill(lanes(), (0..units.len()).map(object));
    }
    if let Some(materials) = &mut output.material {
        let material = |lane| owner(lane).map_or(0, |(_, shape)| shape.material(found.triangle[lane]));
        materials.fill(lanes(), (0..units.len()).map(material));
    }
}

/// Stack space to stand in for the output columns that have a stride: a quaternion, and five single values.
pub(super) type Room = [Staging<BLOCK>; 9];

/// The block's part of some output columns, if they are asked for.
#[inline(always)]
fn open<'a, const N: usize>(
    columns: Option<&'a mut [ColumnMut<'_>; N]>,
    units: &Units<'_>,
    room: &'a mut [Staging<BLOCK>; N],
) -> Option<Window<'a, N>> {
    columns.map(|columns| ColumnMut::window(columns, units.lanes.clone(), room))
}

/// The length is given again so that the compiler sees it, and merges the bounds checks of a loop.
#[inline(always)]
fn slice<'a>(window: &'a mut Option<Window<'_, 1>>, len: usize) -> Option<&'a mut [f32]> {
    window.as_mut().map(|window| &mut window.only()[..len])
}

/// Writes height and normal, and counts the misses.
pub(super) fn contact(
    engine: Engine,
    units: &Units<'_>,
    found: &mut Found<'_>,
    output: &mut Output<'_>,
    room: &mut Room,
) -> usize {
    let [vector @ .., single, _, _, _, _, _] = room;
    let mut heights = open(output.height.as_mut().map(from_mut), units, from_mut(single));
    let mut normals = open(output.normal.as_mut(), units, vector);
    dispatch!(engine, |s| {
        let (len, offset, own_fallback, mut misses) = (units.len(), units.offset, units.fallback.each, 0);
        let (found, fallback) = (found.lanes(0..len), s.splat(units.fallback.all).canonical());
        let mut heights = slice(&mut heights, len);
        let mut normals = normals.as_mut().map(|normals| normals.parts().map(|part| &mut part[..len]));
        s.each_vector(
            len,
            #[inline(always)]
            |at| {
                // Lanes past the end load as zero, which is no miss.
                let surface = found.load(s, at);
                misses += (!surface.height.is_number()).count();
                if let Some(normals) = &mut normals {
                    vector::store(s, normals, at, surface.slopes_or_level().normal());
                }
                if let Some(heights) = &mut heights {
                    let fallback =
                        if let Some(own) = own_fallback { s.load(own, at).canonical() } else { fallback };
                    s.store(heights, at, height(surface.height, offset.load(s, at), fallback));
                }
            },
        );
        misses
    })
}

/// Writes pitch, roll, rotation, slope, grade and camber.
pub(super) fn angles(
    engine: Engine,
    units: &Units<'_>,
    found: &mut Found<'_>,
    output: &mut Output<'_>,
    room: &mut Room,
) {
    if !output.needs_angles() {
        return;
    }
    let [parts @ .., a, b, c, d, e] = room;
    let [a, b, c, d, e] = [a, b, c, d, e].map(from_mut);
    let mut windows = [
        open(output.pitch.as_mut().map(from_mut), units, a),
        open(output.roll.as_mut().map(from_mut), units, b),
        open(output.grade.as_mut().map(from_mut), units, c),
        open(output.camber.as_mut().map(from_mut), units, d),
        open(output.slope.as_mut().map(from_mut), units, e),
    ];
    let mut rotation = open(output.rotation.as_mut(), units, parts);
    dispatch!(engine, |s| {
        let (len, half_yaws) = (units.len(), units.half_yaws.first(units.len()));
        let mut angles = windows.each_mut().map(|window| slice(window, len));
        let (found, mut rotation) = (found.lanes(0..len), rotation.as_mut().map(Window::parts));
        // Loop fission: each column gets its tangents, and then their angles. A root, two divisions and a polynomial in
        // one loop are too long a chain for the CPU to overlap with the next vector's.
        s.each_vector(
            len,
            #[inline(always)]
            |at| {
                let (slopes, half_yaw) = (found.load(s, at).slopes_or_level(), half_yaws.load(s, at));
                let (body, [pitch, roll, grade, camber, slope]) =
                    (slopes.in_body(half_yaw.doubled()), &mut angles);
                if let Some(roll) = roll {
                    s.store(roll, at, body.tan_roll());
                }
                if let Some(pitch) = pitch {
                    s.store(pitch, at, -body.along);
                }
                if let Some(grade) = grade {
                    s.store(grade, at, body.along);
                }
                if let Some(camber) = camber {
                    s.store(camber, at, body.across);
                }
                if let Some(slope) = slope {
                    s.store(slope, at, slopes.steepness());
                }
                if let Some(rotation) = &mut rotation {
                    vector::store(s, rotation, at, step!(s, body.rotation(half_yaw)));
                }
            },
        );
        for column in angles.into_iter().flatten() {
            s.each_vector(
                column.len(),
                #[inline(always)]
                |at| s.store(column, at, step!(s, atan(s.load(column, at))) + 0.0),
            );
        }
    });
}
