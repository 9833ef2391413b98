//! A batch crosses gentle meshes without testing their triangles, and a lone unit tests them all. The two must agree.

use glam::{Quat, Vec3};
use groundline::{
    Character, Diagonal, Ground, HeightGrid, Placement, Probe, Surface, Terrain, TriangleMesh, Walker,
    Winding,
};

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::forms::assert_same;
use crate::level::cuboid;

const SIDE: usize = 17;

/// A square of triangles 16 wide, with a height for each x and z. A NaN leaves a hole.
fn sheet(mut height: impl FnMut(f32, f32) -> f32) -> (HeightGrid, Soup) {
    let heights: Vec<_> = (0..SIDE * SIDE).map(|at| height((at % SIDE) as f32, (at / SIDE) as f32)).collect();
    let builder = HeightGrid::builder(SIDE, SIDE).surface(Surface::Triangles(Diagonal::Checkerboard));
    let grid = builder.build(&heights).unwrap();
    let (positions, triangles) = grid.triangles();
    (grid, Soup(triangles.iter().map(|corners| corners.map(|index| positions[index as usize])).collect()))
}

/// Rolling ground with a hole, a crate, and a second sheet that crosses it or hangs over it like a funnel.
fn level(random: &mut Random, centre: f32) -> TriangleMesh {
    let (rough, [low, lean]) =
        (random.pick(&[0.0, 0.2, 0.7]), random.pick(&[[-0.3, 0.1], [0.6, 0.7], [1.7, 0.6], [9.0, 0.0]]));
    let ground =
        sheet(|x, z| if [x, z] == [12.0, 4.0] { f32::NAN } else { random.between(0.0, 1.0) * rough });
    let other = sheet(|x, z| low + lean * (x - 8.0).hypot(z - 8.0));
    let triangles =
        [ground.1, other.1, cuboid([3.0, -1.0, 11.0], [4.5, 0.8, 12.0])].map(|soup| soup.0).concat();
    let positions: Vec<_> =
        triangles.as_flattened().iter().map(|&[x, y, z]| [x + centre, y, z + centre]).collect();
    let corners: Vec<_> =
        (0..triangles.len() as u32).map(|at| [0, 1, 2].map(|corner| 3 * at + corner)).collect();
    let materials: Vec<_> = (0..triangles.len()).map(|at| at as u8).collect();
    let builder = TriangleMesh::builder().object("", &positions, &corners).materials(&materials);
    builder.floor_winding(random.pick(&[Winding::Auto, Winding::Either])).build().unwrap()
}

/// The level alone, or placed in some way, perhaps across a grid.
fn world(random: &mut Random) -> Box<dyn Ground> {
    let centre = random.pick(&[-8.0, 0.0, 3000.0, 60_000.0]);
    let (level, mut world) = (level(random, centre), Terrain::new());
    if random.one_in(3) {
        return Box::new(level);
    }
    let tilt = Quat::from_rotation_y(random.between(0.0, 6.0))
        * Quat::from_rotation_x(random.pick(&[0.0, 0.0, 0.0, 0.6]));
    let scales = random.pick(&[[1.0; 3], [0.6; 3], [0.5, 1.5, 1.0], [-1.0, 0.5, 2.0]]);
    // It comes to zero or not far from it, though its own coordinates may be large.
    let offset = Vec3::new(random.pick(&[0.0, 900.0]), 0.5, 0.0)
        - tilt * (Vec3::from(scales) * Vec3::new(centre, 0.0, centre));
    world.add("level", level, Placement::new(offset).rotation(tilt.to_array()).scales(scales)).unwrap();
    let [x, _, z] = world.bounds().unwrap().min;
    if random.one_in(2) {
        world.add_grid("hill", sheet(|x, _| 0.1 * x).0, [x, 0.0, z]).unwrap();
    }
    Box::new(world)
}

#[test]
fn a_batch_on_gentle_meshes_gives_the_bits_of_single_units() {
    let random = &mut Random::new(5);
    for _ in 0..120 {
        let (ground, reach) = (world(random), random.pick(&[0.0, 0.08, 0.08, 0.5, 2.0]));
        let bounds = ground.bounds().unwrap();
        let mut unit = || {
            let [x, z] = [0, 2].map(|axis| random.between(bounds.min[axis], bounds.max[axis]));
            let [x, z] = if random.one_in(8) { [x.round(), z.round()] } else { [x, z] };
            let y = ground.sample_at(Probe::new(x, z).below(random.between(0.5, 3.0), 0.0)).height;
            (
                [x, y + random.pick(&[0.0, 0.0, 0.0, 0.0005, 0.1]), z],
                [(); 2].map(|()| random.between(-1.0, 1.0) * reach),
            )
        };
        let units: Vec<_> = (0..200).map(|_| unit()).collect();
        let person = Character::new(0.3, 1.8);
        let person = random.pick(&[
            person,
            person,
            person.snap(0.0),
            person.step(0.05),
            Character::new(0.6, 1.3).max_slope(0.5),
        ]);
        let fall = |[dx, dz]: [f32; 2]| [dx, -0.02, dz];
        let check = |&(feet, by), moved| {
            assert_same(moved, person.advance_one(&ground, feet, fall(by)).unwrap(), (person, feet, by))
        };
        person.advance_each(&ground, &units, |&&(feet, by)| (feet, fall(by)), check).unwrap();
        let walker =
            random.pick(&[Walker::new(), Walker::new().step(0.1), Walker::new().step(2.0).max_slope(1.3)]);
        let check = |&(mut feet, by): &([f32; 3], [f32; 2]), walked: groundline::Walked| {
            let outcome = walker.walk_one(&ground, &mut feet, by).unwrap();
            assert_same((walked.position, walked.outcome), (feet, outcome), (walker, by));
        };
        walker.walk_each(&ground, &units, |&&unit| unit, check).unwrap();
    }
}
