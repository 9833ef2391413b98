//! The objects of a mesh file, and the steps that every mesh reader shares.

use glam::{DAffine3, DMat3, DVec3};

use super::context::{Context, Parsed, malformed};
use super::{MapFrame, OptionName, Options, UpAxis, memory};

/// Within this distance of zero, `f32` rounds by half a thousandth at most, and a mesh is never moved.
const NEAR: f64 = 16_384.0;
/// From this distance on, `f32` steps by more than a hundredth, which spoils queries even if no vertex is rounded.
const FAR: f64 = 131_072.0;

/// The objects of a mesh file, with every transform applied.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshData {
    objects: Vec<MeshObject>,
    pub(crate) map: Option<MapFrame>,
}

/// One object of a mesh file. It has at least one triangle, and only the vertices that its triangles use.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshObject {
    name: String,
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl MeshData {
    /// The objects, in the file's order.
    pub fn objects(&self) -> &[MeshObject] {
        &self.objects
    }

    /// The way back to the file's own coordinates, if the mesh lay so far from zero that it was moved.
    pub fn map(&self) -> Option<MapFrame> {
        self.map.clone()
    }

    /// The number of triangles in all objects.
    pub fn triangle_count(&self) -> usize {
        self.objects.iter().map(|object| object.triangles.len()).sum()
    }
}

impl MeshObject {
    /// The name; empty if the file gives none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The vertices, in the file's order. All are finite.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// The triangles, as indices into [`positions`](Self::positions).
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }
}

/// Triangles in the file's own coordinates, which may be placed many times.
#[derive(Default)]
pub(crate) struct Shape {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// Adds triangles and only the vertices that they use, so a shared pool of vertices costs nothing.
    pub fn append(&mut self, mut triangles: Vec<[u32; 3]>, position: impl Fn(u32) -> DVec3) -> Parsed<()> {
        let corners = triangles.as_flattened_mut();
        let (Some(&low), Some(&high)) = (corners.iter().min(), corners.iter().max()) else { return Ok(()) };
        let span = (high - low) as usize;
        memory::reserve(&mut self.positions, corners.len().min(span + 1))?;
        if span / 4 <= corners.len() {
            const UNUSED: u32 = u32::MAX;
            let mut renumbered = memory::filled(UNUSED, span + 1)?;
            corners.iter().for_each(|&old| renumbered[(old - low) as usize] = 0);
            for (old, new) in (low..=high).zip(&mut renumbered).filter(|(_, new)| **new != UNUSED) {
                *new = self.positions.len() as u32;
                self.positions.push(position(old));
            }
            corners.iter_mut().for_each(|corner| *corner = renumbered[(*corner - low) as usize]);
        } else {
            let mut used = memory::collect(corners.iter().copied())?;
            used.sort_unstable();
            used.dedup();
            for corner in corners {
                *corner = (self.positions.len() + used.partition_point(|old| old < corner)) as u32;
            }
            self.positions.extend(used.into_iter().map(position));
        }
        if self.triangles.is_empty() {
            self.triangles = triangles;
        } else {
            memory::reserve(&mut self.triangles, triangles.len())?;
            self.triangles.append(&mut triangles);
        }
        Ok(())
    }
}

/// Gathers placed shapes into a [`MeshData`].
pub(crate) struct Assembler<'a> {
    options: &'a Options,
    /// From the file's world to the caller's.
    placement: DAffine3,
    objects: Vec<MeshObject>,
    triangle_count: u64,
    bounds: [DVec3; 2],
    worst_rounding: f64,
}

