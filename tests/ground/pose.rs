//! Worked cases of tilt and of smooth normals.

use approx::assert_abs_diff_eq;
use glam::{Quat, Vec3};
use groundline::{Footprint, Forward, Ground, HeightGrid, Normals, Probe};

use crate::common::random::Random;
use crate::common::scenes::{GridPlan, SURFACES, grid_point};
use crate::{in_every_form, lattice};

#[test]
fn on_a_compound_slope_up_is_the_normal_and_the_heading_is_kept() {
    let up = Vec3::new(-1.0, 1.0, -1.0).normalize().to_array();
    let point = Probe::new(2.3, 1.8);
    for ground in in_every_form(5, |x, z| x + z) {
        for probe in [point, point.footprint(Footprint::new(3.0, 2.0)), point.normals(Normals::Smooth)] {
            let sample = ground.sample_at(probe);
            let degrees =
                [sample.pitch, sample.roll, sample.grade, sample.camber, sample.slope].map(f32::to_degrees);
            assert_abs_diff_eq!(degrees[..], [-45.0, 35.264, 45.0, 45.0, 54.736][..], epsilon = 1e-3);
            for yaw in (-24..=24).map(|step| (step as f32 * 15.0).to_radians()) {
                let (sin, cos) = yaw.sin_cos();
                let directions = [
                    probe.direction(9.0 * sin, 9.0 * cos, Forward::PlusZ),
                    probe.direction(-sin, -cos, Forward::MinusZ),
                ];
                for sample in
                    directions.into_iter().chain([probe.yaw(yaw)]).map(|probe| ground.sample_at(probe))
                {
                    let rotation = Quat::from_array(sample.rotation);
                    assert_abs_diff_eq!((rotation * Vec3::Y).to_array()[..], up[..], epsilon = 2e-6);
                    assert_abs_diff_eq!(sample.normal[..], up[..], epsilon = 2e-6);
                    let nose = (rotation * Vec3::Z).with_y(0.0).normalize();
                    assert_abs_diff_eq!([nose.x, nose.z][..], [sin, cos][..], epsilon = 2e-6);
                }
            }
        }
    }
}

#[test]
fn level_ground_gives_the_yaw_and_no_tilt() {
    for ground in in_every_form(3, |_, _| 0.7) {
        let probe = Probe::new(1.1, 0.9);
        for yaw in [30.0_f32, 0.0, 90.0, 180.0, -180.0, -135.0].map(f32::to_radians) {
            let sample = ground.sample_at(probe.yaw(yaw));
            let [x, y, z, w] = sample.rotation;
            assert_eq!(([sample.pitch, sample.roll, x, z], sample.normal), ([0.0; 4], [0.0, 1.0, 0.0]));
            assert_abs_diff_eq!([y, w][..], [(yaw / 2.0).sin(), (yaw / 2.0).cos()][..], epsilon = 2e-7);
        }
        for forward in [Forward::PlusZ, Forward::MinusZ] {
            assert_eq!(ground.sample_at(probe.direction(0.0, -0.0, forward)).rotation, [0.0, 0.0, 0.0, 1.0]);
        }
    }
}

#[test]
fn a_cliff_gives_a_finite_unit_rotation() {
    for [along_x, along_z] in [[1e6, 0.0], [0.0, -1e6], [1e6, 1e6], [-1e17, 1e17]] {
        for ground in in_every_form(3, |x, z| x * along_x + z * along_z) {
            for yaw in (0..16).map(|step| (step as f32 * 22.5).to_radians()) {
                let probe = Probe::new(1.2, 0.7).yaw(yaw);
                for probe in
                    [probe, probe.footprint(Footprint::new(1.0, 1e-30)), probe.normals(Normals::Smooth)]
                {
                    let sample = ground.sample_at(probe);
                    assert_abs_diff_eq!(Quat::from_array(sample.rotation).length(), 1.0, epsilon = 1e-6);
                    assert_abs_diff_eq!(Vec3::from(sample.normal).length(), 1.0, epsilon = 1e-6);
                    assert!(sample.normal[1] > 0.0 && sample.pitch.is_finite() && sample.roll.is_finite());
                }
            }
        }
    }
}

#[test]
fn smooth_normals_do_not_jump_at_edges_as_face_normals_do() {
    let mut random = Random::new(60);
    for (surface, holes) in SURFACES.into_iter().flat_map(|surface| [(surface, false), (surface, true)]) {
        let grid = GridPlan { holes, cuts: holes, ..GridPlan::whole([8, 8], surface) }.build(&mut random);
        let mut jumps = [0.0_f32; 2];
        // Quarters of a cell lie on every line, vertex and diagonal.
        for [x, z] in lattice(29, 29).map(|(x, z)| grid_point(&grid, x as f32 / 4.0, z as f32 / 4.0)) {
            for (jump, normals) in jumps.iter_mut().zip([Normals::Smooth, Normals::Face]) {
                let [a, b] =
                    [-1e-5, 1e-5].map(|by| grid.sample_at(Probe::new(x + by, z + 0.3 * by).normals(normals)));
                if a.status.is_ground() && b.status.is_ground() {
                    *jump = jump.max(Vec3::from(a.normal).distance(b.normal.into()));
                }
            }
        }
        assert!(jumps[0] < 1e-4 && jumps[1] > 0.5, "{surface:?}: {jumps:?}");
    }
}

#[test]
fn a_smooth_normal_at_a_vertex_is_that_of_the_central_differences() {
    let bowl: Vec<_> = lattice(6, 5).map(|(x, z)| (x * x + 3 * z * z) as f32 / 8.0).collect();
    for surface in &SURFACES[..4] {
        let grid = HeightGrid::builder(6, 5).spacing(0.5, 2.0).surface(*surface).build(&bowl).unwrap();
        for (x, z) in lattice(6, 5).map(|(x, z)| (x as f32, z as f32)) {
            // At the border the difference is one-sided, and so is the slope half a cell inside.
            let slopes = [x.clamp(0.5, 4.5) * 2.0 / 8.0 / 0.5, z.clamp(0.5, 3.5) * 6.0 / 8.0 / 2.0];
            let found = grid.sample_at(Probe::new(x * 0.5, z * 2.0).normals(Normals::Smooth)).normal;
            let expected = Vec3::new(-slopes[0], 1.0, -slopes[1]).normalize().to_array();
            assert_abs_diff_eq!(found[..], expected[..], epsilon = 1e-6);
        }
    }
}
