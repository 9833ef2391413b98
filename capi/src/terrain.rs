//! Terrains: adding, placing and removing layers.

use std::mem::offset_of;

use groundline::{Placement, SharedGround, Terrain};

use crate::ground::{Kind, groundline_ground, layer_id};
use crate::pointers::{Out, array, descriptor, groundline_optional, grown_descriptor, in_out};
use crate::result::groundline_result::{self, *};
use crate::result::{Result, guard};

/// Where a layer's ground stands: it is scaled about its own origin, rotated, and then moved. A mesh takes any
/// placement. A grid takes a turn about Y and one positive scale.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_placement {
    struct_size: usize,
    offset: [f32; 3],
    /// The ground's +z axis points along (sin yaw, cos yaw).
    yaw: f32,
    /// One factor for all three axes, from 1e-6 to 1e6. Default 1.
    scale: groundline_optional,
    /// In place of `yaw`, unless all zeros: a quaternion's x, y, z and w.
    rotation: [f32; 4],
    /// In place of `scale`, unless all zeros: a factor along each of the ground's own axes. A negative one mirrors.
    scales: [f32; 3],
}

/// The `sizeof` in version 0.1.0.
const SIZE_WITHOUT_ROTATION: usize = offset_of!(groundline_placement, rotation);

unsafe fn read_placement(name: &str, given: *const groundline_placement) -> Result<Placement> {
    // SAFETY: the C contract.
    let given = unsafe { grown_descriptor(name, given, SIZE_WITHOUT_ROTATION) }?;
    let refusal = |what: String| Err(GROUNDLINE_ERROR_SETTING.because(format!("`{name}` has {what}")));
    let scales = match (given.scale.apply(None, |_, scale| Some(scale)), given.scales) {
        (scale, [0.0, 0.0, 0.0]) => [scale.unwrap_or(1.0); 3],
        (None, scales) => scales,
        _ => return refusal("both `scale` and `scales`".into()),
    };
    let moved = Placement::new(given.offset).scales(scales);
    let placement = match (given.yaw, given.rotation) {
        (yaw, [0.0, 0.0, 0.0, 0.0]) => moved.yaw(yaw),
        (0.0, rotation) => moved.rotation(rotation),
        _ => return refusal("both `yaw` and `rotation`".into()),
    };
    // A terrain would refuse these too, but `groundline_carry` has none.
    let fields = [("offset", &given.offset[..]), ("yaw", &[given.yaw]), ("rotation", &given.rotation)];
    if let Some((field, parts)) = fields.iter().find(|(_, parts)| !parts.iter().all(|part| part.is_finite()))
    {
        return refusal(format!("the {field} {parts:?}, which must be finite"));
    }
    if let Some(scale) = scales.iter().find(|scale| !scale.is_normal()) {
        return refusal(format!("the scale {scale}, which must be finite, and not 0"));
    }
    Ok(placement)
}

pub(crate) unsafe fn terrain_of<'a>(handle: *const groundline_ground) -> Result<&'a Terrain> {
    // SAFETY: the C contract.
    match &unsafe { groundline_ground::shared("terrain", handle) }?.kind {
        Kind::Terrain(terrain) => Ok(terrain),
        other => Err(other.is_not("a terrain")),
    }
}

pub(crate) unsafe fn terrain_mut<'a>(handle: *mut groundline_ground) -> Result<&'a mut Terrain> {
    // SAFETY: the C contract.
    match &mut unsafe { groundline_ground::exclusive("terrain", handle) }?.kind {
        Kind::Terrain(terrain) => Ok(terrain),
        other => Err(other.is_not("a terrain")),
    }
}

/// Makes a terrain with no layers. A terrain joins grids and meshes into one ground, in which grids that adjoin
/// answer as one grid would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_new(terrain: *mut *mut groundline_ground) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let out = unsafe { Out::new("terrain", terrain) }?;
        out.set(groundline_ground::new(Kind::Terrain(Box::default())).into_handle());
        Ok(())
    })
}

