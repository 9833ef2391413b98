//! Checks a mesh's objects and settings, and packs them.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_3, PI};

use bytemuck::Zeroable;

use super::bvh::tree::Bvh;
use super::floors::{FloorRule, Winding};
use super::grades::Grades;
use super::index::{MAX_TRIANGLES, PlanIndex};
use super::outline::Outline;
use super::record::Record;
use super::shells;
use super::smooth::corner_slopes;
use super::source::Source;
use super::storage::{Object, TriangleMesh};
use super::threads::Threads;
use super::weld::Welded;
use crate::Error;
use crate::batch::Bounds;
use crate::simd::{has_room, large_vec};

/// Keeps every product of two differences finite in f32.
const MAX_COORDINATE: f32 = 1e18;
/// Triangles that one thread packs at a time.
const PIECE: usize = 1 << 15;
/// A smaller mesh does not repay waking a pool.
const LEAST_FOR_THREADS: usize = 4096;

impl TriangleMesh {
    /// A mesh of one unnamed object, in which every triangle is a floor unless it is vertical or an
    /// [underside](Winding::Auto).
    ///
    /// # Errors
    /// As for [`TriangleMeshBuilder::build`].
    pub fn new(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        Self::builder().object("", positions, triangles).build()
    }

    /// Starts a mesh of named objects, or one with fewer floors.
    pub fn builder<'a>() -> TriangleMeshBuilder<'a> {
        TriangleMeshBuilder::new()
    }
}

/// The objects and settings of a [`TriangleMesh`]. They are checked by [`build`](Self::build).
///
/// The floor settings narrow what height queries see; a triangle must pass them all. Rays and spheres meet
/// every triangle.
#[derive(Clone, Debug)]
#[must_use]
pub struct TriangleMeshBuilder<'a> {
    sources: Vec<Source<'a>>,
    materials: Option<&'a [u8]>,
    floor_names: Vec<String>,
    floor_rule: FloorRule,
    smooth_normals: bool,
    crease_angle: f32,
    rays: bool,
    threads: Threads,
    /// What `build` reports for an object that could not be copied.
    refusal: Option<Error>,
}

impl<'a> TriangleMeshBuilder<'a> {
    fn new() -> Self {
        Self {
            sources: Vec::new(),
            materials: None,
            floor_names: Vec::new(),
            floor_rule: FloorRule::DEFAULT,
            smooth_normals: true,
            crease_angle: FRAC_PI_3,
            rays: true,
            threads: Threads::Caller,
            refusal: None,
        }
    }

    /// Adds an object, whose indices refer to its own positions. Objects are numbered from 0 in this order,
    /// and triangles likewise, on through the objects. Names need not be unique.
    pub fn object(
        mut self,
        name: impl Into<String>,
        positions: &'a [[f32; 3]],
        triangles: &'a [[u32; 3]],
    ) -> Self {
        self.sources.push(Source {
            name: name.into(),
            positions: positions.into(),
            triangles: triangles.into(),
        });
        self
    }

    /// Adds an [`object`](Self::object) that is moved, turned, scaled or sheared by an affine matrix: its x, y
    /// and z axes and then its offset, as glam's `Affine3A::to_cols_array_2d` gives them. If the matrix
    /// mirrors, each triangle's last two corners change places, so that it keeps its winding.
    pub fn transformed_object(
        self,
        name: impl Into<String>,
        positions: &'a [[f32; 3]],
        triangles: &'a [[u32; 3]],
        matrix: [[f32; 3]; 4],
    ) -> Self {
        let mut builder = self.object(name, positions, triangles);
        if !has_room(size_of_val(positions) + size_of_val(triangles)) {
            return Self {
                refusal: Some(Error::too_large("the count of vertices", positions.len())),
                ..builder
            };
        }
        let source = builder.sources.pop().map(|source| source.transformed(matrix));
        builder.sources.extend(source);
        builder
    }

    /// For each triangle, on through the objects, a number of your own for queries to report as its
    /// [material](crate::Output::material). Default none, which reads as 0.
    pub fn materials(self, materials: &'a [u8]) -> Self {
        Self { materials: Some(materials), ..self }
    }

    /// Only objects whose name contains `text`, in the same case, are floors. Call it again to admit more.
    /// By default all are.
    pub fn floor_objects_containing(mut self, text: impl Into<String>) -> Self {
        self.floor_names.push(text.into());
        self
    }

    /// Only triangles at most this steep are floors: radians from level, up to a quarter turn, the default.
    pub fn floor_max_slope(self, radians: f32) -> Self {
        Self { floor_rule: FloorRule { max_slope: radians, ..self.floor_rule }, ..self }
    }

