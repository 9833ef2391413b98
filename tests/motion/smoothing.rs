use std::f32::consts::PI;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use glam::{DQuat, DVec3};
use groundline::{Backend, Error, Smoothing};

use crate::common::bits::simd_backends;
use crate::common::random::Random;
use crate::lanes::{LENGTHS, Lanes, assert_refused};

type Call<const N: usize> = fn(Smoothing, [&mut [f32]; N], [&[f32]; N]) -> Result<(), Error>;
const VALUES: Call<1> = |smoothing, [state], [target]| smoothing.values(state, target);
const HEIGHTS: Call<1> = |smoothing, [state], [target]| smoothing.heights(state, target, 0.25);
const ANGLES: Call<1> = |smoothing, [state], [target]| smoothing.angles(state, target);
const NORMALS: Call<3> = Smoothing::normals;
const ROTATIONS: Call<4> = Smoothing::rotations;

fn after<const N: usize>(
    call: Call<N>,
    smoothing: Smoothing,
    frames: u32,
    from: [f32; N],
    to: [f32; N],
) -> [f32; N] {
    let (mut state, target) = (Lanes::filled(1, from), Lanes::filled(1, to));
    (0..frames).for_each(|_| call(smoothing, state.parts_mut(), target.parts()).unwrap());
    state.get(0)
}

#[test]
fn one_half_life_is_half_the_way_at_any_frame_rate() {
    let half = 0.5_f32.sqrt();
    for hertz in [10, 30, 120, 1000] {
        let (smoothing, frames) = (Smoothing::half_life(0.1, 1.0 / hertz as f32), hertz / 10);
        assert_abs_diff_eq!(after(VALUES, smoothing, frames, [0.0], [1.0])[0], 0.5, epsilon = 1e-6);
        assert_abs_diff_eq!(after(ANGLES, smoothing, frames, [0.0], [3.0])[0], 1.5, epsilon = 1e-5);
        let normal = after(NORMALS, smoothing, frames, [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]);
        assert_abs_diff_eq!(normal[..], [half, half, 0.0], epsilon = 1e-5);
        let rotation = after(ROTATIONS, smoothing, frames, [0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]);
        assert_abs_diff_eq!(rotation[..], [0.0, half, 0.0, half], epsilon = 1e-5);
    }
}

#[test]
fn no_time_changes_nothing() {
    for still in [Smoothing::half_life(0.1, 0.0), Smoothing::half_life(0.0, 0.0), Smoothing::weight(0.0)] {
        for call in [VALUES, HEIGHTS, ANGLES] {
            assert_eq!(after(call, still, 1, [-7.0], [1.0]), [-7.0]);
        }
        assert_eq!(after(NORMALS, still, 1, [0.0, 2.0, 0.0], [1.0; 3]), [0.0, 2.0, 0.0]);
    }
}

#[test]
fn a_long_frame_arrives_and_never_overshoots() {
    let at_once = [(0.1, 10.0), (0.0, 0.01), (-0.0, 0.01), (1e-40, f32::MAX)];
    for (half_life, dt) in at_once {
        assert_eq!(after(VALUES, Smoothing::half_life(half_life, dt), 1, [1e9], [0.1]), [0.1]);
    }
    let mut random = Random::new(1);
    for _ in 0..2000 {
        let [from, to] = [1e6, 1.0].map(|size| random.between(-size, size));
        let [next] = after(VALUES, Smoothing::half_life(0.1, random.between(0.0, 3.0)), 1, [from], [to]);
        assert!((from.min(to)..=from.max(to)).contains(&next), "{from} toward {to} gave {next}");
    }
}

#[test]
fn a_value_reaches_zero_without_becoming_subnormal() {
    for call in [VALUES, ANGLES] {
        assert_eq!(after(call, Smoothing::weight(0.25), 100, [1.0], [0.0]), [0.0]);
    }
}

#[test]
fn angles_go_the_short_way() {
    let step = |weight, from: f32, to: f32| {
        after(ANGLES, Smoothing::weight(weight), 1, [from.to_radians()], [to.to_radians()])[0].to_degrees()
    };
    assert_abs_diff_eq!(step(0.25, 179.0, -179.0), 179.5, epsilon = 1e-4);
    assert_abs_diff_eq!(step(0.75, 179.0, -179.0), -179.5, epsilon = 1e-4);
    assert_abs_diff_eq!(step(0.5, 10.0, 3630.0), 20.0, epsilon = 1e-3);
    assert!(after(ANGLES, Smoothing::weight(0.5), 1, [f32::MIN], [f32::MAX])[0].abs() <= PI);
}

#[test]
fn heights_ease_down_but_do_not_sink() {
    let mut shown = [0.0, 2.0, 0.9];
    Smoothing::weight(0.5).heights(&mut shown, &[1.0; 3], 0.0).unwrap();
    assert_eq!(shown, [1.0, 1.5, 1.0]);
    assert_eq!(after(HEIGHTS, Smoothing::weight(0.5), 1, [0.0], [1.0]), [0.75]);
}

#[test]
fn the_weight_is_close_to_the_exact_one() {
    let mut random = Random::new(2);
    for _ in 0..20_000 {
        let dt = random.between(-20.0, 6.0).exp2();
        let smoothing = Smoothing::half_life(1.0, dt);
        let weight = smoothing.to_weight().unwrap();
        assert_eq!(Ok(weight), smoothing.backend(Backend::Reference).to_weight());
        let exact = -(-f64::from(dt) * std::f64::consts::LN_2).exp_m1();
        assert_relative_eq!(f64::from(weight), exact, epsilon = 0.0, max_relative = 2e-7);
    }
}

