//! The one handle, and what can be asked of any ground besides queries.

use std::ffi::{CString, c_char};
use std::sync::Arc;

use groundline::io::MapFrame;
use groundline::{Ground, HeightGrid, LayerId, Terrain, TriangleMesh};

use crate::pointers::{self, Out};
use crate::result::groundline_result::{self, *};
use crate::result::{Failure, Result, guard};

/// A layer, an object or a triangle where there is none.
pub const GROUNDLINE_NO_INDEX: u32 = 0xffff_ffff;
const _: () = assert!(GROUNDLINE_NO_INDEX == groundline::NO_INDEX);

/// A grid, a mesh or a terrain. Every query takes any of them. Release it with `groundline_free`.
pub struct groundline_ground {
    pub(crate) kind: Kind,
    /// Of the file that it came from, as are the warnings.
    pub(crate) map: Option<MapFrame>,
    pub(crate) warnings: CString,
}

/// Grids and meshes are counted references, so that terrains share them with their handles.
pub(crate) enum Kind {
    Grid(Arc<HeightGrid>),
    Mesh(Arc<TriangleMesh>),
    Terrain(Box<Terrain>),
}

impl groundline_ground {
    pub(crate) fn new(kind: Kind) -> Self {
        Self { kind, map: None, warnings: CString::default() }
    }

    pub(crate) fn into_handle(self) -> *mut Self {
        Box::into_raw(Box::new(self))
    }

    pub(crate) unsafe fn shared<'a>(name: &str, handle: *const Self) -> Result<&'a Self> {
        pointers::check(name, handle)?;
        // SAFETY: by the C contract it is a live handle, which nothing is changing.
        Ok(unsafe { &*handle })
    }

    pub(crate) unsafe fn exclusive<'a>(name: &str, handle: *mut Self) -> Result<&'a mut Self> {
        pointers::check(name, handle)?;
        // SAFETY: by the C contract it is a live handle, which this call has to itself.
        Ok(unsafe { &mut *handle })
    }

    pub(crate) fn whole(&self) -> &dyn Ground {
        match &self.kind {
            Kind::Grid(grid) => &**grid,
            Kind::Mesh(mesh) => &**mesh,
            Kind::Terrain(terrain) => &**terrain,
        }
    }

    /// Runs a query on the layers that a mask selects, or on the whole ground if it is 0.
    pub(crate) fn masked<T>(&self, mask: u32, query: impl FnOnce(&dyn Ground) -> Result<T>) -> Result<T> {
        match &self.kind {
            _ if mask == 0 => query(self.whole()),
            Kind::Terrain(terrain) => query(&terrain.masked(mask)),
            other => Err(other.is_not("a terrain, as `mask` is not 0")),
        }
    }
}

impl Kind {
    pub(crate) fn is_not(&self, wanted: &str) -> Failure {
        let found = match self {
            Self::Grid(_) => "grid",
            Self::Mesh(_) => "mesh",
            Self::Terrain(_) => "terrain",
        };
        GROUNDLINE_ERROR_KIND.because(format!("the ground is a {found}, but must be {wanted}"))
    }

    /// For a grid or a mesh, in a call that also takes a layer of a terrain.
    pub(crate) fn check_no_layer(&self, layer: u32) -> Result {
        if layer == GROUNDLINE_NO_INDEX {
            return Ok(());
        }
        Err(self.is_not("a terrain, as `layer` is not GROUNDLINE_NO_INDEX"))
    }
}

/// The handle of the layer that C knows by its number.
pub(crate) fn layer_id(terrain: &Terrain, layer: u32) -> Result<LayerId> {
    terrain.layer_numbered(layer).map(groundline::Layer::id).ok_or_else(|| {
        GROUNDLINE_ERROR_LAYER
            .because(format!("the terrain has no layer {layer}: it was removed, or never added"))
    })
}

/// Releases a ground. Terrains that it was added to keep their layers. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_free(ground: *mut groundline_ground) -> groundline_result {
    // SAFETY: the C contract.
    guard(|| unsafe { pointers::free("ground", ground) })
}

/// Gives the least and the greatest x, y and z of a ground, or NaNs if it is empty or all holes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_bounds(
    ground: *const groundline_ground,
    min: *mut f32,
    max: *mut f32,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, min, max) = unsafe {
            let corner = |name, first: *mut f32| Out::new(name, first.cast::<[f32; 3]>());
            (groundline_ground::shared("ground", ground)?, corner("min", min)?, corner("max", max)?)
        };
        let bounds = ground.whole().bounds();
        min.set(bounds.map_or([f32::NAN; 3], |bounds| bounds.min));
        max.set(bounds.map_or([f32::NAN; 3], |bounds| bounds.max));
        Ok(())
    })
}

/// Gives a checksum of all that decides a ground's answers, for lockstep peers to compare. It is equal on every
/// platform, but may change between versions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_checksum(
    ground: *const groundline_ground,
    checksum: *mut u64,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, checksum) =
            unsafe { (groundline_ground::shared("ground", ground)?, Out::new("checksum", checksum)?) };
        checksum.set(ground.whole().checksum());
        Ok(())
    })
}

/// Gives the name of the mesh object with the `layer` and `object` that a query reported: `length` bytes of UTF-8
/// with no NUL after them, which last until the ground is changed or freed. It is empty if there is no such object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_object_name(
    ground: *const groundline_ground,
    layer: u32,
    object: u32,
    name: *mut *const c_char,
    length: *mut usize,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (ground, name, length) = unsafe {
            (
                groundline_ground::shared("ground", ground)?,
                Out::new("name", name)?,
                Out::new("length", length)?,
            )
        };
        let found = match &ground.kind {
            Kind::Terrain(_) if layer == GROUNDLINE_NO_INDEX => None,
            Kind::Terrain(terrain) => terrain.object_name(layer_id(terrain, layer)?, object),
            Kind::Mesh(mesh) => ground.kind.check_no_layer(layer).map(|()| mesh.object_name(object))?,
            Kind::Grid(_) => ground.kind.check_no_layer(layer).map(|()| None)?,
        };
        // An empty `str` may dangle, which C's string functions do not allow.
        let found = found.filter(|found| !found.is_empty());
        name.set(found.map_or(c"".as_ptr(), |found| found.as_ptr().cast()));
        length.set(found.map_or(0, str::len));
        Ok(())
    })
}
