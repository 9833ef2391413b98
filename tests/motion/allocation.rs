use groundline::answers::Height;
use groundline::{
    Alignment, Bodies, Character, Ground, Motions, Moves, Orientations, Probe, Probes, Ray, Scan, Separation,
    Smoothing, Walker, cast_each, sample_each,
};

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::lanes::Lanes;

#[test]
fn a_whole_frame_allocates_nothing() {
    let (random, len) = (&mut Random::new(1), 600);
    let ground = Soup::storeys(random).build();
    let [mut position, mut normal] = [0; 2].map(|_| Lanes::<3>::random(random, len, 0.0, 8.0));
    let [mut shown, mut rotation] = [0; 2].map(|_| Lanes::<4>::random(random, len, -1.0, 1.0));
    let (by, mut units) = (Lanes::random(random, len, -0.5, 0.5), vec![[1.0; 3]; len]);
    let smoothing = Smoothing::half_life(0.1, 0.02);
    let mut separation = Separation::new(len).unwrap();
    let allocations = allocation_counter::measure(|| {
        Walker::new().walk(&ground, Moves::new(position.parts_mut(), by.parts())).unwrap();
        let (person, still) = (Character::new(0.3, 1.8), |unit: &&mut [f32; 3]| (**unit, [0.1; 3]));
        person.advance(&ground, Motions::new(position.parts_mut(), [&by.0[0][..]; 3])).unwrap();
        person.advance_each(&ground, &mut units, still, |unit, moved| *unit = moved.position).unwrap();
        let (bodies, [dx, dz, ..]) = (Bodies::new(position.parts(), 0.3, 1.8), shown.parts_mut());
        person.has_room(&ground, bodies, &mut [false; 600]).unwrap();
        separation.push_apart(bodies, [dx, dz]).unwrap();
        cast_each(&ground, &units, |&&unit| Ray::new(unit, [0.0, -1.0, 0.0]), |_, _| {});
        let cars = Probes::new(&position.0[0], &position.0[2]).below(&position.0[1], 0.5);
        ground.scan(Scan::new(cars, &[[1.0, 2.0]]), &mut shown.0[0]).unwrap();
        smoothing.normals(normal.parts_mut(), position.parts()).unwrap();
        let [x, y, z, w] = rotation.parts_mut();
        Alignment::new(normal.parts()).orient(Orientations::new().rotation_in_place(x, y, z, w)).unwrap();
        smoothing.rotations(shown.parts_mut(), rotation.parts()).unwrap();
        smoothing.heights(&mut shown.0[0], &position.0[1], 0.0).unwrap();
        smoothing.angles(&mut shown.0[1], &position.0[1]).unwrap();
        sample_each(&ground, &mut units, |unit| Probe::new(unit[0], unit[2]), |unit, Height(y)| unit[1] = y);
    });
    assert_eq!(allocations.count_total, 0);
}
