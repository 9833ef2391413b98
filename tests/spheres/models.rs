//! Bounding spheres and boxes under transforms.

use std::f64::consts::PI;

use approx::assert_abs_diff_eq;
use glam::{DVec3, Mat4, Quat, Vec3};
use groundline::{Ground, Model, Models, Ray, Status};

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::distance::wide;
use crate::worlds::{assert_near, quad, vector};

const WEST: [f32; 3] = [-1.0, 0.0, 0.0];

fn cube() -> Model {
    Model::box_around(&[[-1.0; 3], [1.0; 3]]).unwrap()
}

fn ball() -> Model {
    Model::sphere([0.0; 3], 1.0).unwrap()
}

/// With shear, and mirrored half of the time.
fn any_matrix(random: &mut Random) -> Mat4 {
    let [x, y, z, shift] = [1.5, 1.5, 1.5, 1.0].map(|reach| vector(random, reach));
    Mat4::from_cols(x.extend(0.0), y.extend(0.0), z.extend(0.0), shift.extend(1.0))
}

#[test]
fn shapes_hold_their_vertices_closely() {
    let (random, centre) = (&mut Random::new(20), Vec3::new(5.0, -2.0, 1.0));
    // Lopsided, so that neither the mean nor the middle of the box is the best centre.
    let mut vertices: Vec<_> =
        (0..200).map(|_| (centre + vector(random, 1.0).abs().normalize()).into()).collect();
    vertices.extend([(centre - Vec3::ONE.normalize()).to_array()]);
    let [sphere, block] = [Model::sphere_around(&vertices).unwrap(), Model::box_around(&vertices).unwrap()];
    for model in [sphere, block] {
        assert!(
            vertices.iter().all(|&vertex| Models::new(&[model]).overlap_one(vertex, 1e-6).status.is_ground())
        );
    }
    assert!(sphere.bounds().max[0] - sphere.bounds().min[0] < 2.03);
    assert_eq!(block.bounds().min, vertices[200]);
}

#[test]
fn a_model_follows_each_new_transform() {
    for mut model in [ball(), cube()] {
        for frame in 0..4 {
            let (x, turn) = (frame as f32, Quat::from_rotation_y(std::f32::consts::FRAC_PI_2) * 3.0);
            model.set_transform([x, 0.0, 0.0], turn, [1.0, 2.0, -4.0]).unwrap();
            assert_near(model.bounds().max, [x + 4.0, 2.0, 1.0], 1e-5);
            for radius in [0.0, 0.5] {
                let hit = Models::new(&[model]).cast_one(Ray::new([20.0, 0.0, 0.0], WEST).radius(radius));
                assert_abs_diff_eq!(hit.distance, 16.0 - x - radius, epsilon = 1e-5);
                assert_near(hit.point, [x + 4.0, 0.0, 0.0], 1e-5);
                assert_near(hit.normal, Vec3::X, 1e-5);
            }
        }
    }
}

#[test]
fn the_nearest_model_is_named_and_models_are_solid() {
    let mut far = ball();
    far.set_transform([5.0, 0.0, 0.0], Quat::IDENTITY, Vec3::ONE).unwrap();
    let both = [cube(), far];
    let models = Models::new(&both);
    assert_eq!(models.cast_one(Ray::new([9.0, 0.0, 0.0], WEST)).object, 1);
    assert_eq!(models.cast_one(Ray::new([3.0, 0.0, 0.0], WEST)).object, 0);
    assert_eq!(models.cast_one(Ray::new([3.0, 0.0, 0.0], WEST).length(1.9)).status, Status::Miss);
    for x in [0.0, 5.0] {
        let inside = models.overlap_one([x, 0.75, 0.0], 0.1);
        assert_eq!((inside.status, inside.distance), (Status::Hit, -0.25));
        assert_near(inside.normal, Vec3::Y, 1e-6);
        assert_eq!(models.overlap_one([x, 0.0, 0.0], 0.1).distance, -1.0);
        let ray = models.cast_one(Ray::new([x, 0.5, 0.0], WEST));
        assert_eq!((ray.status, ray.distance), (Status::Hit, 0.0));
    }
    assert_eq!(Models::new(&[]).overlap_one([0.0; 3], 1.0).status, Status::Miss);
}

#[test]
fn flattened_models_are_still_met() {
    for (mut model, scale) in [ball(), cube()].into_iter().flat_map(|model| [(model, 1.0), (model, 0.0)]) {
        model.set_transform([0.0; 3], Quat::IDENTITY, [0.0, scale, scale]).unwrap();
        let hit = Models::new(&[model]).cast_one(Ray::new([3.0, 0.0, 0.0], WEST).radius(0.5));
        assert_abs_diff_eq!(hit.distance, 2.5, epsilon = 1e-6);
        assert_near(hit.normal, Vec3::X, 1e-5);
    }
}

