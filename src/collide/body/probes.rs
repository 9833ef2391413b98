//! What a move asks of the surfaces around it. Places are relative to an origin at the body, so that f32 is as fine far
//! from zero as near it, and a [`Vec2`] is an x and a z.

use glam::{Vec2, Vec3};

use crate::batch::Bounds;
use crate::ids::LayerId;
use crate::math::lesser;
use crate::shape::Shape;

/// An upright cylinder.
#[derive(Clone, Copy)]
pub(crate) struct Cylinder {
    pub(crate) centre: Vec2,
    pub(crate) radius: f32,
    pub(crate) low: f32,
    pub(crate) high: f32,
}

/// The rise over run of the chamfer round a head. A flat top would need a radius times a ceiling's slope of spare headroom, which
/// a stairwell lacks. Up to 4/3, a chamfer that takes half of the radius leaves room for a round head.
pub(crate) const CHAMFER: f32 = 1.25;

/// A cone that stands on its tip, and is as wide as the cylinder that it is lowered through.
#[derive(Clone, Copy)]
pub(crate) struct Cone {
    /// Its side's rise over run. On ground that is no steeper, it rests on its tip.
    pub(crate) slope: f32,
    /// The head start of the ground under the tip, which keeps rounding from choosing an edge beside it.
    pub(crate) tolerance: f32,
    /// What it would touch outside this span of heights is passed over.
    pub(crate) span: [f32; 2],
    /// What it would touch above this height is no tread.
    pub(crate) step: f32,
}

/// One triangle of one layer.
#[derive(Clone, Copy)]
pub(crate) struct Face<'a> {
    pub(crate) shape: Shape<'a>,
    pub(crate) layer: LayerId,
    pub(crate) triangle: u32,
}

/// The surface within a cylinder that is nearest to its axis.
#[derive(Clone, Copy)]
pub(crate) struct Wall<'a> {
    pub(crate) distance: f32,
    /// From the axis to the surface.
    pub(crate) offset: Vec2,
    pub(crate) face: Face<'a>,
}

/// The part of a [`Cone`] that touches.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Touch {
    /// Its rim, on something steeper than its side; or its tip, on a steep grid.
    Steep,
    /// Its side, on an edge or a corner.
    Edge,
    /// Its tip, on a face.
    Tip,
}

/// What a [`Cone`] comes to rest on.
#[derive(Clone, Copy)]
pub(crate) struct Support<'a> {
    /// The height of the tip, with its head start: the highest wins.
    pub(crate) rank: f32,
    /// The height of the tip, and its gradient as the cone is moved along x and z.
    pub(crate) tip: f32,
    pub(crate) slopes: Vec2,
    /// The height of the point that is touched, and the way to it from the axis.
    pub(crate) height: f32,
    pub(crate) offset: Vec2,
    pub(crate) touch: Touch,
    pub(crate) face: Face<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Floor<'a> {
    pub(crate) support: Option<Support<'a>>,
    /// The highest that it would touch of a mesh's gentle faces, up to a step and a foothold within the rim. One that slopes down toward the axis
    /// counts as it would lie there, or the slope that a body walks on would add to its step.
    pub(crate) tread: f32,
}

/// The kernels gather triangles through the indexes; the reference tries them all.
pub(crate) trait Surroundings<'a> {
    /// Starts on another body. Bilinear cells are cut into facets fine enough for one of this `radius`, and the layer
    /// `ignored` is left out, unless that is none.
    fn restart(&mut self, origin: Vec3, radius: f32, ignored: LayerId);
    /// Hints that the next tests will lie within a region.
    fn expect(&mut self, _region: Cylinder) {}
    fn wall(&mut self, within: Cylinder) -> Option<Wall<'a>> {
        self.wall_to_head(within, 0.0)
    }
    /// The top of the cylinder has a `chamfer` so deep, for meshes. What meets it counts as further away, by as much as the
    /// head is narrower there.
    fn wall_to_head(&mut self, within: Cylinder, chamfer: f32) -> Option<Wall<'a>>;
    /// [`wall`](Self::wall) among grids alone, with no top to the cylinder.
    fn grid_above(&mut self, within: Cylinder) -> Option<Wall<'a>>;
    /// Improves on a `floor`, by lowering a cone until its tip is at the bottom of the cylinder.
    fn floor(&mut self, within: &Cylinder, cone: &Cone, floor: &mut Floor<'a>);
    /// The share of the way between two points at which the first surface lies, or infinity.
    fn cast(&mut self, from: Vec3, to: Vec3) -> f32;
}

