//! One sphere against a grid or a mesh.

use glam::DVec3;

use super::exact::search::Search;
use super::exact::sphere::{Contact, Sphere};
use super::mesh_pairs::Shortlist;
use crate::batch::{CLAMPED, Hit};
use crate::grid::HeightGrid;
use crate::math::narrow;
use crate::shape::{Midphase, Shape};
use crate::simd::Engine;

/// The kernels walk their indexes; the reference offers everything.
pub(crate) trait SphereMidphase: Midphase {
    /// Offers every piece that the sphere may touch first.
    fn sweep_sphere(&self, shape: Shape<'_>, search: &mut Search);
}

impl SphereMidphase for Engine {
    fn sweep_sphere(&self, shape: Shape<'_>, search: &mut Search) {
        match shape {
            Shape::Grid(grid) => grid.sweep_sphere(*self, search),
            Shape::Mesh(mesh) => mesh.sweep_sphere(*self, search),
        }
    }
}

impl Shape<'_> {
    /// The answer for a contact.
    #[inline]
    pub(crate) fn sphere_hit(self, sphere: &Sphere, contact: &Contact) -> Hit {
        Hit {
            material: self.material(contact.triangle),
            ..sphere.hit(contact, self.object(contact.triangle))
        }
    }

    /// The first contact with the surface, from either side. A sphere that has been filtered has a `shortlist`.
    pub(super) fn search(
        self,
        midphase: &dyn SphereMidphase,
        sphere: Sphere,
        shortlist: Option<&Shortlist>,
    ) -> Option<Contact> {
        Search::within(self.bounds()?, sphere, |search| match (self, shortlist) {
            (Self::Mesh(mesh), Some(shortlist)) if shortlist.offer(mesh, search) => {}
            _ => midphase.sweep_sphere(self, search),
        })
    }

    /// [`search`](Self::search), with all that is under a grid solid.
    pub(crate) fn contact(
        self,
        midphase: &dyn SphereMidphase,
        sphere: Sphere,
        shortlist: Option<&Shortlist>,
    ) -> Option<Contact> {
        let search = || self.search(midphase, sphere, shortlist);
        let Self::Grid(grid) = self else { return search() };
        let Some(plumb) = straight_up_or_down(grid, midphase, sphere.centre) else { return search() };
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
fn straight_up_or_down(grid: &HeightGrid, midphase: &dyn Midphase, centre: DVec3) -> Option<Contact> {
    let [x, y, z] = narrow(centre);
    let spot = midphase.surface_at(grid, x, z).filter(|spot| spot.triangle != CLAMPED)?;
    let up = DVec3::new(-f64::from(spot.slope_x), 1.0, -f64::from(spot.slope_z));
    let (normal, height) = (up / up.length(), f64::from(spot.height));
    let gap = (f64::from(y) - height) * normal.y;
    Some(Contact { travel: 0.0, gap, point: centre.with_y(height), normal, triangle: spot.triangle })
}
