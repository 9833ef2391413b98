//! Heights on a mesh that is tilted, where other triangles are floors than its own index lists.
//!
//! Each triangle that may be under a point is placed, and then judged and measured as if the mesh had been built that way.

use glam::Vec3;

use super::barycentric::{clamp_height, height_in, height_in_sliver};
use super::floors::Winding;
use super::inside::Edges;
use super::record::Record;
use super::storage::TriangleMesh;
use crate::batch::SurfacePoint;
use crate::math::orient::orient;
use crate::math::vector::{cross, difference};
use crate::math::{MAX_SLOPE, Slopes, clamp, widen};
use crate::simd::{Floats, Ints, Mask, NAN, Owners, Scalar, Simd};

/// A [`Tilted`] as quads: an axis in each, and then the offset's y and the flags.
pub(crate) type Pose<F = f32> = [[F; 4]; 3];

/// A pose's flags: the ways that a floor may face, and whether it has a slope limit; whether the mesh is upright, and mirrored.
const UP: u32 = 1;
const DOWN: u32 = 2;
const LIMITED: u32 = 4;
const UPRIGHT: u32 = 8;
const MIRRORED: u32 = 16;

/// A mesh under any rotation and scale. Its corners are rounded to f32 before the offset is added, so that it keeps
/// its detail far from zero.
pub(crate) struct Tilted<'a> {
    pub(crate) mesh: &'a TriangleMesh,
    /// Its own x, y and z in the world, which are at right angles.
    pub(crate) axes: [[f32; 3]; 3],
    pub(crate) offset: [f32; 3],
    pub(crate) is_mirrored: bool,
}

