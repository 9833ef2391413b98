//! What observers see, for fog of war.

use groundline::{Observers, Status, Viewsheds};

use crate::block::{gather_all, scatter_all};
use crate::columns::{groundline_bytes_mut, groundline_floats, required};
use crate::ground::groundline_ground;
use crate::pointers::{self, Out, array_mut, descriptor, make_room};
use crate::raster::{groundline_raster, read_raster};
use crate::result::{groundline_result, guard};

/// Scratch memory for `groundline_add_viewsheds` on one raster. It remembers nothing, so the ground may change between
/// calls. Release it with `groundline_viewsheds_free`.
pub struct groundline_viewsheds {
    viewsheds: Viewsheds,
    points: usize,
    /// Each call reads the ground under the raster, so the whole batch is staged.
    columns: [Vec<f32>; 5],
    status: Vec<Status>,
}

/// A batch of those who look.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_observers {
    struct_size: usize,
    count: usize,
    x: groundline_floats,
    z: groundline_floats,
    /// How far each sees in plan, which may be infinite, and its eye's height above the ground. A stride of 0 gives
    /// one to all.
    radii: groundline_floats,
    eyes: groundline_floats,
    /// Optional: the height that each eye is above in place of the ground, as for aircraft.
    y: groundline_floats,
    /// A point is seen if something this high above its ground would be.
    target: f32,
    /// As in `groundline_rays`.
    planet_radius: f32,
    /// If not 0, only the terrain's layers whose masks share a bit with it.
    mask: u32,
    /// An optional output: GROUNDLINE_STATUS_HIT; or it sees nothing, and is a _MISS if it is off the raster or over
    /// no ground, or _INVALID.
    status: groundline_bytes_mut,
}

/// Makes room for viewsheds on a raster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_viewsheds_new(
    raster: *const groundline_raster,
    viewsheds: *mut *mut groundline_viewsheds,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (raster, out) = unsafe { (read_raster(raster)?, Out::new("viewsheds", viewsheds)?) };
        let (viewsheds, (columns, status)) = (Viewsheds::new(raster)?, Default::default());
        out.set(Box::into_raw(Box::new(groundline_viewsheds {
            viewsheds,
            points: raster.count(),
            columns,
            status,
        })));
        Ok(())
    })
}

/// Releases it. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_viewsheds_free(
    viewsheds: *mut groundline_viewsheds,
) -> groundline_result {
    // SAFETY: the C contract.
    guard(|| unsafe { pointers::free("viewsheds", viewsheds) })
}

/// Adds 1 to each point of `map` for each observer that sees it, up to 255. The ground is its highest surface at the
/// raster's points, so props block the view as solid columns do. It allocates only for a larger batch than any before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_add_viewsheds(
    viewsheds: *mut groundline_viewsheds,
    ground: *const groundline_ground,
    observers: *const groundline_observers,
    map: *mut u8,
) -> groundline_result {
    guard(|| {
        pointers::check("viewsheds", viewsheds)?;
        // SAFETY: by the C contract it is a live handle, which this call has to itself; and the rest is valid.
        let (scratch, ground, given, inputs, y, codes) = unsafe {
            let given @ groundline_observers { count, .. } = descriptor("observers", observers)?;
            let needed =
                |name, column: groundline_floats| required(name, column.checked(name, count)?, count);
            let inputs = [
                needed("x", given.x)?,
                needed("z", given.z)?,
                needed("radii", given.radii)?,
                needed("eyes", given.eyes)?,
            ];
            let (y, codes) = (given.y.checked("y", count)?, given.status.checked("status", count)?);
            (&mut *viewsheds, groundline_ground::shared("ground", ground)?, given, inputs, y, codes)
        };
        gather_all(inputs.into_iter().chain(y), given.count, &mut scratch.columns)?;
        make_room("the observers' statuses", &mut scratch.status, given.count)?;
        scratch.status.resize(given.count, Status::Miss);

        let [x, z, radii, eyes, heights] = &scratch.columns;
        let mut observers = Observers::new(x, z, 0.0, 0.0).radii(radii).eyes(eyes).target(given.target);
        if y.is_some() {
            observers = observers.y(heights);
        }
        if given.planet_radius != 0.0 {
            observers = observers.planet_radius(given.planet_radius);
        }
        // SAFETY: the C contract. The columns have been copied, and the statuses are written once this has ended.
        let map = unsafe { array_mut("map", map, scratch.points) }?;
        ground.masked(given.mask, |ground| {
            Ok(scratch.viewsheds.add(ground, observers, map, &mut scratch.status)?)
        })?;
        codes.map_or(Ok(()), |codes| scatter_all(&scratch.status, codes, |status| status as u8))
    })
}
