//! A batch crosses gentle meshes, seams and open air without testing a triangle, and a lone unit tests them all. The two must agree.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Quat, Vec3};
use groundline::{
    Character, Diagonal, Ground, HeightGrid, Outside, Placement, Probe, Surface, Terrain, TriangleMesh,
    Walker, Winding,
};

use crate::common::random::Random;
use crate::common::scenes::Soup;
use crate::forms::assert_same;
use crate::level::{cuboid, outlines};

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
fn rolling(random: &mut Random) -> Vec<Soup> {
    let (rough, [low, lean]) =
        (random.pick(&[0.0, 0.2, 0.7]), random.pick(&[[-0.3, 0.1], [0.6, 0.7], [1.7, 0.6], [9.0, 0.0]]));
    let ground =
        sheet(|x, z| if [x, z] == [12.0, 4.0] { f32::NAN } else { random.between(0.0, 1.0) * rough });
    let other = sheet(|x, z| low + lean * (x - 8.0).hypot(z - 8.0));
    vec![ground.1, other.1, cuboid([3.0, -1.0, 11.0], [4.5, 0.8, 12.0])]
}

/// A few large triangles: slabs, bare floors, ramps and mesas, which abut, overlap or end in the air.
fn blockout(random: &mut Random) -> Vec<Soup> {
    let mut part = || {
        let [x, z, wide, deep] = [5, 5, 3, 3].map(|count| 2.0 * (1 + random.below(count)) as f32);
        let (top, thick) = (random.pick(&[0.0, 0.0, 0.1, 0.6, 2.0]), random.pick(&[0.02, 0.3, 1.0]));
        let Soup(mut triangles) = cuboid([-wide / 2.0, -thick, -deep / 2.0], [wide / 2.0, 0.0, deep / 2.0]);
        if random.one_in(2) {
            triangles.retain(|corners| corners.iter().all(|corner| corner[1] == 0.0));
            triangles.truncate(random.pick(&[1, 2, 2]));
        }
        let turn = Quat::from_rotation_y(random.pick(&[0.0, 0.0, 0.7]))
            * Quat::from_rotation_x(random.pick(&[0.0, 0.0, 0.0, 0.4]));
        let (flare, is_flipped) = (random.pick(&[0.0, 0.0, 0.7]), random.one_in(6));
        for corners in &mut triangles {
            corners.rotate_left(random.below(3));
            corners.swap(0, is_flipped.into());
            for corner in corners {
                let outward = Vec3::from(*corner).with_y(0.0).signum().with_y(0.0) * (flare * -corner[1]);
                *corner = (turn * (Vec3::from(*corner) + outward) + Vec3::new(x, top, z)).into();
            }
        }
        Soup(triangles)
    };
    (0..8).map(|_| part()).collect()
}

fn level(random: &mut Random, centre: f32) -> TriangleMesh {
    let parts = random.pick(&[rolling, blockout])(random);
    let triangles: Vec<_> = parts.into_iter().flat_map(|soup| soup.0).collect();
    let positions: Vec<_> =
        triangles.as_flattened().iter().map(|&[x, y, z]| [x + centre, y, z + centre]).collect();
    let corners: Vec<_> =
        (0..triangles.len() as u32).map(|at| [0, 1, 2].map(|corner| 3 * at + corner)).collect();
    let materials: Vec<_> = (0..triangles.len()).map(|at| at as u8).collect();
    let builder = TriangleMesh::builder().object("", &positions, &corners).materials(&materials);
    builder.floor_winding(random.pick(&[Winding::Auto, Winding::Either])).build().unwrap()
}

/// The level alone, or placed in some way, perhaps across grids.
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
    for hill in 0..random.below(3) {
        let (rise, y) = (random.pick(&[0.1, 0.1, -0.9]), random.pick(&[0.0, 0.0, -0.7, 5.0]));
        let heights = [0.0, 16.0 * rise, 0.0, 16.0 * rise];
        let outside = random.pick(&[Outside::Miss, Outside::Miss, Outside::Clamp]);
        let grid = HeightGrid::builder(2, 2).spacing(16.0, 16.0).outside(outside).build(&heights).unwrap();
        world.add_grid("hill", grid, [x + random.pick(&[0.0, 6.0]), y, z + 8.0 * hill as f32]).unwrap();
    }
    Box::new(world)
}

