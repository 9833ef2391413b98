//! The surfaces that a sliding sphere rests against.

use glam::DVec3;

/// Above the rounding of an f32 normal, and far too little to see.
const ROUNDING: f64 = 1e-6;

/// The unit normals of the latest contacts, newest first.
#[derive(Default)]
pub(super) struct Planes([Option<DVec3>; 4]);

impl Planes {
    pub(super) fn add(&mut self, normal: DVec3) {
        self.0.rotate_right(1);
        self.0[0] = Some(normal / normal.length());
    }

    /// The motion closest to `wish` that enters no plane: along a face, along a crease, or none. It always
    /// brings the sphere nearer its goal, which is why a corner cannot make it shuttle.
    pub(super) fn allow(&self, wish: DVec3) -> DVec3 {
        let (normals, spare) = (self.0.iter().flatten(), ROUNDING * wish.length());
        let faces = normals.clone().map(|&normal| wish - normal * wish.dot(normal));
        let creases = normals.clone().enumerate().flat_map(|(index, &first)| {
            let lines =
                normals.clone().take(index).filter_map(move |&second| first.cross(second).try_normalize());
            lines.map(|line| line * wish.dot(line))
        });
        let open = [wish].into_iter().chain(faces).chain(creases);
        let open = open.filter(|motion| normals.clone().all(|normal| normal.dot(*motion) >= -spare * 1e-3));
        let best = open.fold(DVec3::ZERO, |a, b| if b.length_squared() > a.length_squared() { b } else { a });
        // Leaning off the planes keeps the next sweep from meeting them again by rounding.
        best + normals.sum::<DVec3>() * (ROUNDING * best.length())
    }
}
