//! Casts for units that are stored as structs.

use super::cast::{Caster, Query, Shared};
use super::ground::Ground;
use super::structs::{STRUCTS, in_blocks};
use super::view::View;
use crate::batch::{Amount, Curve, Hit, Needs, Ray, RayBlock, Status, Summary};

/// [`Ground::cast`] for units that are stored as structs. `read` gives a unit's ray, which may have a radius, and
/// `write` gets the unit back with its hit. They are called as for [`sample_each`](crate::sample_each).
///
/// As with [`Ground::cast_one`], what `cast` would refuse is [`Status::Invalid`]. A change between endless rays and
/// lines between points, or of curve or back end, ends a batch, which is right but slow.
///
/// ```
/// use groundline::{HeightGrid, Ray, cast_each};
///
/// struct Drone { position: [f32; 3], altitude: f32 }
///
/// let grid = HeightGrid::builder(2, 2).build(&[1.0; 4])?;
/// let mut drones = [Drone { position: [0.5, 9.0, 0.5], altitude: 0.0 }];
/// let down = |drone: &&mut Drone| Ray::new(drone.position, [0.0, -1.0, 0.0]);
/// cast_each(&grid, &mut drones, down, |drone, hit| drone.altitude = hit.distance);
/// assert_eq!(drones[0].altitude, 8.0);
/// # Ok::<(), groundline::Error>(())
/// ```
#[inline]
pub fn cast_each<U>(
    ground: &dyn Ground,
    units: impl IntoIterator<Item = U>,
    read: impl FnMut(&U) -> Ray,
    write: impl FnMut(U, Hit),
) -> Summary {
    let mut summary = Summary::default();
    // A radius makes a curve invalid, so it must not share that one's block.
    let kind = |ray: &Ray| {
        (ray.ends_at_aim, ray.backend, ray.curve, ray.curve == Curve::Straight || ray.radius == 0.0)
    };
    in_blocks(units, (read, write), (Ray::new([0.0; 3], [0.0; 3]), Hit::MISS), |rays, mut hits| {
        for alike in rays.chunk_by(|a, b| kind(a) == kind(b)) {
            summary +=
                cast_alike(ground.view(), alike, hits.split_off_mut(..alike.len()).unwrap_or_default());
        }
    });
    summary
}

/// Casts from one to [`STRUCTS`] rays of one kind, as columns.
fn cast_alike(view: View<'_>, rays: &[Ray], hits: &mut [Hit]) -> Summary {
    let mut floats = [[0.0; STRUCTS]; 8];
    let [x, y, z, aim_x, aim_y, aim_z, length, radius] =
        floats.each_mut().map(|column| &mut column[..rays.len()]);
    for (lane, ray) in rays.iter().enumerate() {
        ([x[lane], y[lane], z[lane]], [aim_x[lane], aim_y[lane], aim_z[lane]]) = (ray.origin, ray.aim);
        (length[lane], radius[lane]) = (ray.length, ray.radius);
    }
    let (length, radius, ends_at_aim) = (Amount::Each(&*length), Amount::Each(&*radius), rays[0].ends_at_aim);
    let block = RayBlock {
        origin: [x, y, z],
        aim: [aim_x, aim_y, aim_z],
        ends_at_aim,
        length,
        radius,
        curve: rays[0].curve,
    };
    let caster = Caster::new(view, rays[0].backend, rays[0].curve)
        .ok()
        .filter(|_| rays[0].curve.fits(ends_at_aim, rays[0].radius != 0.0));
    hits.fill(if caster.is_some() { Hit::MISS } else { Hit::INVALID });
    if let Some(caster) = caster {
        Shared::lend(|shared| {
            caster.run_block(Query::Cast, &block, Needs::All, shared, &mut |lane, hit| hits[lane] = *hit)
        });
    }
    Summary { lanes: rays.len(), misses: hits.iter().filter(|hit| hit.status != Status::Hit).count() }
}
