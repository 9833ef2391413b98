//! The borders of a grid layer, and how two of them face each other across a seam.

use glam::DVec3;

use crate::batch::Detail;
use crate::grid::HeightGrid;
use crate::math::widen;
use crate::terrain::layers::layer::Layer;
use crate::terrain::layers::transform::Transform;

/// One of a grid's four borders: its own axis, 0 for x and 1 for z; and its side, 0 for low and 1 for high.
#[derive(Clone, Copy)]
pub(crate) struct Border<'a> {
    pub(crate) layer: &'a Layer,
    pub(crate) grid: &'a HeightGrid,
    pub(crate) axis: usize,
    pub(crate) side: usize,
}

impl Layer {
    /// Whether a point in its own coordinates is over the ground's rectangle.
    #[inline]
    pub(crate) fn spans(&self, own: [f32; 2]) -> bool {
        self.ground.rect().holds(own)
    }

    /// [`spans`](Self::spans), tolerances included.
    #[inline]
    pub(crate) fn is_near(&self, own: [f32; 2]) -> bool {
        self.ground.rect().grown(self.tolerances).holds(own)
    }

    /// Whether a point in its own coordinates is within the tolerance of a grid's border, on either side.
    #[inline]
    pub(crate) fn is_on_border(&self, own: [f32; 2]) -> bool {
        let inner = self.ground.rect().grown(self.tolerances.map(|tolerance| -tolerance));
        let outer = (0..2).any(|axis| own[axis] <= inner.min[axis] || own[axis] >= inner.max[axis]);
        outer && self.grid().is_some() && self.is_near(own)
    }

    /// A grid's four borders.
    pub(crate) fn borders(&self) -> impl Iterator<Item = Border<'_>> {
        let each = move |grid| (0..4).map(move |k| Border { layer: self, grid, axis: k / 2, side: k % 2 });
        self.grid().map(|grid| &**grid).into_iter().flat_map(each)
    }

    /// How far a grid's height at a border may be from that of a neighbour with the same samples, given how
    /// steep the ground is.
    #[inline]
    pub(crate) fn height_tolerance(&self, height: f32, steepness: f32) -> f32 {
        let width = (self.tolerances[0] + self.tolerances[1]) * self.transform.scale;
        4.0 * f32::EPSILON * (height.abs() + self.transform.offset[1].abs()) + 2.0 * steepness * width
    }

    /// The column and row of a grid's sample that is within the tolerances of a point in its own coordinates.
    #[inline(always)]
    pub(crate) fn sample_near(&self, own: DVec3) -> Option<[usize; 2]> {
        let (grid, [along_x, along_z]) = (self.grid()?, self.tolerances);
        Some([grid.x.line_near(own.x, along_x)?, grid.z.line_near(own.z, along_z)?])
    }

    /// A grid's own height at a point in its own coordinates: that of a sample there, even if holes have left it
    /// with no ground; or else that of the surface.
    #[inline(always)]
    pub(crate) fn height_near(&self, own: DVec3) -> Option<f32> {
        let (grid, point) = (self.grid()?, [own.x as f32, own.z as f32]);
        if let Some([column, row]) = self.sample_near(own) {
            return grid.stored_height(column, row);
        }
        let [x, z] = self.ground.rect().nearest_to(point);
        Some(grid.sample_point(x, z, Detail::Height).filter(|_| self.is_near(point))?.height)
    }

    /// Where a grid's sample is in the world, if it had this height of its own.
    #[inline(always)]
    pub(crate) fn vertex(&self, grid: &HeightGrid, [column, row]: [usize; 2], height: f32) -> DVec3 {
        self.transform.world_exact(widen([grid.x.line(column), height, grid.z.line(row)]))
    }
}

impl<'a> Border<'a> {
    /// Where it is along its own axis.
    #[inline]
    pub(crate) fn line(&self) -> f32 {
        let axis = self.grid.axes()[self.axis];
        [axis.origin, axis.end][self.side]
    }

    /// 1 if its own axis points out of the grid here, and otherwise -1.
    #[inline]
    pub(crate) fn sign(&self) -> f32 {
        [-1.0, 1.0][self.side]
    }

    /// The way out of the grid, along the world's x and z.
    #[inline]
    pub(crate) fn outward(&self) -> [f32; 2] {
        let Transform { cos, sin, .. } = self.layer.transform;
        let (x, z) = if self.axis == 0 { (cos, -sin) } else { (sin, cos) };
        [x * self.sign(), z * self.sign()]
    }

    /// How far beyond it a point in the grid's own coordinates is, in world units.
    #[inline]
    pub(crate) fn excess(&self, own: DVec3) -> f64 {
        (if self.axis == 0 { own.x } else { own.z } - f64::from(self.line()))
            * f64::from(self.sign() * self.layer.transform.scale)
    }

    /// Whether a point in the grid's own coordinates is outside it.
    #[inline]
    pub(crate) fn is_beyond(&self, own: [f32; 2]) -> bool {
        (own[self.axis] - self.line()) * self.sign() > 0.0
    }

    /// Its tolerance in world units.
    #[inline]
    pub(crate) fn tolerance(&self) -> f64 {
        f64::from(self.layer.tolerances[self.axis] * self.layer.transform.scale)
    }

    /// The borders of `others` that this one adjoins at a point of the world, each with the gap between the two,
    /// negative where they overlap.
    pub(crate) fn facing(
        self,
        point: DVec3,
        others: impl Iterator<Item = &'a Layer>,
    ) -> impl Iterator<Item = (Border<'a>, f64)> {
        let excess = self.excess(self.layer.transform.own_exact(point));
        others.filter_map(move |other| self.adjoins(excess, other, other.transform.own_exact(point)))
    }

    /// One of [`facing`](Self::facing), for a point that is `excess` beyond this border, and at `own` in the other's
    /// coordinates. The finer grid's tolerance decides, so a coarse one stretches no tile.
    #[inline(always)]
    pub(super) fn adjoins(&self, excess: f64, other: &'a Layer, own: DVec3) -> Option<(Border<'a>, f64)> {
        let ([x, z], Transform { cos, sin, .. }) = (self.outward(), other.transform);
        let (along_x, along_z) = (cos * x - sin * z, sin * x + cos * z);
        let (axis, along) = if along_x.abs() > along_z.abs() { (0, along_x) } else { (1, along_z) };
        let opposite = Border { layer: other, grid: other.grid()?, axis, side: usize::from(along < 0.0) };
        let gap = excess + opposite.excess(own);
        let adjoins = along.abs() > 0.99
            && gap.abs() <= self.tolerance().min(opposite.tolerance())
            && other.id != self.layer.id
            && other.is_near([own.x as f32, own.z as f32]);
        adjoins.then_some((opposite, gap))
    }
}