/// Adds a grid or a mesh as a layer with the mask 1, and gives its number, which is never given again. `layer` may
/// be null. The ground is shared, not copied: it can be added many times, and its handle can be freed at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_add(
    terrain: *mut groundline_ground,
    ground: *const groundline_ground,
    placement: *const groundline_placement,
    layer: *mut u32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract. This borrow ends before the terrain's begins, as C may pass one handle as both.
        let shared: SharedGround = match &unsafe { groundline_ground::shared("ground", ground) }?.kind {
            Kind::Grid(grid) => grid.clone().into(),
            Kind::Mesh(mesh) => mesh.clone().into(),
            other => return Err(other.is_not("a grid or a mesh, to be a layer")),
        };
        // SAFETY: the C contract.
        let (terrain, placement, out) = unsafe {
            (terrain_mut(terrain)?, read_placement("placement", placement)?, Out::optional("layer", layer)?)
        };
        out.set(terrain.add("", shared, placement)?.number());
        Ok(())
    })
}

/// Removes a layer. The others keep their numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_remove(
    terrain: *mut groundline_ground,
    layer: u32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let terrain = unsafe { terrain_mut(terrain) }?;
        terrain.remove(layer_id(terrain, layer)?)?;
        Ok(())
    })
}

/// Moves, turns and scales a layer. This is cheap enough for every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_set_placement(
    terrain: *mut groundline_ground,
    layer: u32,
    placement: *const groundline_placement,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (terrain, placement) =
            unsafe { (terrain_mut(terrain)?, read_placement("placement", placement)?) };
        Ok(terrain.set_placement(layer_id(terrain, layer)?, placement)?)
    })
}

/// Gives a layer's `offset`, `rotation` and `scales`, and zeroes the other two. Set the `struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_placement(
    terrain: *const groundline_ground,
    layer: u32,
    placement: *mut groundline_placement,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract. The descriptor's size says that it has room for every field.
        let (given, terrain, out) = unsafe {
            (descriptor("placement", placement)?, terrain_of(terrain)?, Out::new("placement", placement)?)
        };
        let own = terrain.layer(layer_id(terrain, layer)?)?.placement();
        let (offset, rotation, scales) = (own.to_offset(), own.to_rotation(), own.to_scales());
        out.set(groundline_placement { offset, yaw: 0.0, scale: <_>::default(), rotation, scales, ..given });
        Ok(())
    })
}

/// Moves every layer by an x, y and z, for a world that outgrows `float`: keep the origin near the player, and move the
/// units as far. Tiles that go far away and come back still meet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_shift(
    terrain: *mut groundline_ground,
    by: *const f32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (terrain, by) = unsafe { (terrain_mut(terrain)?, array("by", by.cast::<[f32; 3]>(), 1)?[0]) };
        Ok(terrain.shift(by)?)
    })
}

/// With 0, hides a layer from every query; with any other value, shows it again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_set_enabled(
    terrain: *mut groundline_ground,
    layer: u32,
    enabled: u8,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let terrain = unsafe { terrain_mut(terrain) }?;
        Ok(terrain.set_enabled(layer_id(terrain, layer)?, enabled != 0)?)
    })
}

/// Sets a layer's 32 bits. A query whose `mask` is not 0 sees only the layers that share a bit with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_terrain_set_mask(
    terrain: *mut groundline_ground,
    layer: u32,
    mask: u32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let terrain = unsafe { terrain_mut(terrain) }?;
        Ok(terrain.set_mask(layer_id(terrain, layer)?, mask)?)
    })
}

/// Moves a point's x, y and z along with a platform whose placement changes from `before` to `after`. For a rider,
/// give the difference as the `carry` of its next move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_carry(
    before: *const groundline_placement,
    after: *const groundline_placement,
    position: *mut f32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (before, after, old, out) = unsafe {
            let (old, out) = in_out::<3>("position", position)?;
            (read_placement("before", before)?, read_placement("after", after)?, old, out)
        };
        out.set(after.to_world(before.to_local(old)));
        Ok(())
    })
}
