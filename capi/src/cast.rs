//! Rays, sight lines and swept spheres.

use std::mem::offset_of;

use groundline::{Ground, Hits, LayerId, Rays, Status};

use crate::block::{BLOCK, Block, in_blocks};
use crate::columns::{
    Input, Output, groundline_bytes_mut, groundline_floats, groundline_floats_mut, groundline_u32s_mut,
    groundline_vectors, groundline_vectors_mut, required,
};
use crate::ground::groundline_ground;
use crate::pointers::{Out, descriptor, groundline_optional, grown_descriptor};
use crate::result::groundline_result::{self, *};
use crate::result::{Result, guard};

/// A batch of rays, or of lines between points. One that is not finite or has no direction is
/// GROUNDLINE_STATUS_INVALID.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_rays {
    struct_size: usize,
    count: usize,
    origin: groundline_vectors,
    /// Of any length but zero. Give either this or `end`.
    direction: groundline_vectors,
    /// Where each line ends. Both ends belong to it.
    end: groundline_vectors,
    /// A length for each ray, in place of `length`.
    lengths: groundline_floats,
    /// How far every ray reaches, in world units. Default: infinity.
    length: groundline_optional,
    /// Above 0, sweeps a sphere along each ray. The distance is then its centre's travel, and the point its contact.
    radius: f32,
    /// If not 0, only the terrain's layers whose masks share a bit with it.
    mask: u32,
    /// Makes each ray the arc of a projectile that falls along -Y with this acceleration. Its direction is then its
    /// velocity, which may be zero, and lengths and distances are times of flight. Default: none.
    gravity: groundline_optional,
    /// If not 0, takes the ground for a map of a planet of this radius, which curves away from a straight line.
    planet_radius: f32,
}

/// The `sizeof` in version 0.1.0.
const SIZE_WITHOUT_CURVES: usize = offset_of!(groundline_rays, gravity);

/// The columns for `groundline_cast` to fill. With only `status` it tests sight lines, which is faster.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_hits {
    struct_size: usize,
    /// GROUNDLINE_STATUS_HIT, _MISS or _INVALID.
    status: groundline_bytes_mut,
    /// From the origin, in world units. Infinity for a miss, and NaN for an invalid ray.
    distance: groundline_floats_mut,
    /// The place on the ground, or NaNs.
    point: groundline_vectors_mut,
    /// The surface's unit normal, on the side that the ray came from, or +Y.
    normal: groundline_vectors_mut,
    /// As in `groundline_output`.
    layer: groundline_u32s_mut,
    object: groundline_u32s_mut,
    triangle: groundline_u32s_mut,
    material: groundline_bytes_mut,
}

/// [`groundline_rays`] and [`groundline_hits`], checked.
struct Cast {
    rays: groundline_rays,
    origin: [Input; 3],
    /// The directions, or the ends if `ends_at_aim`.
    aim: [Input; 3],
    ends_at_aim: bool,
    lengths: Option<Input>,
    status: Option<Output<u8>>,
    distance: Option<Output>,
    point: Option<[Output; 3]>,
    normal: Option<[Output; 3]>,
    layer: Option<Output<u32>>,
    object: Option<Output<u32>>,
    triangle: Option<Output<u32>>,
    material: Option<Output<u8>>,
}

impl Cast {
    unsafe fn new(rays: *const groundline_rays, hits: *const groundline_hits) -> Result<Self> {
        // SAFETY: the C contract covers the descriptors, and each column in them.
        unsafe {
            let (rays, hits) =
                (grown_descriptor("rays", rays, SIZE_WITHOUT_CURVES)?, descriptor("hits", hits)?);
            let count = rays.count;
            let (direction, end) =
                (rays.direction.checked("direction", count)?, rays.end.checked("end", count)?);
            if direction.is_some() && end.is_some() {
                return Err(GROUNDLINE_ERROR_SETTING.because("give `direction` or `end`, not both"));
            }
            if rays.gravity.apply(false, |_, _| true) && rays.planet_radius != 0.0 {
                return Err(GROUNDLINE_ERROR_SETTING.because("give `gravity` or `planet_radius`, not both"));
            }
            Ok(Self {
                rays,
                origin: required("origin", rays.origin.checked("origin", count)?, count)?,
                aim: required("direction", direction.or(end), count)?,
                ends_at_aim: end.is_some(),
                lengths: rays.lengths.checked("lengths", count)?,
                status: hits.status.checked("status", count)?,
                distance: hits.distance.checked("distance", count)?,
                point: hits.point.checked("point", count)?,
                normal: hits.normal.checked("normal", count)?,
                layer: hits.layer.checked("layer", count)?,
                object: hits.object.checked("object", count)?,
                triangle: hits.triangle.checked("triangle", count)?,
                material: hits.material.checked("material", count)?,
            })
        }
    }

    fn rays<'a>(&self, block: &mut Block<'a>) -> Rays<'a> {
        let [origin, aim] = [self.origin, self.aim].map(|vector| vector.map(|part| block.read(part)));
        let rays = if self.ends_at_aim { Rays::between(origin, aim) } else { Rays::new(origin, aim) };
        let rays = self.rays.length.apply(rays.radius(self.rays.radius), Rays::length);
        let rays = match self.rays.planet_radius {
            0.0 => self.rays.gravity.apply(rays, Rays::gravity),
            radius => rays.planet_radius(radius),
        };
        self.lengths.map_or(rays, |lengths| rays.lengths(block.read(lengths)))
    }

    /// Casts a block of the rays, and counts those whose way is clear.
    fn run(&self, ground: &dyn Ground, block: &mut Block<'_>) -> Result<usize> {
        let (rays, len) = (self.rays(block), block.len());
        let (mut status, mut layer) = ([Status::Miss; BLOCK], [LayerId::NONE; BLOCK]);
        let mut hits = Hits::new().status(&mut status[..len]);
        if let Some(distance) = self.distance {
            hits = hits.distance(block.write(distance));
        }
        if let Some([x, y, z]) = self.point {
            hits = hits.point(block.write(x), block.write(y), block.write(z));
        }
        if let Some([x, y, z]) = self.normal {
            hits = hits.normal(block.write(x), block.write(y), block.write(z));
        }
        if self.layer.is_some() {
            hits = hits.layer(&mut layer[..len]);
        }
        if let Some(object) = self.object {
            hits = hits.object(block.write(object));
        }
        if let Some(triangle) = self.triangle {
            hits = hits.triangle(block.write(triangle));
        }
        if let Some(material) = self.material {
            hits = hits.material(block.write(material));
        }
        ground.cast(rays, hits)?;
        block.write_mapped(self.status, &status, |status| status as u8);
        block.write_mapped(self.layer, &layer, LayerId::number);
        Ok(status[..len].iter().filter(|&&status| status == Status::Miss).count())
    }
}

/// Finds where each of a batch of rays first meets the ground. One that starts on or under a grid hits at distance
/// 0, unless a mesh lies between the two, as in a cave. `misses` may be null; it gets the count of rays whose way is
/// clear, which an invalid ray's is not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_cast(
    ground: *const groundline_ground,
    rays: *const groundline_rays,
    hits: *const groundline_hits,
    misses: *mut usize,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, cast, misses) = unsafe {
            (
                groundline_ground::shared("ground", ground)?,
                Cast::new(rays, hits)?,
                Out::optional("misses", misses)?,
            )
        };
        let groundline_rays { count, mask, .. } = cast.rays;
        misses.set(ground.masked(mask, |ground| in_blocks(count, BLOCK, |block| cast.run(ground, block)))?);
        Ok(())
    })
}
