//! The borders of a grid layer, and how two of them face each other across a seam.
//!
//! Nothing about seams is stored, so a layer comes and goes without touching its neighbours. A query works them
//! out when it falls within a grid's *margin* of a border, which few do.

use glam::DVec3;

use super::layer::Layer;
use crate::batch::Detail;
use crate::grid::HeightGrid;
use crate::math::widen;

/// One of a grid's four borders: its own axis, 0 for x and 1 for z; and its side, 0 for low and 1 for high.
#[derive(Clone, Copy)]
pub(super) struct Border<'a> {
    pub(super) layer: &'a Layer,
    pub(super) grid: &'a HeightGrid,
    pub(super) axis: usize,
    pub(super) side: usize,
}

impl Layer {
    /// Whether a point in its own coordinates is over the ground's rectangle.
    #[inline]
    pub(super) fn spans(&self, own: [f32; 2]) -> bool {
        self.ground.plan().holds(own)
    }

    /// [`spans`](Self::spans), margins included.
    #[inline]
    pub(super) fn is_near(&self, own: [f32; 2]) -> bool {
        self.ground.plan().grown(self.margins).holds(own)
    }

    /// Whether a point in its own coordinates is within the margin of a grid's border, on either side.
    #[inline]
    pub(crate) fn is_on_border(&self, own: [f32; 2]) -> bool {
        let inner = self.ground.plan().grown(self.margins.map(|margin| -margin));
        let outer = (0..2).any(|axis| own[axis] <= inner.min[axis] || own[axis] >= inner.max[axis]);
        outer && self.grid().is_some() && self.is_near(own)
    }

    /// A grid's four borders.
    pub(super) fn borders(&self) -> impl Iterator<Item = Border<'_>> {
        let each = move |grid| (0..4).map(move |k| Border { layer: self, grid, axis: k / 2, side: k % 2 });
        self.grid().map(|grid| &**grid).into_iter().flat_map(each)
    }

    /// How far a grid's height at a border may be from that of a neighbour with the same samples, given how
    /// steep the ground is.
    #[inline]
    pub(crate) fn blur(&self, height: f32, steepness: f32) -> f32 {
        let width = (self.margins[0] + self.margins[1]) * self.frame.scale;
        4.0 * f32::EPSILON * (height.abs() + self.frame.offset[1].abs()) + 2.0 * steepness * width
    }

    /// The column and row of a grid's sample that is within the margins of a point in its own coordinates.
    pub(super) fn sample_near(&self, own: DVec3) -> Option<[usize; 2]> {
        let axes = self.grid()?.axes();
        let line = |axis: usize| {
            let line = axes[axis].nearest_line(own[2 * axis] as f32);
            let off = (f64::from(axes[axis].line(line)) - own[2 * axis]).abs();
            (off <= f64::from(self.margins[axis])).then_some(line)
        };
        Some([line(0)?, line(1)?])
    }

    /// A grid's own height at a point in its own coordinates: that of a sample there, even if holes have left it
    /// with no ground; or else that of the surface.
    pub(super) fn height_near(&self, own: DVec3) -> Option<f32> {
        let (grid, point) = (self.grid()?, [own.x as f32, own.z as f32]);
        if let Some([column, row]) = self.sample_near(own) {
            return grid.stored_height(column, row);
        }
        let [x, z] = self.ground.plan().nearest_to(point);
        Some(grid.sample_point(x, z, Detail::Height).filter(|_| self.is_near(point))?.height)
    }

    /// Where a grid's sample is in the world, if it had this height of its own.
    pub(super) fn vertex(&self, grid: &HeightGrid, [column, row]: [usize; 2], height: f32) -> DVec3 {
        self.frame.world_exact(widen([grid.x.line(column), height, grid.z.line(row)]))
    }
}

impl<'a> Border<'a> {
    /// Where it is along its own axis.
    #[inline]
    pub(super) fn line(&self) -> f32 {
        let axis = self.grid.axes()[self.axis];
        [axis.origin, axis.end][self.side]
    }

    /// 1 if its own axis points out of the grid here, and otherwise -1.
    #[inline]
    pub(super) fn sign(&self) -> f32 {
        [-1.0, 1.0][self.side]
    }

    /// The way out of the grid, in the world's plan.
    #[inline]
    pub(super) fn outward(&self) -> [f32; 2] {
        let frame = &self.layer.frame;
        [[frame.cos, -frame.sin], [frame.sin, frame.cos]][self.axis].map(|part| part * self.sign())
    }

    /// How far beyond it a point in the grid's own coordinates is, in world units.
    #[inline]
    pub(super) fn excess(&self, own: DVec3) -> f64 {
        (own[2 * self.axis] - f64::from(self.line())) * f64::from(self.sign() * self.layer.frame.scale)
    }

    /// Whether a point in the grid's own plan is outside it.
    #[inline]
    pub(super) fn is_beyond(&self, own: [f32; 2]) -> bool {
        (own[self.axis] - self.line()) * self.sign() > 0.0
    }

    /// Its margin in world units.
    #[inline]
    pub(super) fn margin(&self) -> f64 {
        f64::from(self.layer.margins[self.axis] * self.layer.frame.scale)
    }

    /// The borders of `others` that this one adjoins at a point of the world, each with the gap between the two,
    /// negative where they overlap. The finer grid's margin decides, so a coarse one stretches no tile.
    pub(super) fn facing(
        self,
        point: DVec3,
        others: impl Iterator<Item = &'a Layer>,
    ) -> impl Iterator<Item = (Border<'a>, f64)> {
        let (excess, [x, z]) = (self.excess(self.layer.frame.own_exact(point)), self.outward());
        let near = move |other: &&Layer| {
            let own = other.frame.own_exact(point);
            other.id != self.layer.id && other.is_near([own.x as f32, own.z as f32])
        };
        let opposite = move |other: &Border<'_>| other.outward()[0] * x + other.outward()[1] * z < -0.99;
        (others.filter(near).flat_map(Layer::borders).filter(opposite))
            .map(move |other| (other, excess + other.excess(other.layer.frame.own_exact(point))))
            .filter(move |(other, gap)| gap.abs() <= self.margin().min(other.margin()))
    }
}