/// Nine tiles 4 wide of one map, each turned its own way. Some are missing, coarser, holed, or a little out of place.
fn tiled(random: &mut Random) -> Terrain {
    let (rough, flaws) = (random.pick(&[0.0, 0.2, 0.7]), random.pick(&[4, 4, 1000]));
    let mut heights: Vec<_> = (0..13 * 13).map(|_| random.between(0.0, 1.0) * rough).collect();
    heights[random.below(13 * 13)] = f32::NAN;
    let (corner, yaw) = (Vec3::X * random.pick(&[0.0, 900.0, 30_000.0]), random.pick(&[0.0, 0.0, 0.4]));
    let (mut world, spacing) = (Terrain::new(), random.pick(&[1.0, 0.977, 0.2]));
    for tile in (0..9_usize).filter(|&tile| tile != flaws) {
        let (quarters, stride) = (random.pick(&[0, 0, 1, 2, 3]), if random.one_in(flaws) { 2 } else { 1 });
        let (turn, side) = (Quat::from_rotation_y(quarters as f32 * FRAC_PI_2), 4 / stride + 1);
        let middle = Vec3::new((tile % 3) as f32, 0.0, (tile / 3) as f32) * 4.0 + Vec3::new(2.0, 0.0, 2.0);
        let height = |at: usize| {
            let own = Vec3::new((at % side * stride) as f32 - 2.0, 0.0, (at / side * stride) as f32 - 2.0);
            let Vec3 { x, z, .. } = (middle + turn * own).round();
            heights[13 * z as usize + x as usize]
        };
        let grid = HeightGrid::builder(side, side)
            .spacing(spacing * stride as f32, spacing * stride as f32)
            .origin([-2.0 * spacing, 0.0, -2.0 * spacing])
            .build(&(0..side * side).map(height).collect::<Vec<_>>());
        let error =
            if random.one_in(flaws) { random.pick(&[1e-4, -3e-4, 1e-3, -0.01, 0.2, -3.0]) } else { 0.0 };
        let place = corner + Quat::from_rotation_y(yaw) * middle * spacing + random.pick(&Vec3::AXES) * error;
        world
            .add("tile", grid.unwrap(), Placement::new(place).yaw(yaw + quarters as f32 * FRAC_PI_2))
            .unwrap();
    }
    if random.one_in(3) {
        let sea = HeightGrid::builder(2, 2).spacing(9.0, 9.0).build(&[random.pick(&[-0.2, 0.1, 3.0]); 4]);
        world.add_grid("sea", sea.unwrap(), corner).unwrap();
    }
    world
}

/// Feet that are a random one of `lifts` over some storey, and their moves in plan.
fn units(random: &mut Random, ground: &dyn Ground, lifts: &[f32]) -> Vec<([f32; 3], [f32; 2])> {
    let (bounds, reach) = (ground.bounds().unwrap(), random.pick(&[0.0, 0.08, 0.08, 0.5, 2.0]));
    let mut unit = || {
        let [x, z] = [0, 2].map(|axis| random.between(bounds.min[axis], bounds.max[axis]));
        let [x, z] = if random.one_in(8) { [x.round(), z.round()] } else { [x, z] };
        let y = ground.sample_at(Probe::new(x, z).below(random.between(0.5, 3.0), 0.0)).height;
        let lift = random.pick(lifts) * random.between(0.0, 1.0);
        ([x, y + lift, z], [(); 2].map(|()| random.between(-1.0, 1.0) * reach))
    };
    (0..200).map(|_| unit()).collect()
}

fn person(random: &mut Random) -> Character {
    let person = Character::new(0.3, 1.8);
    let squat = Character::new(0.6, 1.3).max_slope(0.5);
    random.pick(&[person, person, person.snap(0.0), person.step(0.05), person.step(0.9), squat])
}

fn assert_moves_alike(
    person: Character,
    ground: &dyn Ground,
    moves: impl Iterator<Item = ([f32; 3], [f32; 3])>,
) {
    let check = |(feet, by), moved| {
        assert_same(moved, person.advance_one(ground, feet, by).unwrap(), (person, feet, by))
    };
    person.advance_each(ground, moves, |&motion| motion, check).unwrap();
}

fn assert_walks_alike(walker: Walker, ground: &dyn Ground, units: &[([f32; 3], [f32; 2])]) {
    let check = |&(mut feet, by): &([f32; 3], [f32; 2]), walked: groundline::Walked| {
        let outcome = walker.walk_one(ground, &mut feet, by).unwrap();
        assert_same((walked.position, walked.outcome), (feet, outcome), (walker, by));
    };
    walker.walk_each(ground, units, |&&unit| unit, check).unwrap();
}

fn assert_all_cross_alike(random: &mut Random, ground: &dyn Ground) {
    let units = units(random, ground, &[0.0, 0.0, 0.0, 0.001, 0.2]);
    let moves = units.iter().map(|&(feet, [dx, dz])| (feet, [dx, -0.02, dz]));
    assert_moves_alike(person(random), ground, moves);
    let walker =
        random.pick(&[Walker::new(), Walker::new().step(0.1), Walker::new().step(2.0).max_slope(1.3)]);
    assert_walks_alike(walker, ground, &units);
}

#[test]
fn a_batch_on_gentle_meshes_gives_the_bits_of_single_units() {
    let random = &mut Random::new(5);
    for _ in 0..200 {
        let ground = world(random);
        assert_all_cross_alike(random, &ground);
    }
}

