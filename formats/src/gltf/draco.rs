//! A primitive whose triangles are packed by `KHR_draco_mesh_compression`.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use glam::DVec3;

use super::accessor::Accessors;
use super::document::Draco;
use crate::context::{Parsed, malformed};
use crate::mesh_data::Shape;
use crate::{Options, memory};

/// What the decoder holds at its peak: the corner table, the traversal, and each attribute twice.
const BYTES_A_TRIANGLE: usize = 200;

/// Adds the triangles to `shape`. The document promises `count` of them, with the positions of `accessor`.
pub(super) fn append(
    shape: &mut Shape,
    draco: &Draco,
    accessor: usize,
    count: u32,
    accessors: &Accessors,
    options: &Options,
) -> Parsed<()> {
    // The limits were checked against the document's count. Encoders that split or merge faces leave it a little off.
    let most = 2 * u64::from(count) + 16;
    let limits = DecodeLimits::default()
        .with_max_faces(most)
        .with_max_points(3 * most + u64::from(accessors.count(accessor)?).min(options.max_triangles))
        .with_max_decoded_bytes(options.max_bytes);
    memory::check_free((count as usize).saturating_mul(BYTES_A_TRIANGLE))?;
    let mut mesh = Mesh::new();
    let mut packed = DecoderBuffer::new(accessors.views.get(draco.buffer_view)?).with_limits(limits);
    MeshDecoder::new()
        .decode(&mut packed, &mut mesh)
        .map_err(|error| malformed(format!("its Draco data is damaged or cut short: {error}")))?;

    let attribute = draco.attributes.position.and_then(|id| mesh.attribute_by_unique_id(id.try_into().ok()?));
    let attribute = attribute.filter(|attribute| attribute.num_components() == 3);
    let attribute = attribute.ok_or_else(|| malformed("its Draco data has no positions"))?;
    let (points, component) = (mesh.num_points(), accessors.component(accessor)?);
    let triangles = memory::collect(mesh.faces().iter().map(|face| face.map(|point| point.0)))?;
    if let Some(corner) = triangles.as_flattened().iter().find(|&&corner| corner as usize >= points) {
        return Err(malformed(format!("a face uses vertex {corner}, but there are {points}")));
    }
    let positions = attribute.read_f32s(points, 3);
    let positions = positions.as_chunks().0;
    shape.append(triangles, |index| {
        DVec3::from(positions[index as usize].map(|part| component.scale(part.into())))
    })
}
