//! Packed and strided columns give the bits of plain slices, and touch nothing between their values.

use bytemuck::{Pod, Zeroable};
use groundline::{
    Backend, Column, ColumnMut, ErrorKind, Fields, Ground, HeightGrid, LayerId, Output, Probes, Summary,
    Terrain,
};

use crate::common::bits::assert_same_bits;
use crate::common::query::{Heading, Query, Settings, Storey, Unit};
use crate::common::random::Random;
use crate::common::scenes::Scene;

/// Every input and output of a unit, with guards between some of them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Body {
    inputs: [f32; Unit::FIELDS],
    height: f32,
    normal: [f32; 3],
    guard: u32,
    rotation: [f32; 4],
    /// Pitch, roll, slope, grade and camber.
    angles: [f32; 5],
    /// Layer, object and triangle.
    numbers: [u32; 3],
    status: u8,
    more_guards: [u8; 3],
}

fn lend(bodies: &mut [Body], settings: Settings) -> (Probes<'_>, Output<'_>) {
    let mut fields = Fields::new(bodies);
    let [x, y, z, yaw, dx, dz, steps, length, width] = fields.column(|body| &body.inputs).unwrap().parts();
    let probes = Probes::from_columns(x, z).offset(settings.offset).normals(settings.normals);
    let probes = match settings.heading {
        Heading::None => probes,
        Heading::Yaw => probes.yaw_column(yaw),
        Heading::Direction(forward) => probes.direction_columns(dx, dz, forward),
    };
    let probes =
        if settings.storey == Storey::Below { probes.below_column(y, settings.step) } else { probes };
    let probes = if settings.own_steps { probes.steps_column(steps) } else { probes };
    let probes = settings.footprint.map_or(probes, |footprint| probes.footprint(footprint));
    let probes = if settings.own_sizes { probes.footprint_sizes_columns(length, width) } else { probes };

    let height = fields.column(|body| &body.height).unwrap();
    let output = match settings.storey {
        Storey::InPlace => Output::new().height_in_place_column(height, settings.step),
        _ => Output::new().height_column(height),
    };
    let [pitch, roll, slope, grade, camber] = fields.column(|body| &body.angles).unwrap().parts();
    let [layer, object, triangle] = fields.column(|body| &body.numbers).unwrap().parts();
    let output = (output.pitch_column(pitch).roll_column(roll).slope_column(slope))
        .grade_column(grade)
        .camber_column(camber)
        .normal_column(fields.column(|body| &body.normal).unwrap())
        .rotation_column(fields.column(|body| &body.rotation).unwrap())
        .status_column(fields.column(|body| &body.status).unwrap());
    let output = output.layer_column(layer).object_column(object).triangle_column(triangle);
    (settings.fallback.map_or(probes, |height| probes.fallback(height)), output)
}

#[test]
fn fields_of_structs_give_the_bits_of_slices() {
    let random = &mut Random::new(1);
    for scene in Scene::each_kind(random, 600) {
        for backend in Backend::available().flat_map(|backend| [backend; 4]) {
            let (len, settings) = (random.pick(&[0, 1, 17, 256, 600]), Settings::random(random, scene.scale));
            let expected = Query::new(&scene.units[..len], settings).on(&scene.ground, Backend::best());
            let body = |mut unit: Unit| Body {
                inputs: unit.fields().map(|value| *value),
                height: unit.position[1],
                guard: 7,
                more_guards: [7; 3],
                ..Body::zeroed()
            };
            let mut bodies: Vec<_> = scene.units[..len].iter().copied().map(body).collect();

            // In two parts on two threads, which also splits the columns.
            let ((probes, output), cut) = (lend(&mut bodies, settings), random.below(len + 2));
            let (probes, outputs) = (probes.backend(backend).split_at(cut), output.split_at(cut));
            let summary: Summary = std::thread::scope(|scope| {
                let front = scope.spawn(|| scene.ground.sample(probes.0, outputs.0).unwrap());
                scene.ground.sample(probes.1, outputs.1).unwrap() + front.join().unwrap()
            });

            assert_eq!(summary, expected.summary);
            for (lane, found) in bodies.iter().enumerate() {
                let (floats, status, object, triangle) = expected.lane(lane);
                let what = format!("{} on {backend}, lane {lane}, {settings:?}", scene.name);
                let (tilt, others) = found.angles.split_at(2);
                assert_same_bits(
                    &[&[found.height], &found.normal[..], tilt, &found.rotation, others].concat(),
                    &floats,
                    &what,
                );
                assert_eq!(
                    (found.status, found.numbers),
                    (status as u8, [LayerId::NONE.number(), object, triangle])
                );
                assert_same_bits(&found.inputs, &body(scene.units[lane]).inputs, &what);
                assert_eq!((found.guard, found.more_guards), (7, [7; 3]));
            }
        }
    }
}

fn ramp() -> HeightGrid {
    HeightGrid::builder(2, 2).spacing(8.0, 8.0).build(&[0.0, 8.0, 0.0, 8.0]).unwrap()
}