#[test]
fn a_box_is_the_mesh_of_its_faces() {
    let (random, mut hits) = (&mut Random::new(21), 0);
    let [x, y, z] = Vec3::AXES.map(|axis| (2.0 * axis).to_array());
    let near = quad([-1.0; 3], x, y).and(quad([-1.0; 3], y, z)).and(quad([-1.0; 3], z, x));
    let faces: Soup = near.clone().and(near.map(|corner| corner.map(|value| -value)));
    for _ in 0..300 {
        let (matrix, mut model) = (any_matrix(random), cube());
        model.set_matrix(matrix.to_cols_array_2d()).unwrap();
        let mesh = faces.clone().map(|corner| matrix.transform_point3(corner.into()).into()).build();
        let ray = Ray::between(vector(random, 1.0).normalize() * 12.0, vector(random, 2.0));
        let ray = ray.radius(random.pick(&[0.0, 0.2, 1.0]));
        let (found, expected) = (Models::new(&[model]).cast_one(ray), mesh.cast_one(ray));
        assert_eq!(found.status, expected.status);
        if found.status == Status::Hit {
            assert_near(found.point, expected.point, 1e-3);
            assert_near(found.normal, expected.normal, 1e-3);
            hits += 1;
        }
    }
    assert!(hits > 100);
}

#[test]
fn an_ellipsoid_is_touched_on_its_surface_and_nowhere_earlier() {
    let (random, mut hits) = (&mut Random::new(22), 0);
    // An even spiral over the unit sphere.
    let spiral = (0..1000).map(|i| (1.0 - f64::from(i) / 499.5, f64::from(i) * PI * (3.0 - 5_f64.sqrt())));
    let spiral: Vec<_> = spiral
        .map(|(y, turn)| (DVec3::new(turn.cos(), 0.0, turn.sin()) * (1.0 - y * y).sqrt()).with_y(y))
        .collect();
    for _ in 0..200 {
        let (matrix, mut model, radius) = (any_matrix(random), ball(), random.pick(&[0.0, 0.2, 1.0]));
        model.set_matrix(matrix.to_cols_array_2d()).unwrap();
        let (from, to, matrix) =
            (vector(random, 1.0).normalize() * 8.0, vector(random, 2.0), matrix.as_dmat4());
        let hit = Models::new(&[model]).cast_one(Ray::between(from, to).radius(radius));
        let (direction, mut travel) = (wide(to - from).normalize(), wide(to - from).length());
        if hit.status == Status::Hit && matrix.determinant().abs() > 0.2 {
            let local = matrix.inverse().transform_point3(wide(hit.point));
            assert_abs_diff_eq!(local.length(), 1.0, epsilon = 1e-5);
            assert_near(
                hit.normal,
                matrix.inverse().transpose().transform_vector3(local).normalize().as_vec3(),
                1e-3,
            );
            let centre = from + direction.as_vec3() * hit.distance;
            assert_near(centre, Vec3::from(hit.point) + Vec3::from(hit.normal) * radius, 1e-5);
            assert!(wide(hit.normal).dot(direction) < 0.0);
            let touching = Models::new(&[model]).overlap_one(centre.into(), radius + 0.1);
            assert_abs_diff_eq!(touching.distance, radius, epsilon = 1e-5);
            hits += 1;
        }
        travel = if hit.status == Status::Hit { hit.distance.into() } else { travel };
        for towards in spiral.iter().map(|&local| matrix.transform_point3(local) - wide(from)) {
            let gap = towards.distance(direction * towards.dot(direction).clamp(0.0, travel));
            assert!(gap > f64::from(radius) - 1e-5);
        }
    }
    assert!(hits > 50);
}

#[test]
fn bad_models_are_refused_and_change_nothing() {
    for make in [Model::sphere_around, Model::box_around] {
        assert!(make(&[]).unwrap_err().to_string().contains("vertices"));
        assert!(make(&[[0.0; 3], [0.0, f32::NAN, 0.0]]).unwrap_err().to_string().contains("vertex 1"));
    }
    assert!([-1.0, f32::NAN, f32::INFINITY].iter().all(|&radius| Model::sphere([0.0; 3], radius).is_err()));
    let mut model = cube();
    assert!(model.set_transform([1.0; 3], [0.0; 4], [1.0; 3]).is_err());
    for bad in [f32::NAN, f32::INFINITY, 1e30] {
        assert!(model.set_transform([bad; 3], Quat::IDENTITY, [1.0; 3]).is_err());
        assert!(model.set_transform([1.0; 3], Quat::IDENTITY, [1.0, bad, 1.0]).is_err());
        assert!(model.set_matrix([[bad; 4]; 4]).is_err());
    }
    assert_eq!(model, cube());
}
