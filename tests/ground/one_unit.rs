//! The `try_` forms name what the plain forms turn into `Invalid`.

use groundline::{
    Ball, Error, ErrorKind, Footprint, Ground, Model, Models, Normals, Probe, Status, TriangleMesh,
};

fn floor(extras: bool) -> TriangleMesh {
    let builder =
        TriangleMesh::builder().object("", &[[0.0; 3], [0.0, 0.0, 9.0], [9.0, 0.0, 0.0]], &[[0, 1, 2]]);
    builder.rays(extras).smooth_normals(extras).build().unwrap()
}

#[track_caller]
fn assert_names<T: std::fmt::Debug>(result: Result<T, Error>, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == ErrorKind::Setting && error.to_string().contains(cause), "{error}");
}

#[test]
fn try_sample_at_names_a_bad_setting() {
    let (ground, good): (&dyn Ground, _) = (&floor(false), Probe::new(1.0, 1.0).fallback(7.0));
    for (probe, cause) in [
        (good.below(0.0, -1.0), "step"),
        (good.offset(f32::INFINITY), "offset"),
        (good.footprint(Footprint::new(-1.0, 1.0)), "footprint length"),
        (good.normals(Normals::Smooth), "without smooth normals"),
    ] {
        assert_names(ground.try_sample_at(probe), cause);
        assert_eq!((ground.sample_at(probe).status, ground.sample_at(probe).height), (Status::Invalid, 7.0));
    }
    assert_eq!(ground.try_sample_at(good).unwrap().status, Status::Hit);
    assert_eq!(ground.try_sample_at(good.yaw(f32::NAN)).unwrap().status, Status::Invalid);
}

#[test]
fn try_overlap_one_takes_a_glam_vector_and_names_a_bad_setting() {
    let (ground, centre): (&dyn Ground, _) = (&floor(true), glam::Vec3::new(1.0, 0.25, 1.0));
    assert_eq!(ground.try_overlap_one(Ball::new(centre, 0.5)).unwrap().distance, 0.25);
    assert_eq!(ground.overlap_one(centre.into(), 0.5).distance, 0.25);
    assert_eq!(ground.try_overlap_one(Ball::new(glam::Vec3::NAN, 0.5)).unwrap().status, Status::Invalid);
    assert_names(ground.try_overlap_one(Ball::new(centre, -1.0)), "radius");
    assert_names(floor(false).try_overlap_one(Ball::new(centre, 0.5)), "`rays`");

    let models = [Model::box_around(&[[-1.0; 3], [1.0; 3]]).unwrap()];
    assert_eq!(Models::new(&models).try_overlap_one(Ball::new(centre, 0.5)).unwrap().status, Status::Hit);
    assert_names(Models::new(&models).try_overlap_one(Ball::new(centre, f32::NAN)), "radius");
}
