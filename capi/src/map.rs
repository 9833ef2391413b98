//! Map coordinates to a loaded ground's and back, and true slopes.

use groundline::io::MapFrame;

use crate::ground::groundline_ground;
use crate::pointers::{Out, in_out};
use crate::result::groundline_result::{self, *};
use crate::result::{Result, guard};

unsafe fn map_of<'a>(ground: *const groundline_ground) -> Result<&'a MapFrame> {
    // SAFETY: the C contract.
    (unsafe { groundline_ground::shared("ground", ground) }?.map.as_ref()).ok_or_else(|| {
        GROUNDLINE_ERROR_KIND.because("the ground is not from a file that gives its place on a map")
    })
}

/// Turns a loaded file's own map coordinates, easting and northing or longitude and latitude, into the
/// ground's x and z. Nothing is reprojected. A mesh has a map if it lay so far from zero that it was moved: its
/// easting is the file's x, and its northing the file's -z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_from_map(
    ground: *const groundline_ground,
    east: f64,
    north: f64,
    x: *mut f32,
    z: *mut f32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (map, x, z) = unsafe { (map_of(ground)?, Out::new("x", x)?, Out::new("z", z)?) };
        let place = map.to_ground([east, north]);
        x.set(place[0]);
        z.set(place[1]);
        Ok(())
    })
}

/// The inverse of `groundline_from_map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_to_map(
    ground: *const groundline_ground,
    x: f32,
    z: f32,
    east: *mut f64,
    north: *mut f64,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (map, east, north) =
            unsafe { (map_of(ground)?, Out::new("east", east)?, Out::new("north", north)?) };
        let place = map.to_map([x, z]);
        east.set(place[0]);
        north.set(place[1]);
        Ok(())
    })
}

/// Gives the least and the greatest map coordinates of the samples or vertices: two numbers each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_map_extent(
    ground: *const groundline_ground,
    min: *mut f64,
    max: *mut f64,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (map, min, max) =
            unsafe { (map_of(ground)?, Out::new("min", min.cast())?, Out::new("max", max.cast())?) };
        let [least, greatest] = map.extent();
        min.set(least);
        max.set(greatest);
        Ok(())
    })
}

/// Gives the mean radius of the map's planet in metres, for `planet_radius`, or 0 if the map is only a plane.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_planet_radius(
    ground: *const groundline_ground,
    radius: *mut f32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (map, out) = unsafe { (map_of(ground)?, Out::new("radius", radius)?) };
        out.set(map.planet_radius().unwrap_or(0.0) as f32);
        Ok(())
    })
}

/// Turns the x, y and z of a normal that a query gave at a point of the map into the true normal there, with x along
/// the easting and z against the northing. A grid has one spacing and its own axes, but a map's scale changes from
/// place to place, and its rows may be turned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_true_normal(
    ground: *const groundline_ground,
    east: f64,
    north: f64,
    normal: *mut f32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (map, (normal, out)) = unsafe { (map_of(ground)?, in_out("normal", normal)?) };
        out.set(map.true_normal([east, north], normal));
        Ok(())
    })
}

/// Turns a step or a heading at a point of the map, in true metres along the easting and against the northing, into
/// the ground's x and z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_step_on_ground(
    ground: *const groundline_ground,
    east: f64,
    north: f64,
    step: *mut f32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (map, (step, out)) = unsafe { (map_of(ground)?, in_out("step", step)?) };
        out.set(map.step_on_ground([east, north], step));
        Ok(())
    })
}
