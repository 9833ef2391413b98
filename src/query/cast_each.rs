//! Casts for units that are stored as structs.

use super::cast;
use super::ground::Ground;
use super::structs::{STRUCTS, in_blocks};
use super::view::View;
use crate::batch::{Hit, Hits, Ray, Rays, Status, Summary};
use crate::ids::LayerId;

/// [`Ground::cast`] for units that are stored as structs. `read` gives a unit's ray, which may have a radius, and
/// `write` gets the unit back with its hit. They are called as for [`sample_each`](crate::sample_each).
///
/// As with [`Ground::cast_one`], what `cast` would refuse is [`Status::Invalid`]. A change between endless rays and
/// lines between points, or of back end, ends a batch, which is right but slow.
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
    in_blocks(units, (read, write), (Ray::new([0.0; 3], [0.0; 3]), Hit::MISS), |rays, mut hits| {
        for alike in rays.chunk_by(|a, b| (a.ends_at_aim, a.backend) == (b.ends_at_aim, b.backend)) {
            summary +=
                cast_alike(ground.view(), alike, hits.split_off_mut(..alike.len()).unwrap_or_default());
        }
    });
    summary
}

/// Casts from one to [`STRUCTS`] rays of one kind, as columns.
fn cast_alike(view: View<'_>, rays: &[Ray], hits: &mut [Hit]) -> Summary {
    let (len, mut floats, mut numbers) = (rays.len(), [[0.0; STRUCTS]; 15], [[0; STRUCTS]; 2]);
    let [x, y, z, aim_x, aim_y, aim_z, length, radius, distance, px, py, pz, nx, ny, nz] =
        floats.each_mut().map(|column| &mut column[..len]);
    for (lane, ray) in rays.iter().enumerate() {
        ([x[lane], y[lane], z[lane]], [aim_x[lane], aim_y[lane], aim_z[lane]]) = (ray.origin, ray.aim);
        (length[lane], radius[lane]) = (ray.length, ray.radius);
    }
    let batch = Rays::new([x, y, z], [aim_x, aim_y, aim_z]).lengths(length).radii(radius);
    let batch = Rays { ends_at_aim: rays[0].ends_at_aim, backend: rays[0].backend, ..batch };
    let (mut status, mut layer, mut material) =
        ([Status::Miss; STRUCTS], [LayerId::NONE; STRUCTS], [0; STRUCTS]);
    let [object, triangle] = numbers.each_mut().map(|column| &mut column[..len]);
    let columns =
        Hits::new().status(&mut status[..len]).distance(distance).point(px, py, pz).normal(nx, ny, nz);
    let mut columns =
        columns.layer(&mut layer[..len]).object(object).triangle(triangle).material(&mut material[..len]);
    let Ok(summary) = cast::cast(view, &batch, &mut columns) else {
        hits.fill(Hit::INVALID);
        return Summary { lanes: len, misses: len };
    };
    for (lane, hit) in hits.iter_mut().enumerate() {
        *hit = Hit {
            status: status[lane],
            distance: distance[lane],
            point: [px[lane], py[lane], pz[lane]],
            normal: [nx[lane], ny[lane], nz[lane]],
            layer: layer[lane],
            object: object[lane],
            triangle: triangle[lane],
            material: material[lane],
        };
    }
    summary
}
