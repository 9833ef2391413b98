//! Characters, separation, walkers, scans, wheels and packets of spheres on any grid or mesh give the reference's bits, and a
//! character that has moved is in nothing.
#![no_main]

mod input;

use std::array::from_fn;

use groundline::{
    Backend, Bodies, Character, Footing, Footprint, Ground, NO_INDEX, Output, Probes, Ray, Scan, Separation,
    Status, Walker, cast_each,
};
use input::Input;
use libfuzzer_sys::arbitrary::Unstructured;
use libfuzzer_sys::fuzz_target;

const UNITS: usize = 4;

/// A position and a move.
type Unit = ([f32; 3], [f32; 3]);

/// Every answer, as text, which tells zeros apart and compares NaNs.
fn answers(
    ground: &dyn Ground,
    units: [Unit; UNITS],
    [radius, height, step, slope]: [f32; 4],
    backend: Backend,
) -> String {
    let mut text = String::new();
    let body = Character::new(radius, height).step(step).max_slope(slope).backend(backend);
    let extent = ground.bounds().map_or(Vec::new(), |bounds| [bounds.min, bounds.max].concat());
    let refusal = body.advance_each(
        ground,
        units,
        |&unit| unit,
        |unit @ (from, _), moved| {
            let [x, y, z] = moved.position;
            // Far from zero, or on a triangle that reaches that far, f32 cannot hold the gap.
            if from != moved.position
                && !matches!(moved.footing, Footing::Invalid | Footing::Stuck)
                && [x, y, z].iter().chain(&extent).all(|part| part.abs() < 1e4 * radius)
            {
                // The largest sphere under the top of its head. A grid's facets stray on a patch that is twisted enough.
                let climb = slope.min(1.33).tan();
                let head = radius.min(height / (1.0 + climb.hypot(1.0)));
                let hit = ground.overlap_one([x, y + (height - head), z], head * 0.98);
                assert!(
                    hit.status == Status::Miss
                        || (hit.object == NO_INDEX && hit.distance > head - 0.4 * radius),
                    "{body:?} {unit:?}: {moved:?} {hit:?}"
                );
            }
            text += &format!("{moved:?}");
        },
    );
    text += &format!("{refusal:?}");

    let walker = Walker::new().step(step).max_slope(slope).stride(radius).backend(backend);
    let refusal = walker.walk_each(
        ground,
        units,
        |&(at, [x, _, z])| (at, [x, z]),
        |_, walked| text += &format!("{walked:?}"),
    );
    text += &format!("{refusal:?}");

    let sweep = |&(at, by): &Unit| Ray::new(at, by).length(step).radius(radius).backend(backend);
    cast_each(ground, units, sweep, |_, hit| text += &format!("{hit:?}"));

    let ([x, y, z], yaw) = (from_fn(|axis| units.map(|unit| unit.0[axis])), units.map(|unit| unit.1[0]));
    let probes = Probes::new(&x, &z).yaw(&yaw).below(&y, step).backend(backend);
    let (bodies, [mut dx, mut dz], mut room) =
        (Bodies::new([&x, &y, &z], radius, height).weights(&yaw), [[0.0; UNITS]; 2], [false; UNITS]);
    let pushed = Separation::new(UNITS).unwrap().backend(backend).push_apart(bodies, [&mut dx, &mut dz]);
    let cramped = body.has_room(ground, bodies, &mut room);
    text += &format!("{pushed:?} {dx:?} {dz:?} {cramped:?} {room:?}");
    let (mut heights, mut travel) = ([0.0; UNITS], [[0.0; 4]; UNITS]);
    let scanned = ground.scan(Scan::new(probes, &[[radius, height]]), &mut heights);
    let rested =
        ground.sample(probes.footprint(Footprint::wheels(height, radius)), Output::new().travel(&mut travel));
    text + &format!("{scanned:?} {heights:?} {rested:?} {travel:?}")
}

fuzz_target!(|bytes: &[u8]| {
    let mut input = Input(Unstructured::new(bytes));
    let sizes = if input.byte() < 128 { [0.3, 1.8, 0.4, 0.8] } else { input.floats() };
    // The reference tries every cell at every stride, so the longest moves would time out.
    let most = 8.0 * sizes[0].abs();
    let units = from_fn(|_| {
        (input.floats(), input.floats().map(|part| if part.is_finite() { part % most } else { part }))
    });
    let Some(ground) = input.ground() else { return };
    assert_eq!(
        answers(&ground, units, sizes, Backend::best()),
        answers(&ground, units, sizes, Backend::Reference)
    );
});