impl Tilted<'_> {
    /// A triangle as it lies in the world, but for the offset, if it is a floor there.
    #[inline]
    pub(crate) fn floor(&self, triangle: u32) -> Option<Record> {
        let own = &self.mesh.records[triangle as usize];
        let [a, b, c] = own.corners();
        let [a, b, c] = [self.place(a), self.place(b), self.place(c)];
        let is_floor =
            |placed: &Record| self.mesh.floor_rule.admits_placed(own, placed, self.axes[1][1] > 0.0);
        Some(Record::new(if self.is_mirrored { [a, c, b] } else { [a, b, c] }, 0, is_floor))
            .filter(Record::is_floor)
    }

    #[inline]
    pub(crate) fn pose(&self) -> Pose {
        let (rule, [[a, b, c], [d, e, f], [g, h, i]]) = (self.mesh.floor_rule, self.axes);
        let flags = [
            (UP, rule.winding != Winding::Clockwise),
            (DOWN, rule.winding != Winding::CounterClockwise),
            (LIMITED, rule.limits_slope()),
            (UPRIGHT, e > 0.0),
            (MIRRORED, self.is_mirrored),
        ];
        let flags = flags.into_iter().fold(0, |flags, (flag, is_set)| flags | (flag * u32::from(is_set)));
        [[a, b, c, self.offset[1]], [d, e, f, f32::from_bits(flags)], [g, h, i, 0.0]]
    }

    /// The height and slopes of a vector of triangles, each of its lane's mesh and in its own pose, at points that are given from the
    /// offsets. The height is NaN where there is surely no floor. It also gives the lanes that f32 leaves in doubt.
    #[inline(always)]
    pub(crate) fn grounds<'a, S: Simd>(
        s: S,
        (meshes, lanes): (impl Owners<'a, TriangleMesh>, S::I),
        (triangles, pose): (S::I, Pose<S::F>),
        point: [S::F; 2],
    ) -> (S::F, Slopes<S::F>, S::M) {
        let [[ax, az, bx, bz], [cx, cz, ay, by], [cy, .., tag]] =
            meshes.records(s, lanes, TriangleMesh::floats, triangles * Record::FLOATS);
        let (mut corners, tag, flags) =
            ([[ax, ay, az], [bx, by, bz], [cx, cy, cz]], tag.to_bits(), pose[1][3].to_bits());
        for corner @ &mut [x, y, z] in &mut corners {
            for (axis, part) in corner.iter_mut().enumerate() {
                *part = pose[0][axis] * x + pose[1][axis] * y + pose[2][axis] * z;
            }
        }
        let [a, b, c] = corners;
        let [on_a, on_b, on_c] = edges(corners, point).areas;
        let left = [on_a.surely_positive(), on_b.surely_positive(), on_c.surely_positive()];
        let right = [on_a.surely_negative(), on_b.surely_negative(), on_c.surely_negative()];
        let is_inside = (left[0] & left[1] & left[2]) | (right[0] & right[1] & right[2]);
        let is_outside = (left[0] | left[1] | left[2]) & (right[0] | right[1] | right[2]);

        // As `FloorRule::admits_placed`.
        let faces_down = left[0] ^ tag.has(Record::SWAPPED) ^ flags.has(MIRRORED);
        let is_covered = tag.has(Record::SOLID) | (tag.has(Record::OVERHANGING) & flags.has(UPRIGHT));
        let is_floor = tag.has(Record::NAMED)
            & ((faces_down & flags.has(DOWN) & !is_covered) | (!faces_down & flags.has(UP)));

        // A sliver is left to f64, and so is all that f32 cannot tell from one.
        let (slopes, area, is_bounded) = plane(corners);
        let mut size = s.splat(1.0);
        for axis in [0, 2] {
            size = size * (a[axis].max(b[axis]).max(c[axis]) - a[axis].min(b[axis]).min(c[axis]));
        }
        let is_plain = (area * 0.99).ge((size / Record::SLENDEREST).max(s.splat(Record::LEAST_AREA)))
            & is_bounded
            & !flags.has(LIMITED);
        // A record's corners run to the left.
        let [on_a, on_b, on_c] = [on_a.value.abs(), on_b.value.abs(), on_c.value.abs()];
        let weights = [on_a, left[0].select(on_b, on_c), left[0].select(on_c, on_b)];
        let height =
            height([a[1], left[0].select(b[1], c[1]), left[0].select(c[1], b[1])], weights) + pose[0][3];
        (
            (is_inside & is_floor).select(height, NAN),
            slopes,
            !is_outside & !(is_inside & (is_plain | !is_floor)),
        )
    }

    /// One of [`grounds`](Self::grounds), decided exactly.
    pub(crate) fn ground_in(&self, triangle: u32, point: [f32; 2]) -> Option<SurfacePoint> {
        let record = self.floor(triangle)?;
        let exact = Some(record.exact_weights(point))
            .filter(|weights| weights.iter().all(|&weight| weight >= 0.0))?;
        let ([low, high], splat) = (record.height_range(), |part| Scalar.splat(part));
        let corners = [0, 1, 2].map(|corner| record.corner(corner).map(splat));
        let height = match record.is_sliver() {
            true => clamp(height_in_sliver(&record, exact)[0], low, high),
            false => height(record.heights.map(splat), edges(corners, point.map(splat)).weights()).0,
        };
        let (Slopes { x, z }, _, is_bounded) = plane(corners);
        let [slope_x, slope_z] =
            if is_bounded.any() && !record.is_sliver() { [x.0, z.0] } else { record.slopes };
        Some(SurfacePoint { height: height + self.offset[1], slope_x, slope_z, triangle })
    }

    /// The mesh's own smooth normal at a point, carried into the world as a renderer would. A triangle that is no
    /// floor of its own has none.
    pub(crate) fn smooth_slopes(&self, triangle: u32, point: [f32; 2]) -> Option<[f32; 2]> {
        let own = Some(&self.mesh.records[triangle as usize]).filter(|own| own.is_floor())?;
        let [a, b, c] = [0, 1, 2].map(|corner| self.place(own.corner(corner))).map(|[x, _, z]| [x, z]);
        let weights = [orient(b, c, point), orient(c, a, point), orient(a, b, point)];
        let normals = self.mesh.slopes_at_corners(triangle).map(|[x, z]| widen([-x, 1.0, -z]).normalize());
        let blend = normals[0] * weights[0] + normals[1] * weights[1] + normals[2] * weights[2];
        let [x, y, z] = self.axes.map(|axis| widen(axis) / widen(axis).length_squared());
        // The weights have one sign, which turns the normal over if the triangle has been.
        let normal = (x * blend.x + y * blend.y + z * blend.z).try_normalize()?;
        let normal = if self.is_mirrored { -normal } else { normal };
        let Slopes { x, z } = Slopes::of_normal(normal.as_vec3().to_array().map(|part| Scalar.splat(part)));
        (normal.y > 0.0).then_some([x.0, z.0])
    }

    #[inline(always)]
    fn place(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        (Vec3::from(self.axes[0]) * x + Vec3::from(self.axes[1]) * y + Vec3::from(self.axes[2]) * z).into()
    }
}

#[inline(always)]
fn edges<F: Floats>([[ax, ay, az], [bx, by, bz], [cx, cy, cz]]: [[F; 3]; 3], point: [F; 2]) -> Edges<F> {
    Edges::new(point, [[ax, az, bx, bz], [cx, cz, ay, by], [cy; 4]])
}

/// As the mesh kernel has it, from the corners' heights.
#[inline(always)]
fn height<F: Floats>([a, b, c]: [F; 3], weights: [F; 3]) -> F {
    let record = [[a; 4], [a, a, a, b], [c; 4]];
    clamp_height(record, height_in(record, weights))
}

/// A triangle's slopes, twice its area in plan, and whether the slopes are within their limit.
#[inline(always)]
fn plane<F: Floats>([a, b, c]: [[F; 3]; 3]) -> (Slopes<F>, F, F::M) {
    let [x, y, z] = cross(difference(b, a), difference(c, a));
    let slopes = Slopes { x: x / -y + 0.0, z: z / -y + 0.0 };
    (slopes, y.abs(), (slopes.x.abs() + slopes.z.abs()).lt(y.splat(MAX_SLOPE)))
}
