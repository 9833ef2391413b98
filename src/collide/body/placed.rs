//! A grid or a mesh as one body sees it.

use glam::{Vec2, Vec3};

use super::probes::{Cone, Cylinder, Face, Support};
use crate::batch::{Bounds, CLAMPED, Detail};
use crate::ids::LayerId;
use crate::shape::Shape;
use crate::simd::{Floats, Scalar};
use crate::terrain::{Layer, Transform};

/// A layer, or a whole ground that is not a terrain.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub(crate) shape: Shape<'a>,
    pub(crate) transform: &'a Transform,
    pub(crate) id: LayerId,
}

/// The affine map from a ground's own coordinates to a body's.
#[derive(Clone, Copy)]
pub(crate) struct Relative {
    axes: [[f32; 3]; 3],
    shift: Vec3,
}

impl<'a> From<&'a Layer> for Placed<'a> {
    #[inline]
    fn from(layer: &'a Layer) -> Self {
        Self { shape: layer.shape(), transform: &layer.transform, id: layer.id }
    }
}

impl<'a> From<Shape<'a>> for Placed<'a> {
    #[inline]
    fn from(shape: Shape<'a>) -> Self {
        Self { shape, transform: &Transform::IDENTITY, id: LayerId::NONE }
    }
}

impl<'a> Placed<'a> {
    #[inline]
    pub(crate) fn face(&self, triangle: u32) -> Face<'a> {
        Face { shape: self.shape, layer: self.id, triangle }
    }

    #[inline]
    pub(crate) fn relative_to(&self, origin: Vec3) -> Relative {
        Relative { axes: self.transform.axes(), shift: Vec3::from(self.transform.offset) - origin }
    }

    /// The height, slopes and triangle of a grid at a place, as a height query finds them.
    #[inline]
    pub(super) fn surface(&self, origin: Vec3, place: Vec2) -> Option<(f32, Vec2, u32)> {
        let Shape::Grid(grid) = self.shape else { return None };
        let [x, z] = self.transform.own_point([origin.x + place.x, origin.z + place.y]);
        let own = grid.sample_point(x, z, Detail::Face).filter(|own| own.triangle != CLAMPED)?;
        let (frame, surface) = (self.transform.splat(Scalar), own.splat(Scalar));
        let slopes = frame.world_slopes(surface.slopes);
        Some((
            frame.world_height(surface.height).0 - origin.y,
            Vec2::new(slopes.x.0, slopes.z.0),
            own.triangle,
        ))
    }

    /// A grid's own surface under a cone's tip.
    #[inline]
    pub(super) fn under_tip(&self, origin: Vec3, within: &Cylinder, cone: &Cone) -> Option<Support<'a>> {
        let (height, slopes, triangle) = self.surface(origin, within.centre)?;
        let support = cone.on_tip(height, slopes, self.face(triangle));
        (support.rank >= within.low
            && height <= within.high
            && (cone.span[0]..=cone.span[1]).contains(&height))
        .then_some(support)
    }
}

impl Relative {
    #[inline(always)]
    pub(crate) fn points<F: Floats>(&self, [x, y, z]: [F; 3]) -> [F; 3] {
        let ([a, b, c], mut point) = (&self.axes, [x; 3]);
        for axis in 0..3 {
            point[axis] = x * a[axis] + y * b[axis] + z * c[axis] + self.shift[axis];
        }
        point
    }

    #[inline]
    pub(crate) fn point(&self, [x, y, z]: [f32; 3]) -> Vec3 {
        let [a, b, c] = self.axes;
        Vec3::from(a) * x + Vec3::from(b) * y + Vec3::from(c) * z + self.shift
    }

    /// A box around a cylinder in the ground's own coordinates, with room for rounding.
    #[inline]
    pub(crate) fn own_box(&self, cylinder: &Cylinder) -> Bounds {
        let Cylinder { centre, radius, low, high } = *cylinder;
        let (middle, half) = (Vec3::new(centre.x, (low + high) * 0.5, centre.y), (high - low) * 0.5);
        let error = (self.shift.abs() + middle.abs() + radius + half).element_sum() * (4.0 * f32::EPSILON);
        let mut own = Bounds { min: [f32::NEG_INFINITY; 3], max: [f32::INFINITY; 3] };
        for (index, &axis) in self.axes.iter().enumerate() {
            let axis = Vec3::from(axis);
            let (level, per_square) =
                ((axis.x * axis.x + axis.z * axis.z).sqrt(), 1.0 / axis.length_squared());
            let at = axis.dot(middle - self.shift) * per_square;
            let reach = ((radius + error) * level + (half + error) * axis.y.abs()) * per_square;
            if (at + reach).is_finite() {
                (own.min[index], own.max[index]) = (at - reach, at + reach);
            }
        }
        own
    }
}
