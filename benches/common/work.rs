//! The library calls that the benchmarks time, writing to the same lanes as the baselines.
//!
//! This is included beside `common` rather than in it, which keeps `common` free of the library.

use groundline::{Footprint, Ground, Output, Probes, TriangleMesh, Winding};

use crate::common::baseline::{Contacts, Poses};
use crate::common::queries::Points;
use crate::common::scenes::MeshScene;

/// The length and width of a car.
pub const CAR: [f32; 2] = [4.0, 2.0];

/// Without smooth normals, which no peer builds, and on all threads, as Embree builds. Every face is a floor, as a peer's
/// downward ray meets undersides too.
pub fn build_mesh(scene: &MeshScene, rays: bool) -> TriangleMesh {
    let builder = TriangleMesh::builder().object("scene", &scene.positions, &scene.triangles);
    #[cfg(feature = "rayon")]
    let builder = builder.parallel(true);
    builder
        .floor_winding(Winding::Either)
        .rays(rays)
        .smooth_normals(false)
        .build()
        .expect("the scene is valid")
}

pub fn contact_output(out: &mut Contacts) -> Output<'_> {
    let [nx, ny, nz] = &mut out.normal;
    Output::new().height(&mut out.height).normal(nx, ny, nz)
}

pub fn sample_contacts(ground: &dyn Ground, probes: Probes<'_>, out: &mut Contacts) {
    ground.sample(probes, contact_output(out)).expect("the lanes have equal lengths");
}

pub fn cars(points: &Points) -> Probes<'_> {
    Probes::new(&points.x, &points.z).yaw(&points.yaw).footprint(Footprint::new(CAR[0], CAR[1]))
}

pub fn pose_output(out: &mut Poses) -> Output<'_> {
    Output::new().height(&mut out.height).pitch(&mut out.pitch).roll(&mut out.roll)
}

pub fn heights_one_by_one(ground: &impl Ground, points: &Points, out: &mut Contacts) {
    for ((height, &x), &z) in out.height.iter_mut().zip(&points.x).zip(&points.z) {
        *height = ground.height_at(x, z).unwrap_or(f32::NAN);
    }
}