    /// Only triangles of this winding are floors. Default [`Winding::Auto`], which leaves out undersides.
    pub fn floor_winding(self, winding: Winding) -> Self {
        Self { floor_rule: FloorRule { winding, ..self.floor_rule }, ..self }
    }

    /// Whether to build the tree that rays and spheres need, about 50 bytes a triangle. Default true. Without
    /// it the mesh answers height queries only, and a cast is an error.
    pub fn rays(self, rays: bool) -> Self {
        Self { rays, ..self }
    }

    /// Whether to prepare [`Normals::Smooth`](crate::Normals::Smooth), which takes 24 bytes a triangle.
    /// Default true. Without it, a query that asks for them is an error.
    pub fn smooth_normals(self, wanted: bool) -> Self {
        Self { smooth_normals: wanted, ..self }
    }

    /// Smooth normals blend across an edge where two floors' normals are at most this far apart, and keep the
    /// others sharp: radians from 0 to pi, default 60 degrees. Corners at the same position are one vertex,
    /// whatever their indices and objects.
    pub fn crease_angle(self, radians: f32) -> Self {
        Self { crease_angle: radians, ..self }
    }

    /// Whether to build on rayon's threads, which starts its global pool unless the call is inside another.
    /// Default false: the build stays on the calling thread. The mesh is the same either way.
    #[cfg(feature = "rayon")]
    pub fn parallel(self, parallel: bool) -> Self {
        Self { threads: if parallel { Threads::Pool } else { Threads::Caller }, ..self }
    }

    /// Copies the triangles into a mesh and indexes them.
    ///
    /// # Errors
    /// An index out of range; a vertex that is not finite or beyond 1e18, after any matrix; a slope or angle
    /// out of range; a floor name that no object's contains; materials that are not one a triangle; more than
    /// 2^26 triangles or 2^25 objects; too little memory.
    pub fn build(self) -> Result<TriangleMesh, Error> {
        let count = self.check()?;
        let threads = if count < LEAST_FOR_THREADS { Threads::Caller } else { self.threads };
        let too_many = || Error::too_large("the count of triangles", count);
        let mut records = large_vec(count).ok_or_else(too_many)?;
        // The index, the tree and the normals grow by many small allocations, any of which would abort.
        if !has_room(self.peak_bytes()) {
            return Err(too_many());
        }
        records.resize(count, Record::zeroed());
        let mut objects = Vec::with_capacity(self.sources.len());
        let (mut pieces, mut rest, mut first) = (Vec::new(), &mut records[..], 0);
        for (object, source) in self.sources.iter().enumerate() {
            let own = rest.split_off_mut(..source.triangles.len()).unwrap_or_default();
            pieces.extend(
                own.chunks_mut(PIECE).zip(source.triangles.chunks(PIECE)).map(|piece| (object, piece)),
            );
            let triangles = first..first + source.triangles.len() as u32;
            first = triangles.end;
            objects.push(Object { name: source.name.as_str().into(), triangles });
        }
        let is_named = |name: &str| self.floor_names.iter().any(|text| name.contains(text));
        let admitted: Vec<bool> =
            self.sources.iter().map(|source| self.floor_names.is_empty() || is_named(&source.name)).collect();
        let extents = threads.map(pieces, |(object, (records, triangles))| {
            self.pack(object, admitted[object], triangles, records)
        });
        let extent = extents.into_iter().flatten().reduce(Bounds::union);
        let weld = |records: &[Record]| Welded::new(&self.sources, records, threads);
        let has_shells = self.floor_rule.winding == Winding::Auto && shells::is_two_sided(&records);
        let welded = has_shells.then(|| weld(&records));
        if let Some(welded) = &welded {
            shells::classify(&mut records, welded, threads);
        }
        let extras = || {
            let floors = records.iter().filter(|record| record.is_floor());
            let floors = floors.fold((0, f32::INFINITY), |(count, low), floor| {
                (count + 1, floor.height_range()[0].min(low))
            });
            let bvh = self.rays.then(|| Bvh::new(&records, threads));
            let welded = (self.rays || self.smooth_normals).then(|| welded.unwrap_or_else(|| weld(&records)));
            let grades = match (&bvh, &welded) {
                (Some(Some(bvh)), Some(welded)) => Grades::of_leaves(&bvh.leaves, &records, welded),
                _ => Some(Vec::new()),
            };
            let slopes = welded
                .filter(|_| self.smooth_normals)
                .map(|welded| corner_slopes(&welded, &records, self.crease_angle, threads));
            (
                floors,
                extent.map(|bounds| Outline::of(&records, bounds)).unwrap_or_default(),
                bvh,
                grades,
                slopes.unwrap_or_default(),
            )
        };
        let (index, ((floors, lowest_floor), outline, bvh, grades, corner_slopes)) =
            threads.join(|| PlanIndex::new(&records, threads), extras);
        let bvh = bvh.map(|bvh| bvh.ok_or_else(too_many)).transpose()?;
        let materials = self.materials.unwrap_or_default().to_vec();
        Ok(TriangleMesh {
            corner_slopes,
            bvh,
            grades: grades.ok_or_else(too_many)?,
            index,
            records,
            objects,
            materials,
            floors,
            floor_rule: self.floor_rule,
            magnitude: extent.map_or(0.0, |bounds| bounds.magnitude()),
            outline,
            lowest_floor,
            extent,
        })
    }

