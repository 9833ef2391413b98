//! One unit through the same stages, in registers: a block's loops and scratch would cost more than its
//! answer.

use super::view::View;
use super::{load, sample, store};
use crate::Error;
use crate::batch::{Detail, Normals, Probe, Sample, Status, SurfacePoint};
use crate::ids::{LayerId, NO_INDEX};
use crate::math::Turn;
use crate::math::trig::atan;
use crate::simd::{Backend, Floats, Mask, NAN, Portable, Scalar, Simd};

#[inline(always)]
pub(super) fn height_at(view: View<'_>, x: f32, z: f32) -> Option<f32> {
    view.sample_point(x, z, f32::INFINITY, Detail::Height).map(|(point, _)| point.height + 0.0)
}

/// Inlined, so that constant settings are checked when compiling and fields that are not read cost nothing.
#[inline(always)]
pub(super) fn sample_at(view: View<'_>, probe: &Probe) -> Result<Sample, Error> {
    if probe.settings.footprint.is_some() {
        return as_batch(view, *probe);
    }
    probe.settings.check()?;
    view.check_normals(probe.settings.normals)?;
    Ok(answer(view, probe))
}

/// A footprint's five points are a small batch already. Wide vectors would only wait on their masked stores.
fn as_batch(view: View<'_>, probe: Probe) -> Result<Sample, Error> {
    let mut answer = Sample::invalid(NAN);
    sample::sample(view, &probe.as_probes().backend(Backend::Scalar), &mut answer.as_output())?;
    Ok(answer)
}

/// The unit is copied to all four lanes of a portable vector. That keeps the trigonometry free of branches,
/// and lets one arctangent give every angle.
#[inline(always)]
fn answer(view: View<'_>, Probe { x, z, heading, y, settings }: &Probe) -> Sample {
    let (s, first) = (
        Portable,
        #[inline(always)]
        |value| Portable.spill(value)[0],
    );

    let heading = heading.map(|heading| heading.map(|&part| s.splat(part)));
    let valid = heading.is_none_or(|heading| load::is_finite(heading).any()) && y.is_none_or(f32::is_finite);
    let (x, ceiling) = (if valid { *x } else { NAN }, y.map_or(f32::INFINITY, |y| y + settings.step));

    let detail = if settings.normals == Normals::Smooth { Detail::Smooth } else { Detail::Face };
    let found = view.sample_point(x, *z, ceiling, detail);
    let point = found.map_or(SurfacePoint::NONE, |(point, _)| point);

    let half_yaw = heading.map_or(Turn::none(s), load::half_yaw);
    let (one, slopes) = (point.splat(Scalar), point.splat(s).slopes);
    let [x, z, ceiling, offset, fallback] =
        [x, *z, ceiling, settings.offset, settings.fallback.or(*y).unwrap_or(NAN)]
            .map(|value| Scalar.splat(value));
    let (body, [normal_x, normal_y, normal_z]) = (slopes.in_body(half_yaw.doubled()), slopes.normal());
    let [qx, qy, qz, qw] = body.rotation(half_yaw);
    let tangents = [first(body.along), first(body.across), first(body.tan_roll()), first(slopes.steepness())];
    let [grade, camber, roll, slope, ..] = s.spill(atan(s.load(&tangents, 0)) + 0.0);
    let owner = found.map(|(_, layer)| view.owner(layer));
    Sample {
        status: Status::from_code(store::status(one, [x, z], Some(ceiling)).0),
        height: store::height(one.height, offset.canonical(), fallback.canonical()).0,
        normal: [first(normal_x), first(normal_y), first(normal_z)],
        pitch: 0.0 - grade,
        roll,
        rotation: [first(qx), first(qy), first(qz), first(qw)],
        slope,
        grade,
        camber,
        layer: owner.map_or(LayerId::NONE, |(layer, _)| layer),
        object: owner.map_or(NO_INDEX, |(_, shape)| shape.object(point.triangle)),
        triangle: store::triangle(one).0,
        material: owner.map_or(0, |(_, shape)| shape.material(point.triangle)),
    }
}

/// What stands for the error of [`sample_at`].
#[cold]
pub(super) fn refused(probe: Probe) -> Sample {
    let fallback = probe.settings.fallback.or(probe.y).filter(|height| !height.is_nan());
    Sample::invalid(fallback.map_or(NAN, |height| height + 0.0))
}
