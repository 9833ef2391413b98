//! What each lane reports, whatever the ground.

use groundline::{Forward, Ground, NO_INDEX, Probe, Status};

use crate::common::bits::assert_same_bits;
use crate::common::query::{Heading, Query, Settings, Storey, Unit, assert_same_answer};
use crate::common::random::Random;
use crate::common::scenes::Scene;
use crate::in_every_form;

#[test]
fn a_bad_lane_spoils_no_other() {
    let good = Unit { position: [1.3, 9.0, 2.6], yaw: 0.0, direction: [0.0, 1.0], step: 0.5, size: [1.0; 2] };
    let all = Settings { storey: Storey::Below, own_steps: true, own_sizes: true, ..Settings::default() };
    let [x, y, z, yaw, dx, dz, step, length, width] = std::array::from_fn(|field| field);
    let not_finite = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    for ground in in_every_form(5, |x, z| x * z * 0.5) {
        for (heading, fields, values, status) in [
            (Heading::Yaw, &[x, y, z, yaw, step, length, width][..], &not_finite[..], Status::Invalid),
            (Heading::Direction(Forward::PlusZ), &[dx, dz], &not_finite, Status::Invalid),
            (Heading::None, &[step, length, width], &[-1.0, -1e-45], Status::Invalid),
            (Heading::None, &[x, z], &[1e30, -1e30, f32::MAX], Status::Miss),
        ] {
            let settings = Settings { heading, fallback: Some(-7.0), ..all };
            let mut units = Vec::new();
            for (&field, &value) in
                fields.iter().flat_map(|field| values.iter().map(move |value| (field, value)))
            {
                let mut bad = good;
                *bad.fields()[field] = value;
                units.extend([good, bad, good]);
            }
            let alone = Query::new(&[good], settings).assert_backends_agree(&ground, "alone").lane(0);
            let nothing = [-7.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];
            let answers = Query::new(&units, settings).assert_backends_agree(&ground, "bad lanes");
            assert_eq!(alone.1, Status::Hit);
            for (lane, unit) in units.iter().enumerate() {
                let expected = if lane % 3 == 1 { (nothing, status, NO_INDEX, NO_INDEX) } else { alone };
                assert_same_answer(answers.lane(lane), expected, format_args!("{unit:?}"));
            }
        }
    }
}

#[test]
fn only_a_height_is_ever_not_finite_and_there_is_one_nan_and_one_zero() {
    let mut random = Random::new(50);
    for scene in Scene::each_kind(&mut random, 200) {
        for _ in 0..10 {
            let query = Query::new(&scene.units, Settings::random(&mut random, 1.0));
            let [heights, others @ ..] = query.on(&scene.ground, groundline::Backend::best()).floats;
            assert!(others.iter().flatten().all(|value| value.is_finite()), "{:?}", query.settings);
            for value in others.iter().flatten().chain(&heights) {
                assert!(
                    value.to_bits() != 0x8000_0000 && (!value.is_nan() || value.to_bits() == 0x7fc0_0000)
                );
            }
        }
    }
}

#[test]
fn a_height_does_not_depend_on_where_the_search_starts() {
    for height in [5000.0, 0.03, -1e-30] {
        for ground in in_every_form(3, |_, _| height) {
            assert_eq!(ground.height_at(0.3, 1.7), Some(height));
            for y in [999_999.0, f32::MAX, height, -1e9] {
                assert_eq!(ground.sample_at(Probe::new(0.3, 1.7).below(y, 0.5)).height, height);
            }
        }
    }
}

#[test]
fn offsets_lift_ground_and_fallbacks_fill_in_for_it() {
    let units = [[1.0, 4.0, 1.0], [9.0, 4.0, 1.0], [f32::NAN, 4.0, 1.0], [1.0, 2.0, 1.0]];
    let units = units.map(|position| Unit { position, ..Unit::default() });
    for ground in in_every_form(3, |_, _| 2.0) {
        for (storey, fallback, missed, last) in [
            (Storey::Highest, None, f32::NAN, Status::Hit),
            (Storey::Highest, Some(-1.0), -1.0, Status::Hit),
            (Storey::Below, None, 4.0, Status::Hit),
            (Storey::Below, Some(-1.0), -1.0, Status::Hit),
            // In place, y is the height of the eyes.
            (Storey::InPlace, None, 4.0, Status::Buried),
            (Storey::InPlace, Some(-1.0), -1.0, Status::Buried),
        ] {
            let settings = Settings { storey, fallback, offset: 1.5, step: 0.5, ..Settings::default() };
            let answers = Query::new(&units, settings).assert_backends_agree(&ground, "offsets");
            assert_same_bits(answers.height(), &[3.5, missed, missed, 3.5], format_args!("{settings:?}"));
            assert_eq!(answers.status, [Status::Hit, Status::Miss, Status::Invalid, last]);
        }
    }
}
