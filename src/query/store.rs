//! The store stage: turns what the surface found into the outputs that were asked for.

use std::array::from_mut;
use std::ops::Range;

use super::load::{self, Units};
use super::view::View;
use crate::batch::{BLOCK, CLAMPED, Coded, Found, Normals, Output, Probes, Sink, Status, SurfaceVector};
use crate::ids::{LayerId, NO_INDEX};
use crate::math::vector;
use crate::simd::{ColumnMut, Engine, Floats, Ints, Mask, NAN, Scalar, Scratch, Simd, Window, dispatch};

/// The dense columns of heights and normals.
struct Contacts<'a> {
    heights: Option<&'a mut [f32]>,
    normals: Option<[&'a mut [f32]; 3]>,
}

impl Contacts<'_> {
    /// Gives every slice one known length, so that the compiler can merge their bounds checks.
    #[inline(always)]
    fn part(&mut self, Range { start, end }: Range<usize>) -> Contacts<'_> {
        Contacts {
            heights: self.heights.as_mut().map(|heights| &mut heights[start..end]),
            normals: self
                .normals
                .as_mut()
                .map(|[x, y, z]| [&mut x[start..end], &mut y[start..end], &mut z[start..end]]),
        }
    }

    #[inline(always)]
    fn store<S: Simd>(
        &mut self,
        s: S,
        at: usize,
        surface: SurfaceVector<S::F>,
        offset: S::F,
        fallback: S::F,
    ) {
        if let Some([x, y, z]) = &mut self.normals {
            let normal = surface.slopes_or_level().normal();
            s.store(x, at, normal[0]);
            s.store(y, at, normal[1]);
            s.store(z, at, normal[2]);
        }
        if let Some(heights) = &mut self.heights {
            s.store(heights, at, height(surface.height, offset, fallback));
        }
    }
}

/// The output for a height that was found, or is NaN. It is never a negative zero, nor a NaN of other bits.
#[inline(always)]
pub(super) fn height<F: Floats>(found: F, offset: F, fallback: F) -> F {
    found.is_number().select(found + (offset + 0.0), fallback.canonical())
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
fn store_statuses<S: Simd>(s: S, statuses: &mut [Status], at: usize, codes: S::I) {
    let codes = s.spill_int(codes);
    let write = |statuses: &mut [Status]| {
        statuses.iter_mut().zip(codes).for_each(|(to, code)| *to = Status::from_code(code))
    };
    // A constant length lets the compiler narrow a whole vector at once.
    match statuses.get_mut(at..at + S::WIDTH) {
        Some(whole) => write(whole),
        None => write(&mut statuses[at..]),
    }
}

/// This stage fused into a grid's kernel, for a batch that needs no other: positions in; height, normal and status
/// out. The stores then overlap the kernel's cache misses, which makes such a batch half as fast again.
pub(super) struct Fused<'a> {
    pub(super) x: &'a [f32],
    pub(super) z: &'a [f32],
    contacts: Contacts<'a>,
    statuses: Option<&'a mut [Status]>,
    offset: f32,
    fallback: f32,
}

impl<'a> Fused<'a> {
    /// `None` if the batch needs more.
    #[inline(always)]
    pub(super) fn new(probes: &Probes<'a>, output: &'a mut Output<'_>) -> Option<Self> {
        let settings = &probes.settings;
        let more_in = load::has_more_than_positions(probes, output)
            || probes.own.is_some_and(|own| own.offsets.is_some());
        let more_between = settings.footprint.is_some()
            || settings.normals != Normals::Face
            || probes.normal_field.is_some();
        if more_in || more_between || output.needs_angles() || output.needs_numbers() {
            return None;
        }
        let heights = match &mut output.height {
            Some(heights) => Some(heights.as_mut_slice()?),
            None => None,
        };
        let normals = match &mut output.normal {
            Some([x, y, z]) => Some([x.as_mut_slice()?, y.as_mut_slice()?, z.as_mut_slice()?]),
            None => None,
        };
        let statuses = match &mut output.status {
            Some(Coded::Values(statuses)) => Some(&mut **statuses),
            Some(Coded::Numbers(_)) => return None,
            None => None,
        };
        let (x, z, fallback) = (probes.x.as_slice()?, probes.z.as_slice()?, settings.fallback.unwrap_or(NAN));
        Some(Self {
            x,
            z,
            contacts: Contacts { heights, normals },
            statuses,
            offset: settings.offset,
            fallback,
        })
    }
}

impl Sink for Fused<'_> {
    #[inline(always)]
    fn part(&mut self, lanes: Range<usize>) -> impl Sink {
        Fused {
            x: &self.x[lanes.clone()],
            z: &self.z[lanes.clone()],
            statuses: self.statuses.as_mut().map(|statuses| &mut statuses[lanes.clone()]),
            contacts: self.contacts.part(lanes),
            offset: self.offset,
            fallback: self.fallback,
        }
    }

    #[inline(always)]
    fn take<S: Simd>(&mut self, s: S, at: usize, surface: SurfaceVector<S::F>) {
        self.contacts.store(s, at, surface, s.splat(self.offset), s.splat(self.fallback));
        if let Some(statuses) = &mut self.statuses {
            store_statuses(s, statuses, at, status(surface, [s.load(self.x, at), s.load(self.z, at)], None));
        }
    }
}

