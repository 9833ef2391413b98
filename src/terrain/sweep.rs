//! Spheres through a terrain: each layer answers in its own coordinates, and the first contact wins.

use super::layer::Layer;
use super::selection::Layers;
use super::shape::BroadPhase;
use crate::batch::Hit;
use crate::geometry::sphere::{Contact, Sphere};
use crate::math::{greater, magnitude, widen};

impl Layers<'_> {
    pub(crate) fn sphere_hit(self, broad: &dyn BroadPhase, sphere: Sphere) -> Hit {
        let mut best: Option<(Contact, &Layer)> = None;
        self.along(broad, sphere, |layer| {
            if let Some(contact) = layer.shape().contact(broad, layer.local_sphere(sphere)) {
                let wins = |(other, owner): &(Contact, &Layer)| {
                    contact.is_before(other) || (!other.is_before(&contact) && layer.id < owner.id)
                };
                if best.as_ref().is_none_or(wins) {
                    best = Some((contact, layer));
                }
            }
            best.map_or(f64::INFINITY, |(contact, _)| contact.travel)
        });
        best.map_or(Hit::MISS, |(contact, layer)| {
            let hit = layer.shape().sphere_hit(&sphere, &contact);
            Hit { point: layer.to_world(hit.point), layer: layer.id, ..hit }
        })
    }
}

impl Layer {
    /// A sphere in the ground's own coordinates. A centre in a seam lands on the border.
    fn local_sphere(&self, sphere: Sphere) -> Sphere {
        let mut centre = sphere.centre - widen(self.offset);
        for (axis, end) in self.grid().iter().flat_map(|grid| [grid.x.end, grid.z.end]).enumerate() {
            if sphere.centre[2 * axis] <= f64::from(self.reach.max[axis]) && centre[2 * axis] > f64::from(end)
            {
                centre[2 * axis] = end.into();
            }
        }
        Sphere { centre, magnitude: greater(sphere.magnitude, magnitude(centre)), ..sphere }
    }
}
