//! Terrains: adding, placing and removing layers.

use groundline::{Placement, SharedGround, Terrain};

use crate::ground::{Kind, groundline_ground, layer_id};
use crate::pointers::{Out, array, descriptor, groundline_optional};
use crate::result::groundline_result::{self, *};
use crate::result::{Result, guard};

/// Where a layer's ground stands: it is scaled about its own origin, turned about Y, and then moved.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_placement {
    struct_size: usize,
    offset: [f32; 3],
    /// The ground's +z axis points along (sin yaw, cos yaw).
    yaw: f32,
    /// One factor for all three axes, from 1e-6 to 1e6. Default 1.
    scale: groundline_optional,
}

unsafe fn read_placement(name: &str, given: *const groundline_placement) -> Result<Placement> {
    // SAFETY: the C contract.
    let given = unsafe { descriptor(name, given) }?;
    // A terrain would refuse these too, but `groundline_carry` has none.
    let ([x, y, z], scale) = (given.offset, given.scale.apply(1.0, |_, scale| scale));
    if !(scale > 0.0 && [x, y, z, given.yaw, scale].iter().all(|part| part.is_finite())) {
        let found = format!("the offset {:?}, the yaw {} and the scale {scale}", given.offset, given.yaw);
        let message = format!("`{name}` has {found}, but they must be finite, and the scale above 0");
        return Err(GROUNDLINE_ERROR_SETTING.because(message));
    }
    Ok(given.scale.apply(Placement::new(given.offset).yaw(given.yaw), Placement::scale))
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

/// Carries a rider's x, y and z along with a platform whose placement changes from `before` to `after`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_carry(
    before: *const groundline_placement,
    after: *const groundline_placement,
    position: *mut f32,
) -> groundline_result {
    guard(|| {
        let position = position.cast::<[f32; 3]>();
        // SAFETY: the C contract.
        let (before, after, old, out) = unsafe {
            let (old, out) = (array("position", position, 1)?[0], Out::new("position", position)?);
            (read_placement("before", before)?, read_placement("after", after)?, old, out)
        };
        out.set(after.to_world(before.to_local(old)));
        Ok(())
    })
}
