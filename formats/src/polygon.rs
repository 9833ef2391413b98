//! Cuts the faces of a mesh file into triangles.

use glam::{DVec2, DVec3};

use super::context::{Context, Parsed};
use super::{FileError, FileErrorKind, memory};

/// Ear clipping can take quadratic time.
const MOST_CLIPPED_CORNERS: usize = 100_000;
/// What ear clipping holds at its peak, in earcut's lists and ours.
const BYTES_A_CORNER: usize = 256;

/// Keeps its buffers from one face to the next.
#[derive(Default)]
pub(super) struct Triangulator {
    flat: Vec<DVec2>,
    pieces: Vec<[usize; 3]>,
    crossed_faces: usize,
}

impl Triangulator {
    /// Adds the triangles of a face, wound as it is. Its corners must be indices into `positions`.
    pub fn cut(&mut self, face: &[u32], positions: &[DVec3], triangles: &mut Vec<[u32; 3]>) -> Parsed<()> {
        let count = face.len();
        memory::reserve(triangles, count.saturating_sub(2))?;
        self.flat.clear();
        memory::reserve(&mut self.flat, count)?;
        let hub = if count > 3 && self.flatten(face, count, positions) { self.hub() } else { Some(0) };
        if let Some(hub) = hub {
            triangles.extend((2..count).map(|k| [hub, hub + k - 1, hub + k].map(|i| face[i % count])));
            return Ok(());
        }
        check_clipping(count)?;
        let distinct: Vec<_> = (0..count).filter(|&i| self.flat[i] != self.flat[(i + 1) % count]).collect();
        self.flat = distinct.iter().map(|&i| self.flat[i]).collect();
        self.clip_ears(&[]);
        self.crossed_faces += usize::from(!self.is_covered());
        triangles.extend(self.pieces.iter().map(|piece| piece.map(|i| face[distinct[i]])));
        Ok(())
    }

    /// Like [`cut`](Self::cut), for a face that may have holes.
    pub fn cut_around(
        &mut self,
        outline: &[u32],
        holes: &[Vec<u32>],
        positions: &[DVec3],
        triangles: &mut Vec<[u32; 3]>,
    ) -> Parsed<()> {
        let holes = || holes.iter().filter(|hole| hole.len() >= 3);
        if holes().count() == 0 || outline.len() < 3 {
            return self.cut(outline, positions, triangles);
        }
        check_clipping(outline.len() + holes().map(Vec::len).sum::<usize>())?;
        let (mut face, mut starts) = (outline.to_vec(), Vec::new());
        for hole in holes() {
            starts.push(face.len());
            face.extend(hole);
        }
        self.flat.clear();
        if self.flatten(&face, outline.len(), positions) && self.flat.iter().all(|point| point.is_finite()) {
            self.clip_ears(&starts);
            memory::extend(triangles, self.pieces.iter().map(|piece| piece.map(|i| face[i])))?;
        }
        Ok(())
    }

    /// The triangles of faces that have at least 3 `corners` each, one after another.
    pub fn cut_all(
        &mut self,
        mut corners: &[u32],
        sizes: &[u32],
        positions: &[DVec3],
    ) -> Parsed<Vec<[u32; 3]>> {
        let mut triangles = memory::with_capacity(corners.len() - 2 * sizes.len())?;
        for &size in sizes {
            self.cut(corners.split_off(..size as usize).unwrap_or_default(), positions, &mut triangles)?;
        }
        Ok(triangles)
    }

    pub fn finish(&self, context: &mut Context) {
        if self.crossed_faces > 0 {
            context.warn(
                None,
                format!("{} faces cross themselves, so their shape is a guess", self.crossed_faces),
            );
        }
    }

    /// Drops the axis nearest to the face's normal, leaving it counter-clockwise. False if it has no normal.
    /// The first `outer` corners are its outline.
    fn flatten(&mut self, face: &[u32], outer: usize, positions: &[DVec3]) -> bool {
        let point = |corner: u32| positions[corner as usize] - positions[face[0] as usize];
        let normal: DVec3 = face[..outer].windows(2).map(|edge| point(edge[0]).cross(point(edge[1]))).sum();
        if !normal.is_finite() || normal == DVec3::ZERO {
            return false;
        }
        let axis = normal.abs().max_position();
        let (u, v, side) = ((axis + 1) % 3, (axis + 2) % 3, normal[axis].signum());
        self.flat.extend(face.iter().map(|&corner| DVec2::new(point(corner)[u], side * point(corner)[v])));
        true
    }

    /// Twice the signed area between three corners.
    fn area(&self, corners: [usize; 3]) -> f64 {
        let [a, b, c] = corners.map(|i| self.flat[i % self.flat.len()]);
        (b - a).perp_dot(c - a)
    }

    /// A corner from which a fan covers the face: the first, as in other programs, or the dent of a quad.
    fn hub(&self) -> Option<usize> {
        let count = self.flat.len();
        match (0..count).find(|&i| self.area([i + count - 1, i, i + 1]) < 0.0) {
            Some(dent) => (count == 4).then_some(dent),
            // A repeated point can hide a dent.
            None => (2..count).all(|k| self.area([0, k - 1, k]) >= 0.0).then_some(0),
        }
    }

    fn is_covered(&self) -> bool {
        let whole: f64 = (2..self.flat.len()).map(|k| self.area([0, k - 1, k])).sum();
        let covered: f64 = self.pieces.iter().map(|&piece| self.area(piece)).sum();
        (whole - covered).abs() <= 1e-6 * whole
    }

    /// `holes` are the corners at which holes start.
    fn clip_ears(&mut self, holes: &[usize]) {
        let mut ears: Vec<usize> = Vec::new();
        earcut::Earcut::new().earcut(self.flat.iter().map(DVec2::to_array), holes, &mut ears);
        let wound = |&[a, b, c]: &[usize; 3]| if self.area([a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] };
        self.pieces = ears.as_chunks().0.iter().map(wound).collect();
    }
}

fn check_clipping(count: usize) -> Parsed<()> {
    if count > MOST_CLIPPED_CORNERS {
        let cause = format!(
            "a concave face of {count} corners is beyond the limit of {MOST_CLIPPED_CORNERS}; export triangles"
        );
        return Err(FileError::new(FileErrorKind::Limit, cause));
    }
    memory::check_free(count * BYTES_A_CORNER)
}
