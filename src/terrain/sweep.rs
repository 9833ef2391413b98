//! Spheres through a terrain: each layer answers in its own coordinates, and the first contact wins.

use super::layer::Layer;
use super::selection::Layers;
use super::shape::BroadPhase;
use crate::batch::Hit;
use crate::geometry::sphere::{Contact, Sphere};
use crate::math::{greater, magnitude, narrow};

impl<'a> Layers<'a> {
    pub(crate) fn sphere_hit(self, broad: &dyn BroadPhase, sphere: Sphere) -> Hit {
        let mut best: Option<(Contact, &Layer)> = None;
        let [x, _, z] = narrow(sphere.centre);
        let rank = |contact: &Contact, layer: &'a Layer| {
            let point = layer.frame.world_point(narrow(contact.point));
            (self.seam_rank(broad, layer, (point, contact.triangle), false), layer.id)
        };
        self.along(broad, sphere, |layer| {
            // A centre under a seam is freed along the normal that a height query finds there.
            let stands =
                |own: &Contact| own.gap >= 0.0 || !layer.yields_at([x, z], self.grids_near(broad, [x, z]));
            if let Some(own) =
                layer.shape().contact(broad, self.own_sphere(broad, layer, sphere)).filter(stands)
            {
                let scale = f64::from(layer.frame.scale);
                let contact = Contact { travel: own.travel * scale, gap: own.gap * scale, ..own };
                let wins = |&(ref other, owner): &(Contact, &'a Layer)| {
                    contact.is_before(other)
                        || (!other.is_before(&contact) && rank(&contact, layer) < rank(other, owner))
                };
                if best.as_ref().is_none_or(wins) {
                    best = Some((contact, layer));
                }
            }
            best.map_or(f64::INFINITY, |(contact, _)| contact.travel)
        });
        best.map_or(Hit::MISS, |(contact, layer)| {
            layer.world_hit(layer.shape().sphere_hit(&sphere, &contact))
        })
    }

    /// A sphere in a layer's own coordinates. A centre in a gap between tiles lands on the border.
    fn own_sphere(self, broad: &dyn BroadPhase, layer: &'a Layer, sphere: Sphere) -> Sphere {
        let (frame, [x, _, z]) = (&layer.frame, narrow(sphere.centre));
        let (mut centre, scale) = (frame.own_exact(sphere.centre), f64::from(frame.scale));
        if layer.grid().is_some() && layer.spans(self.own_start(broad, layer, [x, z])) {
            let [low, _, _, high] = layer.ground.plan().corners();
            centre = centre.clamp(low.with_y(centre.y), high.with_y(centre.y));
        }
        let turned = frame.is_turned().then(|| frame.own_direction(sphere.direction).normalize_or_zero());
        Sphere {
            centre,
            direction: turned.unwrap_or(sphere.direction),
            length: sphere.length / scale,
            radius: sphere.radius / scale,
            magnitude: greater(sphere.magnitude / scale, magnitude(centre)),
            ..sphere
        }
    }
}
