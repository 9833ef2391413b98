use groundline::answers::{Camber, Grade, Height, Normal, Object, Pitch, Roll, Rotation, Slope, Triangle};
use groundline::{Footprint, Forward, Ground, LayerId, Normals, Probe, Status, Terrain, sample_each};

use crate::common::bits::assert_same_bits;
use crate::common::random::Random;
use crate::common::scenes::Soup;

/// A probe with random numbers, whose kind is given by the bits of `kind`.
fn probe(random: &mut Random, kind: u32) -> Probe {
    let mut number = |most| if random.one_in(40) { random.awkward() } else { random.between(0.0, most) };
    let [x, z, y, step, first, second] = [8.5, 8.5, 4.0, 1.0, 3.0, 3.0].map(&mut number);
    let size = Footprint::new(random.between(0.0, 2.0), random.between(0.0, 1.0));
    let size = size.lift(random.one_in(2)).slope_limit(random.pick(&[0.0, 0.2, f32::INFINITY]));
    let offset = random.pick(&[1.5, -0.25, -0.0]);
    let step = if step >= 0.0 { step } else { f32::INFINITY };
    let changes: [&dyn Fn(Probe) -> Probe; 7] = [
        &|probe| probe.yaw(first),
        &|probe| probe.direction(first, second, Forward::MinusZ),
        &|probe| probe.below(y, step),
        &|probe| probe.footprint(size),
        &|probe| probe.offset(offset),
        &|probe| probe.fallback(f32::NAN),
        &|probe| probe.normals(Normals::Smooth),
    ];
    (0..7).filter(|bit| kind >> bit & 1 == 1).fold(Probe::new(x, z), |probe, bit| changes[bit](probe))
}

#[test]
fn every_unit_gets_the_bits_of_a_single_query_in_order() {
    let (random, mut ground) = (&mut Random::new(1), Terrain::new());
    ground.add_mesh("level", Soup::storeys(random).build(), [0.0; 3]).unwrap();
    let mut probes = Vec::new();
    for run in [256, 257, 600].into_iter().chain([1, 2, 9].repeat(20)) {
        let kind = random.bits();
        probes.extend((0..run).map(|_| probe(random, kind)));
    }
    // Within one batch, units with and without a yaw, a footprint and an offset.
    for kind in [0, 0b100, 0b100_0010] {
        probes.extend((0..600).map(|_| {
            let mixed = kind | random.bits() & 0b1_1001;
            probe(random, mixed)
        }));
    }
    let (mut written, mut misses) = (0, 0);
    let summary = sample_each(
        &ground,
        probes.iter().enumerate(),
        |(_, probe)| **probe,
        |(number, probe), (Height(y), Normal(normal), Rotation(rotation), angles, identity)| {
            let (Pitch(pitch), Roll(roll), Slope(slope), Grade(grade), Camber(camber)) = angles;
            let (found, one) = ([y, pitch, roll, slope, grade, camber], ground.sample_at(*probe));
            let expected = [one.height, one.pitch, one.roll, one.slope, one.grade, one.camber];
            assert_same_bits(
                &[&found[..], &normal, &rotation].concat(),
                &[&expected[..], &one.normal, &one.rotation].concat(),
                format_args!("{probe:?}"),
            );
            let identity: (Status, LayerId, Object, Triangle) = identity;
            assert_eq!(identity, (one.status, one.layer, Object(one.object), Triangle(one.triangle)));
            assert_eq!(number, written);
            written += 1;
            misses += usize::from(!one.status.is_ground());
        },
    );
    assert_eq!((summary.lanes(), summary.misses(), written), (probes.len(), misses, probes.len()));
}

#[test]
fn a_bad_setting_spoils_only_its_unit() {
    let ground = Soup::sheet(&mut Random::new(2), 2, 0.0, 0.0).build();
    let good = Probe::new(1.0, 1.0).below(0.25, 0.5);
    let [length, limit] = [Footprint::new(-1.0, 1.0), Footprint::new(1.0, 1.0).slope_limit(f32::NAN)];
    let bad = [good.offset(f32::NAN), good.below(0.25, -1.0), good.footprint(length), good.footprint(limit)];
    let mut answers = Vec::new();
    let units = bad.into_iter().flat_map(|bad| [bad, good]);
    let summary =
        sample_each(&ground, units, |probe| *probe, |_, answer: (Height, Status)| answers.push(answer));
    assert_eq!(answers, [(Height(0.25), Status::Invalid), (Height(0.0), Status::Hit)].repeat(4));
    assert_eq!(summary.misses(), 4);
    assert_eq!(sample_each(&ground, None, |probe| *probe, |_, Height(_)| unreachable!()).lanes(), 0);
}
