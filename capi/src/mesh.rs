//! Building a triangle mesh.

use std::ffi::c_char;
use std::sync::Arc;

use groundline::{TriangleMesh, TriangleMeshBuilder, Winding};

use crate::block::{BLOCK, in_blocks};
use crate::columns::{groundline_vectors, required};
use crate::ground::{Kind, groundline_ground};
use crate::pointers::{Out, array, collect, descriptor, groundline_optional, optional_array, text, texts};
use crate::result::groundline_result::{self, *};
use crate::result::{Failure, Result, guard};

/// Triangles of both windings are floors, but not undersides, such as a crate's bottom or a boulder's overhang.
pub const GROUNDLINE_WINDING_AUTO: u32 = 0;
/// Only those for which `(b - a) x (c - a)` points up: the upward faces of glTF, OBJ and most engines.
pub const GROUNDLINE_WINDING_COUNTER_CLOCKWISE: u32 = 1;
/// Only those for which it points down.
pub const GROUNDLINE_WINDING_CLOCKWISE: u32 = 2;
/// Triangles of both windings, undersides too.
pub const GROUNDLINE_WINDING_EITHER: u32 = 3;

/// One part of a mesh.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_object {
    struct_size: usize,
    /// Null, or UTF-8.
    name: *const c_char,
    vertex_count: usize,
    positions: groundline_vectors,
    triangle_count: usize,
    /// Three for each triangle, into this object's own positions.
    indices: *const u32,
    /// Null, or the 12 numbers of an affine matrix: its x, y and z axes, and then its offset.
    matrix: *const f32,
}

/// Any soup of triangles. Height queries see its floors, which pass all three `floor_` settings. Rays and
/// characters meet every triangle.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct groundline_mesh_desc {
    struct_size: usize,
    /// Objects are numbered from 0 in this order, and triangles likewise, on through the objects.
    objects: *const groundline_object,
    object_count: usize,
    /// Null, or a byte a triangle, for queries to report.
    materials: *const u8,
    /// If there are any of these texts, only objects whose name contains one are floors.
    floor_objects_containing: *const *const c_char,
    floor_text_count: usize,
    /// The steepest floor, in radians. Default: pi / 2.
    floor_max_slope: groundline_optional,
    /// A GROUNDLINE_WINDING_ constant.
    floor_winding: u32,
    /// Smooth normals stay sharp where two floors' normals are more radians apart than this. Default: pi / 3.
    crease_angle: groundline_optional,
    /// Nonzero saves about 50 bytes a triangle. Casts and characters are then an error.
    without_rays: u8,
    /// Nonzero saves 24 bytes a triangle. Asking for smooth normals is then an error.
    without_smooth_normals: u8,
}

/// An object as the builder takes it.
struct Object<'a> {
    name: &'a str,
    positions: Vec<[f32; 3]>,
    triangles: &'a [[u32; 3]],
    matrix: Option<[[f32; 3]; 4]>,
}

impl groundline_object {
    unsafe fn read<'a>(self) -> Result<Object<'a>> {
        let count = self.vertex_count;
        // SAFETY: the C contract.
        let (name, columns, triangles, matrix) = unsafe {
            (
                if self.name.is_null() { "" } else { text("name", self.name)? },
                required("positions", self.positions.checked("positions", count)?, count)?,
                array("indices", self.indices.cast(), self.triangle_count)?,
                optional_array("matrix", self.matrix.cast(), 1)?.map(|matrix| matrix[0]),
            )
        };
        if count > 1 && columns[0].stride() == 0 {
            let message = "the stride of `positions` is 0, which puts every vertex in one place";
            return Err(GROUNDLINE_ERROR_STRIDE.because(message));
        }
        let mut positions = collect("positions", (0..count).map(|_| Ok([0.0; 3])))?;
        let mut rest = positions.iter_mut();
        in_blocks(count, BLOCK, |block| {
            let [x, y, z] = columns.map(|part| block.read(part));
            (0..block.len())
                .zip(&mut rest)
                .for_each(|(lane, position)| *position = [x[lane], y[lane], z[lane]]);
            Ok(0)
        })?;
        Ok(Object { name, positions, triangles, matrix })
    }
}

pub(crate) fn winding(value: u32) -> Result<Winding> {
    match value {
        GROUNDLINE_WINDING_AUTO => Ok(Winding::Auto),
        GROUNDLINE_WINDING_EITHER => Ok(Winding::Either),
        GROUNDLINE_WINDING_COUNTER_CLOCKWISE => Ok(Winding::CounterClockwise),
        GROUNDLINE_WINDING_CLOCKWISE => Ok(Winding::Clockwise),
        _ => Err(Failure::unknown("floor_winding", value, "GROUNDLINE_WINDING_")),
    }
}

impl groundline_mesh_desc {
    unsafe fn build(self) -> Result<TriangleMesh> {
        // One at a time and not as a slice, since the array is shorter than that if their sizes are.
        // SAFETY: the C contract.
        let object = |index| unsafe { descriptor("objects", self.objects.wrapping_add(index))?.read() };
        let objects = collect("objects", (0..self.object_count).map(object))?;
        let triangles = objects.iter().map(|object| object.triangles.len()).fold(0, usize::saturating_add);
        // SAFETY: the C contract.
        let (materials, floors) = unsafe {
            (
                optional_array("materials", self.materials, triangles)?,
                texts("floor_objects_containing", self.floor_objects_containing, self.floor_text_count)?,
            )
        };

        let mut builder = TriangleMesh::builder()
            .floor_winding(winding(self.floor_winding)?)
            .rays(self.without_rays == 0)
            .smooth_normals(self.without_smooth_normals == 0);
        for Object { name, positions, triangles, matrix } in &objects {
            builder = match *matrix {
                Some(matrix) => builder.transformed_object(*name, positions, triangles, matrix),
                None => builder.object(*name, positions, triangles),
            };
        }
        builder = floors.into_iter().fold(builder, TriangleMeshBuilder::floor_objects_containing);
        builder = materials.into_iter().fold(builder, TriangleMeshBuilder::materials);
        builder = self.floor_max_slope.apply(builder, TriangleMeshBuilder::floor_max_slope);
        Ok(self.crease_angle.apply(builder, TriangleMeshBuilder::crease_angle).build()?)
    }
}

/// Copies triangles into a new mesh, and indexes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn groundline_mesh_new(
    desc: *const groundline_mesh_desc,
    mesh: *mut *mut groundline_ground,
) -> groundline_result {
    guard(|| {
        // SAFETY: the C contract.
        let (out, mesh) = unsafe { (Out::new("mesh", mesh)?, descriptor("desc", desc)?.build()?) };
        out.set(groundline_ground::new(Kind::Mesh(Arc::new(mesh))).into_handle());
        Ok(())
    })
}
