//! Arbitrary queries, on which every back end must give the reference's bits.

#[path = "../../tests/common/mod.rs"]
pub mod common;

use common::query::{FUSED_OUTPUTS, Query, Settings, Unit, answer_of, assert_same_answer};
use common::random::{AWKWARD, Random};
use groundline::Ground;
use libfuzzer_sys::arbitrary::{Result, Unstructured};

/// Mostly small quarters and tenths, which often coincide or nearly do; but any float can come.
pub fn float(bytes: &mut Unstructured<'_>) -> Result<f32> {
    Ok(match bytes.arbitrary::<u8>()? {
        small @ 0..128 => f32::from((small << 1) as i8) / 8.0,
        128..192 => f32::from(bytes.arbitrary::<i8>()?) * 0.1,
        192..208 => *bytes.choose(&AWKWARD)?,
        _ => bytes.arbitrary()?,
    })
}

/// Asks about places on, between and beside the `landmarks`, which must not be empty, and anywhere else.
pub fn check(bytes: &mut Unstructured<'_>, ground: &dyn Ground, landmarks: &[[f32; 3]]) -> Result<()> {
    let mut random = Random::new(bytes.arbitrary::<u16>()?.into());
    let settings = Settings::random(&mut random, 1.0);
    let mut units = Vec::new();
    for _ in 0..bytes.int_in_range(1..=40)? {
        let first = random.below(landmarks.len());
        let [a, b] = [first, (first + random.below(8)) % landmarks.len()].map(|at| landmarks[at]);
        let along = random.pick(&[0.0, 0.5, 0.3, -0.5]);
        let place = [0, 1, 2].map(|axis| random.beside(a[axis] + along * (b[axis] - a[axis])));
        let mut unit: Unit = common::scenes::unit_near(&mut random, place, 1.0);
        if let Some(field) = unit.fields().into_iter().nth(bytes.int_in_range(0..=15)?) {
            *field = float(bytes)?;
        }
        units.push(unit);
    }
    let query = Query { outputs: !random.pick(&[0, 0, !1, 0x555]), ..Query::new(&units, settings) };
    let expected = query.assert_backends_agree(ground, "a fuzzed query");
    assert!(expected.floats[1..].iter().flatten().all(|value| value.is_finite()), "a pose is not finite");
    for (lane, probe) in units.iter().flat_map(|unit| settings.probe(unit)).enumerate() {
        assert_same_answer(answer_of(&ground.sample_at(probe)), expected.lane(lane), "one unit");
    }
    let plain = Query::new(&units, Settings::default()).assert_backends_agree(ground, "a plain query");
    for (Unit { position: [x, _, z], .. }, height) in units.iter().zip(plain.height()) {
        assert_eq!(ground.height_at(*x, *z).map(f32::to_bits), (!height.is_nan()).then(|| height.to_bits()));
    }
    if random.one_in(4) {
        let many: Vec<_> = units.iter().copied().cycle().take(250 + random.below(60)).collect();
        let plain = Settings { offset: settings.offset, fallback: settings.fallback, ..Settings::default() };
        Query { outputs: random.pick(&FUSED_OUTPUTS), ..Query::new(&many, plain) }
            .assert_backends_agree(ground, "a long query");
    }
    Ok(())
}
