//! Cuts the faces of a mesh file into triangles.

use earcut::Earcut;
use glam::{DVec2, DVec3};

/// Keeps its buffers from one face to the next.
#[derive(Default)]
pub(super) struct Triangulator {
    flat: Vec<DVec2>,
    earcut: Earcut<f64>,
    ears: Vec<u32>,
}

impl Triangulator {
    /// Adds the triangles of a face, wound as it is. Its corners must be indices into `positions`.
    pub fn cut(&mut self, face: &[u32], positions: &[DVec3], triangles: &mut Vec<[u32; 3]>) {
        let count = face.len();
        let fan = |hub: usize| (2..count).map(move |k| [hub, hub + k - 1, hub + k].map(|i| face[i % count]));
        if count <= 3 || !self.flatten(face, positions) {
            return triangles.extend(fan(0));
        }
        let corner = |i: usize| self.flat[i % count];
        let is_reflex =
            |&i: &usize| (corner(i) - corner(i + count - 1)).perp_dot(corner(i + 1) - corner(i)) < 0.0;
        // A repeated point can hide a reflex corner from that test.
        let folds = || (2..count).any(|k| (corner(k - 1) - corner(0)).perp_dot(corner(k) - corner(0)) < 0.0);
        match (0..count).find(is_reflex) {
            None if !folds() => triangles.extend(fan(0)),
            Some(reflex) if count == 4 => triangles.extend(fan(reflex)),
            _ => {
                self.earcut.earcut(self.flat.iter().map(DVec2::to_array), &[], &mut self.ears);
                for &ear in self.ears.as_chunks::<3>().0 {
                    let [a, b, c] = ear.map(|i| self.flat[i as usize]);
                    let order = if (b - a).perp_dot(c - a) < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
                    triangles.push(order.map(|k| face[ear[k] as usize]));
                }
            }
        }
    }

    /// Drops the axis nearest to the face's normal, leaving it counter-clockwise. False if it has no normal.
    fn flatten(&mut self, face: &[u32], positions: &[DVec3]) -> bool {
        let point = |corner: u32| positions[corner as usize] - positions[face[0] as usize];
        let normal: DVec3 = face.windows(2).map(|edge| point(edge[0]).cross(point(edge[1]))).sum();
        if !normal.is_finite() || normal == DVec3::ZERO {
            return false;
        }
        let axis = normal.abs().max_position();
        let (u, v, side) = ((axis + 1) % 3, (axis + 2) % 3, normal[axis].signum());
        self.flat.clear();
        self.flat.extend(face.iter().map(|&corner| DVec2::new(point(corner)[u], side * point(corner)[v])));
        true
    }
}
