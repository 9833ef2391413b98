//! XYZ grids: a text row of x, y and height for each cell's centre, in any order. A missing row is a hole.

mod lattice;
mod rows;

use super::context::{Context, Parsed, malformed};
use super::geo::transform::GeoTransform;
use super::raster::Raster;
use super::{Place, memory, text};
use lattice::Lines;

/// Scattered points lie on the fine lattice of their last decimal, and leave nearly all of it empty.
const MOST_SAMPLES_A_ROW: usize = 100;
const SCATTERED: &str = "scattered points are not read: grid them first, as with gdal_grid";

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Parsed<Raster> {
    let (points, crs) = rows::read(&text::decode(bytes)?, context)?;
    let lines = |axis: usize| Lines::fit(memory::collect(points.iter().map(|point| point.plan[axis]))?);
    let (x, y) = (lines(0)?, lines(1)?);
    let size = format!("{} x {}", x.count, y.count);
    if x.count.saturating_mul(y.count) > points.len().saturating_mul(MOST_SAMPLES_A_ROW) {
        return Err(malformed(format!(
            "{} rows make no lattice smaller than {size}; {SCATTERED}",
            points.len()
        )));
    }
    let count = context.options.check_size(x.count, y.count)?;
    let mut values = memory::filled(f32::NAN, count)?;
    for point in &points {
        let [east, north] = point.plan;
        let refuse = |cause: String| malformed(cause).at(Place::Line(point.line.into()));
        let Some((column, row)) = x.index(east).zip(y.index(north)) else {
            return Err(refuse(format!(
                "the point {east}, {north} is off the lattice of the others; {SCATTERED}"
            )));
        };
        let value = &mut values[(y.count - 1 - row) * x.count + column];
        if !value.is_nan() && *value != point.height {
            return Err(refuse(format!(
                "the point {east}, {north} has two heights, {value} and {}",
                point.height
            )));
        }
        *value = point.height;
    }
    match count.saturating_sub(points.len()) {
        0 => {}
        gaps if gaps > count / 2 => context
            .warn(None, format!("only {} of {size} samples have a row; the rest are holes", points.len())),
        gaps => context.assume(None, format!("{gaps} of {size} samples have no row, and are holes")),
    }
    let transform = GeoTransform::north_up([x.first, y.last], [x.step, y.step]).anchored_at_centre();
    Ok(Raster { transform: Some(transform), crs, ..Raster::new(x.count, values) })
}
