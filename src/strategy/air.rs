//! A smooth surface over the ground, for aircraft and cameras.

use super::raster::Raster;
use crate::batch::{LaneSet, SITES, Site, SiteColumns, Wants, chunks};
use crate::collide::Prism;
use crate::grid::places;
use crate::math::{greater, lesser};
use crate::mesh::TriangleMesh;
use crate::query::{SiteBlock, View};
use crate::shape::Shape;
use crate::simd::{Runner, table};
use crate::terrain::{Rect, Transform};
use crate::{Bounds, Error, Ground, HeightGrid, Outside};

/// Makes a smooth grid that is nowhere below the ground, props included.
///
/// Each point first takes the highest ground around it, and then a blur of the same reach averages only heights that are
/// no lower than that ground: a morphological dilation, and two box filters.
///
/// ```
/// use groundline::{AirSurface, Ground, HeightGrid, Raster};
///
/// let spike: Vec<f32> = (0..81).map(|at| if at == 40 { 9.0 } else { 0.0 }).collect();
/// let land = HeightGrid::builder(9, 9).build(&spike)?;
/// let air = AirSurface::new(2.0).clearance(1.0).build(&land, Raster::of_samples(&land))?;
/// assert!(air.height_at(4.0, 4.0) >= Some(10.0));
/// # Ok::<(), groundline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct AirSurface {
    radius: f32,
    clearance: f32,
}

impl AirSurface {
    /// It starts to rise about twice this far from a hill: finite and not negative.
    pub const fn new(radius: f32) -> Self {
        Self { radius, clearance: 0.0 }
    }

    /// The least height above the ground: finite and not negative, by default 0.
    pub const fn clearance(self, clearance: f32) -> Self {
        Self { clearance, ..self }
    }

    /// A bilinear grid with a sample on each of the raster's points. It has no holes, and it clamps. Craters leave it
    /// true; build it again once ground has been raised.
    ///
    /// # Errors
    /// A bad setting; no ground under the raster; too little memory.
    pub fn build(&self, ground: &dyn Ground, raster: Raster) -> Result<HeightGrid, Error> {
        Error::check_finite_not_negative("radius", self.radius)?;
        Error::check_finite_not_negative("clearance", self.clearance)?;
        let size = [raster.columns(), raster.rows()];
        let (mut tops, mut heights) = (table(f32::NEG_INFINITY, size)?, table(0.0, size)?);
        find_tops(ground.view(), raster, &mut tops);
        let lowest =
            tops.iter().filter(|top| top.is_finite()).fold(f32::INFINITY, |lowest, &top| lesser(top, lowest));
        if lowest == f32::INFINITY {
            return Err(Error::setting("the raster", format_args!("over no ground"), "over some"));
        }
        heights.iter_mut().zip(&tops).for_each(|(height, &top)| *height = greater(top, lowest));
        let reach = [0, 1]
            .map(|axis| ((self.radius / raster.axes[axis].spacing / 2.0).ceil() as usize).min(size[axis]));
        for filter in [dilate, dilate, blur, blur] {
            for (axis, [along, across]) in [[1, size[0]], [size[0], 1]].into_iter().enumerate() {
                for first in (0..size[1 - axis]).map(|line| line * across) {
                    let line: Vec<f32> =
                        heights[first..].iter().step_by(along).take(size[axis]).copied().collect();
                    heights[first..]
                        .iter_mut()
                        .step_by(along)
                        .zip(filter(line, reach[axis]))
                        .for_each(|(old, new)| *old = new);
                }
            }
        }
        // The margin covers the rounding of the blur, and of a query on either surface.
        let margin = heights.iter().fold(self.clearance, |most, height| greater(height.abs(), most))
            * (8.0 * f32::EPSILON);
        heights.iter_mut().for_each(|height| *height += self.clearance + margin);
        let [x, z] = raster.axes;
        let builder = HeightGrid::builder(size[0], size[1])
            .spacing(x.spacing, z.spacing)
            .origin([x.origin, 0.0, z.origin]);
        builder.outside(Outside::Clamp).build(&heights)
    }
}

/// For each point, a height that no ground within a cell of it exceeds.
fn find_tops(view: View<'_>, raster: Raster, tops: &mut [f32]) {
    let (runner, half) =
        (Runner::Kernels(crate::simd::Engine::best()), raster.axes.map(|axis| 1.01 * axis.spacing));
    for points in chunks(tops.len(), SITES) {
        let place = |at: usize| raster.position(at % raster.columns(), at / raster.columns());
        let sites = SiteColumns::new(points.clone().map(|at| Site::square(place(at), half)));
        let areas = view.areas(
            SiteBlock { runner, sites: &sites, are_discs: false, lanes: LaneSet::first(sites.len) },
            Wants::default(),
        );
        tops[points].copy_from_slice(&areas.extremes[1][..sites.len]);
    }
    let mut add = |mesh: &TriangleMesh, transform: &Transform| {
        for own in mesh.records.iter().map(|record| record.corners()) {
            let Some(bounds) = Bounds::around(own.map(|corner| transform.world_point(corner))) else {
                continue;
            };
            let Rect { min, max } = Rect::under(&bounds);
            let points = raster.near(min, max);
            // The box around a large triangle, such as a ramp or a wall on a diagonal, is mostly far above it.
            let is_large = points.iter().any(|points| points.len() > 4);
            for (column, row) in places(&points) {
                let top = &mut tops[row * raster.columns() + column];
                if is_large && *top < bounds.max[1] {
                    let site = &Site::square(raster.position(column, row), half);
                    let prism = Prism { site, is_disc: false, heights: [f32::MIN, f32::MAX], transform };
                    let (part, len) = prism.clipped(own);
                    *top = part[..len].iter().fold(*top, |top, corner| greater(corner.y as f32, top));
                } else {
                    *top = greater(bounds.max[1], *top);
                }
            }
        }
    };
    match view {
        View::Shape(Shape::Mesh(mesh)) => add(mesh, &Transform::IDENTITY),
        View::Shape(Shape::Grid(_)) => {}
        View::Terrain(layers) => layers
            .iter()
            .for_each(|layer| layer.mesh().into_iter().for_each(|mesh| add(mesh, &layer.transform))),
    }
}

/// The greatest value within `reach` of each, by windows that double.
fn dilate(mut line: Vec<f32>, reach: usize) -> Vec<f32> {
    let (mut done, last) = (0, line.len() - 1);
    while done < reach {
        let step = (done + 1).min(reach - done);
        line = (0..=last)
            .map(|at| greater(line[at], greater(line[at.saturating_sub(step)], line[last.min(at + step)])))
            .collect();
        done += step;
    }
    line
}

/// The mean of the values within `reach` of each, by prefix sums.
fn blur(line: Vec<f32>, reach: usize) -> Vec<f32> {
    let mut sums = vec![0.0];
    line.iter().for_each(|&value| sums.push(sums[sums.len() - 1] + f64::from(value)));
    let mean = |first: usize, end: usize| ((sums[end] - sums[first]) / (end - first) as f64) as f32;
    (0..line.len()).map(|at| mean(at.saturating_sub(reach), line.len().min(at + reach + 1))).collect()
}