/// Writes status, triangle, layer and object.
pub(super) fn identity(
    engine: Engine,
    view: View<'_>,
    units: &Units<'_>,
    found: &mut Found<'_>,
    output: &mut Output<'_>,
) {
    let mut write_statuses = |statuses: &mut [Status]| {
        dispatch!(engine, |s| {
            let (len, x, ceiling) = (units.len(), units.x, units.ceiling);
            let (found, z, statuses) = (found.lanes(0..len), &units.z[..len], &mut statuses[..len]);
            let x = &x[..len];
            for at in s.vectors(len) {
                let ceiling = ceiling.map(
                    #[inline(always)]
                    |ceiling| s.load(ceiling, at),
                );
                store_statuses(
                    s,
                    statuses,
                    at,
                    status(found.load(s, at), [s.load(x, at), s.load(z, at)], ceiling),
                );
            }
        });
    };
    match &mut output.status {
        Some(Coded::Values(statuses)) => write_statuses(&mut statuses[units.lanes.clone()]),
        Some(Coded::Numbers(codes)) => {
            let mut statuses = [Status::Miss; BLOCK];
            write_statuses(&mut statuses);
            units.lanes.clone().zip(statuses).for_each(|(lane, status)| *codes.get_mut(lane) = status as u8);
        }
        None => {}
    }
    let lanes = || units.lanes.clone().enumerate();
    if let Some(triangles) = &mut output.triangle {
        lanes().for_each(|(k, lane)| *triangles.get_mut(lane) = triangle(found.get(k).splat(Scalar)).0);
    }
    let owner = |k: usize| (!found.height[k].is_nan()).then(|| view.owner(found.layer[k]));
    if let Some(layers) = &mut output.layer {
        for (k, lane) in lanes() {
            let layer = owner(k).map_or(LayerId::NONE, |(layer, _)| layer);
            layers.set(lane, layer, layer.number());
        }
    }
    if let Some(objects) = &mut output.object {
        for (k, lane) in lanes() {
            *objects.get_mut(lane) = owner(k).map_or(NO_INDEX, |(_, shape)| shape.object(found.triangle[k]));
        }
    }
}

/// Stack space to stand in for `N` output columns that have a stride.
struct Room<const N: usize>([Scratch<1, BLOCK>; N]);

impl<const N: usize> Room<N> {
    #[inline(always)]
    const fn new() -> Self {
        Self([const { Scratch::new() }; N])
    }

    /// The block's part of each column.
    #[inline(always)]
    fn open<'a>(
        &'a mut self,
        columns: Option<&'a mut [ColumnMut<'_>; N]>,
        units: &Units<'_>,
    ) -> Option<Window<'a, N>> {
        columns.map(|columns| ColumnMut::window(columns, units.lanes.clone(), &mut self.0))
    }
}

/// Writes height and normal, and counts the misses.
pub(super) fn contact(
    engine: Engine,
    units: &Units<'_>,
    found: &mut Found<'_>,
    output: &mut Output<'_>,
) -> usize {
    let mut room = (Room::new(), Room::new());
    let mut heights = room.0.open(output.height.as_mut().map(from_mut), units);
    let mut normals = room.1.open(output.normal.as_mut(), units);
    let mut contacts = Contacts {
        heights: heights.as_mut().map(Window::only),
        normals: normals.as_mut().map(Window::parts),
    };
    dispatch!(engine, |s| {
        let (len, offset, fallback, mut misses) = (units.len(), units.offset, units.fallback, 0);
        let (found, mut contacts) = (found.lanes(0..len), contacts.part(0..len));
        s.each_vector(
            len,
            #[inline(always)]
            |at| {
                // Lanes past the end load as zero, which is no miss.
                let surface = found.load(s, at);
                misses += (!surface.height.is_number()).count();
                contacts.store(s, at, surface, offset.load(s, at), fallback.load(s, at));
            },
        );
        misses
    })
}

/// Writes pitch, roll, rotation, slope, grade and camber.
pub(super) fn angles(engine: Engine, units: &Units<'_>, found: &mut Found<'_>, output: &mut Output<'_>) {
    if !output.needs_angles() {
        return;
    }
    let (mut room, mut rotation) = ([const { Room::new() }; 5], Room::new());
    let Output { pitch, roll, grade, camber, slope, .. } = output;
    let mut columns = [pitch, roll, grade, camber, slope].into_iter();
    let mut angles = room.each_mut().map(|room| room.open(columns.next()?.as_mut().map(from_mut), units));
    let mut rotation = rotation.open(output.rotation.as_mut(), units);
    dispatch!(engine, |s| {
        let (len, half_yaws) = (units.len(), units.half_yaws);
        let [mut pitch, mut roll, mut grade, mut camber, mut slope] =
            angles.each_mut().map(|angle| angle.as_mut().map(|angle| &mut angle.only()[..len]));
        let (found, mut rotation) = (found.lanes(0..len), rotation.as_mut().map(Window::parts));
        for at in s.vectors(len) {
            let (slopes, half_yaw) = (found.load(s, at).slopes_or_level(), half_yaws.load(s, at));
            let body = slopes.in_body(half_yaw.doubled());
            if let Some(roll) = &mut roll {
                s.store(roll, at, body.roll());
            }
            if let Some(pitch) = &mut pitch {
                s.store(pitch, at, body.pitch());
            }
            if let Some(grade) = &mut grade {
                s.store(grade, at, body.grade());
            }
            if let Some(camber) = &mut camber {
                s.store(camber, at, body.camber());
            }
            if let Some(slope) = &mut slope {
                s.store(slope, at, slopes.angle());
            }
            if let Some(rotation) = &mut rotation {
                vector::store(s, rotation, at, body.rotation(half_yaw));
            }
        }
    });
}
