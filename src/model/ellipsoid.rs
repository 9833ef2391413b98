//! A bounding sphere after any affine transform.

use glam::{DMat3, DVec3};

use crate::collide::{Contact, Sphere};
use crate::ids::NO_INDEX;
use crate::math::{greater, lesser, magnitude};

/// Newton's method gains a bit a step at worst, on a tangent, so this many exhaust an f64.
const MAX_STEPS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ellipsoid {
    centre: DVec3,
    /// Unit and at right angles.
    axes: DMat3,
    radii: DVec3,
}

impl Ellipsoid {
    /// The image of the unit sphere. Jacobi's rotations find its axes, which shear moves off the matrix's
    /// own.
    pub(super) fn new(centre: DVec3, matrix: DMat3) -> Self {
        let (mut rows, mut axes) = ([0, 1, 2].map(|row| matrix.row(row)), DVec3::AXES);
        for (i, j) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(24) {
            let (first, second, shared) =
                (rows[i].length_squared(), rows[j].length_squared(), rows[i].dot(rows[j]));
            if shared.abs() > 1e-15 * (first + second) {
                let cotangent = (second - first) / (2.0 * shared);
                let tangent =
                    (1.0 / (cotangent.abs() + (1.0 + cotangent * cotangent).sqrt())).copysign(cotangent);
                let cos = 1.0 / (1.0 + tangent * tangent).sqrt();
                for pair in [&mut rows, &mut axes] {
                    (pair[i], pair[j]) =
                        ((pair[i] - pair[j] * tangent) * cos, (pair[j] + pair[i] * tangent) * cos);
                }
            }
        }
        let radii = DVec3::from(rows.map(DVec3::length));
        // A flattened sphere keeps a thickness that f32 cannot see, so that it still has normals.
        let thinnest = 1e-8 * magnitude(radii) + 1e-30;
        Self {
            centre,
            axes: DMat3::from_cols(axes[0], axes[1], axes[2]),
            radii: radii.max(DVec3::splat(thinnest)),
        }
    }

    pub(super) fn contact(&self, sphere: Sphere) -> Option<Contact> {
        let to_local = self.axes.transpose();
        let (start, direction) = (to_local * (sphere.centre - self.centre), to_local * sphere.direction);
        let travel = self.entry(start, direction, sphere.radius, sphere.length)?;
        let (gap, normal) = self.distance(start + direction * travel);
        let (gap, normal) = (if travel > 0.0 { sphere.radius } else { gap }, self.axes * normal);
        let (point, core) =
            (sphere.centre + sphere.direction * travel - normal * gap, sphere.radius - sphere.slack());
        if core < sphere.radius && !sphere.surely_reaches(point - sphere.centre, core) {
            self.entry(start, direction, core, f64::INFINITY)?;
        }
        Some(Contact { travel, gap, point, normal, triangle: NO_INDEX })
    }

    /// The distance is convex along the path, so Newton's steps never pass the contact.
    fn entry(&self, start: DVec3, direction: DVec3, radius: f64, limit: f64) -> Option<f64> {
        let (mut travel, close) = (0.0, 1e-13 * (magnitude(start) + magnitude(self.radii)));
        for _ in 0..MAX_STEPS {
            let (distance, normal) = self.distance(start + direction * travel);
            let (gap, closing) = (distance - radius, -normal.dot(direction));
            if gap <= close {
                break;
            }
            travel += gap / closing;
            if closing <= 0.0 || travel > lesser(limit, 2.0 * (start.length() + magnitude(self.radii))) {
                return None;
            }
        }
        Some(travel)
    }

    /// A local point's distance from the surface, negative inside, and the normal at the nearest place.
    fn distance(&self, point: DVec3) -> (f64, DVec3) {
        // The nearest place is `squares * gradient`, for the one `shift` that puts it on the surface.
        let squares = self.radii * self.radii;
        let least = lesser(lesser(squares.x, squares.y), squares.z);
        let excess = squares - least;
        // On a plane of symmetry two places may be nearest; this picks one.
        let size = point.abs().max(self.radii * 1e-14);
        let lowest = self.radii * size - excess;
        let mut shift = greater(greater(lowest.x, lowest.y), lowest.z);
        for _ in 0..MAX_STEPS {
            let on_sphere = self.radii * size / (excess + shift);
            let square = on_sphere.length_squared();
            let step = (square.sqrt() - 1.0) * square / on_sphere.dot(on_sphere / (excess + shift));
            if step <= 1e-15 * shift {
                break;
            }
            shift += step;
        }
        let gradient = size.copysign(point) / (excess + shift);
        ((shift - least) * gradient.length(), gradient / gradient.length())
    }
}