#[test]
fn directions_follow_the_arc() {
    let mut random = Random::new(3);
    for _ in 0..2000 {
        let (weight, spread) = (random.between(0.0, 1.0), random.pick(&[1e-7, 1e-4, 0.1, 1.0, 10.0]));
        let smoothing = Smoothing::weight(weight).backend(Backend::Reference);
        let from = [0; 4].map(|_| random.between(-1.0, 1.0));
        let to = from.map(|part| part + random.between(-spread, spread));
        let quat = |parts: [f32; 4]| DQuat::from_array(parts.map(f64::from));
        let exact = quat(from).normalize().slerp(quat(to).normalize(), weight.into());
        assert!(quat(after(ROTATIONS, smoothing, 1, from, to)).abs_diff_eq(exact, 2e-6), "{from:?} {to:?}");

        let [from, to] = [from, to].map(|[x, y, z, _]| [x, y.abs() + 0.2, z]);
        let vector = |parts: [f32; 3]| DVec3::from(parts.map(f64::from));
        let (start, end) = (vector(from).normalize(), vector(to).normalize());
        let turn = start.cross(end).normalize_or_zero() * start.cross(end).length().atan2(start.dot(end));
        let exact = DQuat::from_scaled_axis(turn * f64::from(weight)) * start;
        assert!(vector(after(NORMALS, smoothing, 1, from, to)).abs_diff_eq(exact, 2e-6), "{from:?} {to:?}");
    }
    let down = [0.0, -1.0, 0.0];
    assert_eq!(after(NORMALS, Smoothing::weight(0.1), 1, [0.0, 1.0, 0.0], down), down);
}

#[test]
fn a_bad_target_keeps_the_state_and_a_bad_state_takes_the_target() {
    let (smoothing, up, still) = (Smoothing::weight(0.5), [0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for call in [VALUES, HEIGHTS, ANGLES] {
            assert_eq!(
                [after(call, smoothing, 1, [2.0], [bad]), after(call, smoothing, 1, [bad], [2.0])],
                [[2.0]; 2]
            );
        }
    }
    for bad in [f32::NAN, f32::INFINITY, 0.0] {
        assert_eq!(after(NORMALS, smoothing, 1, up, [bad, 0.0, 0.0]), up);
        assert_eq!(after(NORMALS, smoothing, 1, [bad, 0.0, 0.0], up), up);
        assert_eq!(after(ROTATIONS, smoothing, 1, still, [0.0, bad, 0.0, 0.0]), still);
        assert_eq!(after(ROTATIONS, smoothing, 1, [0.0, bad, 0.0, 0.0], still), still);
    }
}

#[test]
fn bad_settings_are_refused_and_change_nothing() {
    let mut state = [3.0];
    for bad in [-0.1, f32::NAN, f32::INFINITY] {
        assert_refused(Smoothing::half_life(bad, 0.1).values(&mut state, &[1.0]), "half-life");
        assert_refused(Smoothing::half_life(0.1, bad).angles(&mut state, &[1.0]), "dt");
        assert_refused(Smoothing::weight(bad).values(&mut state, &[1.0]), "weight");
    }
    let smoothing = Smoothing::weight(0.5);
    assert_refused(smoothing.heights(&mut state, &[1.0], -1.0), "max sink");
    assert_refused(smoothing.values(&mut state, &[]), "target has 0");
    assert_refused(smoothing.angles(&mut state, &[1.0; 2]), "target has 2");
    assert_refused(smoothing.normals([&mut state, &mut [0.0], &mut []], [&[1.0]; 3]), "state z");
    assert_refused(
        smoothing.normals([&mut state, &mut [0.0], &mut [0.0]], [&[1.0], &[], &[1.0]]),
        "target y",
    );
    assert_eq!(state, [3.0]);
}

fn hold_to_the_reference<const N: usize>(call: Call<N>, random: &mut Random) {
    for (len, weight) in
        LENGTHS.into_iter().flat_map(|len| [1e-4, 0.3, 0.999, 1.0].map(|weight| (len, weight)))
    {
        let [before, target] = [0; 2].map(|_| Lanes::<N>::random(random, len, -7.0, 7.0).spoiled(random));
        let target = if random.one_in(4) { before.clone().spoiled(random) } else { target };
        let run = |backend| {
            let mut state = before.clone();
            call(Smoothing::weight(weight).backend(backend), state.parts_mut(), target.parts()).unwrap();
            state
        };
        let expected = run(Backend::Reference);
        simd_backends().for_each(|backend| run(backend).assert_same(&expected, backend));
        let finite = |lanes: &Lanes<N>, lane| lanes.get(lane).iter().all(|part| part.is_finite());
        assert!((0..len).all(|lane| finite(&expected, lane) || !finite(&before, lane)));
    }
}

#[test]
fn every_back_end_gives_the_bits_of_the_reference() {
    let mut random = Random::new(4);
    [VALUES, HEIGHTS, ANGLES].into_iter().for_each(|call| hold_to_the_reference(call, &mut random));
    hold_to_the_reference(NORMALS, &mut random);
    hold_to_the_reference(ROTATIONS, &mut random);
}