/// Only a mesh's floor makes a cave, so a unit that steps from it onto the land under the hill is buried.
#[test]
fn a_batch_under_a_hill_gives_the_bits_of_single_units() {
    let random = &mut Random::new(12);
    for _ in 0..60 {
        let mut world = Terrain::new();
        world.add_mesh("level", level(random, 0.0), [0.0; 3]).unwrap();
        let (low, rise) = (random.between(1.0, 4.0), random.pick(&[0.0, 0.3]));
        world.add_grid("hill", sheet(|x, _| low + rise * x).0, [random.pick(&[0.0, 5.5]), 0.0, 0.0]).unwrap();
        if random.one_in(2) {
            world.add_grid("land", sheet(|x, _| 0.05 * x - 0.3).0, [0.0; 3]).unwrap();
        }
        assert_all_cross_alike(random, &world);
    }
}

#[test]
fn a_batch_on_seams_gives_the_bits_of_single_units() {
    let random = &mut Random::new(11);
    for _ in 0..150 {
        let ground = tiled(random);
        assert_all_cross_alike(random, &ground);
    }
}

#[test]
fn a_batch_in_the_air_gives_the_bits_of_single_characters() {
    let random = &mut Random::new(6);
    for _ in 0..100 {
        let (ground, person) = (world(random), person(random));
        let moves = units(random, &ground, &[0.01, 0.3, 0.7, 3.0]).into_iter().map(|(feet, [dx, dz])| {
            (feet, [dx, random.pick(&[0.0, 0.08, 0.5, 3.0]) * random.between(-1.0, 1.0), dz])
        });
        assert_moves_alike(person, &ground, moves);
    }
}

/// The kerb's own coordinates are so large that a height query and a list of its triangles put its edge in different places.
#[test]
fn a_batch_along_a_rounded_edge_gives_the_bits_of_single_walkers() {
    let (turn, middle) = (Quat::from_rotation_y(0.6), Vec3::new(60_000.0, 0.0, 60_000.0));
    let kerb = cuboid([60_000.0, -1.0, 59_990.0], [60_002.0, 0.2, 60_010.0]).build();
    let (mut world, random) = (Terrain::new(), &mut Random::new(10));
    world.add_grid("street", sheet(|_, _| 0.0).0, [-8.0, 0.0, -8.0]).unwrap();
    world.add("kerb", kerb, Placement::new(-(turn * middle)).rotation(turn.to_array())).unwrap();
    let mut unit =
        || ((turn * Vec3::new(random.between(-0.03, 0.03), 0.0, random.between(-6.0, 6.0))).into(), [0.0; 2]);
    assert_walks_alike(Walker::new(), &world, &(0..2000).map(|_| unit()).collect::<Vec<_>>());
}

/// Its rim is well over a steep flank, but the top of that is a ledge within its look ahead.
#[test]
fn a_batch_that_falls_beside_a_ledge_gives_the_bits_of_single_characters() {
    let (mesa, random) = (outlines(&[&[[-2.0, -3.0], [0.0, 0.0], [9.0, 0.0]]]).build(), &mut Random::new(9));
    let feet = (0..300).map(|_| [random.between(-1.2, 0.0), random.between(-0.4, 0.1), 0.0]);
    assert_moves_alike(Character::new(0.3, 1.8).step(0.9), &mesa, feet.map(|feet| (feet, [0.0, -0.1, 0.0])));
}

/// A batch lists no facet of a gentle grid, yet the hill comes into the cylinder of a body that is pushed up it.
#[test]
fn a_batch_that_is_pushed_uphill_gives_the_bits_of_single_characters() {
    let random = &mut Random::new(8);
    let (rock, mut world) = (Arc::new(cuboid([-0.3; 3], [0.3; 3]).build()), Terrain::new());
    world.add_grid("hill", sheet(|x, _| 0.9 * x).0, [0.0; 3]).unwrap();
    for _ in 0..200 {
        let [x, z] = [(); 2].map(|()| random.between(0.0, 16.0));
        world.add("rock", rock.clone(), Placement::new([x, 0.9 * x, z]).rotation(random.rotation())).unwrap();
    }
    for _ in 0..30 {
        let person = person(random);
        let moves = (0..200).map(|_| {
            let [x, z] = [(); 2].map(|()| random.between(1.0, 15.0));
            ([x, 0.9 * x, z], [(); 3].map(|()| random.between(-0.4, 0.4)))
        });
        assert_moves_alike(person, &world, moves);
    }
}

#[test]
fn a_free_flight_of_many_strides_is_rounded_once() {
    let (ground, random) = (sheet(|_, _| 0.0).0, &mut Random::new(7));
    for _ in 0..200 {
        let [feet, by] =
            [(5.0, 11.0), (-3.0, 3.0)].map(|(low, high)| [(); 3].map(|()| random.between(low, high)));
        let moved = Character::new(0.3, 1.8).advance_one(&ground, feet, by).unwrap();
        assert_eq!(moved.position, (Vec3::from(feet) + Vec3::from(by)).to_array());
    }
}
