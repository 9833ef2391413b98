//! The one way to slide: the planes that a move has met, and the move nearest to a wish that enters none of them.

use glam::DVec3;

use crate::math::{greater, lesser};

const CAPACITY: usize = 10;
/// A move may enter a plane by this share of the sizes at hand: far more than f64's rounding, and far less than f32's.
const TOLERANCE: f64 = 1e-10;

/// Planes that face each other within a 256th of a radian are parallel. Rounding would else make a crease off to one side.
const OPPOSITE: f64 = 0.5 / (256.0 * 256.0) - 1.0;

/// A move must go at least so far along a unit normal.
#[derive(Clone, Copy, Default)]
struct Plane {
    normal: DVec3,
    least: f64,
}

/// The latest planes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Planes {
    planes: [Plane; CAPACITY],
    added: usize,
}

impl Plane {
    /// How far a move is short of it.
    fn depth(&self, by: DVec3) -> f64 {
        self.least - self.normal.dot(by)
    }
}

impl Planes {
    pub(crate) fn add(&mut self, normal: DVec3, least: f64) {
        let normal = normal.normalize_or_zero();
        // A slot with no width leaves a way along it only if its sides are exactly parallel.
        let faces = |side: &&Plane| [side.least, least] == [0.0; 2] && side.normal.dot(normal) <= OPPOSITE;
        let normal = self.all().iter().find(faces).map_or(normal, |side| -side.normal);
        self.planes[self.added % CAPACITY] = Plane { normal, least };
        self.added += 1;
    }

    fn all(&self) -> &[Plane] {
        &self.planes[..self.added.min(CAPACITY)]
    }

    pub(crate) fn normals(&self) -> impl Iterator<Item = DVec3> {
        self.all().iter().map(|plane| plane.normal)
    }

    /// The allowed move that is nearest to `wish`: along a face, along a crease, or into a corner. This is Seidel's
    /// incremental method: a plane that the best move so far enters must hold the next best.
    pub(crate) fn nearest(&self, wish: DVec3) -> Option<DVec3> {
        let (planes, mut by) = (self.all(), wish);
        let tolerance =
            TOLERANCE * planes.iter().fold(wish.abs().element_sum(), |sum, plane| sum + plane.least.abs());
        for (index, face) in planes.iter().enumerate() {
            if face.depth(by) <= tolerance {
                continue;
            }
            by = wish + face.normal * face.depth(wish);
            for (index, other) in planes[..index].iter().enumerate() {
                if other.depth(by) > tolerance {
                    by = along_crease([face, other], &planes[..index], wish, tolerance)?;
                }
            }
        }
        Some(by)
    }

    /// [`nearest`](Self::nearest), but no longer than `longest`. Being pushed round a corner would else add speed.
    pub(crate) fn nearest_within(&self, wish: DVec3, longest: f64) -> Option<DVec3> {
        let by = self.nearest(wish)?;
        if by.length() <= longest {
            return Some(by);
        }
        // All between it and the shortest allowed move is allowed too.
        let shortest = self.nearest(DVec3::ZERO).filter(|shortest| shortest.length() <= longest)?;
        let way = (by - shortest).normalize_or_zero();
        let along = shortest.dot(way);
        Some(
            shortest + way * ((along * along + longest * longest - shortest.length_squared()).sqrt() - along),
        )
    }

    /// With each moved back by `distance`.
    pub(crate) fn relaxed(&self, distance: f64) -> Self {
        Self { planes: self.planes.map(|plane| Plane { least: plane.least - distance, ..plane }), ..*self }
    }

    /// With none that a move must go back from.
    pub(crate) fn unmoved(&self) -> Self {
        Self { planes: self.planes.map(|plane| Plane { least: lesser(plane.least, 0.0), ..plane }), ..*self }
    }

    /// With one more.
    pub(crate) fn with(mut self, normal: DVec3, least: f64) -> Self {
        self.add(normal, least);
        self
    }

    /// The normals of those within `gap` of a move.
    pub(crate) fn touched(&self, by: DVec3, gap: f64) -> impl Iterator<Item = DVec3> {
        self.all().iter().filter(move |plane| plane.depth(by) >= -gap).map(|plane| plane.normal)
    }

    /// If those within `gap` of a move hold a body up, with no way down that is steeper than `slope`, the direction of
    /// their crease.
    pub(crate) fn wedge(&self, by: DVec3, gap: f64, slope: f64) -> Option<DVec3> {
        let touched = self.touched(by, gap).fold(Self::default(), |planes, normal| planes.with(normal, 0.0));
        // The length of what is left of a fall is the sine of its slope.
        let sine = touched.nearest(DVec3::NEG_Y)?.length_squared();
        let last = touched.all().last()?.normal;
        let opposite = touched
            .normals()
            .reduce(|best, next| if next.dot(last) < best.dot(last) { next } else { best })?;
        (sine < 0.98 * slope * slope / (1.0 + slope * slope))
            .then(|| last.cross(opposite).normalize_or_zero())
    }
}

/// The point nearest to `wish` on the line where two planes meet, as far as the `others` allow.
fn along_crease([face, other]: [&Plane; 2], others: &[Plane], wish: DVec3, tolerance: f64) -> Option<DVec3> {
    let cos = face.normal.dot(other.normal);
    let across = (other.normal - face.normal * cos).try_normalize().filter(|_| cos > OPPOSITE)?;
    let (on_face, line) = (wish + face.normal * face.depth(wish), face.normal.cross(across));
    let start = on_face + across * (other.depth(on_face) / other.normal.dot(across));
    let (mut back, mut ahead) = (f64::NEG_INFINITY, f64::INFINITY);
    for plane in others {
        match (plane.normal.dot(line), plane.depth(start)) {
            (rate, depth) if rate > TOLERANCE => back = greater((depth - tolerance) / rate, back),
            (rate, depth) if rate < -TOLERANCE => ahead = lesser((depth - tolerance) / rate, ahead),
            (_, depth) if depth > tolerance => return None,
            _ => {}
        }
    }
    let by = start + line * lesser(greater(0.0, back), ahead);
    (back <= ahead && by.is_finite()).then_some(by)
}
