//! The triangles of a mesh that a conversion sees.

use crate::{Error, TriangleMesh};

pub(super) type Corners = [[f32; 3]; 3];

/// The triangles that can be stood on, with their numbers.
pub(super) fn floors(mesh: &TriangleMesh) -> impl Iterator<Item = (u32, Corners)> {
    let records = (0..).zip(&mesh.records[..mesh.triangle_count()]);
    records.filter(|(_, record)| record.is_floor()).map(|(number, record)| (number, record.corners()))
}

pub(super) fn no_floors() -> Error {
    Error::setting("the mesh's count of floor triangles", 0, "at least 1")
}
