//! Smooth normals on meshes.

use std::f32::consts::PI;

use approx::assert_abs_diff_eq;
use groundline::{
    Ground, Normals, Output, Probe, Probes, Status, Terrain, TriangleMesh, TriangleMeshBuilder,
};

use crate::common::query::{Query, Settings};
use crate::common::random::Random;
use crate::common::scenes::{Scene, Soup, soups};

fn build(soup: &Soup, set: impl FnOnce(TriangleMeshBuilder<'_>) -> TriangleMeshBuilder<'_>) -> TriangleMesh {
    set(TriangleMesh::builder().object("", soup.0.as_flattened(), &soup.indices())).build().unwrap()
}

fn normal(mesh: &TriangleMesh, x: f32, z: f32, normals: Normals) -> [f32; 3] {
    let sample = mesh.sample_at(Probe::new(x, z).normals(normals));
    assert_eq!(sample.status, Status::Hit);
    sample.normal
}

#[track_caller]
fn assert_close(found: [f32; 3], expected: [f32; 3], epsilon: f32) {
    assert_abs_diff_eq!(found[..], expected[..], epsilon = epsilon);
}

/// Two sides, of unlike size and winding, that fall by 20 degrees from a ridge along x = 0.
fn roof() -> Soup {
    let side = |x: f32, ridge: f32| {
        let y = -x.abs() * 20_f32.to_radians().tan();
        [[[ridge, 0.0, 0.0], [ridge, 0.0, 4.0], [x, y, 4.0]], [[ridge, 0.0, 0.0], [x, y, 4.0], [x, y, 0.0]]]
    };
    Soup([side(-1.0, -0.0), side(7.0, 0.0)].concat())
}

#[test]
fn a_ridge_is_blended_up_to_the_crease_angle() {
    let blended = build(&roof(), |builder| builder.crease_angle(41_f32.to_radians()));
    let sharp = build(&roof(), |builder| builder.crease_angle(39_f32.to_radians()));
    for z in [0.0, 1.3, 4.0] {
        assert_close(normal(&blended, 0.0, z, Normals::Smooth), [0.0, 1.0, 0.0], 1e-4);
        assert_close(
            normal(&blended, 7.0, z, Normals::Smooth),
            normal(&blended, 7.0, z, Normals::Face),
            1e-6,
        );
        for x in [-0.01, 0.01] {
            assert_close(normal(&sharp, x, z, Normals::Smooth), normal(&sharp, x, z, Normals::Face), 1e-6);
        }
    }
}

#[test]
fn a_ramp_is_not_blended_with_its_underside_or_sides() {
    let [a, b, top, under] = [[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [4.0, 1.0, 1.0], [4.0, 0.0, 1.0]];
    let wedge = build(&Soup(vec![[a, b, top], [b, a, under], [a, top, under], [b, under, top]]), |all| all);
    assert_close(normal(&wedge, 0.5, 1.0, Normals::Smooth), normal(&wedge, 0.5, 1.0, Normals::Face), 1e-6);
}

#[test]
fn normals_are_continuous_across_every_edge_that_is_no_crease() {
    let mut random = Random::new(1);
    for crease in [0.4, 0.9, PI] {
        let soup = Soup::sheet(&mut random, 8, 0.2, 0.6);
        let (mesh, mut smooth_edges) = (build(&soup, |builder| builder.crease_angle(crease)), 0);
        for (a, b) in soup.0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
            let along = random.between(0.1, 0.9);
            let [left, right] = [-1e-4, 1e-4].map(|aside| {
                let (dx, dz) = (b[0] - a[0], b[2] - a[2]);
                Probe::new(a[0] + along * dx - aside * dz, a[2] + along * dz + aside * dx)
            });
            let faces = [left, right].map(|probe| mesh.sample_at(probe));
            let cosine: f32 = (0..3).map(|axis| faces[0].normal[axis] * faces[1].normal[axis]).sum();
            if faces.iter().all(|face| face.status == Status::Hit) && cosine > (crease - 0.01).cos() {
                let [left, right] = [left, right].map(|probe| mesh.sample_at(probe.normals(Normals::Smooth)));
                assert_close(left.normal, right.normal, 2e-3);
                smooth_edges += 1;
            }
        }
        assert!(smooth_edges > 30, "only {smooth_edges} at {crease}");
    }
}

#[test]
fn a_dome_has_the_normals_of_its_sphere() {
    let mut random = Random::new(2);
    let on_sphere = |x: f32, z: f32| [x, (144.0 - x * x - z * z).sqrt(), z];
    let dome = Soup::sheet(&mut random, 12, 0.0, 0.0).map(|[x, _, z]| on_sphere(x - 6.0, z - 6.0)).build();
    for _ in 0..200 {
        let [x, z] = [0; 2].map(|_| random.between(-5.0, 5.0));
        assert_close(normal(&dome, x, z, Normals::Smooth), on_sphere(x, z).map(|part| part / 12.0), 0.01);
    }
}

#[test]
fn every_back_end_gives_the_same_finite_normals() {
    let mut random = Random::new(3);
    for soup in soups(&mut random) {
        let Scene { name, ground, units, .. } = Scene::mesh(&mut random, soup, 200);
        let query = Query::new(&units, Settings { normals: Normals::Smooth, ..Settings::default() });
        let answers = query.assert_backends_agree(&ground, &name);
        assert!(answers.floats[1..].iter().flatten().all(|value| value.is_finite()), "{name}");
    }
}

#[test]
fn a_fan_is_smooth_at_its_hub_and_builds_the_same_every_time() {
    let soup = Soup::fan(25);
    let [first, second] = [0; 2].map(|_| build(&soup, |builder| builder.crease_angle(0.5)));
    assert_close(normal(&first, 0.0, 0.0, Normals::Smooth), [0.0, 1.0, 0.0], 0.01);
    for x in [0.0, 0.3, -2.0] {
        assert_eq!(normal(&first, x, 0.1, Normals::Smooth), normal(&second, x, 0.1, Normals::Smooth));
    }
}

#[test]
fn asking_for_normals_that_were_left_out_is_an_error() {
    let (whole, bare) = (roof().build(), build(&roof(), |builder| builder.smooth_normals(false)));
    assert!(whole.has_smooth_normals() && !bare.has_smooth_normals());
    let ask = |ground: &dyn Ground| {
        ground.sample(Probes::new(&[1.0], &[1.0]).normals(Normals::Smooth), Output::new())
    };
    assert!(ask(&bare).unwrap_err().to_string().contains("the mesh was built without smooth normals"));

    let mut terrain = Terrain::new();
    terrain.add_mesh("whole", whole, [0.0; 3]).unwrap();
    let shed = terrain.add_mesh("shed", bare, [50.0; 3]).unwrap();
    assert!(ask(&terrain).unwrap_err().to_string().contains("layer \"shed\" was built without"));
    assert!(ask(&terrain.except(&[shed]).unwrap()).is_ok());
    terrain.set_enabled(shed, false).unwrap();
    assert!(ask(&terrain).is_ok());
}

#[test]
fn a_crease_angle_out_of_range_is_refused() {
    for angle in [-0.1, 60.0, f32::NAN] {
        let message = TriangleMesh::builder().crease_angle(angle).build().unwrap_err().to_string();
        assert!(message.starts_with("crease angle"), "{message}");
    }
}