#[test]
fn packed_positions_are_put_on_the_ground_in_place() {
    let mut positions: Vec<_> = (0..300).map(|unit| [unit as f32 / 32.0, 20.0, 1.0]).collect();
    let mut normals = vec![[0.0; 3]; 300];
    let [x, y, z] = ColumnMut::new(&mut positions).parts();
    let output = Output::new().height_in_place_column(y, 0.5).normal_column(ColumnMut::new(&mut normals));
    assert_eq!(ramp().sample(Probes::from_columns(x, z), output).unwrap().misses(), 43);
    for (&[x, y, z], &normal) in positions.iter().zip(&normals) {
        let up = 1.0 / 2_f32.sqrt();
        assert_eq!(
            (y, z, normal),
            if x <= 8.0 { (x, 1.0, [-up, up, 0.0]) } else { (20.0, 1.0, [0.0, 1.0, 0.0]) }
        );
    }
}

#[test]
fn packed_pairs_in_either_order_give_the_bits_of_slices() {
    let mut random = Random::new(3);
    let mut samples = random.lane(81, 0.0, 4.0);
    let whole = HeightGrid::builder(9, 9).build(&samples).unwrap();
    samples[40] = f32::NAN;
    let holed = HeightGrid::builder(9, 9).build(&samples).unwrap();
    let mut world = Terrain::new();
    world.add_grid("holed", holed.clone(), [0.5, 1.0, 0.0]).unwrap();
    for len in [0, 1, 2, 17, 256, 257, 2048, 2049, 4500] {
        // Quarters fall on the hole's rim. The spare value lets a pair be the end of one packed vector and the start of the next.
        let values = Vec::from_iter((0..=2 * len).map(|_| random.below(38) as f32 / 4.0 - 0.5));
        let [even, odd] = Column::new(values.as_chunks::<2>().0).parts();
        let [_, next] = Column::new(values[1..].as_chunks::<2>().0).parts();
        let columns = [even, odd, next];
        let slices = [0, 1, 2].map(|first| Vec::from_iter((0..len).map(|lane| values[first + 2 * lane])));
        for ground in [&whole as &dyn Ground, &holed, &world] {
            for [x, z] in [[0, 1], [1, 0], [1, 2], [0, 2], [0, 0]] {
                let answer = |probes: Probes<'_>| {
                    let mut heights = vec![0.0; len];
                    let summary = ground.sample(probes.fallback(-7.0), Output::new().height(&mut heights));
                    (summary.unwrap(), Vec::from_iter(heights.into_iter().map(f32::to_bits)))
                };
                let found = answer(Probes::from_columns(columns[x], columns[z]));
                assert!(found == answer(Probes::new(&slices[x], &slices[z])), "{len} of columns {x} and {z}");
            }
        }
    }
}

#[test]
fn a_layer_is_found_again_by_its_number() {
    let mut world = Terrain::new();
    let [low, high] = [0.0, 5.0].map(|y| world.add_grid("ramp", ramp(), [0.0, y, 0.0]).unwrap());
    let (points, mut numbers) = ([[1.0, 1.0], [-1.0, 1.0]], [9; 2]);
    let (x, z) = (
        Column::field(&points, |point| &point[0]).unwrap(),
        Column::field(&points, |point| &point[1]).unwrap(),
    );
    world
        .sample(Probes::from_columns(x, z), Output::new().layer_column(ColumnMut::new(&mut numbers)))
        .unwrap();
    assert_eq!(
        numbers.map(|number| world.layer_numbered(number).map(|layer| layer.id())),
        [Some(high), None]
    );
    world.remove(low).unwrap();
    assert!(world.layer_numbered(low.number()).is_none());
}

#[test]
fn a_field_that_is_lent_twice_or_lies_elsewhere_is_refused() {
    let mut bodies = [Body::zeroed(); 2];
    let mut fields = Fields::new(&mut bodies);
    let _normals = fields.column(|body| &body.normal).unwrap();
    let twice = fields.column(|body| &body.normal[2]).unwrap_err();
    assert_eq!(twice.kind(), ErrorKind::Setting);
    assert!(twice.to_string().contains("bytes 48..52") && twice.to_string().contains("40..52"), "{twice}");
    let elsewhere = fields.column(|_| &1.0_f32).unwrap_err();
    assert!(elsewhere.to_string().contains("aligned part of"), "{elsewhere}");
    assert!(fields.column(|body| &body.guard).is_ok());

    let mut bytes = [[0_u8; 64]; 2];
    let mut fields = Fields::new(&mut bytes);
    assert_eq!((0..64).filter(|&byte| fields.column(|bytes| &bytes[byte]).is_ok()).count(), 32);
}

#[test]
fn a_short_column_is_refused_before_anything_is_written() {
    let (positions, mut heights, mut normals) = ([[1.0; 3]; 3], [9.0; 3], [[9.0; 3]; 2]);
    let [x, _, z] = Column::new(&positions).parts();
    let output = Output::new().height(&mut heights).normal_column(ColumnMut::new(&mut normals));
    let error = ramp().sample(Probes::from_columns(x, z), output).unwrap_err();
    assert_eq!((error.kind(), heights, normals), (ErrorKind::Length, [9.0; 3], [[9.0; 3]; 2]));
}
