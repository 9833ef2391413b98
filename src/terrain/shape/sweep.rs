//! One sphere against a grid or a mesh.

use glam::DVec3;

use super::broad_phase::BroadPhase;
use super::kind::Shape;
use crate::batch::{CLAMPED, Hit};
use crate::geometry::sphere::{Contact, Search, Sphere};
use crate::grid::HeightGrid;
use crate::math::narrow;

impl Shape<'_> {
    /// The answer for a contact.
    #[inline]
    pub(crate) fn sphere_hit(self, sphere: &Sphere, contact: &Contact) -> Hit {
        Hit {
            material: self.material(contact.triangle),
            ..sphere.hit(contact, self.object(contact.triangle))
        }
    }

    /// The first contact on a grid or a mesh.
    pub(crate) fn contact(self, broad: &dyn BroadPhase, sphere: Sphere) -> Option<Contact> {
        let search = || Search::within(self.bounds()?, sphere, |search| broad.sweep_sphere(self, search));
        let Self::Grid(grid) = self else { return search() };
        let Some(plumb) = straight_up_or_down(grid, broad, sphere.centre) else { return search() };
        if plumb.gap < 0.0 {
            return Some(plumb);
        }
        // A centre just above the surface may be just below the facet or triangle that stands for it.
        let close = sphere.radius / 256.0 + 1e-6 * plumb.point.y.abs();
        let beneath =
            |contact: &Contact| contact.travel == 0.0 && contact.gap <= close && contact.normal.y < 0.0;
        search().map(
            |contact| {
                if beneath(&contact) { Contact { normal: -contact.normal, ..contact } } else { contact }
            },
        )
    }
}

/// The ground over or under a centre, with the gap to its tangent plane: negative underground.
fn straight_up_or_down(grid: &HeightGrid, broad: &dyn BroadPhase, centre: DVec3) -> Option<Contact> {
    let [x, y, z] = narrow(centre);
    let spot = broad.surface_at(grid, x, z).filter(|spot| spot.triangle != CLAMPED)?;
    let up = DVec3::new(-f64::from(spot.slope_x), 1.0, -f64::from(spot.slope_z));
    let (normal, height) = (up / up.length(), f64::from(spot.height));
    let gap = (f64::from(y) - height) * normal.y;
    Some(Contact { travel: 0.0, gap, point: centre.with_y(height), normal, triangle: spot.triangle })
}
