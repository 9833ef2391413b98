//! One sphere against each kind of ground.

use glam::DVec3;

use super::View;
use crate::grid::HeightGrid;
use crate::lanes::{CLAMPED, Detail, Normals};
use crate::reference;
use crate::simd::Engine;
use crate::sphere::{Ball, Search, Touch, narrow};

impl View<'_> {
    /// The first touch on a grid or a mesh. No engine stands for the reference.
    pub(crate) fn touch(self, engine: Option<Engine>, ball: Ball) -> Option<Touch> {
        let search = || {
            Search::within(self.bounds()?, ball, |search| match (self, engine) {
                (Self::Grid(grid), Some(_)) => grid.offer(search),
                (Self::Grid(grid), None) => reference::spheres::offer_grid(grid, search),
                (Self::Mesh(mesh), Some(_)) => mesh.bvh.iter().for_each(|bvh| bvh.offer(search)),
                (Self::Mesh(mesh), None) => reference::spheres::offer_mesh(mesh, search),
                (Self::Terrain(_), _) => {}
            })
        };
        let Self::Grid(grid) = self else { return search() };
        let Some(plumb) = straight_up_or_down(grid, engine, ball.centre) else { return search() };
        if plumb.gap < 0.0 {
            return Some(plumb);
        }
        // A centre just above the surface may be just below the facet or triangle that stands for it.
        let close = ball.radius / 256.0 + 1e-6 * plumb.point.y.abs();
        let beneath = |touch: &Touch| touch.travel == 0.0 && touch.gap <= close && touch.normal.y < 0.0;
        search().map(|touch| if beneath(&touch) { Touch { normal: -touch.normal, ..touch } } else { touch })
    }
}

/// The ground over or under a centre, with the gap to its tangent plane: negative underground.
fn straight_up_or_down(grid: &HeightGrid, engine: Option<Engine>, centre: DVec3) -> Option<Touch> {
    let [x, y, z] = narrow(centre);
    let spot = match engine {
        Some(_) => grid.find_one(x, z, Detail::Face),
        None => reference::grid::find(grid, x, z, Normals::Face),
    };
    let spot = spot.filter(|spot| spot.triangle != CLAMPED)?;
    let up = DVec3::new(-f64::from(spot.slope_x), 1.0, -f64::from(spot.slope_z));
    let (normal, height) = (up / up.length(), f64::from(spot.height));
    let gap = (f64::from(y) - height) * normal.y;
    Some(Touch { travel: 0.0, gap, point: centre.with_y(height), normal, triangle: spot.triangle })
}