impl<'a> Assembler<'a> {
    pub fn new(context: &mut Context<'a>, usual_up: UpAxis) -> Self {
        let options = context.options;
        let (turn, text) = match options.up.unwrap_or(usual_up) {
            UpAxis::Y => (DMat3::IDENTITY, "y is up"),
            UpAxis::Z => (
                DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
                "z is up, so (x, y, z) became (x, z, -y)",
            ),
        };
        if options.up.is_none() {
            context.assume(OptionName::Up, text);
        }
        let mirror = DVec3::new(1.0, 1.0, if options.mirror_z { -1.0 } else { 1.0 });
        let scale = DMat3::from_diagonal(mirror * options.scale.map_or(DVec3::ONE, DVec3::from));
        let offset = options.offset.map_or(DVec3::ZERO, DVec3::from);
        Self {
            options,
            placement: DAffine3::from_mat3_translation(scale * turn, offset),
            objects: Vec::new(),
            triangle_count: 0,
            bounds: [DVec3::INFINITY, DVec3::NEG_INFINITY],
            worst_rounding: 0.0,
        }
    }

    /// Adds `shape` moved by `transform`, with its winding reversed if `reverse`.
    pub fn add(&mut self, name: &str, shape: &Shape, transform: DAffine3, reverse: bool) -> Parsed<()> {
        if shape.triangles.is_empty() {
            return Ok(());
        }
        self.triangle_count += shape.triangles.len() as u64;
        self.options.check_triangles(self.triangle_count)?;
        let name = shorten(name).to_owned();
        let transform = self.placement * transform;
        let mut positions = memory::with_capacity(shape.positions.len())?;
        for &stored in &shape.positions {
            let exact = transform.transform_point3(stored);
            let rounded = exact.as_vec3();
            if !rounded.is_finite() {
                let stored = stored.to_array();
                return Err(malformed(format!(
                    "the vertex {stored:?} of object {name:?} is not finite once placed"
                )));
            }
            self.bounds = [self.bounds[0].min(exact), self.bounds[1].max(exact)];
            self.worst_rounding = self.worst_rounding.max((exact - rounded.as_dvec3()).abs().max_element());
            positions.push(rounded.to_array());
        }
        let mut triangles = memory::collect(shape.triangles.iter().copied())?;
        if reverse != mirrors(self.placement) {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        memory::push(&mut self.objects, MeshObject { name, positions, triangles })
    }

    /// A mesh that `f32` would spoil gets a map and no objects: it must be read again, less the map's shift. That
    /// spares all other meshes a copy in `f64`.
    pub fn finish(self, context: &mut Context) -> Parsed<MeshData> {
        if self.objects.is_empty() {
            return Err(malformed("the file has no faces"));
        }
        let [low, high] = self.bounds;
        let size = (high - low).max_element();
        let is_spoilt = self.worst_rounding > 1e-5 * size;
        let distance = low.x.max(-high.x).max(low.z).max(-high.z);
        if self.options.offset.is_none() && distance > size && distance >= if is_spoilt { NEAR } else { FAR }
        {
            let middle = low.midpoint(high);
            let shift = [middle.x, middle.z].map(|at| if size >= 1.0 { at.round() } else { at });
            return Ok(MeshData { objects: Vec::new(), map: Some(MapFrame::of_mesh(shift, self.bounds)) });
        }
        if is_spoilt {
            let (error, x, z) = (self.worst_rounding, low.x, low.z);
            let text = format!(
                "the mesh lies so far from zero (x {x:.0}, z {z:.0}) that f32 moves vertices by up to {error:.1e}"
            );
            context.warn(OptionName::Offset, text);
        }
        Ok(MeshData { objects: self.objects, map: None })
    }
}

pub(crate) fn mirrors(transform: DAffine3) -> bool {
    transform.matrix3.determinant() < 0.0
}

/// Instances and groups repeat a name, so its length must be bounded.
fn shorten(name: &str) -> &str {
    name.char_indices().nth(256).map_or(name, |(end, _)| &name[..end])
}

/// `outer/inner`, or just one of them if it contains the other, so that either finds the object.
pub(crate) fn join_names(outer: &str, inner: &str) -> String {
    match (shorten(outer), shorten(inner)) {
        (outer, inner) if outer.contains(inner) => outer.to_owned(),
        (outer, inner) if inner.contains(outer) => inner.to_owned(),
        (outer, inner) => format!("{outer}/{inner}"),
    }
}