    /// An estimate of the memory that a build takes beside its records. Loose triangles take the most: their
    /// corners are welded, and they tend to overlap in plan.
    fn peak_bytes(&self) -> usize {
        let a_triangle = 110 + 110 * usize::from(self.rays) + 40 * usize::from(self.smooth_normals);
        // Objects often share one list of positions.
        let lists = self.sources.chunk_by(|a, b| std::ptr::eq(&*a.positions, &*b.positions));
        lists.fold(0, |sum: usize, sharers| {
            let triangles: usize = sharers.iter().map(|source| source.triangles.len()).sum();
            let (all, used) = (sharers[0].positions.len(), sharers[0].positions.len().min(3 * triangles));
            let parts = [(sharers.len(), 400), (triangles, a_triangle), (all, 50), (used, 40)];
            parts.into_iter().fold(sum, |sum, (count, bytes)| sum.saturating_add(count.saturating_mul(bytes)))
        })
    }

    fn pack(
        &self,
        object: usize,
        named: bool,
        triangles: &[[u32; 3]],
        records: &mut [Record],
    ) -> Option<Bounds> {
        let positions = &*self.sources[object].positions;
        for (record, triangle) in records.iter_mut().zip(triangles) {
            let corners = triangle.map(|index| positions[index as usize]);
            *record = Record::new(corners, object as u32, |record| named && self.floor_rule.admits(record));
            record.mark(if named { Record::NAMED } else { 0 });
        }
        Bounds::around(triangles.as_flattened().iter().map(|&index| positions[index as usize]))
    }

    /// Gives the count of triangles.
    fn check(&self) -> Result<usize, Error> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        Error::check_angle("floor slope", self.floor_rule.max_slope, FRAC_PI_2)?;
        Error::check_angle("crease angle", self.crease_angle, PI)?;
        let count =
            self.sources.iter().fold(0_usize, |sum, source| sum.saturating_add(source.triangles.len()));
        let counts =
            [("triangles", count, MAX_TRIANGLES), ("objects", self.sources.len(), Record::MAX_OBJECTS)];
        if let Some((what, count, most)) = counts.into_iter().find(|(_, count, most)| count > most) {
            return Err(Error::setting(
                "the mesh's size",
                format_args!("{count} {what}"),
                format!("at most {most}"),
            ));
        }
        Error::check_any_length("materials", self.materials.map(<[u8]>::len), count)?;
        let names = || self.sources.iter().map(|source| source.name.as_str());
        if let Some(text) = self.floor_names.iter().find(|text| !names().any(|name| name.contains(*text))) {
            let more = if self.sources.len() > 20 { " and more" } else { "" };
            let some: Vec<_> = names().take(20).collect();
            return Err(Error::setting(
                "floor name",
                text,
                format!("part of an object's name: {some:?}{more}"),
            ));
        }
        let mut checked: &[[f32; 3]] = &[];
        for Source { name, positions, triangles } in &self.sources {
            // Objects often share one list of positions.
            if !std::ptr::eq(&**positions, checked) {
                let in_range = |position: &[f32; 3]| position.iter().all(|part| part.abs() <= MAX_COORDINATE);
                if let Some(vertex) = positions.iter().position(|position| !in_range(position)) {
                    return Err(Error::Vertex { object: name.clone(), vertex, position: positions[vertex] });
                }
                checked = positions;
            }
            let (indices, vertices) = (triangles.as_flattened(), positions.len());
            if let Some(at) = indices.iter().position(|&index| index as usize >= vertices) {
                return Err(Error::Index {
                    object: name.clone(),
                    triangle: at / 3,
                    index: indices[at],
                    vertices,
                });
            }
        }
        Ok(count)
    }
}
