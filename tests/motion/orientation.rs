use std::f32::consts::FRAC_PI_2;

use approx::assert_abs_diff_eq;
use glam::{DQuat, DVec3, EulerRot, Quat};
use groundline::{Alignment, Backend, Forward, Orientations, Tilt};

use crate::common::bits::simd_backends;
use crate::common::random::Random;
use crate::lanes::{LENGTHS, Lanes, assert_refused};

const TILTS: [Tilt; 3] = [Tilt::Upright, Tilt::Pitch, Tilt::Full];
const UNTOUCHED: f32 = 9.0;

/// Every output: a rotation; right, up and forward; an axis and an angle; pitch and roll.
fn orient(alignment: Alignment<'_>, len: usize, in_place: Option<&Lanes<4>>) -> Lanes<18> {
    let mut all = Lanes::filled(len, [UNTOUCHED; 18]);
    in_place.inspect(|rotation| all.0[..4].clone_from_slice(&rotation.0));
    let [x, y, z, w, rx, ry, rz, ux, uy, uz, fx, fy, fz, ax, az, angle, pitch, roll] = all.parts_mut();
    let output = Orientations::new().right(rx, ry, rz).up(ux, uy, uz).forward(fx, fy, fz, Forward::MinusZ);
    let output = output.axis_angle(ax, az, angle).pitch(pitch).roll(roll);
    let rotation = if in_place.is_some() { Orientations::rotation_in_place } else { Orientations::rotation };
    alignment.orient(rotation(output, x, y, z, w)).unwrap();
    all
}

fn upward(random: &mut Random, len: usize) -> Lanes<3> {
    Lanes([random.lane(len, -1.0, 1.0), random.lane(len, 0.2, 2.0), random.lane(len, -1.0, 1.0)])
}

#[test]
fn a_compound_slope_keeps_every_heading() {
    let normal = Lanes::filled(1, [-1.0, 1.0, -1.0]);
    let [.., pitch, roll] = orient(Alignment::new(normal.parts()), 1, None).get(0).map(f32::to_degrees);
    assert_abs_diff_eq!([pitch, roll][..], [-45.0, 35.264], epsilon = 1e-3);
    for yaw in (-36..36).map(|step| step as f32 * 0.1) {
        let all = orient(Alignment::new(normal.parts()).yaw(&[yaw]), 1, None).get(0);
        assert_abs_diff_eq!(all[7..10], normal.get(0).map(|part| part / 3.0_f32.sqrt()), epsilon = 1e-6);
        assert_abs_diff_eq!(all[10] * yaw.cos(), all[12] * yaw.sin(), epsilon = 1e-6);
    }
}

#[test]
fn flat_ground_and_walls_give_sound_axes() {
    let flat = orient(Alignment::new([&[0.0], &[1.0], &[0.0]]), 1, None).get(0);
    assert_eq!(flat[..13], [0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, -1.0]);
    assert_eq!(flat[13..], [1.0, 0.0, 0.0, 0.0, 0.0]);
    for (y, yaw) in [(1e-6, 0.5), (0.0, 0.0), (0.0, 2.0), (-0.0, FRAC_PI_2)] {
        let all = orient(Alignment::new([&[1.0], &[y], &[0.0]]).yaw(&[yaw]), 1, None).get(0);
        for parts in [&all[..4], &all[4..7], &all[7..10], &all[10..13], &all[13..15]] {
            assert_abs_diff_eq!(parts.iter().map(|part| part * part).sum::<f32>(), 1.0, epsilon = 1e-5);
        }
    }
}

#[test]
fn every_output_describes_the_exact_rotation() {
    let (mut random, len) = (Random::new(1), 300);
    let (normal, yaw) = (upward(&mut random, len), random.lane(len, -7.0, 7.0));
    for (tilt, limit) in TILTS.into_iter().flat_map(|tilt| [0.0, 0.4, 2.0].map(|limit| (tilt, limit))) {
        let alignment = Alignment::new(normal.parts()).yaw(&yaw).tilt(tilt).tilt_limit(limit);
        let all = orient(alignment.backend(Backend::Reference), len, None);
        for (lane, &yaw) in yaw.iter().enumerate() {
            let side = DQuat::from_rotation_y(yaw.into()) * DVec3::X;
            let ground = DVec3::from(normal.wide(lane));
            let wanted = match tilt {
                Tilt::Upright => DVec3::Y,
                Tilt::Pitch => ground.reject_from(side).normalize(),
                _ => ground.normalize(),
            };
            let lean = wanted.y.acos().min(limit.into());
            let up = DVec3::Y * lean.cos() + wanted.with_y(0.0).normalize_or_zero() * lean.sin();
            let ahead = side.cross(up).normalize();

            let [x, y, z, w, vectors @ .., axis_x, axis_z, angle, pitch, roll] = all.wide(lane);
            let near =
                |found: DVec3, exact: DVec3| assert!(found.abs_diff_eq(exact, 2e-6), "{found} {exact}");
            for rotation in
                [DQuat::from_xyzw(x, y, z, w), DQuat::from_euler(EulerRot::YXZ, yaw.into(), pitch, roll)]
            {
                near(rotation * DVec3::Y, up);
                near(rotation * DVec3::Z, ahead);
            }
            for (found, exact) in vectors.chunks(3).zip([up.cross(ahead), up, -ahead]) {
                near(DVec3::from_slice(found), exact);
            }
            near(DQuat::from_axis_angle(DVec3::new(axis_x, 0.0, axis_z), angle) * DVec3::Y, up);
        }
    }
}

