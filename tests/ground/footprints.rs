//! Worked cases of bodies on five feelers.

use approx::assert_abs_diff_eq;
use glam::DVec2;
use groundline::{Footprint, Ground, Probe, Status, Surface};

use crate::common::query::{Heading, Query, Settings, Storey, Unit};
use crate::common::random::Random;
use crate::common::scenes::{GridPlan, Soup};
use crate::exact::on_patch;
use crate::in_every_form;
use crate::meshes::floor;

#[test]
fn tilt_does_not_flicker_on_a_crest() {
    let crest = |at: f32| 2.0 - (at - 2.0).abs();
    let forms = in_every_form(5, |_, z| crest(z)).into_iter().zip(in_every_form(5, |x, _| crest(x)));
    for (along, across) in forms {
        for (at, degrees) in [(1.99, -0.573), (2.0, 0.0), (2.01, 0.573)] {
            let sample = along.sample_at(Probe::new(2.0, at).footprint(Footprint::new(2.0, 1.0)));
            assert_abs_diff_eq!(sample.pitch.to_degrees(), degrees, epsilon = 1e-3);
            assert_eq!((sample.height, sample.roll), (crest(at), 0.0));
            let sample = across.sample_at(Probe::new(at, 2.0).footprint(Footprint::new(1.0, 2.0)));
            assert_abs_diff_eq!(sample.roll.to_degrees(), -degrees, epsilon = 1e-3);
        }
    }
}

/// Drives along z from -6 to 14, and expects to stay level at `y` wherever there is ground at that height.
fn assert_level_throughout(soup: &Soup, [x, y]: [f32; 2], footprint: Footprint) {
    let unit = |step: usize| Unit {
        position: [x, y, step as f32 * 0.25 - 6.0],
        yaw: [0.0, 0.4, 3.0][step % 3],
        ..Unit::default()
    };
    let units: Vec<_> = (0..=80).map(unit).collect();
    let settings =
        Settings { heading: Heading::Yaw, storey: Storey::Below, step: 0.5, ..Settings::default() };
    let query = Query::new(&units, Settings { footprint: Some(footprint.lift(true)), ..settings });
    let answers = query.assert_backends_agree(&soup.build(), "a drive");
    for (lane, unit) in units.iter().enumerate() {
        let (floats, status, ..) = answers.lane(lane);
        let height = if (0.0..=8.0).contains(&unit.position[2]) { y } else { 0.0 };
        assert_eq!((status, &floats[..6]), (Status::Hit, &[height, 0.0, 1.0, 0.0, 0.0, 0.0][..]), "{unit:?}");
    }
}

#[test]
fn a_wheel_over_the_edge_or_under_a_deck_tilts_nothing() {
    let level = floor(0.0).placed(10.0, [-40.0, 0.0, -40.0]).and(floor(5.0));
    for x in [0.0, 0.5, 7.5] {
        assert_level_throughout(&level, [x, 5.0], Footprint::new(4.0, 2.0));
        assert_level_throughout(&level, [x, 0.0], Footprint::new(10.0, 2.0));
    }
}

#[test]
fn a_feeler_climbs_a_ramp_beyond_the_step_but_not_a_wall_beyond_its_reach() {
    let plain = Footprint::new(4.0, 0.0).slope_limit(f32::INFINITY);
    let probe = Probe::new(4.0, 8.0).below(0.0, 0.5);
    for (rise, slope) in [(0.5, 0.125), (2.5, 0.625), (2.6, 0.0), (-2.5, -0.625), (-2.6, 0.0)] {
        let mesh = floor(0.0).and(floor(rise).placed(1.0, [0.0, 0.0, 9.0])).build();
        let heights: Vec<f32> = (0..12).map(|row| if row < 10 { 0.0 } else { rise }).collect();
        let grid =
            groundline::HeightGrid::builder(2, 12).spacing(8.0, 1.0).order(groundline::SampleOrder::ZFastest);
        for ground in [&mesh as &dyn Ground, &grid.build(&heights.repeat(2)).unwrap()] {
            assert_abs_diff_eq!(ground.sample_at(probe.footprint(plain)).grade.tan(), slope, epsilon = 1e-6);
            let limited = ground.sample_at(probe.footprint(Footprint::new(4.0, 0.0)));
            assert_abs_diff_eq!(limited.grade.tan(), slope.clamp(-0.2, 0.2), epsilon = 1e-6);
        }
    }
}

#[test]
fn a_feeler_that_finds_nothing_takes_the_ground_s_own_slope() {
    for ground in in_every_form(3, |x, z| 0.5 * x - z) {
        let probe = Probe::new(1.8, 0.3).yaw(0.6);
        let alone = ground.sample_at(probe);
        for [length, width] in [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [1e30, 50.0]] {
            let sample = ground.sample_at(probe.footprint(Footprint::new(length, width)));
            assert_abs_diff_eq!(sample.rotation[..], alone.rotation[..], epsilon = 1e-6);
        }
    }
}

#[test]
fn slopes_and_lift_follow_the_rules_on_rough_ground() {
    let mut random = Random::new(70);
    let plan = GridPlan { spacing: [1.0; 2], origin: [0.0; 3], ..GridPlan::whole([9, 9], Surface::Bilinear) };
    let grid = plan.build(&mut random);
    let height = |point: DVec2| on_patch(&grid, [point.x as usize, point.y as usize], point).height;
    for _ in 0..500 {
        let [x, z, yaw, length, width] = [(2.1, 5.9), (2.1, 5.9), (-7.0, 7.0), (1.0, 4.0), (1.0, 4.0)]
            .map(|(low, high)| random.between(low, high));
        let limit = random.pick(&[0.0, 0.2, f32::INFINITY]);
        let (centre, (sin, cos)) = (DVec2::new(x.into(), z.into()), f64::from(yaw).sin_cos());
        let mut lifted = height(centre);
        let slopes =
            [(length, DVec2::new(sin, cos)), (width, DVec2::new(cos, -sin))].map(|(size, toward)| {
                let half = f64::from(size) / 2.0;
                let [back, front] = [-half, half].map(|run| height(centre + run * toward));
                let [first, second] = [height(centre) - back, front - height(centre)].map(|rise| rise / half);
                let gentler =
                    if first * second < 0.0 { 0.0 } else { first.abs().min(second.abs()).copysign(first) };
                let slope =
                    first.midpoint(second).clamp(gentler - f64::from(limit), gentler + f64::from(limit));
                lifted = lifted.max(back + slope * half).max(front - slope * half);
                slope
            });
        let footprint = Footprint::new(length, width).slope_limit(limit).lift(true);
        let sample = grid.sample_at(Probe::new(x, z).yaw(yaw).footprint(footprint));
        let found = [sample.grade, sample.camber, sample.height].map(f64::from);
        assert_abs_diff_eq!(found[..], [slopes[0].atan(), slopes[1].atan(), lifted][..], epsilon = 1e-5);
    }
}