impl Cone {
    /// A face may be this much steeper than the side and still hold the tip, where rounding has tilted it.
    pub(crate) const LEEWAY: f32 = 1.02;
    /// The least depth of a ledge that has a wall or a riser behind it, in radii.
    pub(crate) const FOOTHOLD: f32 = 1.0 / 8.0;
    /// No gradient is steeper, and no face that the rim touches is longer in plan for its width.
    pub(crate) const SHEER: f32 = 1e4;

    /// On the surface of a grid.
    #[inline]
    pub(crate) fn on_tip(self, height: f32, slopes: Vec2, face: Face<'_>) -> Support<'_> {
        let touch = if slopes.length() <= self.slope * Self::LEEWAY { Touch::Tip } else { Touch::Steep };
        Support {
            rank: height + self.tolerance,
            tip: height,
            slopes,
            height,
            offset: Vec2::ZERO,
            touch,
            face,
        }
    }
}

impl Cylinder {
    /// Around a segment.
    #[inline]
    pub(crate) fn around(from: Vec3, to: Vec3) -> Self {
        let (start, end) = (Vec2::new(from.x, from.z), Vec2::new(to.x, to.z));
        let (low, high) = if from.y < to.y { (from.y, to.y) } else { (to.y, from.y) };
        Self { centre: (start + end) * 0.5, radius: start.distance(end) * 0.501, low, high }
    }

    /// With some room for rounding.
    #[inline]
    pub(super) fn holds(&self, other: &Self) -> bool {
        let room = self.radius * 0.999 - other.radius;
        let is_within = self.centre.distance_squared(other.centre) <= room * room.abs();
        (self.low <= other.low) & (other.high <= self.high) & is_within
    }

    /// The ends and the padding of a segment whose box, for the broad phase, holds it.
    #[inline]
    pub(super) fn as_segment(&self, origin: Vec3) -> ([Vec3; 2], f32) {
        let inset = lesser(self.radius, (self.high - self.low) * 0.5);
        let ends = [self.low + inset, self.high - inset]
            .map(|y| origin + Vec3::new(self.centre.x, y, self.centre.y));
        (ends, self.radius)
    }

    #[inline(always)]
    pub(crate) fn bounds(&self) -> Bounds {
        let (min, max) = (self.centre - self.radius, self.centre + self.radius);
        Bounds { min: [min.x, self.low, min.y], max: [max.x, self.high, max.y] }
    }
}

impl<'a> Floor<'a> {
    pub(crate) const NONE: Self = Self { support: None, tread: f32::NEG_INFINITY };

    #[inline(always)]
    pub(crate) fn offer(&mut self, support: Option<Support<'a>>) {
        if support.as_ref().is_some_and(|new| self.support.as_ref().is_none_or(|best| new.beats(best))) {
            self.support = support;
        }
    }
}

impl Wall<'_> {
    /// Distances within this ratio differ by rounding, as on an upright wall. The part that is under a chamfer then wins.
    pub(crate) const TIE: f32 = 1.0 + 1.0 / 32768.0;

    /// A total order, so that the answer does not depend on the order of the triangles.
    #[inline]
    pub(crate) fn beats(&self, other: &Self) -> bool {
        let key = |wall: &Self| (wall.distance, wall.offset.to_array(), wall.face.layer, wall.face.triangle);
        key(self) < key(other)
    }
}

impl Support<'_> {
    /// A total order, as for a [`Wall`].
    #[inline]
    pub(crate) fn beats(&self, other: &Self) -> bool {
        let key = |Self { rank, touch, height, offset, slopes, face, .. }: &Self| {
            (*rank, *touch, *height, offset.to_array(), slopes.to_array(), !face.layer.0, !face.triangle)
        };
        key(self) > key(other)
    }
}