#[test]
fn retilting_keeps_the_heading_and_loses_the_old_tilt() {
    let mut random = Random::new(2);
    for round in 0..500 {
        let (normal, yaw) = (upward(&mut random, 1), random.between(-3.1, 3.1));
        let old = if round % 10 == 0 {
            [FRAC_PI_2, 0.0]
        } else {
            [1.3, 3.0].map(|most| random.between(-most, most))
        };
        let before = Quat::from_euler(EulerRot::YXZ, yaw, old[0], old[1]) * random.pick(&[1.0, -1.0, 3.0]);
        let alignment = Alignment::new(normal.parts());
        let after = Quat::from_slice(&orient(alignment, 1, Some(&Lanes::filled(1, before.into()))).get(0));
        let expected = Quat::from_slice(&orient(alignment.yaw(&[yaw]), 1, None).get(0));
        assert!(
            after.abs_diff_eq(expected, 3e-6) || after.abs_diff_eq(-expected, 3e-6),
            "{after} {expected}"
        );
        assert!(after.dot(before) >= 0.0);
    }
}

#[test]
fn a_bad_lane_keeps_its_outputs() {
    let normal = Lanes([vec![f32::NAN, 0.0, 0.0, 0.0], vec![1.0, 0.0, -1.0, 1.0], vec![0.0; 4]]);
    let untouched = Lanes::filled(4, [UNTOUCHED; 18]);
    orient(Alignment::new(normal.parts()).yaw(&[0.0, 0.0, 0.0, f32::INFINITY]), 4, None)
        .assert_same(&untouched, "bad");
    let all = orient(Alignment::new([&[0.0], &[1.0], &[0.0]]), 1, Some(&Lanes::filled(1, [0.0; 4])));
    assert_eq!(all.get(0)[3..5], [0.0, UNTOUCHED]);
}

#[test]
fn bad_settings_are_refused() {
    let (alignment, mut rotation) = (Alignment::new([&[1.0]; 3]), Lanes::filled(1, [0.5; 4]));
    assert_refused(alignment.tilt_limit(f32::NAN).orient(Orientations::new()), "tilt limit");
    assert_refused(alignment.yaw(&[]).orient(Orientations::new()), "yaw");
    assert_refused(Alignment::new([&[1.0], &[], &[1.0]]).orient(Orientations::new()), "normal");
    let [x, y, z, w] = rotation.parts_mut();
    assert_refused(alignment.orient(Orientations::new().rotation(x, y, z, w).roll(&mut [])), "roll");
    let in_place = Orientations::new().rotation_in_place(x, y, z, w);
    assert_refused(alignment.yaw(&[0.0]).orient(in_place), "rotation_in_place");
    assert_eq!(rotation.get(0), [0.5; 4]);
}

#[test]
fn every_back_end_gives_the_bits_of_the_reference() {
    let random = &mut Random::new(3);
    for (len, kind) in LENGTHS.into_iter().flat_map(|len| (0..8).map(move |kind| (len, kind % 4))) {
        let normal = upward(random, len).spoiled(random);
        let turn = Lanes::<4>::random(random, len, -4.0, 4.0).spoiled(random);
        let limit = random.pick(&[0.0, 0.5, FRAC_PI_2.next_down(), f32::INFINITY]);
        let plain = Alignment::new(normal.parts()).tilt(random.pick(&TILTS)).tilt_limit(limit);
        let directed =
            plain.direction(&turn.0[0], &turn.0[1], random.pick(&[Forward::PlusZ, Forward::MinusZ]));
        let alignment = [plain, plain, plain.yaw(&turn.0[0]), directed][kind];
        let run = |backend| orient(alignment.backend(backend), len, (kind == 0).then_some(&turn));
        let expected = run(Backend::Reference);
        simd_backends().for_each(|backend| run(backend).assert_same(&expected, backend));
        assert!(expected.0[if kind == 0 { 4 } else { 0 }..].iter().flatten().all(|value| value.is_finite()));
    }
}
