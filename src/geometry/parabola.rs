//! What a curved line needs beyond a straight one: the roots of a quadratic, and chords for the filters to follow.

use glam::DVec3;

use super::line::Line;
use crate::batch::Ray;
use crate::math::{greater, lesser, magnitude, narrow};

/// The roots of `a * t * t + b * t + c`, by the forms that do not cancel. One that does not exist is not finite.
#[inline]
pub(super) fn roots(a: f64, b: f64, c: f64) -> [f64; 2] {
    let half = -0.5 * (b + (b * b - 4.0 * a * c).sqrt().copysign(b));
    [half / a, c / half]
}

impl Line {
    /// A span of `t` that holds all of the line that is within a box. It runs backwards if there is none.
    pub(crate) fn span_within(&self, [min, max]: [DVec3; 2]) -> [f64; 2] {
        let (mut enter, mut exit) = (0.0, self.reach);
        for axis in 0..3 {
            let (pace, bend) = (self.direction[axis], self.bend[axis]);
            let (low, high) = (self.origin[axis] - min[axis], self.origin[axis] - max[axis]);
            // A parabola is within the slab only while it is on this side of the face that it bends towards.
            let [first, last] = match bend == 0.0 {
                true if pace == 0.0 && low >= 0.0 && high <= 0.0 => continue,
                true => [-low / pace, -high / pace],
                false => roots(bend, pace, if bend < 0.0 { low } else { high }),
            };
            if first.is_nan() {
                return [0.0, -1.0];
            }
            (enter, exit) = (greater(lesser(last, first), enter), lesser(greater(last, first), exit));
        }
        [enter, exit]
    }

    /// The chord of a span from `next` on, as a sweep that holds its part of the curve; and the `t` at which that part ends.
    /// The sweep lies halfway between the chord and the curve's middle, to halve its radius.
    ///
    /// Eight chords are enough, but a span may be far longer than the flight to the first hit. So they begin no thicker than
    /// `radius`, and grow with the time flown.
    pub(crate) fn chord(&self, [enter, exit]: [f64; 2], next: &mut f64, radius: f64) -> Option<(Ray, f64)> {
        let start = Some(greater(*next, enter)).filter(|&start| start <= exit)?;
        let (bend, whole) = (magnitude(self.bend.into()), exit - enter);
        let sag = bend * whole * whole / 4.0;
        let size = magnitude(self.heading(enter.midpoint(exit))) * whole + 4.0 * sag;
        let even = 1.001 * whole / greater((256.0 * sag / size).sqrt().ceil(), 1.0);
        let thin = greater((8.0 * radius / bend).sqrt(), whole * 1e-6);
        let end = start + lesser(greater(thin, (start - enter) / 4.0), even);
        let times = [start, if start < end && end < exit { end } else { exit }];
        *next = if times[1] < exit { times[1] } else { f64::INFINITY };
        let lift = DVec3::from(self.bend) * ((times[1] - start) * (times[1] - start) / -8.0);
        let [from, to] =
            times.map(|t| (DVec3::from(self.at(t)) + lift).clamp(DVec3::splat(-1e37), DVec3::splat(1e37)));
        let rounding =
            (magnitude(from) + magnitude(to) + magnitude(self.origin.into())) * f64::from(f32::EPSILON);
        Some((Ray::between(narrow(from), narrow(to)).radius((lift.length() + rounding) as f32), times[1]))
    }
}
